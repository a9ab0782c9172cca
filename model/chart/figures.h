#pragma once

#include "model/chart/chart.h"

namespace jitlens {

// What every report and scan gives.
struct Figures
{
    Table table;
    std::optional<Chart> chart;
};

} // namespace jitlens
