#pragma once

#include "model/loops/loop_verdict.h"
#include "model/loops/machine_loops.h"

namespace jitlens {

// In the order of their kinds.
std::vector<LoopOverhead> overheadsOf(const MachineLoops& loops, const MachineLoop& loop, const InlinedCode& code,
                                      FrameId frameOfLoop);

} // namespace jitlens
