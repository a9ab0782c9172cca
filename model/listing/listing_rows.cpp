#include "model/listing/listing_rows.h"

#include "model/listing/listing_heat.h"

#include <algorithm>
#include <set>
#include <utility>

namespace jitlens {
namespace {

class RowBuilder
{
public:
    RowBuilder(const ListingBuilder& builder, const std::function<bool(FrameId)>& isExpanded, const ListingHeat* heat)
        : m_builder(builder)
        , m_isExpanded(isExpanded)
        , m_heat(heat)
    {
    }

    void addListing(const std::shared_ptr<const Listing>& listing, int depth)
    {
        if (depth > 0) {
            rows.push_back({ListingRow::Kind::Callee, depth, listing});
            for (const Notice& notice : listing->notices) {
                // The JDK's caveat would otherwise stand above each of its many small callees.
                if (notice.kind != Notice::Kind::Doubt || m_doubtsShown.insert(notice.text).second)
                    rows.push_back(
                        {.kind = ListingRow::Kind::Notice, .depth = depth, .listing = listing, .notice = &notice});
            }
        }
        const bool hasSamplesAtEntry = m_heat && m_heat->byInstruction(*listing).contains(EntryBci);
        if (!listing->entry.events.empty() || hasSamplesAtEntry || (depth == 0 && listing->lines.empty()))
            addLine({ListingRow::Kind::Entry, depth, listing, &listing->entry});
        int sourceLine = Unknown;
        for (const ListingLine& line : listing->lines) {
            const bool startsSourceLine = std::exchange(sourceLine, line.instruction.line) != line.instruction.line;
            addLine({.kind = ListingRow::Kind::Instruction,
                     .depth = depth,
                     .listing = listing,
                     .line = &line,
                     .startsSourceLine = startsSourceLine && sourceLine != Unknown});
        }
    }

    std::vector<ListingRow> rows;

private:
    void addLine(ListingRow row)
    {
        row.annotations = annotate(m_builder.log(), *row.line);
        bool hidesCode = false;
        std::vector<FrameId> callees;
        for (const Annotation& each : row.annotations) {
            if (row.line->inlined.contains(each.inlined) && !std::ranges::count(callees, each.inlined))
                callees.push_back(each.inlined);
        }
        for (const FrameId callee : callees) {
            const InlinedCall& call = row.line->inlined.at(callee);
            const auto frames = framesToExpand(callee, call);
            row.expands.insert(row.expands.end(), frames.begin(), frames.end());
            // An adapter has nothing of its own to tell of.
            const bool hidesPlumbing = call.plumbing.size() > 1 && !m_isExpanded(callee);
            hidesCode = hidesCode || hidesPlumbing || !m_isExpanded(frames.front());
        }
        if (!hidesCode)
            std::erase_if(row.annotations,
                          [](const Annotation& each) { return each.remark && each.remark->isOfCallee; });
        if (!row.line->deoptsInside.empty() && hidesCode)
            row.annotations.insert(row.annotations.begin() + std::ssize(callees),
                                   annotateDeoptsInside(m_builder.log(), *row.line));
        rows.push_back(row);
        for (const FrameId callee : callees)
            addCallee(row, callee, row.line->inlined.at(callee));
    }

    std::vector<FrameId> framesToExpand(FrameId callee, const InlinedCall& call) const
    {
        if (call.plumbing.empty())
            return {callee};
        const auto targets = call.targetFrames();
        return targets.empty() || m_isExpanded(callee) ? call.plumbing : targets;
    }

    void addCallee(const ListingRow& caller, FrameId callee, const InlinedCall& call)
    {
        if (m_isExpanded(callee))
            return addListing(listingOf(caller, callee), caller.depth + 1);
        bool showsTarget = false;
        for (const FrameId target : call.targetFrames()) {
            if (m_isExpanded(target)) {
                addListing(listingOf(caller, target), caller.depth + 1);
                showsTarget = true;
            }
        }
        if (showsTarget) {
            rows.push_back({.kind = ListingRow::Kind::Plumbing,
                            .depth = caller.depth + 1,
                            .listing = listingOf(caller, callee),
                            .expands = call.plumbing});
        }
    }

    std::shared_ptr<const Listing> listingOf(const ListingRow& caller, FrameId frame) const
    {
        Listing listing = m_builder.build(FrameRef{caller.listing->frame->compilation, frame});
        if (m_heat) {
            m_heat->addSampledLines(listing);
            m_heat->correctColdCalls(listing);
        }
        listing.addRemarks(caller.listing->remarks);
        return std::make_shared<const Listing>(std::move(listing));
    }

    const ListingBuilder& m_builder;
    const std::function<bool(FrameId)>& m_isExpanded;
    const ListingHeat* m_heat;
    std::set<std::string> m_doubtsShown;
};

} // namespace

std::set<FrameId> allInlinedFrames(const JitLog& log, const Listing& listing, bool withPlumbing)
{
    if (!listing.frame)
        return {};
    const auto isPlumbing = plumbingFrames(log, log.compilation(listing.frame->compilation));
    std::set<FrameId> frames;
    for (std::size_t i = 0; i < isPlumbing.size(); ++i) {
        if (withPlumbing || !isPlumbing[i])
            frames.insert(toId<FrameId>(i));
    }
    return frames;
}

std::vector<ListingRow> listingRows(const ListingBuilder& builder, const std::shared_ptr<const Listing>& listing,
                                    const std::function<bool(FrameId)>& isExpanded, const ListingHeat* heat)
{
    RowBuilder rowBuilder(builder, isExpanded, heat);
    rowBuilder.addListing(listing, 0);
    return std::move(rowBuilder.rows);
}

std::vector<JumpArrow> jumpArrows(const std::vector<ListingRow>& rows)
{
    std::map<std::pair<const Listing*, int>, int> rowOfBci;
    for (int i = 0; i < std::ssize(rows); ++i) {
        if (rows[i].kind == ListingRow::Kind::Instruction)
            rowOfBci[{rows[i].listing.get(), rows[i].line->instruction.bci}] = i;
    }
    std::vector<JumpArrow> arrows;
    for (int i = 0; i < std::ssize(rows); ++i) {
        if (rows[i].kind != ListingRow::Kind::Instruction)
            continue;
        const auto& targets = rows[i].line->instruction.jumpTargets;
        for (const int target : std::set(targets.begin(), targets.end())) {
            if (const auto found = rowOfBci.find({rows[i].listing.get(), target}); found != rowOfBci.end())
                arrows.push_back({i, found->second});
        }
    }
    assignLanes(arrows);
    return arrows;
}

} // namespace jitlens
