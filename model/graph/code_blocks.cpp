#include "model/graph/code_blocks.h"

#include "model/assembly/code_flow.h"
#include "model/assembly/code_positions.h"
#include "model/flow/compiled_flow.h"

namespace jitlens {
namespace {

// Over all the copies that C2 made of the branch.
std::optional<double> takenShareOf(std::span<const Event* const> events)
{
    double taken = 0;
    double all = 0;
    for (const Event* event : events) {
        if (const auto* branch = std::get_if<BranchDetail>(&event->detail)) {
            taken += branch->taken;
            all += static_cast<double>(branch->taken) + branch->notTaken;
        }
    }
    return all > 0 ? std::optional(taken / all) : std::nullopt;
}

std::vector<const Event*> eventsOfLine(const ListingLine& line)
{
    std::vector<const Event*> events(line.events.size());
    std::ranges::transform(line.events, events.begin(), &EventView::event);
    return events;
}

BlockGraph plainBytecodeBlocks(const std::vector<Instruction>& instructions)
{
    const FlowGraph flow = bytecodeFlow(instructions, {}, [](const Instruction&, EdgeKind) { return true; });
    return {flow, flow.nodeCount(), [&](int each) { return !instructions[each].jumpTargets.empty(); }};
}

void addHandlerEdges(BlockGraph& graph, const std::vector<Instruction>& instructions, const Listing& listing)
{
    for (int from = 0; from < std::ssize(graph.blocks); ++from) {
        const Block& block = graph.blocks[from];
        std::vector<int> handlers;
        for (const ExceptionHandler& each : listing.handlers) {
            const Instruction* start = instructionAt(instructions, each.handlerBci);
            if (!start || instructions[block.last].bci < each.startBci || instructions[block.first].bci >= each.endBci)
                continue;
            const int to = graph.blockOf(static_cast<int>(start - instructions.data()));
            if (std::ranges::count(handlers, to) == 0)
                graph.edges.push_back({from, handlers.emplace_back(to), EdgeKind::Exception});
        }
    }
}

void markLeftOut(BlockGraph& graph, const std::vector<Instruction>& instructions, const Listing& listing, int entryBci)
{
    std::vector<const Event*> events;
    for (const ListingLine& line : listing.lines)
        std::ranges::copy(eventsOfLine(line), std::back_inserter(events));
    const Pruning pruning(events);
    const FlowGraph compiled =
        bytecodeFlow(instructions, listing.handlers,
                     [&](const Instruction& from, EdgeKind kind) { return pruning.isCompiled(from, kind); });
    const Instruction* entry = instructionAt(instructions, entryBci);
    for (Block& block : graph.blocks)
        block.isLeftOut = entry != nullptr;
    for (const int node :
         entry ? compiled.postorder(static_cast<int>(entry - instructions.data())) : std::vector<int>())
        graph.blocks[graph.blockOf(node)].isLeftOut = false;
}

// The compiler may have turned a branch's test round, so only the positions on both its sides tell which is which.
class MachineBranches
{
public:
    MachineBranches(const BlockGraph& graph, const MachineCode& machine, const InlinedCode& code)
        : m_graph(graph)
        , m_machine(machine)
        , m_code(code)
    {
    }

    std::optional<double> shareOfJump(const MachineInstruction& branch, int jumpBlock, int nextBlock)
    {
        const InlinedSite site = siteOf(m_machine, branch);
        const auto taken = takenShareOf(m_code.eventsAt(site));
        const Instruction* bytecode = m_code.instructionAt(site);
        if (!taken || !bytecode || bytecode->jumpTargets.size() != 1)
            return std::nullopt;
        const auto& instructions = m_code.bodyOf(site.frame)->instructions;
        const BlockGraph& blocks = blocksOf(instructions);
        const auto blockAt = [&](std::optional<int> bci) {
            const Instruction* found = bci ? instructionAt(instructions, *bci) : nullptr;
            return found ? blocks.blockOf(static_cast<int>(found - instructions.data())) : Unknown;
        };
        const std::pair bytecodeSides{blockAt(bytecode->jumpTargets.front()), blockAt(site.bci) + 1};
        const int afterJump = blockAt(firstBciIn(jumpBlock, site));
        const int afterNext = blockAt(firstBciIn(nextBlock, site));
        if (bytecodeSides == std::pair(afterJump, afterNext))
            return taken;
        return bytecodeSides == std::pair(afterNext, afterJump) ? std::optional(1 - *taken) : std::nullopt;
    }

private:
    const BlockGraph& blocksOf(const std::vector<Instruction>& instructions)
    {
        if (!m_bytecodeBlocks.contains(&instructions))
            m_bytecodeBlocks.emplace(&instructions, plainBytecodeBlocks(instructions));
        return m_bytecodeBlocks.at(&instructions);
    }

