#pragma once

#include "model/queries/place_query.h"

// Where in the source the current row of each code pane is. Nothing for a row that stands for no code.
namespace jitlens {

class CodePanes;

std::optional<PlaceInSource> currentSourcePlace(const CodePanes& panes);
std::optional<PlaceInSource> currentBytecodePlace(const CodePanes& panes);
std::optional<PlaceInSource> currentAssemblyPlace(const CodePanes& panes);

} // namespace jitlens
