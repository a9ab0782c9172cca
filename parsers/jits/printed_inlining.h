#pragma once

#include "model/bytecode/class_file.h"
#include "model/log/jit_log.h"
#include "parsers/log/log_input.h"

namespace jitlens {

// Adds the inlining decisions to a log that was read from HotSpot's text. Throws InputError and Cancelled.
std::shared_ptr<const JitLog> withPrintedInlining(const JitLog& log, const LogInput& input, ClassSource& classes,
                                                  const ReadOptions& options);

} // namespace jitlens
