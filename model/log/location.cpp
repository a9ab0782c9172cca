#include "model/log/location.h"

#include <algorithm>

namespace jitlens {

Location locationOf(const JitLog& log, const EventView& event)
{
    Location location = locationOf(log, *event.compilation);
    location.rowFrame = event.deopt ? FrameId::Root : event.event->frame;
    location.rowBci = event.event->bci;
    if (!event.deopt)
        return location;
    // A fired trap has frames of its own. Where the inline tree lacks one, the call to it is as near as it gets.
    const auto frames = event.compilation->decisions.frames;
    for (const Frame& wanted : event.frames().subspan(1)) {
        const auto found = std::find_if(frames.begin(), frames.end(), [&](const Frame& frame) {
            return frame.inlined && frame.parent == location.rowFrame && frame.callerBci == wanted.callerBci
                   && frame.method == wanted.method;
        });
        if (found == frames.end()) {
            location.rowBci = wanted.callerBci;
            break;
        }
        location.rowFrame = toId<FrameId>(found - frames.begin());
    }
    return location;
}

Location locationOf(const JitLog& log, const Compilation& compilation)
{
    return {.method = log.name(compilation.method), .frame = FrameRef{log.idOf(compilation)}};
}

} // namespace jitlens
