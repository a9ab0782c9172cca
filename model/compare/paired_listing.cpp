#include "model/compare/paired_listing.h"

#include "model/analysis/compilation_text.h"
#include "model/compare/frame_comparison.h"
#include "model/compare/inspection_changes.h"

#include <algorithm>

namespace jitlens {
namespace {

std::vector<PairedRow> merged(const Both<std::vector<ListingRow>>& rows, const SiteMap* sites)
{
    std::vector<PairedRow> pairs;
    for (Both<std::size_t> next{}; next[Old] < rows[Old].size() || next[New] < rows[New].size();) {
        Both<bool> takes{next[Old] < rows[Old].size(), next[New] < rows[New].size()};
        if (takes[Old] && takes[New]) {
            const int newBci = rows[New][next[New]].bci();
            const auto wanted = sites->counterpart(Old, rows[Old][next[Old]].bci());
            takes = {!wanted || *wanted <= newBci, wanted && *wanted >= newBci};
        }
        PairedRow& pair = pairs.emplace_back();
        for (const int side : {Old, New}) {
            if (takes[side])
                pair.sides[side] = rows[side][next[side]++];
        }
    }
    return pairs;
}

// Counts differ in any two runs, and so do the traps that follow from them.
std::set<std::pair<Mark, std::string_view>> decisionsOf(const JitLog& log, const std::optional<ListingRow>& row)
{
    std::set<std::pair<Mark, std::string_view>> decisions;
    for (const Annotation& each : row ? row->annotations : std::vector<Annotation>()) {
        // A remark needs machine code, which one side may lack. Where remarks differ, there is a change.
        if (each.events.empty())
            continue;
        const Event& event = *each.events.front().event;
        if (each.mark != Mark::Branch && each.mark != Mark::Trap
            && (each.mark != Mark::Refused || isRemainingCall(event)))
            decisions.emplace(each.mark, each.mark == Mark::Refused ? log.text(event.reason) : "");
    }
    return decisions;
}

void markDifferences(PairedListing& paired, const SiteMap& sites, const std::vector<Change>& changes)
{
    for (PairedRow& row : paired.rows) {
        const auto change = std::ranges::find_if(changes, [&](const Change& each) {
            return (row.sides[Old] && each.bci[Old] == row.sides[Old]->bci())
                   || (row.sides[New] && each.bci[New] == row.sides[New]->bci());
        });
        const std::array decisions{decisionsOf(*paired.logs[Old], row.sides[Old]),
                                   decisionsOf(*paired.logs[New], row.sides[New])};
        const int present = row.sides[Old] ? Old : New;
        const bool hasCounterpart = sites.counterpart(present, row.sides[present]->bci()).has_value();
        if (change != changes.end()) {
            row.difference = effectOf(change->kind) == Effect::Worse ? Difference::Worse : Difference::Better;
        } else if (!hasCounterpart) {
            if (sites.isFromClassFiles())
                row.difference = present == Old ? Difference::Removed : Difference::Added;
        } else if (decisions[Old] != decisions[New]) {
            row.lackingSide = decisions[Old].empty() ? Old : New;
            const auto& others = decisions[opposite(row.lackingSide)];
            const bool isCall =
                isInvoke(row.sides[present]->line->instruction.opcode) && others.begin()->first < Mark::Throw;
            row.difference =
                decisions[row.lackingSide].empty() && isCall ? Difference::NotCompiled : Difference::Differs;
        }
    }
}

} // namespace

PairedListing pairedListing(Comparison& comparison, const FramePair& frames)
{
    PairedListing paired;
    Both<std::vector<ListingRow>> rows;
    for (const int side : {Old, New}) {
        RunDecisions& run = *comparison.runs()[side];
        paired.logs[side] = run.sharedLog();
        paired.contexts[side] =
            frames[side] ? frameContext(run.log(), frames[side]) : "This run did not compile the method.";
        if (!frames[side])
            continue;
        ListingBuilder builder(run.sharedLog(), run.classes());
        Listing listing = builder.build(*frames[side]);
        const auto inspection = run.inspector().inspect(frames[side]->compilation);
        listing.addRemarks({inspection, &inspection->remarks});
        paired.listings[side] = std::make_shared<const Listing>(std::move(listing));

        rows[side] = listingRows(builder, paired.listings[side], [](FrameId) { return false; });
        // No call can be expanded here, so none may ask for it.
        for (ListingRow& row : rows[side]) {
            for (Annotation& annotation : row.annotations) {
                if (annotation.mark == Mark::Deopt && annotation.headline.ends_with("inside:"))
                    annotation.aside.clear();
            }
        }
    }
    if (!frames[Old] || !frames[New]) {
        paired.rows = merged(rows, nullptr);
        return paired;
    }
    const SiteMap& sites = comparison.sites(
        {comparison.log(Old).frame(*frames[Old]).method, comparison.log(New).frame(*frames[New]).method});
    paired.rows = merged(rows, &sites);
    if (comparison.isComparable(Old, *frames[Old]) && comparison.isComparable(New, *frames[New])) {
        const Both<FrameRef> both{*frames[Old], *frames[New]};
        auto changes = compareFrames(comparison.runs(), both, sites, comparison.slowCalls()).changes;
        compareInspections(comparison.runs(), both, sites, changes);
        markDifferences(paired, sites, changes);
    }
    return paired;
}

} // namespace jitlens
