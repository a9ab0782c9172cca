#pragma once

#include "model/dataflow/inlined_code.h"

namespace jitlens {

// The loops in a compilation's bytecode, nested through its inlined calls. A loop is known by its index.
class LoopNest
{
public:
    explicit LoopNest(const InlinedCode& code);

    int size() const { return static_cast<int>(m_loops.size()); }
    InlinedSite headOf(int loop) const { return m_loops[loop].head; }
    // All three take and give Unknown for what is in no loop.
    int parentOf(int loop) const { return loop == Unknown ? Unknown : m_loops[loop].parent; }
    int innermostAt(InlinedSite site) const;
    bool holds(int outer, int inner) const;
    bool holds(int loop, InlinedSite site) const { return holds(loop, innermostAt(site)); }

private:
    struct BytecodeLoop
    {
        InlinedSite head;
        int parent = Unknown;
    };

    void addLoopsOf(FrameId frame);

    const InlinedCode& m_code;
    std::vector<BytecodeLoop> m_loops; // a parent precedes its children
    std::map<InlinedSite, int> m_innermost;
};

} // namespace jitlens
