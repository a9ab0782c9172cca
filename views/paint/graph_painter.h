#pragma once

#include "views/paint/graph_layout.h"

#include <set>

class QPainter;

namespace jitlens {

// Paints what touches the rectangle. The marked lines are given by their places.
void paintGraph(QPainter& painter, const GraphLayout& layout, const std::function<QColor(Ink)>& colorOf,
                const QRectF& exposed, const std::set<std::uint64_t>& marked = {});

} // namespace jitlens
