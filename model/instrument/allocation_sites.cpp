#include "model/instrument/allocation_sites.h"

#include <map>

namespace jitlens {
namespace {

// What the compiler left out at one instruction.
struct Pruning
{
    bool hasBranchTrap = false;
    bool isNeverPassed = false;
    bool wasTaken = false;
    bool wasNotTaken = false;
};

std::map<int, Pruning> pruningOf(const JitLog& log, std::span<const Event* const> events)
{
    std::map<int, Pruning> byBci;
    for (const Event* event : events) {
        if (const auto* branch = std::get_if<BranchDetail>(&event->detail)) {
            byBci[event->bci].wasTaken |= branch->taken > 0;
            byBci[event->bci].wasNotTaken |= branch->notTaken > 0;
        } else if (event->kind == EventKind::Trap) {
            const auto reason = log.text(event->reason);
            byBci[event->bci].hasBranchTrap |= reason == "unstable_if";
            byBci[event->bci].isNeverPassed |= reason == "unloaded" || reason == "unreached";
        }
    }
    return byBci;
}

bool fallsThrough(int opcode)
{
    const OpcodeInfo& info = *opcodeInfo(opcode);
    return !(info.mnemonic.starts_with("goto") || info.mnemonic.ends_with("switch") || info.mnemonic.ends_with("return")
             || info.mnemonic == "athrow" || info.mnemonic == "ret");
}

// By position in the code. In doubt, as for exception handlers and switches, an instruction counts as compiled.
std::vector<bool> compiledInstructions(const MethodCode& code, int entryBci, std::map<int, Pruning> pruning)
{
    std::vector<bool> isReached(code.instructions.size());
    std::vector<bool> isCompiled(code.instructions.size());
    std::vector<int> waiting{entryBci};
    while (!waiting.empty()) {
        const Instruction* at = instructionAt(code.instructions, waiting.back());
        waiting.pop_back();
        if (!at || isReached[at - code.instructions.data()])
            continue;
        const auto index = static_cast<std::size_t>(at - code.instructions.data());
        isReached[index] = true;
        const Pruning here = pruning[at->bci];
        // At a cast or a call, such a trap can guard one case among others.
        if (here.isNeverPassed && at->allocates())
            continue;
        isCompiled[index] = true;
        const bool isOneSided = here.hasBranchTrap && here.wasTaken != here.wasNotTaken;
        if (!isOneSided || here.wasTaken)
            waiting.insert(waiting.end(), at->jumpTargets.begin(), at->jumpTargets.end());
        if ((!isOneSided || here.wasNotTaken) && fallsThrough(at->opcode) && index + 1 < code.instructions.size())
            waiting.push_back(code.instructions[index + 1].bci);
        for (const ExceptionHandler& handler : code.handlers) {
            if (handler.startBci <= at->bci && at->bci < handler.endBci)
                waiting.push_back(handler.handlerBci);
        }
    }
    return isCompiled;
}

} // namespace

std::vector<AllocationSite> allocationSites(Probes& probes, const FrameView& frame,
                                            std::span<const Event* const> finalEvents)
{
    using State = AllocationSite::State;
    std::map<int, AllocationSite> byBci;
    const MethodCode* code = probes.code(frame.frame().method);
    if (code
        && std::any_of(code->instructions.begin(), code->instructions.end(), std::mem_fn(&Instruction::allocates))) {
        const int entryBci = frame.id == FrameId::Root ? std::max(frame.compilation->osrBci, 0) : 0;
        const auto isCompiled = compiledInstructions(*code, entryBci, pruningOf(probes.log(), finalEvents));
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
