#pragma once

#include "model/assembly/machine_code.h"
#include "model/flow/flow_graph.h"

namespace jitlens {

// Numbers the targets of jumps, and joins each jump to its target.
void assignLabels(MachineCode& code);
// The first call, branch or return that control comes to from an instruction; Unknown if none is near. It needs labels.
int firstTurnFrom(const MachineCode& code, int index);
// Its nodes are the instructions, and one past the last that leads to the entries. It needs labels and roles.
FlowGraph machineFlow(const MachineCode& code, Compiler compiler);
// Joins each branch to the trap that one of its sides leads to. It needs the same.
void markBranchesToTraps(MachineCode& code);
// So does this. A jump back from a slow path is no loop: a loop's head is on every way into its body.
void markLoops(MachineCode& code, Compiler compiler);

} // namespace jitlens
