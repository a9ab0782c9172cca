#include "model/loops/machine_loops.h"

#include "model/assembly/code_flow.h"
#include "model/assembly/code_positions.h"
#include "model/assembly/x86_operands.h"
#include "model/bytecode/opcodes.h"
#include "model/flow/loops.h"

#include <utility>

namespace jitlens {
namespace {

// C2 makes a constant anew wherever it is needed, with the position of its first use.
bool onlyMakesConstant(const MachineInstruction& instruction)
{
    const auto operands = x86OperandsOf(instruction);
    return operands.size() == 2 && operands[0].kind == X86Operand::Kind::Register
           && ((instruction.mnemonic.starts_with("mov") && operands[1].kind == X86Operand::Kind::Immediate)
               || (instruction.mnemonic.starts_with("xor") && operands[0] == operands[1]));
}

// The last instruction of a block can carry the position of the next block's start.
bool hasOwnPosition(const MachineCode& code, int index)
{
    const MachineInstruction& instruction = code.instructions[index];
    const bool endsBlock = index + 1 < std::ssize(code.instructions) && code.instructions[index + 1].label != 0;
    return instruction.flow == Flow::Next && !endsBlock && !onlyMakesConstant(instruction);
}

// The bytecode loops that a machine loop's positions are in.
struct LoopVotes
{
    std::vector<int> polls;
    std::vector<int> binding; // of safepoints, which are exact
    std::vector<int> counters;
    std::vector<int> sound;
    std::vector<int> doubtful;
};

LoopVotes votesOf(const MachineLoop& loop, const MachineCode& machine, const InlinedCode& code, const LoopNest& nest)
{
    LoopVotes votes;
    for (const int index : loop.own) {
        const MachineInstruction& each = machine.instructions[index];
        if (each.position == PositionId::None || each.certainty == Certainty::Inferred
            || each.role == MachineRole::Padding)
            continue;
        const InlinedSite site = siteOf(machine, each);
        const int vote = nest.innermostAt(site);
        if (vote == Unknown)
            continue;
        const Instruction* bytecode = code.instructionAt(site);
        if (each.role == MachineRole::JavaCall || each.role == MachineRole::Poll) {
            votes.binding.push_back(vote);
            if (each.role == MachineRole::Poll)
                votes.polls.push_back(vote);
        } else if (hasOwnPosition(machine, index)) {
            votes.sound.push_back(vote);
            if (bytecode && bytecode->opcode == Opcode::IInc)
                votes.counters.push_back(vote);
        } else {
            votes.doubtful.push_back(vote);
        }
    }
    return votes;
}

} // namespace

MachineLoops::MachineLoops(const MachineCode& machine, const InlinedCode& code, const LoopNest& nest)
    : m_machine(machine)
    , m_code(code)
    , m_nest(nest)
    , m_graph(machineFlow(machine, code.compilation().compiler))
    , m_dominators(m_graph, m_graph.nodeCount() - 1)
    , m_rank(m_graph.nodeCount(), Unknown)
{
    const int entry = m_graph.nodeCount() - 1;
    int rank = m_graph.nodeCount();
    for (const int node : m_graph.postorder(entry))
        m_rank[node] = --rank;
    std::vector<Loop> found;
    forEachLoop(m_graph, entry, [&](const Loop& loop) { found.push_back(loop); });
    std::ranges::stable_sort(found, {}, [](const Loop& loop) { return loop.body.size(); });

    std::vector<int> outermost(m_graph.nodeCount(), Unknown);
    for (Loop& each : found) {
        std::ranges::sort(each.body);
        MachineLoop loop{each.head, std::move(each.body)};
        for (const int node : loop.body) {
            if (outermost[node] == Unknown)
                loop.own.push_back(node);
            else if (m_loops[outermost[node]].head == node)
                loop.children.push_back(outermost[node]);
        }
        loop.bytecodeLoop = bytecodeLoopOf(loop);
        if (loop.bytecodeLoop == Unknown)
            continue;
        const auto index = static_cast<int>(m_loops.size());
        for (const int child : loop.children)
            m_loops[child].parent = index;
        for (const int node : loop.body)
            outermost[node] = index;
        m_loops.push_back(std::move(loop));
    }
    settleDoubtfulLoops();
}

// Vector instructions often have no position. Such a loop belongs to its strip-mining loop, or to its pre-loop.
void MachineLoops::settleDoubtfulLoops()
{
    const auto isVector = [&](int each) { return m_machine.instructions[each].role == MachineRole::Vector; };
    for (MachineLoop& loop : m_loops) {
        if (!loop.isDoubtful)
            continue;
        const MachineLoop* preLoop = nullptr;
        for (const MachineLoop& other : m_loops) {
            const bool precedes = !other.isDoubtful && !other.holds(loop.head) && dominates(other.head, loop.head);
            if (precedes && (!preLoop || m_rank[other.head] > m_rank[preLoop->head]))
                preLoop = &other;
        }
        if (loop.parent != Unknown && !m_nest.holds(m_loops[loop.parent].bytecodeLoop, loop.bytecodeLoop))
            loop.bytecodeLoop = m_loops[loop.parent].bytecodeLoop;
        else if (preLoop && !hasSafepoint(*preLoop) && std::ranges::any_of(loop.own, isVector))
            loop.bytecodeLoop = preLoop->bytecodeLoop;
    }
}

bool MachineLoops::hasSafepoint(const MachineLoop& loop) const
{
    return std::ranges::any_of(loop.own, [&](int each) {
        const MachineRole role = m_machine.instructions[each].role;
        return role == MachineRole::Poll || role == MachineRole::JavaCall;
    });
}

// A poll stands at its loop's jump back. Without one, it is the innermost that holds all that must be in it, and three
// in four of the other positions, which C2 often takes from elsewhere.
int MachineLoops::bytecodeLoopOf(MachineLoop& loop) const
{
    LoopVotes votes = votesOf(loop, m_machine, m_code, m_nest);
    for (const int child : loop.children)
        (m_loops[child].isDoubtful ? votes.doubtful : votes.binding).push_back(m_loops[child].bytecodeLoop);
    for (const int polled : votes.polls) {
        // Then this poll is of a first iteration that C2 peeled off that loop.
        const auto isItsLoop = [&](int child) {
            return m_loops[child].bytecodeLoop == polled && hasSafepoint(m_loops[child]);
        };
        if (std::ranges::all_of(votes.binding, [&](int vote) { return m_nest.holds(polled, vote); })
            && std::ranges::none_of(loop.children, isItsLoop))
            return polled;
    }
    votes.binding.insert(votes.binding.end(), votes.counters.begin(), votes.counters.end());
    loop.isDoubtful = votes.sound.empty() && votes.binding.empty();
    if (loop.isDoubtful)
        votes.sound = votes.doubtful;
    std::map<int, std::size_t> support;
    for (const auto* some : {&votes.sound, &votes.binding}) {
        for (const int vote : *some) {
            for (int each = vote; each != Unknown; each = m_nest.parentOf(each))
                support[each] += some == &votes.sound ? 1 : 0;
        }
    }
    int best = Unknown;
    for (const auto& [candidate, count] : support) {
        const auto isInside = [&, outer = candidate](int vote) { return m_nest.holds(outer, vote); };
        const bool isOutermost = m_nest.parentOf(candidate) == Unknown;
        const bool hasEnough = isOutermost ? 2 * count >= votes.sound.size() : 4 * count >= 3 * votes.sound.size();
        if (std::ranges::all_of(votes.binding, isInside) && (hasEnough || (isOutermost && !votes.binding.empty())))
            best = candidate;
    }
    return best;
}

bool MachineLoops::leadsForwardTo(int from, int to) const
{
    std::vector<bool> isSeen(m_graph.nodeCount());
    for (std::vector pending{from}; !pending.empty();) {
        const int node = pending.back();
        pending.pop_back();
        for (const int next : m_graph.successors(node)) {
            if (m_rank[next] > m_rank[node] && m_rank[next] <= m_rank[to] && !isSeen[next]) {
                isSeen[next] = true;
                pending.push_back(next);
            }
        }
    }
    return isSeen[to];
}

bool MachineLoops::runsInEachPass(const MachineLoop& loop, int instruction) const
{
    return std::ranges::all_of(m_graph.predecessors(loop.head),
                               [&](int tail) { return !loop.holds(tail) || dominates(instruction, tail); });
}

} // namespace jitlens
