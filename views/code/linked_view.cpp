#include "views/code/linked_view.h"

#include "views/code/row_painting.h"
#include "views/common/heat_gutter.h"
#include "views/common/theme.h"
#include "views/text/display_text.h"
#include "views/text/heat_text.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QToolTip>

#include <algorithm>
#include <utility>

namespace jitlens {
namespace {

// Shows where the counterparts and the hot rows are that lie out of sight.
class MarkedScrollBar : public QScrollBar
{
public:
    explicit MarkedScrollBar(const LinkedView& view)
        : m_view(view)
    {
    }

protected:
    void paintEvent(QPaintEvent* event) override
    {
        QScrollBar::paintEvent(event);
        QPainter painter(this);
        const auto& marks = m_view.marks(LinkedView::Trigger::Selection);
        for (std::int64_t row = 0, lastY = -1; row < std::ssize(marks) && maximum() > 0; ++row) {
            const auto y = row * height() / std::ssize(marks);
            if (marks[row] != LinkStrength::None && std::exchange(lastY, y) != y)
                painter.fillRect(width() - 3, static_cast<int>(y), 3, 2, colorOf(Ink::Accent));
        }
        const HeatColumn& heat = m_view.heat();
        for (std::int64_t row = 0; row < std::ssize(heat.rows) && maximum() > 0; ++row) {
            if (const auto samples = heat.rows[row].samples; samples > 0) {
                const auto y = static_cast<int>(row * height() / m_view.model()->rowCount());
                painter.fillRect(0, y, 3, 2, colorOf(Ink::Heat, 0.2 + 0.8 * barShare(samples, heat.fullBar)));
            }
        }
    }

private:
    const LinkedView& m_view;
};

} // namespace

LinkedView::LinkedView()
{
    // A tree view, although the models are flat: it alone measures just the rows that it shows.
    setRootIsDecorated(false);
    setHeaderHidden(true);
    setVerticalScrollBar(new MarkedScrollBar(*this));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // Row heights depend on the width, so a scroll bar that came and went could do so for ever.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setVerticalScrollMode(ScrollPerItem);
    setSelectionMode(ExtendedSelection);
    setMouseTracking(true);
}

void LinkedView::setMarks(Trigger trigger, std::vector<LinkStrength> marks)
{
    if (std::exchange(m_marks[toIndex(trigger)], std::move(marks)) == m_marks[toIndex(trigger)])
        return;
    viewport()->update();
    verticalScrollBar()->update();
    if (trigger == Trigger::Selection)
        emit selectionMarked();
}

LinkStrength LinkedView::markOf(Trigger trigger, int row) const
{
    return row >= 0 && row < std::ssize(marks(trigger)) ? marks(trigger)[row] : LinkStrength::None;
}

bool LinkedView::isInSight(int row) const
{
    // Asking for a distant row's place would measure all the rows on the way.
    const int first = verticalScrollBar()->value();
    const int last = indexAt(viewport()->rect().bottomLeft()).row();
    return row >= first && (last < 0 || row < last);
}

void LinkedView::reveal(int row)
{
    executeDelayedItemsLayout();
    if (!isInSight(row))
        scrollTo(model()->index(row, 0), PositionAtCenter);
    m_revealed = row;
    m_scrolledToReveal = verticalScrollBar()->value();
}

void LinkedView::selectRow(int row)
{
    reveal(row);
    const QModelIndex index = model()->index(row, 0);
    const bool isCurrent = index == currentIndex();
    selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect);
    if (isCurrent && index.isValid())
        emit rowPicked(row);
}

void LinkedView::placeCursor(int row)
{
    const QScopedValueRollback guard(m_isPlacingCursor, true);
    setAutoScroll(false);
    selectionModel()->setCurrentIndex(model()->index(row, 0), QItemSelectionModel::Clear);
    setAutoScroll(true);
}

void LinkedView::setHighlight(const QString& text)
{
    m_highlight = text;
    viewport()->update();
}

std::vector<int> LinkedView::selectedRows() const
{
    std::vector<int> rows;
    for (const QModelIndex& index : selectionModel()->selection().indexes())
        rows.push_back(index.row());
    if (rows.empty() && currentIndex().isValid())
        rows = {currentIndex().row()};
    std::ranges::sort(rows);
    return rows;
}

void LinkedView::copySelection() const
{
    QString text;
    for (const int row : selectedRows())
        text += model()->index(row, 0).data().toString() + u'\n';
    QGuiApplication::clipboard()->setText(text);
}

int LinkedView::heatWidth() const
{
    return (m_heat.isShown() ? heatGutterWidth(font()) : 0) + (m_heat.isCounted() ? executionsGutterWidth(font()) : 0);
}

std::vector<std::string> LinkedView::heatSentencesOf(int row) const
{
    auto sentences = heatSentences(m_heat, row, m_heatCompilation);
    std::ranges::copy(executionSentences(m_heat, row), std::back_inserter(sentences));
    return sentences;
}

