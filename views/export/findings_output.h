#pragma once

#include "model/findings/finding.h"
#include "views/export/listing_export.h"

namespace jitlens {

// What a report of findings reads from.
struct FindingsReport
{
    RunPart& part;
    ListingBuilder& listings;
    SourceFinder& sources;
    std::string logName;
    // The rest are only counted.
    std::size_t limit = SIZE_MAX;
};

// HTML is one file with the run's figures, its charts and the listings concerned, and takes a QGuiApplication.
void writeFindings(std::ostream& out, ListingFormat format, const FindingsReport& report);

Mark markOf(Rule rule);

} // namespace jitlens
