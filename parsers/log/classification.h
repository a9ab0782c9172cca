#pragma once

#include "parsers/log/batch.h"

namespace jitlens {

// Gives each of HotSpot's reasons in the batch its cause.
void classifyReasons(Batch& batch);
// For those that are in no batch.
void classifyEvents(std::span<Event> events, const Symbols& symbols);
Assumption::Kind kindOfDependency(std::string_view type);

} // namespace jitlens
