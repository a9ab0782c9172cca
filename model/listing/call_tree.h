#pragma once

#include "model/analysis/annotation.h"
#include "model/bytecode/listing_builder.h"
#include "model/listing/listing_heat.h"

namespace jitlens {

// The calls below a frame, nested as they were inlined. Plumbing gives way to its targets, as in a listing.
class CallTree
{
public:
    // The builder and the heat must outlive it.
    CallTree(const ListingBuilder& builder, const Listing& listing, const ListingHeat* heat = nullptr);

    // A parent precedes its children.
    const std::vector<EventView>& calls() const { return m_calls; }
    // Unknown for the frame's own calls.
    const std::vector<int>& parents() const { return m_parents; }
    // As the source pane words it.
    Annotation annotationOf(int node) const;

private:
    const ListingBuilder* m_builder;
    const ListingHeat* m_heat;
    std::shared_ptr<const Remarks> m_remarks;
    std::vector<EventView> m_calls;
    std::vector<int> m_parents;
    mutable std::map<FrameId, Listing> m_callers;
};

} // namespace jitlens
