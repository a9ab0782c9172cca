#pragma once

#include "views/export/json_output.h"

// A counted run's fields in JSON. docs/json.md describes them.
namespace jitlens {

// Only an exact count gets the key itself, so that no reader takes a bound for one.
void addCount(Json& json, const std::string& key, const Count& count);
void addCounts(Json& instruction, const InstructionCounts& counts);
void addCounts(Json& json, const SourceListing& source);

} // namespace jitlens
