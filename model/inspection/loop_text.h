#pragma once

#include "model/assembly/machine_code.h"
#include "model/bytecode/remark.h"
#include "model/dataflow/inlined_code.h"
#include "model/loops/loop_verdict.h"

namespace jitlens {

// "vectorised: 256-bit, 64 elements a pass, no range checks"
std::string verdictText(const LoopVerdict& loop);
// "main loop", "pre-loop"
std::string_view loopPartText(LoopPart::Role role);
void addLoopRemarks(const std::vector<LoopVerdict>& loops, const InlinedCode& code, Remarks& remarks);
void nameLoops(MachineCode& code, const std::vector<LoopVerdict>& loops);

} // namespace jitlens
