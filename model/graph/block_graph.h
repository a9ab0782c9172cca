#pragma once

#include "model/flow/bytecode_flow.h"

namespace jitlens {

// Instructions that run one after the other.
struct Block
{
    // Positions among the instructions.
    int first = 0;
    int last = 0;
    std::int64_t samples = 0;
    int loopDepth = 0;
    bool headsLoop = false;
    // C2 put a trap in its place.
    bool isLeftOut = false;
    // It only leads into a trap.
    bool isTrap = false;
    // No instruction that can run.
    bool isFiller = false;
};

struct BlockEdge
{
    int from = 0;
    int to = 0;
    EdgeKind kind{};
    // Of leaving the block this way, by the profile that the compiler had.
    std::optional<double> probability;
    bool closesLoop = false;
};

constexpr std::array<std::string_view, 3> EdgeKindNames{"next", "jump", "exception"};

// A method's control flow. A block is known by its position.
struct BlockGraph
{
    // Takes the first instructions of the flow. A block also ends where endsBlock says so.
    BlockGraph(const FlowGraph& flow, int instructions, const std::function<bool(int instruction)>& endsBlock);

    int blockOf(int instruction) const;
    // Once it has all its edges.
    void markLoops();

    std::vector<Block> blocks;
    std::vector<BlockEdge> edges;
};

} // namespace jitlens
