#pragma once

#include "model/instrument/selector.h"

namespace jitlens {

struct MethodProbes
{
    MethodName method;
    std::vector<int> bcis;
};

// Those of Selector::probes. With counts, and unless the filter asks about compilations or events, the other methods
// of each class that ran follow, whether they ran or not.
std::vector<MethodProbes> probesByMethod(Selector& selector, Probes& probes);

} // namespace jitlens
