#pragma once

#include "model/log/jit_log.h"
#include "parsers/log/log_input.h"

namespace jitlens {

// What a JFR file tells of the JIT on its own: the methods in its samples, and the compilations, inlining decisions and
// fired traps that its settings let in. Throws InputError and Cancelled.
LogContents readJfrAsLog(const LogInput& input, const ReadOptions& options);

} // namespace jitlens
