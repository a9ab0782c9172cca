#include "views/code/graph_view.h"

#include "views/common/theme.h"
#include "views/paint/graph_painter.h"

#include <QApplication>
#include <QKeyEvent>

#include <cmath>

namespace jitlens {

GraphView::GraphView(const QString& name)
{
    setObjectName(name);
    setAccessibleName(tr("Control flow graph"));
    setScene(new QGraphicsScene(this));
    setFrameShape(QFrame::NoFrame);
    setDragMode(ScrollHandDrag);
    setTransformationAnchor(AnchorUnderMouse);
    // The message stays where it is while the graph scrolls.
    setViewportUpdateMode(FullViewportUpdate);
    connect(&m_layingOut, &BackgroundJob::failed, this, [this](const QString& message) {
        m_message = message;
        viewport()->update();
    });
}

void GraphView::setSource(Source source)
{
    m_layingOut.cancel();
    m_source = std::move(source);
    m_isStale = m_source != nullptr;
    m_layout.reset();
    m_message.clear();
    m_picked.reset();
    setSceneRect(0, 0, 1, 1);
    viewport()->update();
    if (isVisible())
        layOutIfStale();
}

void GraphView::showEvent(QShowEvent* event)
{
    QGraphicsView::showEvent(event);
    layOutIfStale();
}

void GraphView::layOutIfStale()
{
    if (!std::exchange(m_isStale, false))
        return;
    m_message = tr("Laying out…");
    m_layingOut.start([this, source = m_source, font = codeFont(font())](BackgroundJob::Progress& /*progress*/) {
        return
            [this, layout = std::make_shared<const GraphLayout>(layOutGraph(source(), font))] { showLayout(layout); };
    });
}

void GraphView::showLayout(std::shared_ptr<const GraphLayout> layout)
{
    constexpr double smallestLegible = 0.7;
    m_layout = std::move(layout);
    m_message = QString::fromStdString(m_layout->text.note);
    setSceneRect(
        QRectF(QPointF(), m_layout->size).adjusted(0, m_message.isEmpty() ? 0 : -3 * m_layout->lineHeight, 0, 0));
    zoomTo(std::clamp(maximumViewportSize().width() / (m_layout->size.width() + 24), smallestLegible, 1.0));
    const auto& boxes = m_layout->text.boxes;
    const auto hottest = std::ranges::max_element(boxes, {}, [](const GraphBox& each) { return each.block.samples; });
    if (hottest != boxes.end())
        centerOn(m_layout->boxes[hottest - boxes.begin()].center());
    viewport()->update();
}

void GraphView::zoomTo(double scale)
{
    const double limited = std::clamp(scale, 0.05, 3.0);
    setTransform(QTransform::fromScale(limited, limited));
}

std::vector<std::pair<std::uint64_t, QRectF>> GraphView::placedLines() const
{
    std::vector<std::pair<std::uint64_t, QRectF>> placed;
    for (std::size_t box = 0; m_layout && box < m_layout->boxes.size(); ++box) {
        const auto& lines = m_layout->text.boxes[box].lines;
        for (std::size_t line = 0; line < lines.size(); ++line) {
            if (const auto place = lines[line].place)
                placed.emplace_back(*place, m_layout->rectOfLine(box, line));
        }
    }
    return placed;
}

void GraphView::mark(std::set<std::uint64_t> places)
{
    if (places == m_marked)
        return;
    m_marked = std::move(places);
    viewport()->update();
    auto lines = placedLines();
    std::erase_if(lines, [&](const auto& line) { return !m_marked.contains(line.first); });
    const QRectF inSight = mapToScene(viewport()->rect()).boundingRect();
    if (!lines.empty()
        && std::ranges::none_of(lines, [&](const auto& line) { return inSight.intersects(line.second); }))
        centerOn(lines.front().second.center());
}

void GraphView::drawBackground(QPainter* painter, const QRectF& exposed)
{
    painter->fillRect(exposed, colorOf(Ink::Window));
    if (m_layout)
        paintGraph(*painter, *m_layout, [](Ink ink) { return colorOf(ink); }, exposed, m_marked);
}

void GraphView::drawForeground(QPainter* painter, const QRectF& /*exposed*/)
{
    constexpr int margin = 8;
    if (m_message.isEmpty())
        return;
    painter->resetTransform();
    painter->setFont(font());
    const QRect room = viewport()->rect().adjusted(margin, margin / 2, -margin, 0);
    const QRect needed = painter->boundingRect(room, Qt::TextWordWrap, m_message);
    painter->fillRect(0, 0, viewport()->width(), needed.bottom() + margin / 2, colorOf(Ink::Window));
    painter->setPen(colorOf(Ink::Text));
    painter->drawText(room, Qt::TextWordWrap, m_message);
}

void GraphView::mousePressEvent(QMouseEvent* event)
{
    m_pressedAt = event->pos();
    QGraphicsView::mousePressEvent(event);
}

void GraphView::mouseReleaseEvent(QMouseEvent* event)
{
    QGraphicsView::mouseReleaseEvent(event);
    if (event->button() != Qt::LeftButton
        || (event->pos() - m_pressedAt).manhattanLength() >= QApplication::startDragDistance())
        return;
    for (const auto& [place, rect] : placedLines()) {
        if (rect.contains(mapToScene(event->pos()))) {
            m_picked = place;
            return emit placePicked(place);
        }
    }
}

void GraphView::wheelEvent(QWheelEvent* event)
{
    if (event->modifiers() & Qt::ControlModifier)
        zoomTo(transform().m11() * std::pow(1.0015, event->angleDelta().y()));
    else
        QGraphicsView::wheelEvent(event);
}

void GraphView::pickNeighbour(int direction)
{
    const auto lines = placedLines();
    if (lines.empty())
        return;
    const auto current = std::ranges::find_if(lines, [&](const auto& line) {
        return m_picked && m_marked.contains(*m_picked) ? line.first == m_picked : m_marked.contains(line.first);
    });
    const auto next = current == lines.end() ? 0 : current - lines.begin() + direction;
    const auto [place, rect] = lines[std::clamp<std::ptrdiff_t>(next, 0, std::ssize(lines) - 1)];
    m_picked = place;
    ensureVisible(rect, 0);
    emit placePicked(place);
}

void GraphView::keyPressEvent(QKeyEvent* event)
{
    constexpr double zoomStep = 1.25;
    switch (event->key()) {
    case Qt::Key_Up:
        return pickNeighbour(-1);
    case Qt::Key_Down:
        return pickNeighbour(1);
    case Qt::Key_Plus:
        return zoomTo(transform().m11() * zoomStep);
    case Qt::Key_Minus:
        return zoomTo(transform().m11() / zoomStep);
    case Qt::Key_0:
        fitInView(sceneRect(), Qt::KeepAspectRatio);
        return zoomTo(std::min(transform().m11(), 1.0));
    default:
        QGraphicsView::keyPressEvent(event);
    }
}

} // namespace jitlens
