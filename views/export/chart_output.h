#pragma once

#include "views/paint/flame_painter.h"

#include <ostream>

namespace jitlens {

enum class ChartFormat : std::uint8_t {
    Png,
    Svg,
    InlineSvg, // for an HTML page, which has the title
};

// In the light colours. Fonts take a QGuiApplication.
void writeChart(std::ostream& out, ChartFormat format, const Chart& chart, std::optional<Viewport> view = {});
// The chart must have one.
void writeFlameGraph(std::ostream& out, ChartFormat format, const Chart& chart, const FlameFocus& focus);

} // namespace jitlens
