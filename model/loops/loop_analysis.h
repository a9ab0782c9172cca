#pragma once

#include "model/assembly/machine_code.h"
#include "model/dataflow/data_flow.h"
#include "model/loops/loop_nest.h"
#include "model/loops/loop_verdict.h"

namespace jitlens {

// One for each loop that C2 compiled, an outer one before those inside it. The machine code can be empty.
std::vector<LoopVerdict> loopVerdictsOf(const DataFlow& flow, const LoopNest& nest, const MachineCode& machine);

} // namespace jitlens
