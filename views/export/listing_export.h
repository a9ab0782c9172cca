#pragma once

#include "model/analysis/listing_rows.h"
#include "model/assembly/assembly_builder.h"
#include "model/source/source_file.h"
#include "views/export/formats.h"

#include <ostream>
#include <set>

namespace jitlens {

// A method, in a given frame or else in its best.
struct ListingChoice
{
    MethodName method;
    std::optional<MethodId> id;
    std::optional<FrameRef> frame;
    // The inlined frames to nest; by default all.
    std::optional<std::set<FrameId>> expanded;
};

// One choice for each method that matches. With a compile id, only those that are in that compilation.
std::vector<ListingChoice> chooseListings(const JitLog& log, std::string_view pattern,
                                          std::optional<int> compileId = {});

// A pane that is null is left out.
struct ExportPanes
{
    ListingBuilder& bytecode;
    SourceFinder* source = nullptr;
    AssemblyBuilder* assembly = nullptr;
};

// Builds and writes one listing at a time, and stops when the stream fails. goOn returning false fails it.
void exportListings(std::ostream& out, ListingFormat format, const ExportPanes& panes,
                    const std::vector<ListingChoice>& choices, std::string_view logName,
                    const std::function<bool(std::size_t done)>& goOn = {});

// The same, without what stands before and after the listings.
void writeListings(std::ostream& out, ListingFormat format, const ExportPanes& panes,
                   const std::vector<ListingChoice>& choices, const std::function<bool(std::size_t done)>& goOn = {});

// Machine code alone. A choice with no frame gets its method's best compilation among those with code.
// Gives a warning about the choices that have none.
std::vector<std::string> exportAssembly(std::ostream& out, ListingFormat format, AssemblyBuilder& assembly,
                                        std::vector<ListingChoice> choices, std::string_view logName);

} // namespace jitlens
