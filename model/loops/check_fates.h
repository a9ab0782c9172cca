#pragma once

#include "model/assembly/machine_code.h"
#include "model/bytecode/remark.h"
#include "model/loops/loop_nest.h"
#include "model/loops/loop_verdict.h"

namespace jitlens {

// What became of the check of each trap that C2 planted. None where the machine code cannot tell.
std::map<const Event*, CheckFate> checkFatesOf(const InlinedCode& code, const LoopNest& nest,
                                               const std::vector<LoopVerdict>& loops, const MachineCode& machine);

} // namespace jitlens
