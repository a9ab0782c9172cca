#pragma once

#include "model/log/jit_log.h"

#include <set>

namespace jitlens {

// A listing, and a row in it.
struct Location
{
    MethodName method;
    // The frame that the listing starts from; the method's best if absent.
    std::optional<FrameRef> frame;
    // The selected row, in that frame (None) or one inlined into it.
    FrameId rowFrame = FrameId::None;
    std::optional<int> rowBci;
    std::set<FrameId> expanded;
};

// An event's instruction, within the listing of its whole compilation.
Location locationOf(const JitLog& log, const EventView& event);
Location locationOf(const JitLog& log, const Compilation& compilation);

} // namespace jitlens
