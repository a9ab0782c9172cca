#include "model/graph/block_graph.h"

#include "model/flow/loops.h"

#include <algorithm>

namespace jitlens {

BlockGraph::BlockGraph(const FlowGraph& flow, int instructions, const std::function<bool(int instruction)>& endsBlock)
{
    const auto isOnly = [](std::span<const int> nodes, int node) { return nodes.size() == 1 && nodes.front() == node; };
    for (int i = 0; i < instructions; ++i) {
        if (i == 0 || endsBlock(i - 1) || !isOnly(flow.successors(i - 1), i) || !isOnly(flow.predecessors(i), i - 1))
            blocks.push_back({i});
        blocks.back().last = i;
    }
    for (int from = 0; from < std::ssize(blocks); ++from) {
        const auto successors = flow.successors(blocks[from].last);
        std::vector<int> targets(successors.begin(), successors.end());
        std::ranges::sort(targets);
        targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
        for (const int target : targets) {
            if (target < instructions)
                edges.push_back(
                    {from, blockOf(target), target == blocks[from].last + 1 ? EdgeKind::Next : EdgeKind::Jump});
        }
    }
}

int BlockGraph::blockOf(int instruction) const
{
    return static_cast<int>(std::ranges::lower_bound(blocks, instruction, {}, &Block::last) - blocks.begin());
}

void BlockGraph::markLoops()
{
    const auto entry = static_cast<int>(blocks.size());
    FlowGraph flow(entry + 1);
    for (const BlockEdge& edge : edges) {
        // The handler of a synchronized block covers itself, which is no loop of the source.
        if (edge.kind != EdgeKind::Exception || edge.from != edge.to)
            flow.addEdge(edge.from, edge.to);
    }
    for (int block = 0; block < entry; ++block) {
        if (block == 0 || (flow.predecessors(block).empty() && !blocks[block].isFiller))
            flow.addEdge(entry, block);
    }
    std::vector<std::vector<BlockEdge*>> arriving(blocks.size());
    for (BlockEdge& edge : edges)
        arriving[edge.to].push_back(&edge);
    forEachLoop(flow, entry, [&](const Loop& loop) {
        blocks[loop.head].headsLoop = true;
        for (const int block : loop.body)
            ++blocks[block].loopDepth;
        for (BlockEdge* edge : arriving[loop.head])
            edge->closesLoop = std::ranges::count(loop.body, edge->from) > 0;
    });
}

} // namespace jitlens
