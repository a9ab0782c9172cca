#include "model/loops/loop_overheads.h"

#include "model/assembly/code_positions.h"
#include "model/assembly/code_roles.h"
#include "model/assembly/x86_operands.h"
#include "model/base/npos.h"

namespace jitlens {
namespace {

// One compares an index with both bounds of its array.
bool isUnsignedTest(const MachineInstruction& branch)
{
    return std::ranges::count(std::array{"jae", "jb", "jbe", "ja"}, branch.mnemonic) > 0;
}

class OverheadFinder
{
public:
    OverheadFinder(const MachineLoops& loops, const MachineLoop& loop, const InlinedCode& code)
        : m_loops(loops)
        , m_loop(loop)
        , m_machine(loops.machine())
        , m_code(code)
        , m_hasLoadBarriers(code.log().vm().flag("UseZGC") == "true"
                            || code.log().vm().flag("UseShenandoahGC") == "true")
    {
    }

    std::map<std::pair<LoopOverhead::Kind, InlinedSite>, LoopOverhead> find()
    {
        for (const int index : m_loop.own) {
            const MachineInstruction& each = m_machine.instructions[index];
            if (each.trapIndex != Unknown)
                addCheck(each);
            else if (each.flow == Flow::Branch)
                addThrowingCheck(index);
            else if (each.flow == Flow::Call)
                addCall(index);
            else if (each.role == MachineRole::Poll)
                add(Kind::Poll, each);
            else if (isBarrier(index))
                add(Kind::Barrier, each);
            else if (isSpill(index))
                add(Kind::Spill, each);
        }
        return std::move(m_found);
    }

private:
    using Kind = LoopOverhead::Kind;

    void add(Kind kind, const MachineInstruction& instruction, InlinedSite site = {}, const std::string& name = {})
    {
        m_found.try_emplace({kind, site}, LoopOverhead{kind, site, name})
            .first->second.addresses.push_back(instruction.address);
    }

    void addCheck(const MachineInstruction& branch)
    {
        const MachineInstruction& trap = m_machine.instructions[branch.trapIndex];
        Kind kind = Kind::OtherCheck;
        // C2 moved it out of an inner loop, but not out of this one.
        const bool isMovedRangeCheck = trap.remark.find("predicate") != npos && isUnsignedTest(branch);
        if (trap.remark == "range_check" || isMovedRangeCheck)
            kind = Kind::RangeCheck;
        else if (trap.remark == "null_check")
            kind = Kind::NullCheck;
        add(kind, branch, siteOf(m_machine, trap), trap.remark);
    }

    // A check that has failed often throws, and has no trap.
    void addThrowingCheck(int index)
    {
        const MachineInstruction& branch = m_machine.instructions[index];
        const auto next = m_loops.graph().successors(index);
        if (!isUnsignedTest(branch) || std::ranges::all_of(next, [&](int node) { return m_loop.holds(node); }))
            return;
        const InlinedSite site = siteOf(m_machine, branch);
        for (const Event* event : m_code.eventsAt(site)) {
            if (event->kind == EventKind::HotThrow && event->cause == Cause::RangeCheck)
                return add(Kind::RangeCheck, branch, site, "range_check");
        }
    }

    void addCall(int index)
    {
        const MachineInstruction& call = m_machine.instructions[index];
        const InlinedSite site = siteOf(m_machine, call);
        if (isAllocationCall(call))
            return add(Kind::Allocation, call, site);
        if (call.role == MachineRole::JavaCall)
            return add(Kind::Call, call, site, call.remarkForPeople().substr(0, call.remarkForPeople().find(',')));
        if (const Event* intrinsic = m_code.eventAt(site, EventKind::Intrinsic))
            return add(Kind::Call, call, site, m_code.log().name(intrinsic->call()->callee).brief());
        if (m_loops.runsInEachPass(m_loop, index))
            return add(Kind::Call, call, site, call.remark.empty() ? "the JVM's runtime" : call.remark);
        // What is left are the slow paths of barriers, locks and casts.
        if (m_hasLoadBarriers && call.remark.empty())
            add(Kind::Barrier, call);
    }

    // G1 tests a flag of the thread before it stores a reference. It and the older collectors then mark a card.
    bool isBarrier(int index) const
    {
        constexpr int cardShift = 9;
        constexpr int farthestCard = 6;
        const auto& all = m_machine.instructions;
        const auto operands = x86OperandsOf(all[index]);
        const auto isOfThread = [](const X86Operand& each) {
            return each.kind == X86Operand::Kind::Memory && each.base == "r15";
        };
        if (accessesOneByte(all[index]) && std::ranges::any_of(operands, isOfThread))
            return !all[index].mnemonic.starts_with("mov") || !isOfThread(operands.front());
        if (!all[index].mnemonic.starts_with("shr") || operands.empty() || operands.back().number != cardShift)
            return false;
        const auto marksCard = [&](const MachineInstruction& each) {
            return accessesOneByte(each) && (each.mnemonic.starts_with("cmp") || each.mnemonic.starts_with("mov"))
                   && !x86OperandsOf(each).empty() && x86OperandsOf(each).front().kind == X86Operand::Kind::Memory
                   && x86OperandsOf(each).front().number == 0;
        };
        const auto following = std::span(all).subspan(index);
        return std::ranges::any_of(following.first(std::min<std::size_t>(farthestCard, following.size())), marksCard);
    }

    bool isSpill(int index) const
    {
        const MachineInstruction& instruction = m_machine.instructions[index];
        // A fence is a locked addition to the stack.
        return !instruction.mnemonic.starts_with("lock") && !instruction.mnemonic.starts_with("lea")
               && std::ranges::any_of(x86OperandsOf(instruction), &X86Operand::isStackSlot)
               && m_loops.runsInEachPass(m_loop, index);
    }

    const MachineLoops& m_loops;
    const MachineLoop& m_loop;
    const MachineCode& m_machine;
    const InlinedCode& m_code;
    bool m_hasLoadBarriers;
    std::map<std::pair<Kind, InlinedSite>, LoopOverhead> m_found;
};

} // namespace

std::vector<LoopOverhead> overheadsOf(const MachineLoops& loops, const MachineLoop& loop, const InlinedCode& code,
                                      FrameId frameOfLoop)
{
    std::vector<LoopOverhead> overheads;
    for (auto& [key, overhead] : OverheadFinder(loops, loop, code).find()) {
        if (overhead.site.frame != FrameId::None)
            overhead.place = code.placeText(overhead.site, frameOfLoop);
        overheads.push_back(std::move(overhead));
    }
    return overheads;
}

} // namespace jitlens
