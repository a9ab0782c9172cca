#pragma once

#include "model/dataflow/inlined_code.h"

namespace jitlens {

// The data flow ends at a callee with no bytecode, such as a lambda's adapter in a plain log. This gives the frames in
// and below such callees, once for each object that they create and that the log does not show to be eliminated.
std::vector<FrameId> framesOfUnseenAllocations(const InlinedCode& code);

} // namespace jitlens
