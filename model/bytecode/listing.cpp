#include "model/bytecode/listing.h"

#include "model/bytecode/count_text.h"

namespace jitlens {

void Listing::addRemarks(std::shared_ptr<const Remarks> ofCompilation)
{
    remarks = std::move(ofCompilation);
    if (!remarks || !frame)
        return;
    for (ListingLine& line : lines) {
        for (auto [each, end] = remarks->bySite.equal_range({frame->frame, line.instruction.bci}); each != end; ++each)
            line.remarks.push_back(&each->second);
        for (auto& [callee, call] : line.inlined) {
            const auto allocations = remarks->allocationsWithin.find(callee);
            call.allocations = allocations == remarks->allocationsWithin.end() ? 0 : allocations->second;
            call.areAllocationsSeen = remarks->areAllocationsSeen;
        }
        for (const EventView& view : line.events) {
            if (const auto fate = remarks->checks.find(view.event); fate != remarks->checks.end())
                line.checks.insert(*fate);
        }
    }
}

void Listing::addCounts(const CountSource& source)
{
    if (lines.empty())
        return;
    auto found = source.countsOf(method);
    const auto isCounted = [&](const ListingLine& line) { return found->holds(line.instruction); };
    if (!found) {
        notices.push_back({Notice::Kind::Info,
                           "No counts are shown: the counted run has no class of this name, or several that differ."});
        return;
    }
    if ((isFromClassFile() && lines.size() != found->instructions.size()) || !std::ranges::all_of(lines, isCounted)
        || source.ranOtherCode(*this)) {
        notices.push_back(
            {Notice::Kind::Doubt,
             "No counts are shown: this method had other bytecode in the counted run. Count the same build."});
        return;
    }
    counts = std::move(found);
    Inexact why = Inexact::No;
    for (ListingLine& line : lines) {
        line.counts = counts->at(line.instruction.bci);
        why = std::max(why, line.counts->executions.why);
        if (auto remark = remarkOnCounts(*line.counts))
            line.countRemark = std::make_shared<const Remark>(std::move(*remark));
    }
    if (why != Inexact::No)
        notices.push_back(
            {Notice::Kind::Info, "Counts marked ≥, ≤ or ? are not exact. " + std::string(whyInexact(why))});
}

} // namespace jitlens
