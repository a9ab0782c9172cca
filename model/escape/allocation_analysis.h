#pragma once

#include "model/assembly/machine_code.h"
#include "model/dataflow/data_flow.h"
#include "model/escape/sampled_bytes.h"

namespace jitlens {

// In the order of their sites, without those on ways that never ran. The machine code can be empty.
std::vector<Allocation> allocationsOf(const DataFlow& flow, const MachineCode& machine, const SampledBytes& sampled);

} // namespace jitlens
