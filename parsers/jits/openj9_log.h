#pragma once

#include "model/bytecode/class_file.h"
#include "model/log/jit_log.h"
#include "parsers/log/log_input.h"

namespace jitlens {

// Fills an empty log from what OpenJ9 writes with -Xjit:verbose. Throws InputError and Cancelled.
std::shared_ptr<const JitLog> readOpenJ9Log(const JitLog& empty, const LogInput& input, ClassSource& classes,
                                            const ReadOptions& options);

} // namespace jitlens
