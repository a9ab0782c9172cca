#include "model/instrument/probe_measurements.h"

namespace jitlens {

ProbeMeasurements::ProbeMeasurements(const Run& run)
    : m_run(run)
{
}

const MethodCounts* ProbeMeasurements::counts(const MethodName& method)
{
    if (!m_run.counts())
        return nullptr;
    if (m_countedMethod != method) {
        m_countedMethod = method;
        // Another run's counts have to fit this run's bytecode, which a listing verifies.
        const Listing listing = m_run.inputs().countsPath.empty() ? Listing() : m_run.listings().build(method);
        m_counts = listing.lines.empty() ? m_run.counts()->countsOf(method) : listing.counts;
    }
    return m_counts.get();
}

std::optional<Count> ProbeMeasurements::executions(const MethodName& method, int bci)
{
    const MethodCounts* all = counts(method);
    if (all && bci == EntryBci)
        return all->entries;
    const InstructionCounts* own = all ? all->at(bci) : nullptr;
    return own ? std::optional(own->executions) : std::nullopt;
}

std::optional<SampleCount> ProbeMeasurements::samples(const MethodName& method, int bci)
{
    const Heat* heat = m_run.heat().get();
    if (!heat || (bci != EntryBci && !heat->profile().info().hasBcis))
        return std::nullopt;
    if (bci == EntryBci)
        return heat->of(method);
    const Profile& profile = heat->profile();
    if (!m_samples) {
        std::map<SampledSite, int> keys;
        const auto sums = heat->sumBy([&](StackId stack) {
            const StackFrame& frame = profile.frame(stack);
            return keys.try_emplace({frame.method, frame.bci}, static_cast<int>(keys.size())).first->second;
        });
        m_samples.emplace();
        for (const auto& [site, key] : keys)
            m_samples->emplace(site, sums[key]);
    }
    const auto found = m_samples->find({profile.find(method), bci});
    return found == m_samples->end() ? SampleCount() : found->second;
}

std::optional<std::int64_t> ProbeMeasurements::allocatedBytes(const MethodName& method, int bci)
{
    const auto profile = m_run.profile();
    if (!profile || profile->allocations().empty())
        return std::nullopt;
    if (!m_bytes) {
        m_bytes.emplace();
        for (const AllocationSample& sample : profile->allocations()) {
            if (sample.stack == StackId::None)
                continue;
            const StackFrame& frame = profile->frame(profile->innermostJava(sample.stack));
            (*m_bytes)[{frame.method, EntryBci}] += sample.bytes;
            if (frame.bci != EntryBci)
                (*m_bytes)[{frame.method, frame.bci}] += sample.bytes;
        }
    }
    const auto found = m_bytes->find({profile->find(method), bci});
    return found == m_bytes->end() ? 0 : found->second;
}

} // namespace jitlens
