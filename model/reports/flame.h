#pragma once

#include "model/chart/figures.h"
#include "model/reports/sampled_code.h"

namespace jitlens {

// The code is null if the run has no samples. The chart then has no graph, and says why.
Chart flameChart(RunPart& part, const SharedSampledCode& code);
// A row for each stack of methods, as in a file of collapsed stacks.
Table stackTable(const Chart& flame);

} // namespace jitlens
