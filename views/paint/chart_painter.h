#pragma once

#include "model/chart/chart.h"
#include "views/text/look.h"

#include <QFontMetrics>
#include <QRect>

class QPainter;

namespace jitlens {

// The stretch of the x axis that is in sight.
struct Viewport
{
    double from = 0;
    double to = 1;

    static Viewport of(const Chart& chart)
    {
        return {static_cast<double>(chart.xRange.from), static_cast<double>(chart.xRange.to)};
    }
    double width() const { return to - from; }
    bool operator==(const Viewport&) const = default;
};

// Lays a chart out and paints it, for the window and for files. What is narrower than a pixel is merged, so the cost of
// painting goes by the width, not by the data.
class ChartPainter
{
public:
    using Palette = std::function<QColor(Ink)>;

    ChartPainter(const Chart& chart, QSize size, const QFont& font, Viewport view);

    static int leastHeight(const Chart& chart, const QFont& font);

    void paint(QPainter& painter, const Palette& palette) const;
    // All tracks together, without their titles.
    QRect area() const { return m_area; }
    double xAt(double pixel) const;
    double pixelOf(double x) const;
    const Track* trackAt(QPoint point) const;
    // Within a few pixels.
    const Span* spanAt(QPoint point) const;
    QRectF rectOf(const Track& track, const Span& span) const;

private:
    // The y axis of a plot.
    struct Scale
    {
        double from = 0;
        double step = 1;
        double to = 1;
    };
    struct Row
    {
        QRect box;
        Scale scale;

        double pixelOf(double value) const;
    };

    using Swatches = std::vector<std::pair<QString, Ink>>;

    static Scale scaleOf(const Track& track, int height, int lineHeight);
    const Row& rowOf(const Track& track) const { return m_rows[&track - m_chart.tracks.data()]; }
    void paintLegend(QPainter& painter, const Palette& palette) const;
    int widthOfSwatch(const QString& name) const;
    // Up to the right edge.
    void paintSwatches(QPainter& painter, const Palette& palette, const Swatches& swatches, int top) const;
    void paintMoments(QPainter& painter, const Palette& palette, const Track& track) const;
    void paintXAxis(QPainter& painter, const Palette& palette) const;
    void paintFrame(QPainter& painter, const Palette& palette, const Track& track) const;
    void paintSeries(QPainter& painter, const QColor& color, const Row& row, const Series& series) const;
    void paintSpans(QPainter& painter, const Palette& palette, const Track& track) const;
    void paintMarkers(QPainter& painter, const Palette& palette) const;

    const Chart& m_chart;
    QFont m_font;
    QFontMetrics m_metrics;
    Viewport m_view;
    QRect m_area;
    std::vector<Row> m_rows;
};

// "1.5 s", "12 KB", "4,000"
std::string axisText(double value, Unit unit);

} // namespace jitlens
