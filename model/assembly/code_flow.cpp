#include "model/assembly/code_flow.h"

#include <utility>

namespace jitlens {
namespace {

// Nodes are instructions. The one past the last leads to the entries.
struct FlowGraph
{
    std::vector<std::vector<int>> successors;
    std::vector<std::vector<int>> predecessors;

    void add(int from, int to)
    {
        successors[from].push_back(to);
        predecessors[to].push_back(from);
    }
};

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
        FlowGraph graph;
        graph.successors.resize(m_count + 1);
        graph.predecessors.resize(m_count + 1);
        for (int i = 0; i < m_count; ++i) {
            if (isPatchSite(i)) {
                graph.add(i, nextCode(i));
                continue;
            }
            if (m_all[i].targetIndex != Unknown)
                graph.add(i, m_all[i].targetIndex);
            if (i + 1 < m_count && fallsThrough(i))
                graph.add(i, i + 1);
        }
        graph.add(m_count, 0);
        for (const CodeSection& section : m_code.sections) {
            if (const int entry = m_code.indexFrom(section.address); entry < m_count)
                graph.add(m_count, entry);
        }
        // The log does not hold a switch's table, so what nothing else leads to counts as a case.
        for (int i = 0, tableJump = Unknown, end = m_code.indexFrom(m_code.stubsAddress); i < end; ++i) {
            if (tableJump != Unknown && graph.predecessors[i].empty() && m_all[i].role < MachineRole::Padding)
                graph.add(tableJump, i);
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

// The reachable nodes, the root last.
std::vector<int> postorder(const FlowGraph& graph, int root)
{
    std::vector<int> order;
    std::vector<bool> isSeen(graph.successors.size());
    std::vector<std::pair<int, std::size_t>> path{{root, 0}};
    while (!path.empty()) {
        auto& [node, done] = path.back();
        if (done == graph.successors[node].size()) {
            order.push_back(node);
            path.pop_back();
        } else if (const int next = graph.successors[node][done++]; !isSeen[next]) {
            isSeen[next] = true;
            path.emplace_back(next, 0);
        }
    }
    return order;
}

// By the iteration of Cooper, Harvey and Kennedy.
class Dominators
{
public:
    explicit Dominators(const FlowGraph& graph)
        : m_rank(graph.successors.size(), Unknown)
        , m_immediate(m_rank)
    {
        const int root = static_cast<int>(m_rank.size()) - 1;
        const auto order = postorder(graph, root);
        for (int rank = 0; rank < std::ssize(order); ++rank)
            m_rank[order[rank]] = rank;
        m_immediate[root] = root;
        for (bool hasChanged = true; std::exchange(hasChanged, false);) {
            for (auto node = order.rbegin() + 1; node != order.rend(); ++node) {
                int common = Unknown;
                for (const int predecessor : graph.predecessors[*node]) {
                    if (m_immediate[predecessor] != Unknown)
                        common = common == Unknown ? predecessor : meet(common, predecessor);
                }
                hasChanged |= std::exchange(m_immediate[*node], common) != common;
            }
        }
    }

    bool isReached(int node) const { return m_rank[node] != Unknown; }
    bool dominates(int head, int node) const
    {
        return isReached(node) && m_rank[head] >= m_rank[node] && meet(head, node) == head;
    }

private:
    int meet(int left, int right) const
    {
        while (left != right) {
            int& lower = m_rank[left] < m_rank[right] ? left : right;
            lower = m_immediate[lower];
        }
        return left;
    }

    std::vector<int> m_rank;
    std::vector<int> m_immediate;
};

} // namespace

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
    const FlowGraph graph = GraphBuilder(code, compiler).build();
    const Dominators dominators(graph);
    std::vector<int> lastHead(all.size() + 1, Unknown);
    for (int head = 0; head < std::ssize(all); ++head) {
        std::vector<int> pending;
        for (const int tail : graph.predecessors[head]) {
            if (dominators.dominates(head, tail))
                pending.push_back(tail);
        }
        while (!pending.empty()) {
            const int node = pending.back();
            pending.pop_back();
            if (!dominators.isReached(node) || std::exchange(lastHead[node], head) == head)
                continue;
            ++all[node].loopDepth;
            ++all[head].loopSize;
            if (node != head)
                pending.insert(pending.end(), graph.predecessors[node].begin(), graph.predecessors[node].end());
        }
    }
}

} // namespace jitlens
