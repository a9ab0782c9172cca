#pragma once

#include "model/graph/block_graph.h"

#include <map>

namespace jitlens {

// What a picture of a graph shows: no traps, and of a large graph only the hot region.
struct ShownBlocks
{
    // Each with the number of its edges that leave the region.
    std::map<int, int> blocks;
    // Empty unless it is only a region: "The hot region: 60 of 812 blocks, with 94% of their samples."
    std::string note;
};

// Joins the blocks that only a branch to a trap keeps apart.
BlockGraph withTrapsFolded(BlockGraph graph);
ShownBlocks shownBlocksOf(const BlockGraph& graph);

} // namespace jitlens
