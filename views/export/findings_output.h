#pragma once

#include "model/queries/findings_query.h"
#include "views/export/listing_export.h"

namespace jitlens {

// HTML is one file with the run's figures, its charts and the listings concerned.
FindingsRequest findingsRequestFor(ListingFormat format, Filter filter);
// Which findings to write.
struct FindingsShown
{
    std::size_t limit = SIZE_MAX;
    // JSON has them in any case.
    bool withNegligible = false;
};

// Those that text and HTML list.
std::span<const Finding> listedFindings(const FindingsResult& result, FindingsShown shown);

// "in a library" or "in the JDK"; empty for the application's.
std::string_view ownerText(Owner owner);
// The places of the findings that are grouped under this one; empty if there are none.
std::string sameCauseText(const std::vector<Finding>& findings, std::size_t first);

// Those past the limit are only counted. HTML takes a QGuiApplication.
void writeFindings(std::ostream& out, ListingFormat format, const Run& run, const FindingsResult& result,
                   FindingsShown shown = {});

} // namespace jitlens
