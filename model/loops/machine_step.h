#pragma once

#include "model/loops/machine_loops.h"

namespace jitlens {

// By how much one pass moves the counter that the loop's exit tests. Nothing where no counter moves by a constant.
std::optional<std::int64_t> stepOf(const MachineLoops& loops, const MachineLoop& loop);

} // namespace jitlens
