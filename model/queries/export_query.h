#pragma once

#include "model/queries/listing_query.h"

namespace jitlens {

// The listings that a reader of the whole run wants first: those with the most samples, as whole compilations and as
// methods. Without samples, the largest of the user's fully optimised methods, then the libraries'.
std::vector<ListingChoice> chooseHotListings(const Run& run, std::size_t most);

} // namespace jitlens
