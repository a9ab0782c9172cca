#pragma once

#include "model/compare/paired_listing.h"
#include "views/text/look.h"

#include <ostream>

// Two listings side by side.
namespace jitlens {

Ink inkOf(Difference difference);
// "worse", "only new"
std::string differenceText(const PairedRow& row);

void writeTextPair(std::ostream& out, const PairedListing& pair, bool useColor);
void writeHtmlPair(std::ostream& out, const PairedListing& pair, std::size_t number);

} // namespace jitlens
