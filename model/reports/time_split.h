#pragma once

#include "model/chart/figures.h"
#include "model/instrument/run_part.h"

namespace jitlens {

struct SplitPart
{
    Where where{};
    std::int64_t samples = 0;
};

// What the threads were running.
struct TimeSplit
{
    // Each that the profile can tell, also with no samples.
    std::vector<SplitPart> parts;
    // What shares are of: the samples of all threads.
    std::int64_t base = 0;
    // What the profile cannot tell.
    std::string note;
};

// The part must have heat.
TimeSplit timeSplitOf(RunPart& part);
// "C2 code 60%, Dispatch stubs 40%", the largest first. With few samples, their counts.
std::string splitInWords(std::span<const std::int64_t> samplesByWhere, std::size_t mostParts);

Table timeSplitTable(RunPart& part);
Table threadTable(RunPart& part);

// The samples have times on the log's clock.
bool hasTimedSamples(const Run& run);
// The split over the whole run, whatever the filter's times. It has no moments if there are no timed samples.
Track splitTrack(RunPart& part);

} // namespace jitlens
