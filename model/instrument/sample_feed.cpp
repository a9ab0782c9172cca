#include "model/instrument/sample_feed.h"

#include <numeric>

namespace jitlens {

SampleFeed::SampleFeed(std::shared_ptr<const Profile> profile, Selector& scope, Probes& probes)
    : m_profile(std::move(profile))
    , m_probes(probes)
    , m_scope(m_profile, scope, probes)
    , m_order(m_profile->samples().size())
{
    std::iota(m_order.begin(), m_order.end(), 0);
    std::ranges::stable_sort(m_order, {}, [&](std::uint32_t index) { return m_profile->samples()[index].time; });
}

const Sample* SampleFeed::next() const
{
    return m_delivered < m_order.size() ? &m_profile->samples()[m_order[m_delivered]] : nullptr;
}

void SampleFeed::skipTo(Millis time)
{
    while (m_profile->info().hasTimes && next() && next()->time < time)
        ++m_delivered;
}

bool SampleFeed::deliverNextBefore(Millis time, std::span<const std::shared_ptr<Binding>> bindings)
{
    const Sample* sample = next();
    // Those without a time come last.
    if (!sample || (m_profile->info().hasTimes ? sample->time >= time : time != INT64_MAX))
        return false;
    ++m_delivered;
    if (!m_scope.admits(*sample))
        return true;
    for (const auto& binding : bindings) {
        if (binding->listener().sample
            && m_selections.try_emplace(binding, m_profile, binding->selector(), m_probes)
                   .first->second.admits(*sample))
            binding->call(binding->listener().sample, *m_profile, *sample);
    }
    return true;
}

} // namespace jitlens
