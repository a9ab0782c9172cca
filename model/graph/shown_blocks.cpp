#include "model/graph/shown_blocks.h"

#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace jitlens {
namespace {

// More make a picture in which nobody finds their way.
constexpr std::size_t MostShownBlocks = 120;
constexpr std::size_t BlocksOfRegion = 60;

// The hottest blocks, and then their neighbours, which join them up.
std::set<int> hotRegionOf(const BlockGraph& graph, std::vector<int> candidates)
{
    const std::set<int> allowed(candidates.begin(), candidates.end());
    std::ranges::stable_sort(candidates, std::greater(), [&](int each) {
        const Block& block = graph.blocks[each];
        return std::tuple(block.samples, !block.isLeftOut, block.loopDepth);
    });
    std::vector<int> region{candidates.front()};
    for (std::size_t i = 1; i < BlocksOfRegion / 2 && graph.blocks[candidates[i]].samples > 0; ++i)
        region.push_back(candidates[i]);

    std::multimap<int, int> neighbours;
    for (const BlockEdge& edge : graph.edges) {
        if (edge.kind != EdgeKind::Exception && edge.probability != 0.0) {
            neighbours.emplace(edge.from, edge.to);
            neighbours.emplace(edge.to, edge.from);
        }
    }
    std::set<int> chosen(region.begin(), region.end());
    for (std::size_t i = 0; i < region.size(); ++i) {
        for (auto [each, end] = neighbours.equal_range(region[i]); each != end && region.size() < BlocksOfRegion;
             ++each) {
            if (allowed.contains(each->second) && chosen.insert(each->second).second)
                region.push_back(each->second);
        }
    }
    return chosen;
}

std::string regionNote(const BlockGraph& graph, const std::set<int>& region, std::size_t ofBlocks)
{
    double inRegion = 0;
    double inAll = 0;
    for (int i = 0; i < std::ssize(graph.blocks); ++i) {
        inAll += static_cast<double>(graph.blocks[i].samples);
        inRegion += region.contains(i) ? static_cast<double>(graph.blocks[i].samples) : 0;
    }
    const auto size = fmt::format("{} of {} blocks", region.size(), grouped(static_cast<std::int64_t>(ofBlocks)));
    if (inAll > 0)
        return fmt::format("The hot region: {}, with {} of their samples.", size, percent(inRegion, inAll));
    return fmt::format("No samples tell what is hot, so these are {} around the {}.", size,
                       std::ranges::any_of(graph.blocks, &Block::headsLoop) ? "deepest loop" : "entry");
}

} // namespace

BlockGraph withTrapsFolded(BlockGraph graph)
{
    std::vector<int> waysIn(graph.blocks.size());
    std::vector<std::vector<int>> waysOn(graph.blocks.size());
    std::vector<bool> leadsToTrap(graph.blocks.size());
    for (const BlockEdge& edge : graph.edges) {
        ++waysIn[edge.to];
        if (graph.blocks[edge.to].isTrap)
            leadsToTrap[edge.from] = true;
        else
            waysOn[edge.from].push_back(edge.to);
    }
    std::vector<Block> joined;
    std::vector<int> positions;
    for (int i = 0; i < std::ssize(graph.blocks); ++i) {
        if (i > 0 && leadsToTrap[i - 1] && !graph.blocks[i - 1].isTrap && waysOn[i - 1] == std::vector{i}
            && waysIn[i] == 1) {
            joined.back().last = graph.blocks[i].last;
            joined.back().samples += graph.blocks[i].samples;
        } else {
            joined.push_back(graph.blocks[i]);
        }
        positions.push_back(static_cast<int>(joined.size()) - 1);
    }
    std::erase_if(graph.edges, [&](const BlockEdge& edge) {
        return edge.to == edge.from + 1 && positions[edge.from] == positions[edge.to];
    });
    for (BlockEdge& edge : graph.edges) {
        edge.from = positions[edge.from];
        edge.to = positions[edge.to];
    }
    graph.blocks = std::move(joined);
    return graph;
}

ShownBlocks shownBlocksOf(const BlockGraph& graph)
{
    std::vector<bool> isEntered(graph.blocks.size());
    for (const BlockEdge& edge : graph.edges)
        isEntered[edge.to] = isEntered[edge.to] || !graph.blocks[edge.from].isFiller;
    std::vector<int> candidates;
    for (int i = 0; i < std::ssize(graph.blocks); ++i) {
        const Block& block = graph.blocks[i];
        if (i == 0 || (!block.isTrap && (!block.isFiller || isEntered[i])))
            candidates.push_back(i);
    }
    ShownBlocks shown;
    std::set<int> chosen(candidates.begin(), candidates.end());
    if (candidates.size() > MostShownBlocks) {
        chosen = hotRegionOf(graph, candidates);
        shown.note = regionNote(graph, chosen, candidates.size());
    }
    for (const int block : chosen)
        shown.blocks[block] = 0;
    for (const BlockEdge& edge : graph.edges) {
        if (chosen.contains(edge.from) && !chosen.contains(edge.to) && !graph.blocks[edge.to].isTrap)
            ++shown.blocks[edge.from];
    }
    return shown;
}

} // namespace jitlens
