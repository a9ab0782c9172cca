#pragma once

#include "model/assembly/machine_code.h"
#include "model/flow/dominators.h"
#include "model/loops/loop_nest.h"

namespace jitlens {

// Instructions are known by their index in the code.
struct MachineLoop
{
    int head = 0;
    std::vector<int> body; // sorted, with the loops inside it
    // Without the loops inside it, but for C2's own small ones, such as clear an array.
    std::vector<int> own;
    int parent = Unknown;
    std::vector<int> children;
    int bytecodeLoop = Unknown;
    // Only positions that may be a neighbour's tell its bytecode loop.
    bool isDoubtful = false;

    bool holds(int instruction) const { return std::ranges::binary_search(body, instruction); }
};

// The loops of one compilation's machine code, each joined to the bytecode loop that it is a copy of.
class MachineLoops
{
public:
    MachineLoops(const MachineCode& machine, const InlinedCode& code, const LoopNest& nest);

    const MachineCode& machine() const { return m_machine; }
    const FlowGraph& graph() const { return m_graph; }
    // Only those that are joined. A loop precedes its parent.
    const std::vector<MachineLoop>& all() const { return m_loops; }

    bool dominates(int dominator, int instruction) const { return m_dominators.dominates(dominator, instruction); }
    // In reverse postorder, where only a loop's last jump leads to a lower rank.
    int rankOf(int instruction) const { return m_rank[instruction]; }
    bool leadsForwardTo(int from, int to) const;
    bool runsInEachPass(const MachineLoop& loop, int instruction) const;

private:
    bool hasSafepoint(const MachineLoop& loop) const;
    int bytecodeLoopOf(MachineLoop& loop) const;
    void settleDoubtfulLoops();

    const MachineCode& m_machine;
    const InlinedCode& m_code;
    const LoopNest& m_nest;
    FlowGraph m_graph;
    Dominators m_dominators;
    std::vector<int> m_rank;
    std::vector<MachineLoop> m_loops;
};

} // namespace jitlens
