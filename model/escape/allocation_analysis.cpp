#include "model/escape/allocation_analysis.h"

#include "model/assembly/code_positions.h"
#include "model/assembly/code_roles.h"
#include "model/bytecode/opcodes.h"
#include "model/escape/escapes.h"

namespace jitlens {
namespace {

class AllocationFinder
{
public:
    AllocationFinder(const DataFlow& flow, const MachineCode& machine)
        : m_flow(flow)
        , m_code(flow.code())
        , m_hasAllCalls(canTellWhatIsAbsent(machine))
    {
        for (const Operation& each : flow.operations()) {
            if (each.kind != Operation::Kind::Allocation)
                continue;
            m_operations[sourceSiteOf(each.site)].push_back(&each);
            at(each.site).className = each.name;
        }
        readLog();
        if (m_hasAllCalls)
            readMachineCode(machine);
        for (auto& [site, allocation] : m_found) {
            // C2 makes the string here, in place of its builder.
            if (m_code.eventAt(site, EventKind::StringConcat)) {
                allocation.className = "java.lang.String";
                allocation.isFusedConcatenation = true;
            }
            if (!allocation.addresses.empty())
                allocation.state = Allocation::State::Allocated;
            else if (allocation.isEliminationLogged || m_hasAllCalls)
                allocation.state = Allocation::State::Eliminated;
        }
    }

    std::vector<Allocation> explain(const SampledBytes& sampled)
    {
        const auto survives = [&](const Operation& each) {
            return at(each.site).state != Allocation::State::Eliminated;
        };
        std::optional<Escapes> escapes;
        std::vector<Allocation> allocations;
        for (auto [site, allocation] : m_found) {
            const auto& operations = m_operations[site];
            if (allocation.isFusedConcatenation && allocation.state == Allocation::State::Eliminated)
                continue;
            if (allocation.state != Allocation::State::Eliminated) {
                sampled.addTo(allocation, m_code);
                if (!escapes)
                    escapes.emplace(m_flow, survives);
                for (const Operation* each : operations) {
                    if (allocation.escapes.empty() && !allocation.isFusedConcatenation)
                        allocation.escapes = escapes->of(*each);
                    allocation.lostIn = escapes->lostIn(*each);
                }
            }
            const bool neverRan = (!operations.empty() && std::ranges::all_of(operations, &Operation::isCold))
                                  || isExceptionNeverSeen(allocation) || isNeverParsed(allocation);
            if (!neverRan || allocation.samples > 0)
                allocations.push_back(std::move(allocation));
        }
        return allocations;
    }

private:
    // Where a profile is too young to tell which way its branches went, C2 compiles each throw.
    bool isExceptionNeverSeen(const Allocation& allocation) const
    {
        if (allocation.escapes.empty() || allocation.escapes.front().kind != Escape::Kind::Thrown)
            return false;
        const auto events = m_code.eventsIn(allocation.site.frame);
        const auto nextCall = std::ranges::find_if(
            events, [&](const Event* each) { return each->bci > allocation.site.bci && each->call(); });
        return nextCall != events.end() && (*nextCall)->call()->count <= 0;
    }

    // The log does not say which cases of a switch C2 left out, but it has each call that C2 came to.
    bool isNeverParsed(const Allocation& allocation) const
    {
        const Instruction* instruction = m_code.instructionAt(allocation.site);
        if (!instruction || !allocation.addresses.empty() || allocation.isEliminationLogged)
            return false;
        const auto& all = m_code.bodyOf(allocation.site.frame)->instructions;
        const auto next = std::find_if(all.begin() + (instruction - all.data()), all.end(), [](const auto& each) {
            return each.callee || !each.jumpTargets.empty() || each.opcode == Opcode::AThrow
                   || each.mnemonic().ends_with("return");
        });
        return next != all.end() && next->callee && !m_code.hasParsedCall({allocation.site.frame, next->bci});
    }

    InlinedSite sourceSiteOf(InlinedSite site) const
    {
        while (site.frame != FrameId::Root && isAllocationPlumbing(m_code.methodOf(site.frame)))
            site = m_code.callOf(site.frame);
        return site;
    }

    Allocation& at(InlinedSite innermost)
    {
        const InlinedSite site = sourceSiteOf(innermost);
        const auto [known, isNew] = m_found.try_emplace(site, Allocation{site});
        if (const Instruction* instruction = isNew ? m_code.instructionAt(site) : nullptr) {
            known->second.line = instruction->line;
            known->second.isBoxing = instruction->callee && isBoxing(*instruction->callee);
            known->second.hasCache = isCachedBoxing(instruction);
            known->second.className = instruction->allocates() ? instruction->allocatedClass() : "";
        }
        if (isNew)
            known->second.count = m_code.countNear(site);
        return known->second;
    }

    void readLog()
    {
        for (const Event& event : m_code.compilation().decisions.events) {
            const auto* eliminated = std::get_if<AllocationDetail>(&event.detail);
            if (!eliminated || !event.isFinal())
                continue;
            Allocation& allocation = at({event.frame, event.bci});
            allocation.isEliminationLogged = true;
            if (allocation.className.empty())
                allocation.className = qualifiedJavaName(m_code.log().text(eliminated->className));
        }
    }

    // Each allocation has a slow path, whose call has an exact position.
    void readMachineCode(const MachineCode& machine)
    {
        for (const MachineInstruction& call : machine.instructions) {
            if (call.flow != Flow::Call || call.role != MachineRole::RuntimeCall)
                continue;
            const InlinedSite site = siteOf(machine, call);
            // JDK 8 prints no stub's name.
            const bool isNameless = call.remark.empty() && call.target != 0 && call.hasOopMap;
            const bool isAtAllocation = site.frame != FrameId::None && m_operations.contains(sourceSiteOf(site));
            if (!isAllocationCall(call) && !(isNameless && isAtAllocation))
                continue;
            if (site.frame != FrameId::None && machine.position(call.position).frame == site.frame)
                at(site).addresses.push_back(call.address);
            else
                m_hasAllCalls = false;
        }
    }

    const DataFlow& m_flow;
    const InlinedCode& m_code;
    bool m_hasAllCalls;
    std::map<InlinedSite, std::vector<const Operation*>> m_operations;
    std::map<InlinedSite, Allocation> m_found;
};

} // namespace

std::vector<Allocation> allocationsOf(const DataFlow& flow, const MachineCode& machine, const SampledBytes& sampled)
{
    return AllocationFinder(flow, machine).explain(sampled);
}

} // namespace jitlens
