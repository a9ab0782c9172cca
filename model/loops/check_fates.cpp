#include "model/loops/check_fates.h"

#include "model/assembly/code_positions.h"
#include "model/base/npos.h"

#include <set>

namespace jitlens {
namespace {

// The log plants these before each loop, for C2 to move checks to.
bool isLoopPredicate(std::string_view reason)
{
    return reason.find("predicate") != npos || reason.find("loop_limit_check") != npos
           || reason.find("auto_vectorization_check") != npos;
}

class FateFinder
{
public:
    FateFinder(const InlinedCode& code, const LoopNest& nest, const std::vector<LoopVerdict>& loops,
               const MachineCode& machine)
        : m_code(code)
        , m_nest(nest)
        , m_machine(machine)
    {
        for (const LoopVerdict& loop : loops)
            m_loops[loop.head] = &loop;
        for (int i = 0; i < std::ssize(machine.instructions); ++i) {
            const MachineInstruction& each = machine.instructions[i];
            if (each.trapIndex != Unknown)
                m_branches.emplace(each.trapIndex, each.address);
            if (each.role != MachineRole::Trap)
                continue;
            const InlinedSite site = siteOf(machine, each);
            m_traps.emplace(site, i);
            if (each.position == PositionId::None || machine.position(each.position).frame == FrameId::None)
                m_hasUnplacedTrap = true;
            if (isLoopPredicate(each.remark))
                m_predicated.insert(site.frame);
        }
    }

    std::optional<CheckFate> fateOf(const Event& trap) const
    {
        const InlinedSite site{trap.frame, trap.bci};
        const auto reason = m_code.log().text(trap.reason);
        std::vector<int> calls;
        for (auto [each, end] = m_traps.equal_range(site); each != end; ++each) {
            const std::string& reasons = m_machine.instructions[each->second].remark;
            if (reasons.find(reason) == npos)
                continue;
            // The call does not tell which of several it is for.
            if (reasons != reason)
                return std::nullopt;
            calls.push_back(each->second);
        }
        const LoopVerdict* loop = isLoopPredicate(reason) ? nullptr : machineLoopAround(site);
        if (!calls.empty())
            return loop && isOnlyOutside(*loop, calls) ? CheckFate::Hoisted : CheckFate::Stays;
        const auto isPredicate = [](const LoopOverhead& each) { return isLoopPredicate(each.name); };
        if (m_hasUnplacedTrap || (loop && std::ranges::any_of(loop->overheads, isPredicate)))
            return std::nullopt;
        if (!loop || !m_predicated.contains(loop->head.frame))
            return CheckFate::Gone;
        return trap.cause == Cause::RangeCheck ? CheckFate::Hoisted : CheckFate::HoistedOrGone;
    }

private:
    const LoopVerdict* machineLoopAround(InlinedSite site) const
    {
        for (int loop = m_nest.innermostAt(site); loop != Unknown; loop = m_nest.parentOf(loop)) {
            const auto found = m_loops.find(m_nest.headOf(loop));
            if (found != m_loops.end() && found->second->hasMachineLoop())
                return found->second;
        }
        return nullptr;
    }

    // No branch leads to the trap of an implicit null check, so its place is not known.
    bool isOnlyOutside(const LoopVerdict& loop, const std::vector<int>& calls) const
    {
        const auto isInMainLoop = [&](std::uint64_t address) {
            return std::ranges::any_of(loop.parts, [&](const LoopPart& part) {
                return part.role == LoopPart::Role::Main && std::ranges::binary_search(part.addresses, address);
            });
        };
        return std::ranges::all_of(calls, [&](int call) {
            const auto [first, end] = m_branches.equal_range(call);
            return first != end
                   && std::none_of(first, end, [&](const auto& each) { return isInMainLoop(each.second); });
        });
    }

    const InlinedCode& m_code;
    const LoopNest& m_nest;
    const MachineCode& m_machine;
    std::map<InlinedSite, const LoopVerdict*> m_loops;
    std::multimap<InlinedSite, int> m_traps;
    std::multimap<int, std::uint64_t> m_branches; // by the trap that they lead to
    std::set<FrameId> m_predicated;
    bool m_hasUnplacedTrap = false;
};

} // namespace

std::map<const Event*, CheckFate> checkFatesOf(const InlinedCode& code, const LoopNest& nest,
                                               const std::vector<LoopVerdict>& loops, const MachineCode& machine)
{
    std::map<const Event*, CheckFate> fates;
    const auto isNotAnalysed = [](const LoopVerdict& each) { return each.state == LoopVerdict::State::NotAnalysed; };
    if (!canTellWhatIsAbsent(machine) || !code.bodyOf(FrameId::Root) || std::ranges::any_of(loops, isNotAnalysed))
        return fates;
    const FateFinder finder(code, nest, loops, machine);
    for (const Event& event : code.compilation().decisions.events) {
        if (event.kind != EventKind::Trap || !event.isFinal() || !code.bodyOf(event.frame))
            continue;
        if (const auto fate = finder.fateOf(event))
            fates[&event] = *fate;
    }
    return fates;
}

} // namespace jitlens
