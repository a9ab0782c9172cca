#pragma once

#include "model/bytecode/class_file.h"
#include "parsers/log/log_reader.h"
#include "parsers/run_additions.h"

namespace jitlens {

// Whether the next function may have something to add.
bool needsCompleting(const JitLog& log, const RunAdditions& additions);
// Adds the decisions that take class files to place, or that other files of the run hold. Throws InputError and
// Cancelled.
std::shared_ptr<const JitLog> completedLog(const QString& path, const LoadedLog& loaded, const RunAdditions& additions,
                                           ClassSource& classes, const ReadOptions& options);

} // namespace jitlens
