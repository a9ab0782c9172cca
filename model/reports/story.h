#pragma once

#include "model/table/table.h"

namespace jitlens {

// What became of each method, in order: queued, compiled, trapped, retired, and what each recompilation changed.
// The table refers to the log.
Table storyOf(const JitLog& log, const std::vector<MethodId>& methods);

} // namespace jitlens
