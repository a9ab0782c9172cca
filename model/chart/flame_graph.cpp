#include "model/chart/flame_graph.h"

#include "model/text/wording.h"

#include <algorithm>

namespace jitlens {

std::span<const FlameNode> FlameGraph::childrenOf(FlameId id) const
{
    return std::span(nodes).subspan(node(id).firstChild, node(id).childCount);
}

std::int64_t FlameGraph::ownSamples(FlameId id) const
{
    std::int64_t samples = node(id).samples;
    for (const FlameNode& child : childrenOf(id))
        samples -= child.samples;
    return samples;
}

std::vector<FlameId> FlameGraph::pathTo(FlameId id) const
{
    std::vector<FlameId> path;
    for (; id != FlameId::None; id = node(id).parent)
        path.push_back(id);
    std::ranges::reverse(path);
    return path;
}

FlameId FlameGraph::nearestTo(const FlameGraph& other, FlameId id) const
{
    FlameId nearest = FlameId::AllThreads;
    const auto path = other.pathTo(id);
    for (const FlameId step : std::span(path).subspan(1)) {
        const auto children = childrenOf(nearest);
        const auto same = std::ranges::find_if(
            children, [&](const FlameNode& child) { return names[child.name].full == other.nameOf(step).full; });
        if (same == children.end())
            break;
        nearest = idOf(*same);
    }
    return nearest;
}

FlameMatches FlameGraph::search(const std::string& words) const
{
    const auto wanted = wordsOf(lowerCase(words));
    if (wanted.empty())
        return {};
    FlameMatches matches;
    for (const FlameName& name : names)
        matches.byName.push_back(containsAll(lowerCase(name.full), wanted));
    std::vector<bool> isCovered(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const FlameNode& each = nodes[i];
        const bool isThreads = each.depth <= 1;
        if (isThreads) {
            matches.byName[each.name] = false;
        } else if (isCovered[toIndex(each.parent)]) {
            isCovered[i] = true;
        } else if (matches.byName[each.name]) {
            isCovered[i] = true;
            matches.samples += each.samples;
            matches.outermost.push_back(toId<FlameId>(i));
        }
    }
    std::ranges::stable_sort(matches.outermost, std::greater(), [&](FlameId id) { return node(id).samples; });
    return matches;
}

} // namespace jitlens
