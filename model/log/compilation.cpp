#include "model/log/compilation.h"

#include <algorithm>

namespace jitlens {

std::vector<Site> inlinePath(std::span<const Frame> frames, FrameId frame)
{
    std::vector<Site> path;
    while (frame != FrameId::Root) {
        const Frame& callee = frames[toIndex(frame)];
        frame = callee.parent;
        path.push_back({frames[toIndex(frame)].method, callee.callerBci});
    }
    std::reverse(path.begin(), path.end());
    return path;
}

const ReceiverProfile* EventView::profile() const
{
    const CallDetail* call = event->call();
    if (!call || call->profile == ProfileId::None)
        return nullptr;
    return &compilation->decisions.profiles[toIndex(call->profile)];
}

} // namespace jitlens
