#pragma once

#include "model/chart/flame_graph.h"
#include "views/paint/chart_painter.h"

namespace jitlens {

// What the user has done to a flame graph.
struct FlameFocus
{
    // It takes the whole width.
    FlameId zoomed = FlameId::AllThreads;
    FlameMatches matches;

    static FlameFocus on(const FlameGraph& graph) { return {graph.home}; }
};

struct FlameBox
{
    FlameId node{};
    QRect rect;
};

// Lays a flame graph out, callers above their callees, and paints it for the window and for files. It does not enter
// what is narrower than a pixel, so the cost goes by the area and not by the data.
class FlamePainter
{
public:
    FlamePainter(const FlameGraph& graph, const FlameFocus& focus, int width, const QFont& font);

    int rowHeight() const { return m_rowHeight; }
    // Of all the rows in which some box is wide enough to show.
    int height() const;
    // Those that reach into this stretch of the height.
    std::vector<FlameBox> boxesBetween(int top, int bottom) const;
    FlameId nodeAt(QPoint point) const;

    void paint(QPainter& painter, const ChartPainter::Palette& palette, std::span<const FlameBox> boxes) const;
    // One line, from the origin to the right.
    void paintLegend(QPainter& painter, const ChartPainter::Palette& palette) const;

private:
    struct Tint
    {
        Ink ink{};
        double opacity = 1;

        auto operator<=>(const Tint&) const = default;
    };

    template <typename Visit>
    void forEachBox(std::uint32_t deepest, Visit visit) const;
    bool isLeftOutBySearch(const FlameNode& node) const;
    Tint tintOf(const FlameNode& node) const;
    void paintLabels(QPainter& painter, const ChartPainter::Palette& palette, std::span<const FlameBox> boxes) const;
    QString labelOf(const FlameName& name, int room) const;

    const FlameGraph& m_graph;
    const FlameFocus& m_focus;
    int m_width;
    QFont m_font;
    QFontMetrics m_metrics;
    int m_rowHeight;
};

} // namespace jitlens
