#include "model/loops/loop_analysis.h"

#include "model/assembly/code_positions.h"
#include "model/base/npos.h"
#include "model/bytecode/opcodes.h"
#include "model/loops/loop_overheads.h"
#include "model/loops/machine_step.h"
#include "model/loops/scalar_causes.h"
#include "model/loops/vector_width.h"

namespace jitlens {
namespace {

std::string whyLoopsAreNotAnalysed(const MachineCode& machine)
{
    if (machine.instructions.empty())
        return "the run has no machine code for it, which \"jitlens record\" keeps";
    if (machine.architecture != Architecture::X86_64)
        return "JITLens reads loops only in x86-64 code";
    if (!machine.hasAllPositions)
        return "its machine code links only calls to bytecode; run with -XX:+DebugNonSafepoints";
    return {};
}

// A machine loop that does a bytecode loop's work, as opposed to one that only holds such a loop.
struct WorkingLoop
{
    MachineLoop loop;
    std::optional<std::int64_t> step;
    VectorWidth width;
    std::vector<LoopOverhead> overheads;
    bool isStripMined = false;
    bool holdsOtherLoops = false;

    // The main loop is the one that C2 took most trouble over.
    auto effort() const
    {
        const auto checks = std::ranges::count(overheads, LoopOverhead::Kind::RangeCheck, &LoopOverhead::kind);
        return std::tuple(width.bits > 0, step.value_or(0), isStripMined, -checks);
    }
};

class PartFinder
{
public:
    PartFinder(const MachineLoops& loops, const InlinedCode& code, FrameId frame)
        : m_loops(loops)
        , m_code(code)
        , m_frame(frame)
    {
    }

    // Takes a machine loop that is in no other of its bytecode loop.
    void add(const MachineLoop& loop)
    {
        const auto inner = partsInside(loop);
        const bool holdsOnlyParts = !inner.empty() && inner.size() == loop.children.size();
        if (holdsOnlyParts && inner.size() == 1 && minesStrips(loop, *inner.front())) {
            wrappers.push_back(partOf(LoopPart::Role::StripMining, loop));
            working.push_back(read(*inner.front()));
            working.back().isStripMined = true;
        } else if (holdsOnlyParts && std::ranges::any_of(inner, [&](auto* each) { return isUnrolled(*each); })) {
            // C2 runs a loop with a long counter as an int loop inside a long one.
            wrappers.push_back(partOf(LoopPart::Role::Outer, loop));
            std::ranges::for_each(inner, [&](auto* each) { add(*each); });
        } else {
            working.push_back(read(loop));
        }
    }

    LoopPart partOf(LoopPart::Role role, const MachineLoop& loop) const
    {
        const auto& all = m_loops.machine().instructions;
        LoopPart part{role, all[loop.head].address};
        for (const int index : loop.own)
            part.addresses.push_back(all[index].address);
        return part;
    }

    std::vector<WorkingLoop> working;
    std::vector<LoopPart> wrappers;

private:
    std::vector<const MachineLoop*> partsInside(const MachineLoop& loop) const
    {
        std::vector<const MachineLoop*> parts;
        for (const int child : loop.children) {
            if (m_loops.all()[child].bytecodeLoop == loop.bytecodeLoop)
                parts.push_back(&m_loops.all()[child]);
        }
        return parts;
    }

    bool hasOwn(const MachineLoop& loop, MachineRole role) const
    {
        return std::ranges::any_of(loop.own,
                                   [&](int each) { return m_loops.machine().instructions[each].role == role; });
    }

    // It takes the safepoint poll out of a counted loop.
    bool minesStrips(const MachineLoop& loop, const MachineLoop& inner) const
    {
        return hasOwn(loop, MachineRole::Poll) && !hasOwn(loop, MachineRole::JavaCall)
               && !hasOwn(inner, MachineRole::Poll) && stepOf(m_loops, inner);
    }

    bool isUnrolled(const MachineLoop& loop) const
    {
        const auto inner = partsInside(loop);
        return stepOf(m_loops, loop) > 1 || std::ranges::any_of(inner, [&](auto* each) { return isUnrolled(*each); });
    }

    // C2 splits a loop with several ways back into a nest, which is still one loop to its reader.
    void absorbParts(const MachineLoop& loop, WorkingLoop& whole) const
    {
        const auto inner = partsInside(loop);
        whole.holdsOtherLoops |= inner.size() < loop.children.size();
        for (const MachineLoop* each : inner) {
            whole.loop.own.insert(whole.loop.own.end(), each->own.begin(), each->own.end());
            absorbParts(*each, whole);
        }
    }

    WorkingLoop read(const MachineLoop& loop) const
    {
        WorkingLoop result{loop};
        absorbParts(loop, result);
        std::ranges::sort(result.loop.own);
        // Around another loop, vector instructions only prepare for that one.
        if (!result.holdsOtherLoops)
            result.width = vectorWidthOf(m_loops, result.loop, m_code);
        if (loop.children.empty())
            result.step = stepOf(m_loops, loop);
        result.overheads = overheadsOf(m_loops, result.loop, m_code, m_frame);
        return result;
    }

