#include "model/instrument/allocation_sites.h"

#include "model/flow/compiled_flow.h"

#include <algorithm>
#include <map>

namespace jitlens {
namespace {

// By position in the code. In doubt, as for exception handlers and switches, an instruction counts as compiled.
std::vector<bool> compiledInstructions(const MethodCode& code, int entryBci, const Pruning& pruning)
{
    const auto isCompiledEdge = [&](const Instruction& from, EdgeKind kind) { return pruning.isCompiled(from, kind); };
    std::vector<bool> isCompiled(code.instructions.size());
    const Instruction* entry = instructionAt(code.instructions, entryBci);
    if (!entry)
        return isCompiled;
    const FlowGraph graph = bytecodeFlow(code.instructions, code.handlers, isCompiledEdge);
    for (const int node : graph.postorder(static_cast<int>(entry - code.instructions.data())))
        isCompiled[node] = !pruning.isReplacedByTrap(code.instructions[node]);
    return isCompiled;
}

} // namespace

std::vector<AllocationSite> allocationSites(Probes& probes, const FrameView& frame,
                                            std::span<const Event* const> finalEvents)
{
    using State = AllocationSite::State;
    std::map<int, AllocationSite> byBci;
    const MethodCode* code = probes.code(frame.frame().method);
    if (code && std::ranges::any_of(code->instructions, &Instruction::allocates)) {
        const int entryBci = frame.id == FrameId::Root ? std::max(frame.compilation->osrBci, 0) : 0;
        const auto isCompiled = compiledInstructions(*code, entryBci, Pruning(finalEvents));
        for (std::size_t i = 0; i < code->instructions.size(); ++i) {
            if (const Instruction& each = code->instructions[i]; each.allocates()) {
                byBci[each.bci] = {frame, each.bci, each.allocatedClass(), allocatesArray(each.opcode),
                                   isCompiled[i] ? State::Allocated : State::Unreached};
            }
        }
    }
    for (const Event* event : finalEvents) {
        // A fused concatenation needs no builder.
        if (event->kind != EventKind::EliminatedAllocation && event->kind != EventKind::StringConcat)
            continue;
        if (const auto site = byBci.find(event->bci); site != byBci.end()) {
            site->second.state = State::Eliminated;
        } else if (const auto* detail = std::get_if<AllocationDetail>(&event->detail)) {
            const auto className = probes.log().text(detail->className);
            byBci[event->bci] = {frame, event->bci, qualifiedJavaName(className), className.starts_with('['),
                                 State::Eliminated};
        }
    }
    std::vector<AllocationSite> sites;
    sites.reserve(byBci.size());
    for (auto& [bci, site] : byBci)
        sites.push_back(std::move(site));
    return sites;
}

} // namespace jitlens
