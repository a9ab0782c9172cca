#pragma once

#include "model/findings/finding.h"

namespace jitlens {

// Gives its findings once the replay, to which it has attached its listeners, is over.
using PendingFindings = std::function<std::vector<Finding>()>;

PendingFindings watchSites(Replay& replay, const JitLog& log);
PendingFindings watchTraps(Replay& replay, const JitLog& log);
std::vector<Finding> judgeCompilers(RunPart& part);

// At the event's site, and leading to this copy of it.
Finding findingAt(const JitLog& log, Rule rule, const EventView& event);

} // namespace jitlens
