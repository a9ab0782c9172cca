#include "model/flow/bytecode_flow.h"

#include "model/bytecode/opcodes.h"

namespace jitlens {

FlowGraph bytecodeFlow(const std::vector<Instruction>& instructions, const std::vector<ExceptionHandler>& handlers,
                       const std::function<bool(const Instruction& from, EdgeKind kind)>& hasEdge)
{
    FlowGraph graph(static_cast<int>(instructions.size()));
    for (int node = 0; node < graph.nodeCount(); ++node) {
        const Instruction& from = instructions[node];
        const auto addEdgeTo = [&](int bci, EdgeKind kind) {
            if (const Instruction* to = instructionAt(instructions, bci); to && hasEdge(from, kind))
                graph.addEdge(node, static_cast<int>(to - instructions.data()));
        };
        if (node + 1 < graph.nodeCount() && fallsThrough(from.opcode) && hasEdge(from, EdgeKind::Next))
            graph.addEdge(node, node + 1);
        for (const int target : from.jumpTargets)
            addEdgeTo(target, EdgeKind::Jump);
        for (const ExceptionHandler& handler : handlers) {
            if (handler.startBci <= from.bci && from.bci < handler.endBci)
                addEdgeTo(handler.handlerBci, EdgeKind::Exception);
        }
    }
    return graph;
}

} // namespace jitlens
