#include "model/assembly/code_flow.h"

#include "model/flow/loops.h"

namespace jitlens {
namespace {

// Nodes are instructions. The one past the last leads to the entries.
class GraphBuilder
{
public:
    GraphBuilder(const MachineCode& code, Compiler compiler)
        : m_code(code)
        , m_all(code.instructions)
        , m_count(static_cast<int>(m_all.size()))
        , m_compiler(compiler)
    {
    }

    FlowGraph build() const
    {
        FlowGraph graph(m_count + 1);
        for (int i = 0; i < m_count; ++i) {
            if (isPatchSite(i)) {
                graph.addEdge(i, nextCode(i));
                continue;
            }
            if (m_all[i].targetIndex != Unknown)
                graph.addEdge(i, m_all[i].targetIndex);
            if (i + 1 < m_count && fallsThrough(i))
                graph.addEdge(i, i + 1);
        }
        graph.addEdge(m_count, 0);
        for (const CodeSection& section : m_code.sections) {
            if (const int entry = m_code.indexFrom(section.address); entry < m_count)
                graph.addEdge(m_count, entry);
        }
        // The log does not hold a switch's table, so what nothing else leads to counts as a case.
        for (int i = 0, tableJump = Unknown, end = m_code.indexFrom(m_code.stubsAddress); i < end; ++i) {
            if (tableJump != Unknown && graph.predecessors(i).empty() && m_all[i].role < MachineRole::Padding)
                graph.addEdge(tableJump, i);
            if (m_all[i].flow == Flow::Jump && m_all[i].target == 0 && m_all[i].relocation.empty())
                tableJump = i;
        }
        return graph;
    }

private:
    int nextCode(int index) const
    {
        constexpr int mostSkipped = 16;
        int next = std::min(index + 1, m_count - 1);
        while (next + 1 < m_count && next < index + mostSkipped && m_all[next].role >= MachineRole::Padding
               && m_all[next].label == 0)
            ++next;
        return next;
    }

    // C1's jump to a stub that patches the code and comes back to run it.
    bool isPatchSite(int index) const
    {
        const int stub = m_all[index].targetIndex;
        return m_all[index].flow == Flow::Jump && stub != Unknown && m_all[stub].flow == Flow::Call
               && m_all[nextCode(stub)].targetIndex == index;
    }

    bool fallsThrough(int index) const
    {
        const MachineInstruction& instruction = m_all[index];
        if (instruction.flow > Flow::Branch || instruction.role == MachineRole::Trap
            || instruction.role == MachineRole::Data)
            return false;
        // C1's stubs stand in a row, and one that throws has no last jump.
        return m_compiler != Compiler::C1 || instruction.flow != Flow::Call
               || instruction.role != MachineRole::RuntimeCall || !instruction.hasOopMap
               || m_all[nextCode(index)].label == 0;
    }

    const MachineCode& m_code;
    const std::vector<MachineInstruction>& m_all;
    int m_count;
    Compiler m_compiler;
};

} // namespace

int firstTurnFrom(const MachineCode& code, int index)
{
    // Before a call, C2 saves each value that it will need.
    constexpr int mostSteps = 200;
    const auto& all = code.instructions;
    for (int steps = 0; steps < mostSteps && index != Unknown && index < std::ssize(all); ++steps) {
        const MachineInstruction& each = all[index];
        if (each.flow == Flow::Jump)
            index = each.targetIndex;
        else if (each.flow == Flow::Next && each.role != MachineRole::Data)
            ++index;
        else
            return index;
    }
    return Unknown;
}

FlowGraph machineFlow(const MachineCode& code, Compiler compiler)
{
    return GraphBuilder(code, compiler).build();
}

void markBranchesToTraps(MachineCode& code)
{
    auto& all = code.instructions;
    const auto trapAhead = [&](int index) {
        const int turn = firstTurnFrom(code, index);
        return turn != Unknown && all[turn].role == MachineRole::Trap ? turn : Unknown;
    };
    for (int i = 0; i < std::ssize(all); ++i) {
        if (all[i].flow != Flow::Branch)
            continue;
        const int ifTaken = trapAhead(all[i].targetIndex);
        all[i].trapIndex = ifTaken == Unknown ? trapAhead(i + 1) : ifTaken;
        all[i].trapsUnlessTaken = ifTaken == Unknown && all[i].trapIndex != Unknown;
    }
}

void assignLabels(MachineCode& code)
{
    auto& all = code.instructions;
    for (MachineInstruction& jump : all) {
        // A stub's jump leads to itself until the JVM fills in its target.
        if (jump.flow == Flow::Call || jump.target == 0
            || (jump.target == jump.address && jump.address >= code.stubsAddress))
            continue;
        if (const int index = code.indexFrom(jump.target);
            index < std::ssize(all) && all[index].address == jump.target) {
            jump.targetIndex = index;
            all[index].label = 1;
        }
    }
    int labels = 0;
    for (MachineInstruction& instruction : all)
        instruction.label = instruction.label == 0 ? 0 : ++labels;
}

void markLoops(MachineCode& code, Compiler compiler)
{
    auto& all = code.instructions;
    const FlowGraph graph = machineFlow(code, compiler);
    forEachLoop(graph, graph.nodeCount() - 1, [&](const Loop& loop) {
        all[loop.head].loopSize = static_cast<int>(loop.body.size());
        for (const int node : loop.body)
            ++all[node].loopDepth;
    });
}

} // namespace jitlens
