#pragma once

#include "model/chart/chart.h"
#include "model/instrument/run_part.h"

namespace jitlens {

enum class TimelineDetail : std::uint8_t { Brief, Full };

// Compilations by tier, the split of the samples and deopts; in full, also the queues and a lane for each compiler
// thread. The filter's times are shown as a range, so the chart leaves nothing out for them.
Chart timeline(RunPart& part, TimelineDetail detail);
// One method's compilations, those that inlined it, and the traps that fired in them. It refers to the log.
Track methodLane(const JitLog& log, MethodId method);

// A track whose items are compilations.
Track compilationTrack(const JitLog& log, std::string title, Track::Kind kind);
// The compilations that pass all terms but those about time.
std::vector<const Compilation*> atAnyTime(RunPart& part);

} // namespace jitlens
