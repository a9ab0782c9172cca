#pragma once

#include "model/run/run.h"

namespace jitlens {

// One site's copies that got the same verdict.
struct CallVerdict
{
    EventView call;
    int copies = 0;
};

// The verdicts on calls to the matching methods, in their callers' best compilations. Those of the highest tier come
// first, and among them callers outside the JDK and the refusals. An empty pattern takes all callers.
std::vector<CallVerdict> queryCallsTo(const Run& run, const std::string& calleePattern,
                                      const std::string& callerPattern);

} // namespace jitlens
