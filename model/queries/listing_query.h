#pragma once

#include "model/listing/listing_rows.h"
#include "model/log/location.h"
#include "model/run/run.h"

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
// For a pattern that the log does not match: the matching methods of the class files that it names.
std::vector<ListingChoice> chooseFromClassFiles(const Run& run, std::string_view pattern);
// The choices, and after them the matching methods that only the samples or the counts know.
std::vector<ListingChoice> withMethodsThatRan(const Run& run, std::string_view pattern,
                                              std::vector<ListingChoice> choices);
// What a chooser offers beside a frame: its method's compilations, then copies in its callers' top-tier code.
std::vector<FrameRef> framesToOffer(const JitLog& log, FrameRef shown);

// Those without a frame get their method's best compilation among those with machine code.
std::vector<ListingChoice> preferMachineCode(const JitLog& log, std::vector<ListingChoice> choices);
// The compile ids that chooseListings would take with this pattern.
std::vector<int> compileIdsFor(const JitLog& log, std::string_view pattern);

// Where a row leads: the methods that its call was bound to, else the one that its instruction names.
std::vector<Location> calleesOf(const Run& run, const ListingRow& row);

// Whether all that a method's listing and its list of compilations show is the same in two snapshots of a log.
bool isListingUnchanged(const JitLog& earlier, const JitLog& later, const MethodName& method);

} // namespace jitlens
