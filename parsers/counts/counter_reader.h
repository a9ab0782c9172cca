#pragma once

#include "model/counts/counters.h"
#include "model/log/vm_info.h"
#include "parsers/log/log_input.h"

namespace jitlens {

// Reads what -XX:+PrintMethodData wrote into a log at the JVM's exit. Nothing unless all of that is there. Throws
// InputError and Cancelled.
std::optional<std::vector<MethodCounters>> readCounters(const LogInput& log, const VmInfo& vm,
                                                        const ReadOptions& options);

} // namespace jitlens
