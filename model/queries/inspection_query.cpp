#include "model/queries/inspection_query.h"

#include "model/inspection/loop_text.h"

namespace jitlens {

Listing withRemarks(const Run& run, Listing listing)
{
    if (listing.frame) {
        const auto inspection = run.inspector()->inspect(listing.frame->compilation);
        listing.addRemarks({inspection, &inspection->remarks});
    }
    return listing;
}

bool isQuickToInspect(const Run& run, const Listing& listing)
{
    return !listing.frame || run.inspector()->isQuickToInspect(listing.frame->compilation);
}

ListingCode namedMachineCodeOf(const Run& run, const MethodName& method, std::optional<FrameRef> frame, Syntax syntax)
{
    ListingCode found = machineCodeOf(run.assemblies(), method, frame, syntax);
    if (!found.code)
        return found;
    const auto inspection = run.inspector()->inspect(found.code->compilation);
    if (std::ranges::any_of(inspection->loops, &LoopVerdict::hasMachineLoop)) {
        MachineCode named = *found.code;
        nameLoops(named, inspection->loops);
        found.code = std::make_shared<const MachineCode>(std::move(named));
    }
    return found;
}

} // namespace jitlens
