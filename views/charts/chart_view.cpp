#include "views/charts/chart_view.h"

#include "model/profile/heat.h"
#include "model/text/wording.h"
#include "views/common/theme.h"
#include "views/text/display_text.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace jitlens {
namespace {

std::vector<std::string> linesOfMomentAt(const Track& track, Millis time)
{
    const auto moment = std::ranges::upper_bound(track.moments, time, {}, &Moment::to);
    if (moment == track.moments.end() || time < moment->from)
        return {};
    std::vector lines{counted(moment->total(), "sample") + " from " + seconds(moment->from) + " to "
                      + seconds(moment->to)};
    for (std::size_t i = 0; i < WhereLabels.size(); ++i) {
        if (moment->samples[i] > 0)
            lines.push_back(std::string(WhereLabels[i]) + ": "
                            + shareAndCountText(moment->samples[i], moment->total()));
    }
    return lines;
}

} // namespace

ChartView::ChartView()
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void ChartView::setChart(Chart chart)
{
    if (chart.title != m_chart->title)
        m_zoomed.reset();
    m_chart = std::make_shared<const Chart>(std::move(chart));
    setAccessibleName(displayText(m_chart->title));
    setViewport(viewport());
    updateGeometry();
}

void ChartView::setRanges(std::vector<Range> ranges)
{
    m_ranges = std::move(ranges);
    update();
}

void ChartView::setCursorLine(std::optional<std::int64_t> x)
{
    m_cursorLine = x;
    update();
}

QSize ChartView::minimumSizeHint() const
{
    return {300, ChartPainter::leastHeight(*m_chart, font())};
}

void ChartView::setViewport(Viewport view)
{
    constexpr double narrowest = 4;
    const Viewport whole = Viewport::of(*m_chart);
    const double width = std::min(std::max(view.width(), narrowest), whole.width());
    const double from = std::max(std::min(view.from, whole.to - width), whole.from);
    m_zoomed = width < whole.width() ? std::optional(Viewport{from, from + width}) : std::nullopt;
    update();
}

void ChartView::zoomOut()
{
    setViewport(Viewport::of(*m_chart));
}

void ChartView::zoom(double factor, double around)
{
    const Viewport view = viewport();
    setViewport({around - (around - view.from) / factor, around + (view.to - around) / factor});
}

void ChartView::pan(double share)
{
    const Viewport view = viewport();
    setViewport({view.from + share * view.width(), view.to + share * view.width()});
}

Range ChartView::draggedRange(QPoint to) const
{
    const auto xAt = [layout = chartPainter(), view = viewport()](QPoint point) {
        return std::int64_t{std::llround(std::clamp(layout.xAt(point.x()), view.from, view.to))};
    };
    return {std::min(xAt(m_drag->start), xAt(to)), std::max(xAt(m_drag->start), xAt(to))};
}

std::vector<std::string> ChartView::linesAt(QPoint point) const
{
    const ChartPainter layout = chartPainter();
    const Track* track = layout.trackAt(point);
    if (const Span* span = layout.spanAt(point))
        return track->describe(span->item);
    const auto x = std::llround(layout.xAt(point.x()));
    if (track && !track->moments.empty())
        return linesOfMomentAt(*track, x);
    if (!track || track->series.empty())
        return {};
    std::vector lines{track->title + " at " + cellText(std::int64_t{x}, m_chart->xUnit)};
    for (const Series& series : track->series) {
        if (const auto value = series.at(x))
            lines.push_back((series.name.empty() ? "" : series.name + ": ")
                            + (track->unit == Unit::Bytes ? byteSize(*value) : grouped(*value)));
    }
    return lines;
}

