#include "model/log/location.h"

#include <tuple>

namespace jitlens {

Location locationOf(const JitLog& log, const EventView& event)
{
    Location location = locationOf(log, *event.compilation);
    std::tie(location.rowFrame, location.rowBci) =
        event.deopt ? placeInTree(*event.compilation, *event.deopt) : std::pair(event.event->frame, event.event->bci);

    return location;
}

Location locationOf(const JitLog& log, const Compilation& compilation)
{
    return {.method = log.name(compilation.method), .frame = FrameRef{log.idOf(compilation)}};
}

} // namespace jitlens