void LinkedView::paintBackground(QPainter& painter, const QStyleOptionViewItem& option, int row) const
{
    // Another pane's pick selects a row here, which must look no surer than the link is.
    const bool isSelected = (option.state & QStyle::State_Selected)
                            && (hasFocus() || markOf(Trigger::Selection, row) != LinkStrength::Weak);
    painter.fillRect(option.rect, colorOf(Ink::Base));
    if (isSelected)
        painter.fillRect(option.rect, colorOf(Ink::Selection));
    else if (const LinkStrength linked = markOf(Trigger::Selection, row); linked != LinkStrength::None)
        painter.fillRect(option.rect, colorOf(Ink::Selection, linked == LinkStrength::Certain ? 0.85 : 0.38));
    if (const LinkStrength hovered = markOf(Trigger::Hover, row); hovered != LinkStrength::None)
        painter.fillRect(option.rect, colorOf(Ink::Amber, hovered == LinkStrength::Certain ? 0.17 : 0.07));
    if (option.state & QStyle::State_HasFocus)
        painter.fillRect(0, option.rect.top(), 2, option.rect.height(), colorOf(Ink::Accent));
    if (const RowHeat counts = m_heat.at(row); counts.total > 0) {
        paintHeat(painter, {0, option.rect.top(), heatGutterWidth(font()), CodeMetrics(*this).lineHeight}, font(),
                  {counts, m_heat.base, m_heat.fullBar});
    }
    if (const auto executions = m_heat.executionsAt(row))
        paintExecutions(painter, {0, option.rect.top(), heatWidth(), CodeMetrics(*this).lineHeight}, font(),
                        *executions);
}

void LinkedView::reset()
{
    m_heat = heatOfRows();
    m_marks = {};
    m_hovered = -1;
    m_revealed = -1;
    measure();
    QTreeView::reset();
}

// Qt would measure every row above the first in sight. Only a drag needs the offset, and only from its start.
int LinkedView::verticalOffset() const
{
    return -visualRect(m_dragStart).top();
}

void LinkedView::keyPressEvent(QKeyEvent* event)
{
    if (event == QKeySequence::Copy)
        copySelection();
    else if (currentIndex().isValid() && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter))
        activateCurrent();
    else
        QTreeView::keyPressEvent(event);
}

void LinkedView::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::BackButton || event->button() == Qt::ForwardButton)
        return event->ignore();
    const QModelIndex before = currentIndex();
    m_dragStart = indexAt(event->pos());
    QTreeView::mousePressEvent(event);
    if (before.isValid() && before == currentIndex() && before == indexAt(event->pos()))
        emit rowPicked(before.row());
}

void LinkedView::mouseReleaseEvent(QMouseEvent* event)
{
    QTreeView::mouseReleaseEvent(event);
    m_dragStart = QModelIndex();
}

void LinkedView::mouseDoubleClickEvent(QMouseEvent* event)
{
    const QModelIndex index = indexAt(event->pos());
    if (event->button() == Qt::LeftButton && index.isValid() && index == currentIndex())
        activateCurrent();
    else
        mousePressEvent(event);
}

bool LinkedView::viewportEvent(QEvent* event)
{
    if (event->type() == QEvent::MouseMove || event->type() == QEvent::Leave) {
        const int row = event->type() == QEvent::Leave ? -1 : indexAt(static_cast<QMouseEvent*>(event)->pos()).row();
        if (std::exchange(m_hovered, row) != row)
            emit rowHovered(row);
    }
    if (event->type() == QEvent::ToolTip) {
        if (const auto* help = static_cast<QHelpEvent*>(event); help->x() < heatWidth()) {
            QToolTip::showText(help->globalPos(), tooltipLines(heatSentencesOf(indexAt(help->pos()).row())), this);
            return true;
        }
    }
    return QTreeView::viewportEvent(event);
}

void LinkedView::resizeEvent(QResizeEvent* event)
{
    const bool keepsRowInSight = m_revealed >= 0 && verticalScrollBar()->value() == m_scrolledToReveal;
    QTreeView::resizeEvent(event);
    if (event->size().width() != event->oldSize().width()) {
        measure();
        scheduleDelayedItemsLayout();
    }
    if (keepsRowInSight)
        reveal(m_revealed);
}

void LinkedView::changeEvent(QEvent* event)
{
    QTreeView::changeEvent(event);
    if (event->type() == QEvent::FontChange && model()) {
        measure();
        scheduleDelayedItemsLayout();
        scrollTo(currentIndex());
    }
}

void LinkedView::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    QTreeView::currentChanged(current, previous);
    viewport()->update(); // for the arrows
    if (!m_isPlacingCursor && current.isValid())
        emit rowPicked(current.row());
}

} // namespace jitlens
