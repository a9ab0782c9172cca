#pragma once

#include "model/instrument/listener.h"
#include "model/instrument/probes.h"

namespace jitlens {

// The log names only the allocations that were eliminated; the others come from the class file. In the order of bcis.
std::vector<AllocationSite> allocationSites(Probes& probes, const FrameView& frame,
                                            std::span<const Event* const> finalEvents);

} // namespace jitlens
