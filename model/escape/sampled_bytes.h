#pragma once

#include "model/dataflow/inlined_code.h"
#include "model/escape/allocation.h"
#include "model/profile/profile.h"

namespace jitlens {

// A profile's samples of allocations, by the instruction that made each. Immutable.
class SampledBytes
{
public:
    // The profile can be null.
    explicit SampledBytes(std::shared_ptr<const Profile> profile);

    std::int64_t total() const { return m_total; }
    bool hasProfile() const { return m_profile != nullptr; }
    bool hasSamplesAt(Site site) const { return m_samples.contains(site); }
    // Adds those whose stack ends in the allocation's inline path, from the time when the code was installed.
    void addTo(Allocation& allocation, const InlinedCode& code) const;

private:
    StackId skipPlumbing(StackId frame) const;
    bool endsIn(StackId stack, const InlinedCode& code, InlinedSite site) const;

    std::shared_ptr<const Profile> m_profile;
    std::vector<bool> m_isPlumbing; // by sampled method
    std::map<Site, std::map<StackId, std::vector<const AllocationSample*>>> m_samples;
    std::int64_t m_total = 0;
};

} // namespace jitlens
