#pragma once

#include "model/dataflow/data_flow.h"

namespace jitlens {

// Walks the bytecode as C2 did, into each inlined callee. Loops' heads have more phis than they need.
std::vector<Operation> parseOperations(const InlinedCode& code);

} // namespace jitlens
