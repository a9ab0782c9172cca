#pragma once

#include "model/analysis/listing_rows.h"

#include <ostream>

namespace jitlens {

enum class ListingFormat : std::uint8_t { Text, ColoredText, Html, Json };

// A method, in a given frame or else in its best.
struct ListingChoice
{
    MethodName method;
    std::optional<MethodId> id;
    std::optional<FrameRef> frame;
};

// One choice for each method that matches. With a compile id, only those that are in that compilation.
std::vector<ListingChoice> chooseListings(const JitLog& log, std::string_view pattern,
                                          std::optional<int> compileId = {});

// Builds and writes one listing at a time, and stops when the stream fails. goOn returning false fails it.
void exportListings(std::ostream& out, ListingFormat format, ListingBuilder& builder,
                    const std::vector<ListingChoice>& choices, std::string_view logName,
                    const std::function<bool(std::size_t done)>& goOn = {});

} // namespace jitlens
