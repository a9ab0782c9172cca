#pragma once

#include "model/bytecode/listing.h"
#include "model/log/jit_log.h"
#include "model/source/source_listing.h"

#include <nlohmann/json.hpp>

namespace jitlens {

using Json = nlohmann::ordered_json;

Json toJson(const JitLog& log, const std::vector<Site>& path);
// Its id, compiler and tier.
void addCompilation(Json& json, const Compilation& compilation);
// In seconds, if it is known.
void addTime(Json& json, const char* key, Millis time);
Json toJson(const JitLog& log, const EventView& event);
Json toJson(const JitLog& log, const Listing& listing);
Json toJson(const VmInfo& vm);
Json toJson(const SourceListing& source);
Json toJson(const std::vector<Notice>& notices);
// On one line unless an indent is given.
std::string dump(const Json& json, int indent = -1);

} // namespace jitlens
