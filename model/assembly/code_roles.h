#pragma once

#include "model/assembly/machine_code.h"
#include "model/log/jit_log.h"

namespace jitlens {

// Tells calls, traps, polls and vector instructions from the rest, and names what is called. Needs resolved positions.
void assignRoles(MachineCode& code, const JitLog& log);

} // namespace jitlens
