#pragma once

#include "model/reports/time_split.h"
#include "model/reports/warm_up.h"

namespace jitlens {

// What the Overview and the HTML report lead with.
struct TimeSpent
{
    // What the samples are, and how the lines sum them.
    std::string basis;
    std::vector<Notice> notices;
    // Each sample counts for its innermost frame of the user's own; without one, for that of a library.
    std::vector<CostlyPlace> lines;
    TimeSplit split;
    WarmUp warmUp;
};

// Nothing if the run has no samples.
std::optional<TimeSpent> timeSpentIn(RunPart& part);

} // namespace jitlens
