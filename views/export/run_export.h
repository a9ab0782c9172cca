#pragma once

#include "model/instrument/filter.h"
#include "views/export/listing_export.h"

namespace jitlens {

struct RunExportRequest
{
    // Their code is in the file, whatever its size.
    std::vector<ListingChoice> chosen;
    std::size_t mostHotMethods = 100;
    bool hasSource = true;
    Syntax syntax = Syntax::Intel;
    // For the overview, the findings and the flame graph.
    Filter filter;
};

struct RunExportContents
{
    std::size_t listings = 0;
    // Those of which it shows a method's lines.
    std::set<std::string> sourceFiles;
};

// One HTML file in which to explore the run. It takes a QGuiApplication. Cancelling fails the stream.
RunExportContents exportRun(std::ostream& out, const Run& run, const RunExportRequest& request,
                            const ExportProgress& goOn = {});

} // namespace jitlens
