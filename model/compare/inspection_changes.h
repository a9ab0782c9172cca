#pragma once

#include "model/compare/change.h"
#include "model/compare/site_map.h"

namespace jitlens {

// Adds what the machine code of two frames shows of their loops and allocations, and corrects the changes that the logs
// suggest. It does nothing for the JDK's methods, or where a run lacks the code.
void compareInspections(const Both<RunDecisions*>& runs, Both<FrameRef> frames, const SiteMap& sites,
                        std::vector<Change>& changes);

} // namespace jitlens
