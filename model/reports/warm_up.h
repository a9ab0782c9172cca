#pragma once

#include "model/chart/figures.h"
#include "model/reports/sampled_code.h"

namespace jitlens {

// Some code with its samples, in words.
struct CostlyPlace
{
    std::string share; // "38%", "3 samples"
    std::string place;
    std::string detail;
    std::optional<Location> location;
};

// A run is warm while at most a tenth of its Java code's samples are in the interpreter or in C1's profiling code.
struct WarmUp
{
    // Nothing if it never was, or if the samples do not tell.
    std::optional<Millis> warmAt;
    // When it was warm, and what the samples and the log show of the time before.
    std::string summary;
    // The methods that ran cold in that time.
    std::vector<CostlyPlace> delays;
};

// The part must have heat. It goes by the filter's threads and sites, and leaves out no time and no tier.
WarmUp warmUpOf(RunPart& part);
Figures warmUpFigures(RunPart& part);

} // namespace jitlens
