#pragma once

#include "parsers/log/batch.h"

namespace jitlens {

// Gives each of HotSpot's reasons in the batch its cause.
void classifyReasons(Batch& batch);
// For one that is in no batch.
void classifyEvent(Event& event, const Symbols& symbols);
Assumption::Kind kindOfDependency(std::string_view type);

} // namespace jitlens
