#pragma once

#include "model/bytecode/class_file.h"
#include "model/log/jit_log.h"
#include "parsers/log/read_options.h"

#include <QString>

namespace jitlens {

// Adds the decisions in Graal's optimization log, a folder or one of its files, to HotSpot's log of the same run.
// Throws InputError and Cancelled.
std::shared_ptr<const JitLog> withOptimizationLog(const JitLog& log, const QString& path, ClassSource& classes,
                                                  const ReadOptions& options);

} // namespace jitlens
