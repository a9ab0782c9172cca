#pragma once

#include "model/instrument/run_part.h"
#include "model/log/location.h"

// The loops and allocations of the code that a filter leaves.
namespace jitlens {

// A loop or an allocation, in its compilation.
template <typename Subject>
struct Inspected
{
    const Compilation* compilation = nullptr;
    std::shared_ptr<const Subject> subject;
    InlinedSite site;
    // Of a loop, in its own machine code. Absent in a run without samples by address.
    std::optional<std::int64_t> samples;
};

// C2's best compilations. An OSR compilation that whole code has replaced is there only if it has more samples.
std::vector<const Compilation*> compilationsToInspect(RunPart& part);
// Each is there if the filter admits its own site, or a call through which it was inlined.
std::vector<Inspected<LoopVerdict>> loopsIn(RunPart& part, std::span<const Compilation* const> compilations);
std::vector<Inspected<Allocation>> allocationsIn(RunPart& part, std::span<const Compilation* const> compilations);

Location locationOf(const JitLog& log, const Compilation& compilation, InlinedSite site);

} // namespace jitlens
