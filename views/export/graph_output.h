#pragma once

#include "model/queries/graph_query.h"

#include <ostream>

namespace jitlens {

// All its blocks.
void writeGraphJson(std::ostream& out, const JitLog& log, const CodeGraph& graph);
// Both as the window shows it: without traps, and of a large graph only the hot region.
void writeGraphDot(std::ostream& out, const JitLog& log, const CodeGraph& graph);
// In the light colours. Fonts take a QGuiApplication. Throws InputError without Graphviz.
void writeGraphSvg(std::ostream& out, const JitLog& log, const CodeGraph& graph);

} // namespace jitlens
