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

// The first so many findings, and what to say of the rest.
struct ListedPart
{
    std::size_t count = 0;
    std::string remark;
};

ListedPart listedPartOf(const FindingsResult& result, FindingsShown shown);

// "in a library" or "in the JDK"; empty for the application's.
std::string_view ownerText(Owner owner);
// The places of the findings that are grouped under this one; empty if there are none.
std::string sameCauseText(const std::vector<Finding>& findings, std::size_t first);

// Those past the limit are only counted. HTML takes a QGuiApplication.
void writeFindings(std::ostream& out, ListingFormat format, const Run& run, const FindingsResult& result,
                   FindingsShown shown = {});

} // namespace jitlens