    // In the branch's own frame.
    std::optional<int> firstBciIn(int block, InlinedSite branch) const
    {
        for (int i = m_graph.blocks[block].first; i <= m_graph.blocks[block].last; ++i) {
            InlinedSite site = siteOf(m_machine, m_machine.instructions[i]);
            while (site.frame != FrameId::None && site.frame != branch.frame)
                site = m_code.callOf(site.frame);
            if (site.frame == branch.frame && site != branch && m_machine.instructions[i].certainty == Certainty::Exact)
                return site.bci;
        }
        return std::nullopt;
    }

    const BlockGraph& m_graph;
    const MachineCode& m_machine;
    const InlinedCode& m_code;
    std::map<const std::vector<Instruction>*, BlockGraph> m_bytecodeBlocks;
};

void addMachineProbabilities(BlockGraph& graph, const MachineCode& machine, const InlinedCode& code)
{
    MachineBranches branches(graph, machine, code);
    // A block's edges stand together.
    for (std::size_t i = 0; i + 1 < graph.edges.size(); ++i) {
        const bool isJumpFirst = graph.edges[i].kind == EdgeKind::Jump;
        BlockEdge& jump = graph.edges[isJumpFirst ? i : i + 1];
        BlockEdge& next = graph.edges[isJumpFirst ? i + 1 : i];
        const MachineInstruction& branch = machine.instructions[graph.blocks[jump.from].last];
        if (jump.from != next.from || branch.flow != Flow::Branch || branch.trapIndex != Unknown)
            continue;
        // Unrolling changes how often a loop's own test leaves it.
        if (jump.closesLoop || next.closesLoop || graph.blocks[jump.to].loopDepth != graph.blocks[next.to].loopDepth)
            continue;
        jump.probability = branches.shareOfJump(branch, jump.to, next.to);
        if (jump.probability)
            next.probability = 1 - *jump.probability;
    }
}

} // namespace

BlockGraph bytecodeBlocks(const JitLog& log, const Listing& listing)
{
    std::vector<Instruction> instructions(listing.lines.size());
    std::ranges::transform(listing.lines, instructions.begin(), &ListingLine::instruction);
    BlockGraph graph = plainBytecodeBlocks(instructions);
    for (BlockEdge& edge : graph.edges) {
        const ListingLine& last = listing.lines[graph.blocks[edge.from].last];
        if (const auto taken = takenShareOf(eventsOfLine(last)))
            edge.probability = edge.kind == EdgeKind::Jump ? *taken : 1 - *taken;
    }
    addHandlerEdges(graph, instructions, listing);
    graph.markLoops();
    if (listing.frame && log.compilation(listing.frame->compilation).compilerTraits().logsProfiles) {
        const int osrBci =
            listing.frame->frame == FrameId::Root ? log.compilation(listing.frame->compilation).osrBci : 0;
        markLeftOut(graph, instructions, listing, std::max(osrBci, 0));
    }
    return graph;
}

BlockGraph machineBlocks(const MachineCode& machine, const InlinedCode& code)
{
    const auto& all = machine.instructions;
    BlockGraph graph(machineFlow(machine, code.compilation().compiler), machine.indexFrom(machine.stubsAddress),
                     [&](int each) { return all[each].flow > Flow::Call; });
    const auto endsInTrap = [&](int instruction) {
        const int block = graph.blockOf(instruction);
        return block < std::ssize(graph.blocks) && all[graph.blocks[block].last].role == MachineRole::Trap;
    };
    for (Block& block : graph.blocks) {
        const MachineInstruction& last = all[block.last];
        block.isTrap = last.role == MachineRole::Trap
                       || (last.flow == Flow::Jump && last.targetIndex != Unknown && endsInTrap(last.targetIndex));
        const bool isAfterLastCall =
            block.first > 0 && all[block.first].label == 0 && last.flow == Flow::Halt
            && (all[block.first - 1].role == MachineRole::Trap || all[block.first - 1].flow == Flow::Halt);
        block.isFiller =
            isAfterLastCall || std::all_of(&all[block.first], &last + 1, [](const MachineInstruction& each) {
                return each.role >= MachineRole::Padding;
            });
    }
    graph.markLoops();
    addMachineProbabilities(graph, machine, code);
    return graph;
}

} // namespace jitlens
