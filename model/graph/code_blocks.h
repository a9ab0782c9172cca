#pragma once

#include "model/assembly/machine_code.h"
#include "model/dataflow/inlined_code.h"
#include "model/graph/block_graph.h"

// Both without samples.
namespace jitlens {

// The listing must be from a class file.
BlockGraph bytecodeBlocks(const JitLog& log, const Listing& listing);
// Without the stubs at its end.
BlockGraph machineBlocks(const MachineCode& machine, const InlinedCode& code);

} // namespace jitlens