void ChartView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colorOf(Ink::Base));
    if (m_chart->tracks.empty()) {
        painter.setPen(colorOf(Ink::Dim));
        painter.drawText(rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         displayText(m_chart->whyEmpty));
        return;
    }
    const ChartPainter layout = chartPainter();
    layout.paint(painter, [](Ink ink) { return colorOf(ink); });

    const QRect area = layout.area();
    painter.setClipRect(area);
    const auto columnAt = [&](std::int64_t x) { return qRound(layout.pixelOf(static_cast<double>(x))); };
    const auto paintLine = [&](int column, Ink ink) {
        painter.fillRect(column, area.top(), 1, area.height(), colorOf(ink));
    };
    const bool isChoosing = m_drag && m_drag->hasMoved && !m_drag->pans && m_mouse;
    for (const Range range : isChoosing ? std::vector{draggedRange(*m_mouse)} : m_ranges) {
        painter.fillRect(QRect(QPoint(columnAt(range.from), area.top()), QPoint(columnAt(range.to), area.bottom())),
                         colorOf(Ink::Accent, 0.13));
        paintLine(columnAt(range.from), Ink::Accent);
        paintLine(columnAt(range.to), Ink::Accent);
    }
    if (m_cursorLine)
        paintLine(std::min(columnAt(*m_cursorLine), area.right()), Ink::Text);
    if (!m_mouse || m_drag)
        return;
    if (const Span* span = layout.spanAt(*m_mouse)) {
        painter.setPen(colorOf(Ink::Text));
        painter.drawRect(layout.rectOf(*layout.trackAt(*m_mouse), *span).adjusted(-1, -1, 0, 0));
    } else if (m_chart->xUnit == Unit::Time) {
        paintLine(m_mouse->x(), Ink::Faint);
    }
}

void ChartView::wheelEvent(QWheelEvent* event)
{
    constexpr double notch = 120;
    const QPoint turn = event->angleDelta();
    const bool isOverTitles = event->position().x() < chartPainter().area().left();
    if (m_chart->tracks.empty()
        || ((m_zoomsWithCtrlOnly || isOverTitles) && !(event->modifiers() & Qt::ControlModifier)))
        return event->ignore();
    if (std::abs(turn.x()) > std::abs(turn.y()) || event->modifiers() & Qt::ShiftModifier)
        pan(-(turn.x() + turn.y()) / notch / 10);
    else
        zoom(std::pow(1.3, turn.y() / notch), chartPainter().xAt(event->position().x()));
}

void ChartView::mousePressEvent(QMouseEvent* event)
{
    if (m_chart->tracks.empty() || event->button() & (Qt::BackButton | Qt::ForwardButton))
        return event->ignore();
    const bool chooses =
        m_chart->xUnit == Unit::Time && event->button() == Qt::LeftButton && !(event->modifiers() & Qt::ShiftModifier);
    m_drag = {event->pos(), viewport(), !chooses};
    QToolTip::hideText();
}

void ChartView::mouseMoveEvent(QMouseEvent* event)
{
    m_mouse = event->pos();
    update();
    const ChartPainter layout = chartPainter();
    if (!m_drag) {
        const bool leadsToCode = layout.spanAt(*m_mouse) && layout.trackAt(*m_mouse)->locate;
        setCursor(leadsToCode ? Qt::PointingHandCursor : Qt::ArrowCursor);
        return QToolTip::showText(event->globalPosition().toPoint(), tooltipLines(linesAt(*m_mouse)), this);
    }
    m_drag->hasMoved |= std::abs(m_mouse->x() - m_drag->start.x()) >= QApplication::startDragDistance();
    if (m_drag->hasMoved && m_drag->pans) {
        const double shift = (m_drag->start.x() - m_mouse->x()) * m_drag->view.width() / layout.area().width();
        setViewport({m_drag->view.from + shift, m_drag->view.to + shift});
    }
}

void ChartView::mouseReleaseEvent(QMouseEvent* event)
{
    if (!m_drag || m_chart->tracks.empty())
        return m_drag.reset();
    const Range range = draggedRange(event->pos());
    const Drag drag = *std::exchange(m_drag, std::nullopt);
    update();
    const ChartPainter layout = chartPainter();
    const Track* track = layout.trackAt(drag.start);
    if (drag.hasMoved && !drag.pans)
        emit timeChosen(range);
    else if (drag.hasMoved || event->button() != Qt::LeftButton || !track)
        return;
    else if (const Span* span = layout.spanAt(drag.start); span && track->locate)
        emit locationChosen(track->locate(span->item));
    else
        emit pointChosen(range.from);
}

void ChartView::keyPressEvent(QKeyEvent* event)
{
    const double middle = (viewport().from + viewport().to) / 2;
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return zoom(1.5, middle);
    case Qt::Key_Minus:
        return zoom(1 / 1.5, middle);
    case Qt::Key_Left:
        return pan(-0.2);
    case Qt::Key_Right:
        return pan(0.2);
    case Qt::Key_Home:
        return zoomOut();
    case Qt::Key_Escape:
        m_drag.reset();
        emit timeChosen(std::nullopt);
        return update();
    default:
        QWidget::keyPressEvent(event);
    }
}

void ChartView::leaveEvent(QEvent* /*event*/)
{
    m_mouse.reset();
    update();
}

} // namespace jitlens
