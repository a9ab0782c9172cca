#pragma once

#include "model/queries/events_query.h"
#include "views/export/formats.h"

#include <ostream>

// What the summary, methods and events commands print.
namespace jitlens {

void writeSummary(std::ostream& out, DataFormat format, const JitLog& log, const AgentSummary& agent = {},
                  const Profile* profile = nullptr);
// Text has plumbing, and the JVM's names for lambdas, only if a pattern asked for the methods.
void writeMethods(std::ostream& out, DataFormat format, const Run& run, const std::vector<MethodId>& methods,
                  bool areAskedFor);
// JSON is one object on each line. Gives the query's warnings.
std::vector<std::string> writeEvents(std::ostream& out, DataFormat format, const Run& run,
                                     const EventsRequest& request);

} // namespace jitlens
