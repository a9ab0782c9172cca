#pragma once

#include "model/instrument/binding.h"
#include "model/instrument/sample_selection.h"

namespace jitlens {

// Delivers a run's samples in the order of time, to the bindings that hear them.
class SampleFeed
{
public:
    SampleFeed(std::shared_ptr<const Profile> profile, Selector& scope, Probes& probes);

    // Passes over those before this time.
    void skipTo(Millis time);
    // False if none is left before this time.
    bool deliverNextBefore(Millis time, std::span<const std::shared_ptr<Binding>> bindings);

private:
    const Sample* next() const;

    std::shared_ptr<const Profile> m_profile;
    Probes& m_probes;
    SampleSelection m_scope;
    // They keep their bindings, whose selectors they use.
    std::map<std::shared_ptr<Binding>, SampleSelection> m_selections;
    std::vector<std::uint32_t> m_order;
    std::size_t m_delivered = 0;
};

} // namespace jitlens
