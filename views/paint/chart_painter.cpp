#include "views/paint/chart_painter.h"

#include "model/text/wording.h"
#include "views/paint/where_look.h"
#include "views/text/display_text.h"

#include <fmt/format.h>

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace jitlens {
namespace {

constexpr int Margin = 12;
constexpr int Gap = 4;
constexpr double LeastSpanWidth = 2;

// In the order of Hue. The compilers have the colours of their badges.
constexpr std::array HueInks{Ink::Opcode, Ink::Teal,  Ink::Lime,   Ink::Gold,  Ink::Accent, Ink::Violet,
                             Ink::Red,    Ink::Faint, Ink::Accent, Ink::Amber, Ink::Green,  Ink::Dim};

Ink inkOf(Hue hue)
{
    return HueInks[toIndex(hue)];
}

// The least round step that is no smaller.
double roundStep(double least, Unit unit)
{
    least = std::max(least, 1.0);
    if (unit == Unit::Bytes)
        return std::exp2(std::ceil(std::log2(least)));
    const double power = std::pow(10, std::floor(std::log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

int leastHeightOf(const Track& track, int line)
{
    return track.kind == Track::Kind::Lane ? line + 2 : track.kind == Track::Kind::Band ? 2 * line : 6 * line;
}

// A plot's title stands above it, since its scale takes the room at its left.
int gapBefore(const Chart& chart, std::size_t index, int line)
{
    if (chart.tracks[index].kind == Track::Kind::Plot)
        return line + (index == 0 ? 3 : 5) * Gap;
    return index > 0 && chart.tracks[index - 1].kind == Track::Kind::Plot ? 3 * Gap : Gap;
}

int topOf(const Chart& chart, int line)
{
    const bool hasLegendLine = !chart.legend.empty() && chart.tracks.front().kind != Track::Kind::Plot;
    return Gap + (hasLegendLine ? line + 2 * Gap : 0);
}

} // namespace

std::string axisText(double value, Unit unit)
{
    if (unit == Unit::Time)
        return fmt::format("{:.9g} s", std::round(value) / 1000);
    const bool isLarge = value >= 1 << 20;
    if (unit == Unit::Bytes && value >= 1024)
        return fmt::format("{:.5g} {}", value / (isLarge ? 1 << 20 : 1 << 10), isLarge ? "MB" : "KB");
    return cellText(std::int64_t{std::llround(value)}, unit);
}

int ChartPainter::leastHeight(const Chart& chart, const QFont& font)
{
    const int line = QFontMetrics(font).height();
    int height = (chart.tracks.empty() ? 0 : topOf(chart, line)) + line + 3 * Gap;
    for (std::size_t i = 0; i < chart.tracks.size(); ++i)
        height += gapBefore(chart, i, line) + leastHeightOf(chart.tracks[i], line);
    return height;
}

ChartPainter::ChartPainter(const Chart& chart, QSize size, const QFont& font, Viewport view)
    : m_chart(chart)
    , m_font(font)
    , m_metrics(font)
    , m_view(view)
{
    if (chart.tracks.empty())
        return;
    const int line = m_metrics.height();
    const auto growing =
        std::ranges::count_if(chart.tracks, [](const Track& each) { return each.kind != Track::Kind::Lane; });
    const int spare = std::max(size.height() - leastHeight(chart, font), 0) / std::max<int>(growing, 1);
    // The same for all charts with lanes, so that a method's name does not move the axis.
    const int left = Margin + m_metrics.averageCharWidth() * (chart.xLabels.empty() ? 16 : 9);
    const int width = std::max(size.width() - left - 2 * Margin, 1);
    int top = topOf(chart, line);
    for (std::size_t i = 0; i < chart.tracks.size(); ++i) {
        const Track& track = chart.tracks[i];
        top += gapBefore(chart, i, line);
        const int height = leastHeightOf(track, line) + (track.kind == Track::Kind::Lane ? 0 : spare);
        m_rows.push_back({QRect(left, top, width, height),
                          track.kind == Track::Kind::Plot ? scaleOf(track, height, line) : Scale()});
        m_area |= m_rows.back().box;
        top += height;
    }
}

ChartPainter::Scale ChartPainter::scaleOf(const Track& track, int height, int lineHeight)
{
    std::int64_t least = track.spans.empty() && track.moments.empty() ? INT64_MAX : 0;
    std::int64_t most = 4;
    for (const Span& span : track.spans)
        most = std::max(most, span.value);
    for (const Moment& moment : track.moments)
        most = std::max(most, moment.total());
    for (const Series& series : track.series) {
        for (const auto& [x, value] : series.points) {
            least = std::min(least, value);
            most = std::max(most, value);
        }
    }
    // A line that stays far from zero would look flat.
    const double from = least > most / 2 && least < most ? static_cast<double>(least) : 0;
    const double step =
        roundStep((static_cast<double>(most) - from) / std::clamp(height / (2 * lineHeight), 2, 6), track.unit);
    return {std::floor(from / step) * step, step, std::ceil(static_cast<double>(most) / step) * step};
}

double ChartPainter::Row::pixelOf(double value) const
{
    return box.bottom() - (value - scale.from) / (scale.to - scale.from) * (box.height() - 1);
}

double ChartPainter::xAt(double pixel) const
{
    return m_view.from + (pixel - m_area.left()) / m_area.width() * m_view.width();
}

double ChartPainter::pixelOf(double x) const
{
    // Far outside, a deep zoom would overflow the painter's coordinates.
    return m_area.left() + std::clamp((x - m_view.from) / m_view.width(), -1.0, 2.0) * m_area.width();
}

QRectF ChartPainter::rectOf(const Track& track, const Span& span) const
{
    const Row& row = rowOf(track);
    const double left = std::floor(pixelOf(static_cast<double>(span.from)));
    const double width = std::floor(pixelOf(static_cast<double>(span.to))) - left;
    QRectF rect(left, row.box.top() + 1, width > 4 ? width - 1 : std::max(width, LeastSpanWidth), row.box.height() - 2);
    if (track.kind == Track::Kind::Plot)
        rect.setTop(std::min(std::round(row.pixelOf(static_cast<double>(span.value))), rect.bottom() - LeastSpanWidth));
    return rect;
}

const Track* ChartPainter::trackAt(QPoint point) const
{
    const auto row = std::ranges::find_if(m_rows, [&](const Row& each) { return each.box.contains(point); });
    return row == m_rows.end() ? nullptr : &m_chart.tracks[row - m_rows.begin()];
}

const Span* ChartPainter::spanAt(QPoint point) const
{
    const Track* track = trackAt(point);
    const Span* nearest = nullptr;
    double least = 4;
    for (const Span& span : track ? std::span(track->spans) : std::span<const Span>()) {
        const QRectF rect = rectOf(*track, span);
        if (const double distance = std::max({rect.left() - point.x(), point.x() + 1 - rect.right(), 0.0});
            distance < least) {
            least = distance;
            nearest = &span;
        }
    }
    return nearest;
}

void ChartPainter::paint(QPainter& painter, const Palette& palette) const
{
    if (m_rows.empty())
        return;
    painter.setFont(m_font);
    paintLegend(painter, palette);
    for (const Track& track : m_chart.tracks)
        paintFrame(painter, palette, track);
    paintXAxis(painter, palette);
    for (const Track& track : m_chart.tracks) {
        paintSpans(painter, palette, track);
        paintMoments(painter, palette, track);
        for (const Series& series : track.series)
            paintSeries(painter, palette(inkOf(series.hue)), rowOf(track), series);
    }
    paintMarkers(painter, palette);
}

void ChartPainter::paintLegend(QPainter& painter, const Palette& palette) const
{
    Swatches swatches;
    for (const auto& [name, hue] : m_chart.legend)
        swatches.emplace_back(displayText(name), inkOf(hue));
    paintSwatches(painter, palette, swatches, 2 * Gap);
}

int ChartPainter::widthOfSwatch(const QString& name) const
{
    return m_metrics.height() / 2 + 1 + Gap + m_metrics.horizontalAdvance(name) + Margin;
}

void ChartPainter::paintSwatches(QPainter& painter, const Palette& palette, const Swatches& swatches, int top) const
{
    const int line = m_metrics.height();
    const int swatch = line / 2 + 1;
    int left = m_area.right() + Margin;
    for (const auto& [name, ink] : swatches)
        left -= widthOfSwatch(name);
    painter.setPen(palette(Ink::Dim));
    for (const auto& [name, ink] : swatches) {
        painter.fillRect(left, top + (line - swatch) / 2, swatch, swatch, palette(ink));
        painter.drawText(left + swatch + Gap, top + m_metrics.ascent(), name);
        left += widthOfSwatch(name);
    }
}

void ChartPainter::paintMoments(QPainter& painter, const Palette& palette, const Track& track) const
{
    const Row& row = rowOf(track);
    const auto columnOf = [&](Millis time) { return qRound(pixelOf(static_cast<double>(time))); };
    std::vector<std::int64_t> heights(track.moments.size());
    int legendRoom = row.box.width() - m_metrics.horizontalAdvance(displayText(track.title));
    Swatches swatches;
    for (std::size_t where = 0; where < WhereLooks.size(); ++where) {
        QList<QRect> bars;
        for (std::size_t i = 0; i < heights.size(); ++i) {
            const Moment& moment = track.moments[i];
            const int bottom = qRound(row.pixelOf(static_cast<double>(heights[i])));
            heights[i] += moment.samples[where];
            const int top = qRound(row.pixelOf(static_cast<double>(heights[i])));
            const QRect bar(columnOf(moment.from), top, columnOf(moment.to) - columnOf(moment.from), bottom - top);
            if (!bar.isEmpty() && bar.intersects(row.box))
                bars += bar & row.box;
        }
        if (bars.isEmpty())
            continue;
        painter.setPen(Qt::NoPen);
        painter.setBrush(palette(WhereLooks[where].ink));
        painter.drawRects(bars);
        painter.setBrush(Qt::NoBrush);
        const auto word = displayText(WhereLooks[where].word);
        legendRoom -= widthOfSwatch(word);
        if (legendRoom > 0)
            swatches.emplace_back(word, WhereLooks[where].ink);
    }
    paintSwatches(painter, palette, swatches, row.box.top() - 2 * Gap - m_metrics.height());
}

void ChartPainter::paintFrame(QPainter& painter, const Palette& palette, const Track& track) const
{
    const Row& row = rowOf(track);
    const int line = m_metrics.height();
    const int room = row.box.left() - Margin - 2 * Gap;
    const auto writeAtLeft = [&](double middle, const QString& text, Ink ink) {
        const auto fitting = m_metrics.elidedText(text, Qt::ElideRight, room);
        painter.setPen(palette(ink));
        painter.drawText(Margin + room - m_metrics.horizontalAdvance(fitting),
                         qRound(middle) - line / 2 + m_metrics.ascent(), fitting);
    };
    if (track.kind != Track::Kind::Plot) {
        painter.fillRect(row.box, palette(Ink::Window));
        return writeAtLeft(row.box.center().y(), displayText(track.title), Ink::Text);
    }
    painter.setPen(palette(Ink::Text));
    painter.drawText(row.box.left(), row.box.top() - 2 * Gap - line + m_metrics.ascent(), displayText(track.title));
    for (int step = 0; row.scale.from + step * row.scale.step <= row.scale.to; ++step) {
        const double value = row.scale.from + step * row.scale.step;
        painter.fillRect(row.box.left(), qRound(row.pixelOf(value)), row.box.width(), 1, palette(Ink::Border));
        writeAtLeft(row.pixelOf(value), displayText(axisText(value, track.unit)), Ink::Dim);
    }
}

void ChartPainter::paintXAxis(QPainter& painter, const Palette& palette) const
{
    const int labelWidth = m_metrics.averageCharWidth() * (m_chart.xLabels.empty() ? 13 : 9);
    const double step = roundStep(m_view.width() * labelWidth / m_area.width(), m_chart.xUnit);
    painter.setPen(palette(Ink::Dim));
    for (auto tick = static_cast<std::int64_t>(std::ceil(m_view.from / step));
         static_cast<double>(tick) * step <= m_view.to; ++tick) {
        const double x = static_cast<double>(tick) * step;
        const auto index = static_cast<std::size_t>(x);
        const auto text = displayText(m_chart.xLabels.empty()          ? axisText(x, m_chart.xUnit)
                                      : index < m_chart.xLabels.size() ? m_chart.xLabels[index]
                                                                       : "");
        const int pixel = qRound(pixelOf(x));
        const int half = m_metrics.horizontalAdvance(text) / 2;
        painter.fillRect(pixel, m_area.bottom() + 1, 1, Gap, palette(Ink::Faint));
        if (pixel + half <= m_area.right() + 2 * Margin)
            painter.drawText(pixel - half, m_area.bottom() + Gap + 2 + m_metrics.ascent(), text);
    }
}

// Level and upright strokes only, at most one of each for a pixel column.
void ChartPainter::paintSeries(QPainter& painter, const QColor& color, const Row& row, const Series& series) const
{
    const auto& points = series.points;
    auto point =
        std::ranges::partition_point(points, [&](auto each) { return static_cast<double>(each.first) < m_view.from; });
    const auto yOf = [&](auto at) { return qRound(row.pixelOf(static_cast<double>(at->second))); };
    const auto columnOf = [&](auto at) { return static_cast<int>(pixelOf(static_cast<double>(at->first))); };
    if (points.empty())
        return;
    int left = point == points.begin() ? columnOf(point) : m_area.left();
    int level = yOf(point == points.begin() ? point : std::prev(point));
    while (point != points.end() && columnOf(point) <= m_area.right()) {
        const int column = columnOf(point);
        int top = level;
        int bottom = level;
        const int before = level;
        for (; point != points.end() && columnOf(point) == column; ++point) {
            level = yOf(point);
            top = std::min(top, level);
            bottom = std::max(bottom, level);
        }
        if (top == bottom)
            continue;
        painter.fillRect(left, before - 1, column - left, 2, color);
        painter.fillRect(column, top - 1, 2, bottom - top + 2, color);
        left = column;
    }
    if (left <= m_area.right())
        painter.fillRect(left, level - 1, m_area.right() + 1 - left, 2, color);
}

void ChartPainter::paintSpans(QPainter& painter, const Palette& palette, const Track& track) const
{
    std::array<QColor, HueInks.size()> colors;
    std::ranges::transform(HueInks, colors.begin(), palette);
    const QRectF box = rowOf(track).box;
    QRectF waiting;
    Hue waitingHue{};
    for (const Span& span : track.spans) {
        if (static_cast<double>(span.from) > m_view.to)
            break;
        if (static_cast<double>(span.to) < m_view.from)
            continue;
        const QRectF rect = rectOf(track, span) & box;
        // The first in a pixel keeps it, as in spanAt.
        if (rect.isEmpty() || rect.right() <= waiting.right())
            continue;
        if (span.hue == waitingHue && rect.left() <= waiting.right() && rect.top() == waiting.top()) {
            waiting.setRight(rect.right());
            continue;
        }
        if (!waiting.isEmpty())
            painter.fillRect(waiting, colors[toIndex(waitingHue)]);
        waiting = QRectF(QPointF(std::max(rect.left(), waiting.right()), rect.top()), rect.bottomRight());
        waitingHue = span.hue;
    }
    if (!waiting.isEmpty())
        painter.fillRect(waiting, colors[toIndex(waitingHue)]);
}

void ChartPainter::paintMarkers(QPainter& painter, const Palette& palette) const
{
    int top = m_area.top();
    for (const Marker& marker : m_chart.markers) {
        if (marker.x < m_view.from || marker.x > m_view.to)
            continue;
        const int pixel = qRound(pixelOf(marker.x));
        painter.fillRect(pixel, top, 1, m_area.bottom() - top, palette(Ink::Text));
        const auto text = displayText(marker.label);
        QRect label(pixel + 1, top, m_metrics.horizontalAdvance(text) + 2 * Gap, m_metrics.height());
        if (label.right() > m_area.right())
            label.moveRight(pixel - 1);
        painter.fillRect(label, palette(Ink::Window));
        painter.setPen(palette(Ink::Text));
        painter.drawText(label.left() + Gap, top + m_metrics.ascent(), text);
        top += label.height() + 2;
    }
}

} // namespace jitlens
