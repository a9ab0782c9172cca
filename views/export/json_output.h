#pragma once

#include "model/bytecode/listing.h"
#include "model/log/jit_log.h"

#include <nlohmann/json.hpp>

namespace jitlens {

using Json = nlohmann::ordered_json;

Json toJson(const JitLog& log, const EventView& event);
Json toJson(const JitLog& log, const Listing& listing);
// On one line unless an indent is given.
std::string dump(const Json& json, int indent = -1);

} // namespace jitlens
