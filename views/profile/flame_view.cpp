#include "views/profile/flame_view.h"

#include "views/common/theme.h"
#include "views/text/display_text.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <utility>

namespace jitlens {

FlameView::FlameView()
{
    setFrameShape(QFrame::NoFrame);
    // One that comes and goes would change the width, and with it which rows show.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(tr("Flame graph"));
    viewport()->setMouseTracking(true);
}

void FlameView::setChart(Chart chart)
{
    const auto before = std::exchange(m_chart, std::move(chart)).flame;
    const auto& graph = m_chart.flame;
    const bool keepsPlace = before && graph;
    m_selected = keepsPlace && m_selected != FlameId::None ? graph->nearestTo(*before, m_selected) : FlameId::None;
    m_hovered = FlameId::None;
    if (keepsPlace && m_focus.zoomed != before->home)
        m_focus.zoomed = graph->nearestTo(*before, m_focus.zoomed);
    else
        m_focus.zoomed = graph ? graph->home : FlameId::AllThreads;
    m_focus.matches = graph ? graph->search(m_words) : FlameMatches();
    fitScrollBar();
    emit changed();
}

void FlameView::zoomTo(FlameId node)
{
    m_focus.zoomed = node;
    m_hovered = FlameId::None;
    fitScrollBar();
}

void FlameView::showAll()
{
    if (!m_chart.flame)
        return;
    m_selected = FlameId::None;
    zoomTo(m_chart.flame->home);
    verticalScrollBar()->setValue(0);
    emit changed();
}

void FlameView::search(const QString& words)
{
    m_words = words.toStdString();
    m_focus.matches = m_chart.flame ? m_chart.flame->search(m_words) : FlameMatches();
    viewport()->update();
    emit changed();
}

void FlameView::selectNextMatch()
{
    const auto& matches = m_focus.matches.outermost;
    if (matches.empty())
        return;
    const auto current = std::ranges::find(matches, m_selected);
    select(matches.end() - current > 1 ? *std::next(current) : matches.front());
}

void FlameView::markMethod(SampledMethodId method)
{
    m_marked = method;
    viewport()->update();
}

void FlameView::fitScrollBar()
{
    QScrollBar& bar = *verticalScrollBar();
    bar.setRange(0, m_chart.flame ? std::max(flamePainter().height() - viewport()->height(), 0) : 0);
    bar.setPageStep(viewport()->height());
    bar.setSingleStep(fontMetrics().height());
    viewport()->update();
}

FlameId FlameView::nodeAt(QPoint point) const
{
    return m_chart.flame ? flamePainter().nodeAt(point + QPoint(0, verticalScrollBar()->value())) : FlameId::None;
}

bool FlameView::isInSight(FlameId node) const
{
    const FlamePainter layout = flamePainter();
    const int top = static_cast<int>(m_chart.flame->node(node).depth) * layout.rowHeight();
    return std::ranges::count(layout.boxesBetween(top, top), node, &FlameBox::node) > 0;
}

void FlameView::select(FlameId node)
{
    if (node == FlameId::None)
        return;
    const FlameGraph& graph = *m_chart.flame;
    m_selected = node;
    // A box outside the zoom shows in the whole graph, unless it is too narrow there.
    for (const FlameId zoom : {graph.home, graph.node(node).parent, node}) {
        if (zoom != FlameId::None && !isInSight(node))
            zoomTo(zoom);
    }
    const int row = flamePainter().rowHeight();
    const int top = static_cast<int>(graph.node(node).depth) * row;
    QScrollBar& bar = *verticalScrollBar();
    bar.setValue(std::min(std::max(bar.value(), top + row - viewport()->height()), top));
    viewport()->update();
    setAccessibleDescription(displayText(graph.nameOf(node).full));
    emit changed();
    if (const SampledMethodId method = graph.nameOf(node).method; method != SampledMethodId::None)
        emit methodSelected(method);
}

// The next box in the selected one's row, to the right or left.
FlameId FlameView::neighbour(int step) const
{
    const FlamePainter layout = flamePainter();
    const int top = static_cast<int>(m_chart.flame->node(m_selected).depth) * layout.rowHeight();
    auto row = layout.boxesBetween(top, top);
    std::ranges::sort(row, {}, [&](const FlameBox& box) { return step * box.rect.left(); });
    const auto own = std::ranges::find(row, m_selected, &FlameBox::node);
    return row.end() - own > 1 ? std::next(own)->node : FlameId::None;
}

void FlameView::goToCode()
{
    if (const auto location = m_selected == FlameId::None ? std::nullopt : m_chart.flame->locate(m_selected))
        emit locationChosen(*location);
}

bool FlameView::viewportEvent(QEvent* event)
{
    if (event->type() == QEvent::Leave) {
        m_hovered = FlameId::None;
        viewport()->update();
    }
    return QAbstractScrollArea::viewportEvent(event);
}

void FlameView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(viewport());
    const QRect area = viewport()->rect();
    painter.fillRect(area, colorOf(Ink::Base));
    if (!m_chart.flame) {
        painter.setPen(colorOf(Ink::Dim));
        painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap, displayText(m_chart.whyEmpty));
        return;
    }
    const int top = verticalScrollBar()->value();
    const FlamePainter layout = flamePainter();
    const auto boxes = layout.boxesBetween(top, top + area.height());
    painter.translate(0, -top);
    layout.paint(painter, [](Ink ink) { return colorOf(ink); }, boxes);
    for (const FlameBox& box : boxes) {
        const bool isMarked = m_marked != SampledMethodId::None && m_chart.flame->nameOf(box.node).method == m_marked;
        if (isMarked || box.node == m_selected || box.node == m_hovered) {
            painter.setPen(QPen(colorOf(Ink::Text), box.node == m_selected ? 2 : 1));
            painter.drawRect(box.rect.adjusted(0, 0, -1, -1));
        }
    }
}

