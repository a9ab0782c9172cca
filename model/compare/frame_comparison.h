#pragma once

#include "model/compare/change.h"
#include "model/compare/new_slow_calls.h"
#include "model/compare/site_map.h"

namespace jitlens {

// The decisions about one method's own instructions, in two compilations.
struct FrameComparison
{
    std::vector<Change> changes;
    // The bcis of the calls that both compiled.
    std::vector<Both<int>> comparedCalls;
    // What to compare next: callees that both inlined, and a callee that one inlined with the code that the other
    // calls.
    std::vector<Both<FrameRef>> callees;
};

FrameComparison compareFrames(const Both<RunDecisions*>& runs, Both<FrameRef> frames, const SiteMap& sites,
                              Both<NewSlowCalls>& slowCalls);

} // namespace jitlens
