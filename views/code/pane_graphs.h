#pragma once

#include "views/code/code_panes.h"

namespace jitlens {

// Keeps each graph in step with the view that it stands in for. That view holds the selection, also while it is hidden.
void linkBytecodeGraph(CodePanes& panes, GraphView& graph);
void linkAssemblyGraph(CodePanes& panes, GraphView& graph);

} // namespace jitlens
