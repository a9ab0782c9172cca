#pragma once

#include "model/instrument/selector.h"
#include "model/profile/heat.h"

namespace jitlens {

// The profile's own line where it has one, else the class file's. No line where the frame has no bci.
SourcePlace sourceOf(Probes& probes, const Profile& profile, const StackFrame& frame);

// A filter applied to a profile. Threads and times choose the samples that shares are of. Of those, a sample counts if
// its code passes the terms about compilations, and some frame of its stack those about sites. Tags, heat, executions
// and terms about events do not apply.
class SampleSelection
{
public:
    SampleSelection(std::shared_ptr<const Profile> profile, Selector& selector, Probes& probes);

    std::shared_ptr<const Heat> count();
    // The frame itself passes the terms about sites, so it can have a row.
    bool admits(StackId frame);
    bool admits(ThreadId thread, std::uint32_t time) const;
    bool admits(const Sample& sample);
    bool admitsSomeFrameOf(StackId stack);

private:
    bool admitsCodeOf(const Spot& spot) const;

    std::shared_ptr<const Profile> m_profile;
    Selector& m_selector;
    Probes& m_probes;
    std::vector<bool> m_threadVerdicts;
    std::vector<std::optional<bool>> m_methodVerdicts;
    std::vector<std::optional<bool>> m_stackVerdicts;
};

} // namespace jitlens
