#pragma once

#include "model/log/jit_log.h"

#include <map>

namespace jitlens {

// What became of the code that one call inlined, at any depth.
struct InlinedCall
{
    int remainingCalls = 0; // without the cold ones
    std::vector<InlinedSite> coldCalls;
    int hotThrows = 0;
    // Only after Listing::addRemarks.
    int allocations = 0;
    bool areAllocationsSeen = false;

    // Where the callee only leads to the real ones, as a lambda form does: its frame and those below it that do the
    // same, then the calls that leave those frames or were not inlined there.
    std::vector<FrameId> plumbing;
    std::vector<EventView> targets;

    // The frames of the targets that were inlined.
    std::vector<FrameId> targetFrames() const;
};

// The calls of one frame, and what is inlined below them.
class FrameCalls
{
public:
    FrameCalls(const JitLog& log, FrameRef frame);

    // By the callee's frame.
    const std::map<FrameId, InlinedCall>& inlined() const { return m_inlined; }
    // A call that remains, but had run on so few of its method's calls that it costs nothing.
    bool isCold(const Event& call) const;

private:
    // By frame: how often its method had been called, at least.
    std::vector<std::int64_t> m_entries;
    std::map<FrameId, InlinedCall> m_inlined;
};

// A lambda form, or a lambda's adapter.
bool startsPlumbing(const JitLog& log, MethodId method);
// For a caller that is plumbing itself.
bool continuesPlumbing(const JitLog& log, MethodId caller, MethodId callee);
// By frame. The root is none, since it is shown as it is.
std::vector<bool> plumbingFrames(const JitLog& log, const Compilation& compilation);

} // namespace jitlens