void FlameView::resizeEvent(QResizeEvent* /*event*/)
{
    fitScrollBar();
}

void FlameView::mousePressEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton)
        return event->ignore();
    if (const FlameId node = nodeAt(event->pos()); node != FlameId::None) {
        zoomTo(node);
        select(node);
    }
}

void FlameView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton)
        return event->ignore();
    // The first click selected the box. Its zoom can have scrolled another under the mouse.
    if (nodeAt(event->pos()) != FlameId::None)
        goToCode();
}

void FlameView::mouseMoveEvent(QMouseEvent* event)
{
    const FlameId node = nodeAt(event->pos());
    if (std::exchange(m_hovered, node) == node)
        return;
    viewport()->setCursor(node == FlameId::None ? Qt::ArrowCursor : Qt::PointingHandCursor);
    viewport()->update();
    QToolTip::showText(event->globalPosition().toPoint(),
                       node == FlameId::None ? QString() : tooltipLines(m_chart.flame->describe(node)), viewport());
}

void FlameView::keyPressEvent(QKeyEvent* event)
{
    if (!m_chart.flame)
        return event->ignore();
    const FlameGraph& graph = *m_chart.flame;
    const int key = event->key();
    const bool isArrow = key >= Qt::Key_Left && key <= Qt::Key_Down;
    if (isArrow && m_selected == FlameId::None)
        return select(m_focus.zoomed);
    switch (key) {
    case Qt::Key_Up:
        return select(graph.node(m_selected).parent);
    case Qt::Key_Down:
        if (const auto children = graph.childrenOf(m_selected); !children.empty())
            select(graph.idOf(children.front()));
        return;
    case Qt::Key_Left:
        return select(neighbour(-1));
    case Qt::Key_Right:
        return select(neighbour(1));
    case Qt::Key_Space:
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return zoomTo(m_selected == FlameId::None ? m_focus.zoomed : m_selected);
    case Qt::Key_Minus:
        return zoomTo(m_focus.zoomed == FlameId::AllThreads ? m_focus.zoomed : graph.node(m_focus.zoomed).parent);
    case Qt::Key_Home:
    case Qt::Key_Escape:
        return showAll();
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return goToCode();
    default:
        QAbstractScrollArea::keyPressEvent(event);
    }
}

} // namespace jitlens
