#include "model/bytecode/listing.h"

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

} // namespace jitlens
