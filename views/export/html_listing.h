#pragma once

#include "views/export/listing_export.h"

namespace jitlens {

// One page that needs no other file.
void writeHtmlStart(std::ostream& out, const JitLog& log, const std::vector<ListingChoice>& choices,
                    std::string_view logName);
void writeHtmlListing(std::ostream& out, const JitLog& log, const Listing& listing, const std::vector<ListingRow>& rows,
                      std::size_t number);
void writeHtmlEnd(std::ostream& out);

std::string htmlText(std::string_view text);

} // namespace jitlens
