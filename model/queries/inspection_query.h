#pragma once

#include "model/assembly/missing_code.h"
#include "model/run/run.h"

// Loops, allocations and checks, put on the code of one method.
namespace jitlens {

Listing withRemarks(const Run& run, Listing listing);
// Whether that takes no more than a few milliseconds.
bool isQuickToInspect(const Run& run, const Listing& listing);
// As machineCodeOf, with names for its loops.
ListingCode namedMachineCodeOf(const Run& run, const MethodName& method, std::optional<FrameRef> frame, Syntax syntax);

} // namespace jitlens
