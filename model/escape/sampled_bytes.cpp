#include "model/escape/sampled_bytes.h"

namespace jitlens {

SampledBytes::SampledBytes(std::shared_ptr<const Profile> profile)
    : m_profile(std::move(profile))
{
    if (!m_profile)
        return;
    for (const SampledMethod& method : m_profile->methods())
        m_isPlumbing.push_back(!method.isJava() || isAllocationPlumbing(method.name));
    for (const AllocationSample& sample : m_profile->allocations()) {
        m_total += sample.bytes;
        if (const StackId top = skipPlumbing(sample.stack); top != StackId::None)
            m_samples[{m_profile->methodAt(top).logged, m_profile->frame(top).bci}][top].push_back(&sample);
    }
}

// Some profilers hide the frames of method handles.
StackId SampledBytes::skipPlumbing(StackId frame) const
{
    while (frame != StackId::None && m_isPlumbing[toIndex(m_profile->frame(frame).method)])
        frame = m_profile->frame(frame).caller;
    return frame;
}

bool SampledBytes::endsIn(StackId stack, const InlinedCode& code, InlinedSite site) const
{
    for (; site.frame != FrameId::None; site = code.callOf(site.frame)) {
        const MethodName method = code.methodOf(site.frame);
        if (isAllocationPlumbing(method))
            continue;
        const bool isSame = stack != StackId::None && m_profile->frame(stack).bci == site.bci
                            && m_profile->methodAt(stack).logged == code.compilation().frame(site.frame).method;
        if (isSame)
            stack = skipPlumbing(m_profile->frame(stack).caller);
        else if (!isLambdaClass(method.holder))
            return false;
    }
    return true;
}

void SampledBytes::addTo(Allocation& allocation, const InlinedCode& code) const
{
    if (m_total == 0)
        return;
    const Compilation& compilation = code.compilation();
    const Millis from = m_profile->info().hasTimes ? compilation.installed : NoTime;
    allocation.bytes = 0;
    const auto found = m_samples.find({compilation.frame(allocation.site.frame).method, allocation.site.bci});
    if (found == m_samples.end())
        return;
    for (const auto& [stack, samples] : found->second) {
        if (!endsIn(stack, code, allocation.site))
            continue;
        for (const AllocationSample* each : samples) {
            if (each->time < from)
                continue;
            *allocation.bytes += each->bytes;
            ++allocation.samples;
            if (allocation.className.empty())
                allocation.className = qualifiedJavaName(m_profile->label(each->className));
        }
    }
}

} // namespace jitlens
