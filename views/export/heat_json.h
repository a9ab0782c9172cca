#pragma once

#include "model/listing/heat_column.h"
#include "views/export/json_output.h"

// Each adds the samples to what toJson gave for the same thing.
namespace jitlens {

void addSamples(Json& json, const Listing& listing, const ListingHeat& heat);
void addSamples(Json& json, const SourceListing& source, const ListingHeat& heat);
void addSamples(Json& json, const CodeHeat& heat);

} // namespace jitlens
