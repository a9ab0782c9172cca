#include "views/code/source_view.h"

#include "views/common/text_run_layout.h"
#include "views/common/theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>

namespace jitlens {

SourceView::SourceView()
{
    setObjectName("source");
    setAccessibleName(tr("Source"));
    setSource({});
}

void SourceView::setSource(SourceListing source, std::shared_ptr<const ListingHeat> heat)
{
    changeRows([&] {
        m_source = std::move(source);
        m_listingHeat = std::move(heat);
        return m_source.file ? static_cast<int>(m_source.file->lines.size()) : 0;
    });
    constexpr int linesAbove = 2;
    executeDelayedItemsLayout();
    verticalScrollBar()->setValue(m_source.firstLine - 1 - linesAbove);
    placeCursor(m_source.firstLine - 1);
}

CodeSpot SourceView::spotAt(int row) const
{
    const auto line = m_source.lines.find(row + 1);
    if (line == m_source.lines.end())
        return {};
    return {m_source.listing->frame ? m_source.listing->frame->frame : FrameId::None, line->second.bcis};
}

int SourceView::rowOf(const CodeSpot& spot) const
{
    if (m_source.lines.empty() || spot.bcis.empty() || spotAt(m_source.lines.begin()->first - 1).frame != spot.frame)
        return -1;
    return std::max(m_source.lineOf(spot.bcis.front()), 0) - 1;
}

std::span<const Annotation> SourceView::annotationsOf(int row) const
{
    const auto line = m_source.lines.find(row + 1);
    return line == m_source.lines.end() ? std::span<const Annotation>() : line->second.annotations;
}

QString SourceView::textOf(int row) const
{
    auto text = joined(sourceRuns(*m_source.file, row + 1));
    for (const Annotation& annotation : annotationsOf(row))
        text += "\n// " + joined(annotationRuns(annotation));
    return QString::fromStdString(text);
}

void SourceView::measure()
{
    m_metrics = CodeMetrics(*this);
    const auto digits = QString::number(m_source.file ? m_source.file->lines.size() : 0).size();
    m_numberRight = heatWidth() + CodeMetrics::Padding + static_cast<int>(digits) * m_metrics.charWidth;
}

int SourceView::placeRow(QPainter* painter, int row, const QRect& rect) const
{
    const int line = row + 1;
    const bool isInMethod = m_source.lines.empty() || (line >= m_source.firstLine && line <= m_source.lastLine);
    // Indented by half, and wrapped lines with it: the pane is narrow.
    auto runs = sourceRuns(*m_source.file, line);
    int indent = 0;
    for (auto run = runs.begin(); run != runs.end() && (run == runs.begin() || std::prev(run)->text.empty()); ++run) {
        const auto spaces = std::min(run->text.find_first_not_of(' '), run->text.size());
        run->text.erase(0, spaces);
        indent += static_cast<int>(spaces);
    }
    const int left =
        m_numberRight + CodeMetrics::Padding + std::min(indent * m_metrics.charWidth / 2, rect.width() / 3);
    const TextRunLayout text(runs, m_metrics.codeFont, rect.right() - left, m_metrics.lineHeight,
                             TextRunLayout::Overflow::Wrap, highlight());
    if (painter) {
        painter->setOpacity(isInMethod ? 1 : 0.5);
        painter->setFont(m_metrics.codeFont);
        painter->setPen(colorOf(m_source.lines.contains(line) ? Ink::Literal : Ink::Dim));
        painter->drawText(QRect(0, rect.top(), m_numberRight, m_metrics.lineHeight), Qt::AlignRight | Qt::AlignVCenter,
                          QString::number(line));
        text.paint(*painter, {left, rect.top()});
    }
    const QRect below = rect.adjusted(left, text.height(), 0, 0);
    return text.height() + placeAnnotations(painter, m_metrics, below, annotationsOf(row), highlight());
}

void SourceView::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Left)
        emit callerRequested();
    else if (event->key() == Qt::Key_Right && currentIndex().isValid())
        activateCurrent();
    else
        PaintedRows::keyPressEvent(event);
}

} // namespace jitlens