    const MachineLoops& m_loops;
    const InlinedCode& m_code;
    FrameId m_frame;
};

LoopPart::Role roleBeside(const MachineLoops& loops, const WorkingLoop& part, const std::vector<WorkingLoop>& all,
                          const std::function<bool(const WorkingLoop&)>& isMain)
{
    using enum LoopPart::Role;
    if (isMain(part))
        return Main;
    LoopPart::Role role = Copy;
    for (const WorkingLoop& main : all) {
        if (!isMain(main) || !main.step)
            continue;
        if (loops.dominates(part.loop.head, main.loop.head) && part.width.bits == 0)
            return Pre;
        if (loops.leadsForwardTo(main.loop.head, part.loop.head))
            role = part.width.bits > 0 ? VectorPost : Post;
    }
    return role;
}

bool makesChoices(const MachineLoops& loops, const MachineLoop& loop)
{
    const auto isChoice = [&](int index) {
        const MachineInstruction& each = loops.machine().instructions[index];
        return each.flow == Flow::Branch || each.mnemonic.starts_with("cmov") || each.mnemonic.starts_with("set");
    };
    return std::ranges::count_if(loop.own, isChoice) > 1;
}

void judgeParts(const MachineLoops& loops, PartFinder& parts, const LoopShape& shape, LoopVerdict& verdict)
{
    auto& working = parts.working;
    std::ranges::stable_sort(working, std::greater(), &WorkingLoop::effort);
    const WorkingLoop& main = working.front();
    const std::int64_t stride = std::abs(shape.stride());
    const auto isMain = [&](const WorkingLoop& each) {
        const bool isUnrolledScalar = each.width.bits == 0 && stride > 0 && each.step > stride;
        return &each == &main || each.isStripMined || isUnrolledScalar
               || (each.effort() == main.effort() && each.width.bits > 0);
    };
    for (const WorkingLoop& each : working) {
        verdict.parts.push_back(parts.partOf(roleBeside(loops, each, working, isMain), each.loop));
        verdict.hasScalarVersion |= main.width.bits > 0 && each.width.bits == 0 && isMain(each);
    }
    verdict.parts.insert(verdict.parts.end(), parts.wrappers.begin(), parts.wrappers.end());

    verdict.state = main.width.bits > 0 ? LoopVerdict::State::Vectorised : LoopVerdict::State::Scalar;
    verdict.holdsLoops = main.holdsOtherLoops;
    verdict.vectorBits = main.width.bits;
    verdict.hasScalarStores = main.width.hasScalarStores;
    verdict.usesVectorApi = main.width.isOfVectorApi;
    verdict.overheads = main.overheads;
    if (main.step && verdict.usesVectorApi)
        verdict.elementsPerPass = static_cast<int>(*main.step);
    else if (main.step && stride > 0 && *main.step % stride == 0)
        verdict.elementsPerPass = static_cast<int>(*main.step / stride);
    if (verdict.state == LoopVerdict::State::Vectorised)
        verdict.addsInOrder = !verdict.usesVectorApi && hasFloatReduction(shape);
    else
        verdict.causes = scalarCausesOf(shape, {verdict, main.step.has_value(), static_cast<int>(main.loop.own.size()),
                                                makesChoices(loops, main.loop)});
}

// C2 takes a loop's poll away with the loop.
bool hasPollOf(const MachineCode& machine, const LoopNest& nest, int loop)
{
    return std::ranges::any_of(machine.instructions, [&](const MachineInstruction& each) {
        return each.role == MachineRole::Poll && each.remark.empty() && nest.innermostAt(siteOf(machine, each)) == loop;
    });
}

// Where a guard fails, javac's code for a pattern switch jumps back to try the next case. The source has no loop there.
bool restartsSwitch(const InlinedCode& code, InlinedSite head)
{
    const auto& all = code.bodyOf(head.frame)->instructions;
    // After loading the value, and the number of the case to start from.
    const auto index = code.instructionAt(head) - all.data() + 2;
    return index < std::ssize(all) && all[index].opcode == Opcode::InvokeDynamic
           && all[index].operands.exact.find("SwitchBootstraps") != npos;
}

std::string whatStandsIn(const MachineCode& machine, const LoopShape& shape)
{
    const bool callsFill = std::ranges::any_of(machine.instructions, [](const MachineInstruction& each) {
        return each.role == MachineRole::RuntimeCall && each.remark.find("_fill") != npos;
    });
    if (callsFill && shape.has(Operation::Kind::StoreElement) && !shape.has(Operation::Kind::LoadElement))
        return "most likely the JVM's routine that fills an array stands in for it";
    return "most likely C2 unrolled it completely, or removed it";
}

} // namespace

std::vector<LoopVerdict> loopVerdictsOf(const DataFlow& flow, const LoopNest& nest, const MachineCode& machine)
{
    const InlinedCode& code = flow.code();
    const std::string whyNot = whyLoopsAreNotAnalysed(machine);
    std::optional<MachineLoops> loops;
    if (whyNot.empty() && nest.size() > 0)
        loops.emplace(machine, code, nest);
    std::vector<LoopVerdict> verdicts;
    for (int loop = 0; loop < nest.size(); ++loop) {
        const InlinedSite head = nest.headOf(loop);
        const LoopShape shape(flow, nest, loop);
        LoopVerdict verdict{head, code.instructionAt(head)->line, code.placeText(head, FrameId::Root),
                            code.countNear(head)};
        verdict.remark = whyNot;
        if (loops) {
            PartFinder parts(*loops, code, head.frame);
            for (const MachineLoop& each : loops->all()) {
                if (each.bytecodeLoop == loop
                    && (each.parent == Unknown || loops->all()[each.parent].bytecodeLoop != loop))
                    parts.add(each);
            }
            if (!parts.working.empty()) {
                judgeParts(*loops, parts, shape, verdict);
            } else if (hasPollOf(machine, nest, loop)) {
                verdict.remark = "JITLens cannot tell its machine code from that of the loops around it";
            } else {
                verdict.state = LoopVerdict::State::NoMachineLoop;
                verdict.remark = whatStandsIn(machine, shape);
            }
        }
        if (verdict.hasMachineLoop() || (shape.isCompiled() && !restartsSwitch(code, head)))
            verdicts.push_back(std::move(verdict));
    }
    return verdicts;
}

} // namespace jitlens
