#pragma once

#include "model/assembly/machine_code.h"
#include "model/log/jit_log.h"

namespace jitlens {

// Tells calls, traps, polls and vector instructions from the rest, and names what is called. Needs resolved positions.
void assignRoles(MachineCode& code, const JitLog& log);
// The call that an allocation makes when the thread's buffer is full.
bool isAllocationCall(const MachineInstruction& call);

} // namespace jitlens
