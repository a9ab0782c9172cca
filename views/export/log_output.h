#pragma once

#include "model/log/jit_log.h"
#include "views/export/formats.h"

#include <ostream>

// What the summary, methods and events commands print.
namespace jitlens {

void writeSummary(std::ostream& out, DataFormat format, const JitLog& log);
void writeMethods(std::ostream& out, DataFormat format, const JitLog& log, const std::vector<MethodId>& methods);
// JSON is one object on each line.
void writeEvents(std::ostream& out, DataFormat format, const JitLog& log,
                 const std::function<bool(const EventView&)>& isWanted);

} // namespace jitlens
