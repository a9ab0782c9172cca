#pragma once

#include "model/reports/sampled_code.h"
#include "model/reports/time_split.h"

namespace jitlens {

struct ProfileResult
{
    // Null if the run has no samples. Then only whyEmpty is set.
    SharedSampledCode code;
    std::string whyEmpty;
    std::string basis;
    std::vector<Notice> notices;
    TimeSplit split;
    Table methods;
    Table lines;
    Table threads;
    Chart flame;
};

// All that the Profile page shows, from one count of the samples.
ProfileResult queryProfile(const Run& run, const Filter& filter);

} // namespace jitlens
