#include "views/charts/split_bar.h"

#include "views/common/theme.h"
#include "views/paint/where_look.h"
#include "views/text/display_text.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace jitlens {
namespace {

constexpr int SplitGap = 5;

} // namespace

SplitBar::SplitBar()
{
    setAccessibleName(tr("Time split"));
    fitHeight();
}

void SplitBar::setSplit(TimeSplit split)
{
    m_split = std::move(split);
    std::erase_if(m_split.parts, [](const SplitPart& part) { return part.samples == 0; });
    QStringList texts;
    for (const SplitPart& part : m_split.parts)
        texts += textOf(part);
    setAccessibleDescription(texts.join(", "));
    fitHeight();
    update();
}

QString SplitBar::textOf(const SplitPart& part) const
{
    return displayText(WhereLabels[toIndex(part.where)]) + u' ' + displayText(shareText(part.samples, m_split.base));
}

std::vector<QRect> SplitBar::segments() const
{
    std::vector<QRect> rects;
    std::int64_t sum = 0;
    int left = 0;
    for (const SplitPart& part : m_split.parts) {
        sum += part.samples;
        const int right = qRound(width() * static_cast<double>(sum) / static_cast<double>(m_split.base));
        rects.emplace_back(left, 0, std::max(right - left - 1, 1), fontMetrics().height());
        left = right;
    }
    return rects;
}

std::vector<QRect> SplitBar::legendPlaces() const
{
    const int line = fontMetrics().height();
    std::vector<QRect> places;
    QPoint next(0, line + SplitGap);
    for (const SplitPart& part : m_split.parts) {
        const QSize size(line + fontMetrics().horizontalAdvance(textOf(part)), line);
        if (next.x() > 0 && next.x() + size.width() > width())
            next = {0, next.y() + line};
        places.emplace_back(next, size);
        next.rx() += size.width() + 3 * SplitGap;
    }
    return places;
}

void SplitBar::fitHeight()
{
    setFixedHeight(m_split.parts.empty() ? 0 : legendPlaces().back().bottom() + 1);
}

void SplitBar::resizeEvent(QResizeEvent* /*event*/)
{
    fitHeight();
}

bool SplitBar::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto bars = segments();
    const auto places = legendPlaces();
    QString text;
    for (std::size_t i = 0; i < bars.size(); ++i) {
        const SplitPart& part = m_split.parts[i];
        if (bars[i].contains(help->pos()) || places[i].contains(help->pos()))
            text = tooltipLines({std::string(WhereLabels[toIndex(part.where)]),
                                 shareAndCountText(part.samples, m_split.base) + " of all threads"});
    }
    QToolTip::showText(help->globalPos(), text, this);
    return true;
}

void SplitBar::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const int line = fontMetrics().height();
    const int swatch = line / 2 + 1;
    const auto bars = segments();
    const auto places = legendPlaces();
    // What the filter leaves out stays empty.
    painter.fillRect(0, 0, width(), line, colorOf(Ink::Border, 0.4));
    painter.setPen(colorOf(Ink::Text));
    for (std::size_t i = 0; i < bars.size(); ++i) {
        const QColor color = colorOf(lookOf(m_split.parts[i].where).ink);
        painter.fillRect(bars[i], color);
        painter.fillRect(places[i].left(), places[i].top() + (line - swatch) / 2, swatch, swatch, color);
        painter.drawText(places[i].left() + swatch + SplitGap, places[i].top() + fontMetrics().ascent(),
                         textOf(m_split.parts[i]));
    }
}

} // namespace jitlens
