#pragma once

#include "model/queries/hottest_loop_query.h"
#include "model/queries/listing_query.h"
#include "views/export/formats.h"

#include <ostream>

namespace jitlens {

// What an export holds beside the bytecode.
struct PaneChoice
{
    bool source = false;
    bool assembly = false;
    Syntax syntax = Syntax::Intel;
    // Otherwise a listing has all of its method's samples.
    bool onlyCompilationsSamples = false;
    // The rows of lambda forms and of lambdas' adapters.
    bool plumbing = false;
    // An inlined copy gets its part of its caller's machine code.
    bool assemblyOfInlined = false;
    // Hears each file of which lines are written.
    std::function<void(const SourceFile&)> onSourceShown;
};

// Hears how many listings are done, and returns false to cancel.
using ExportProgress = std::function<bool(std::size_t done)>;

// Builds and writes one listing at a time, and stops when the stream fails. Cancelling fails it.
void exportListings(std::ostream& out, ListingFormat format, const Run& run, const std::vector<ListingChoice>& choices,
                    const PaneChoice& panes, const ExportProgress& goOn = {});

// The same, without what stands before and after the listings.
void writeListings(std::ostream& out, ListingFormat format, const Run& run, const std::vector<ListingChoice>& choices,
                   const PaneChoice& panes, const ExportProgress& goOn = {});

void exportHottestLoop(std::ostream& out, ListingFormat format, const Run& run, const HottestLoop& loop);
// Machine code alone. Gives a warning about the choices that have none.
std::vector<std::string> exportAssembly(std::ostream& out, ListingFormat format, const Run& run,
                                        std::vector<ListingChoice> choices, Syntax syntax);

} // namespace jitlens
