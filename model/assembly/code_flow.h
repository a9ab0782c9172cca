#pragma once

#include "model/assembly/machine_code.h"

namespace jitlens {

// Numbers the targets of jumps, and joins each jump to its target.
void assignLabels(MachineCode& code);
// Needs labels and roles. A jump back from a slow path is no loop: a loop's head is on every way into its body.
void markLoops(MachineCode& code, Compiler compiler);

} // namespace jitlens
