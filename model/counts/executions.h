#pragma once

#include "model/counts/counters.h"

namespace jitlens {

// What follows for each instruction from one method's counters and its control flow.
struct Executions
{
    MethodCounts counts;
    // Why the counters were taken as lower bounds only.
    Inexact flaw = Inexact::No;
    // Two counters tell the same, which they would hardly do if threads had raced.
    bool isCrossChecked = false;
};

// The exits are null if nobody watched exceptions. A flaw that the counters themselves do not show can be given, and
// with it a better lower bound of the entries. Receivers are left out.
Executions executionsOf(const MethodCounters& counters, const ExitsByBci* exits, Inexact flaw = Inexact::No,
                        std::int64_t leastEntries = 0);

} // namespace jitlens
