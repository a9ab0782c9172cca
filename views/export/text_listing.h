#pragma once

#include "model/analysis/listing_rows.h"

#include <ostream>

namespace jitlens {

void writeTextHeader(std::ostream& out, const JitLog& log, const Listing& listing, bool useColor);
void writeTextRows(std::ostream& out, std::span<const ListingRow> rows, bool useColor);

} // namespace jitlens
