#include "model/loops/loop_nest.h"

#include "model/flow/bytecode_flow.h"
#include "model/flow/loops.h"

namespace jitlens {

LoopNest::LoopNest(const InlinedCode& code)
    : m_code(code)
{
    for (int frame = 0; frame < code.frameCount(); ++frame)
        addLoopsOf(toId<FrameId>(frame));
}

void LoopNest::addLoopsOf(FrameId frame)
{
    const InlinedCode::Body* body = m_code.bodyOf(frame);
    const auto jumpsBack = [](const Instruction& each) {
        return std::ranges::any_of(each.jumpTargets, [&](int target) { return target <= each.bci; });
    };
    if (!body || std::ranges::none_of(body->instructions, jumpsBack))
        return;
    // The handler of a synchronized block covers itself, which is no loop of the source.
    const FlowGraph graph =
        bytecodeFlow(body->instructions, body->handlers,
                     [](const Instruction& from, EdgeKind kind) { return kind != EdgeKind::Exception || from.callee; });
    std::vector<Loop> loops;
    forEachLoop(graph, 0, [&](const Loop& loop) { loops.push_back(loop); });
    std::ranges::stable_sort(loops, std::greater(), [](const Loop& loop) { return loop.body.size(); });
    for (const Loop& loop : loops) {
        const InlinedSite head{frame, body->instructions[loop.head].bci};
        m_loops.push_back({head, innermostAt(head)});
        for (const int node : loop.body)
            m_innermost[{frame, body->instructions[node].bci}] = size() - 1;
    }
}

int LoopNest::innermostAt(InlinedSite site) const
{
    for (; site.frame != FrameId::None && !m_innermost.empty(); site = m_code.callOf(site.frame)) {
        if (const auto found = m_innermost.find(site); found != m_innermost.end())
            return found->second;
    }
    return Unknown;
}

bool LoopNest::holds(int outer, int inner) const
{
    while (inner > outer)
        inner = parentOf(inner);
    return inner == outer;
}

} // namespace jitlens
