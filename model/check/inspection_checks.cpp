// The rules about loops and allocations, which the machine code decides.

#include "model/check/check.h"

#include "model/analysis/compilation_text.h"
#include "model/inspection/allocation_text.h"
#include "model/inspection/loop_text.h"
#include "model/log/method_history.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace jitlens {

void Checker::forEachInspectedFrame(CheckResult& result, std::string_view whatOnlyC2Does,
                                    const std::function<void(FrameRef, const Inspection&)>& visit)
{
    std::set<CompilationId> refused;
    forEachFrame(result, [&](FrameRef frame) {
        const Compilation& compilation = log().compilation(frame.compilation);
        if (isOutgrown(log(), compilation))
            return;
        if (isInspectable(log(), compilation))
            return visit(frame, *m_source.inspector()->inspect(frame.compilation));
        // A pattern also matches methods that hardly ran.
        if (m_methods.size() > 1 || !refused.insert(frame.compilation).second)
            return;
        if (log().format().isText())
            result.fail("This kind of log cannot tell." + cureForLackingDecisions());
        else if (compilation.compilerTraits().isExternal)
            result.fail(
                fmt::format("The best code is {}, and JITLens can tell this only of C2's.", placeText(log(), frame)));
        else
            result.fail(fmt::format("The best code is {}, and only C2 {}.", placeText(log(), frame), whatOnlyC2Does));
    });
}

CheckResult Checker::vectorised()
{
    CheckResult result = start();
    int loops = 0;
    forEachInspectedFrame(result, "vectorises", [&](FrameRef frame, const Inspection& inspection) {
        const MethodName method = log().name(log().frame(frame).method);
        if (std::ranges::count(inspection.unseenFrames, frame.frame) > 0 && !isGeneratedClass(method.holder)) {
            result.fail(fmt::format("Only its class file can tell which loops {} has. Add it with {}.", method.java(),
                                    m_cures.addClasses));
        }
        for (const LoopVerdict& loop : inspection.loops) {
            if (loop.head.frame != frame.frame || loop.holdsLoops || loop.state == LoopVerdict::State::NoMachineLoop)
                continue;
            // Such as those that set up a stream.
            const bool isJdksUncounted =
                isJdkClass(method.holder) && !isJdkClass(log().name(m_methods.front()).holder)
                && std::ranges::count(loop.causes, ScalarCause::Kind::NotCounted, &ScalarCause::kind) > 0;
            if (isJdksUncounted)
                continue;
            if (loop.isWhollyVectorised())
                ++loops;
            else
                result.failures.push_back(failureAt(frame, loop.head.bci, verdictText(loop)));
        }
    });
    if (result.hasPassed() && loops == 0) {
        result.fail(fmt::format(
            "C2's code of \"{}\" has no loop. One in a callee counts only if the callee is inlined.", pattern()));
    }
    result.evidence = counted(loops, "loop") + " vectorised";
    return result;
}

CheckResult Checker::noAllocation()
{
    CheckResult result = start();
    std::set<CompilationId> compilations;
    std::int64_t eliminated = 0;
    std::int64_t calls = 0;
    forEachInspectedFrame(result, "eliminates allocations", [&](FrameRef frame, const Inspection& inspection) {
        if (compilations.insert(frame.compilation).second && !inspection.settlesAllocations) {
            result.fail(fmt::format("Only x86-64 machine code can tell what {} allocates. Record the run with {}.",
                                    placeText(log(), {frame.compilation}), m_cures.record));
        }
        calls += std::ranges::count_if(m_run.eventsIn(frame), [](const Event* each) { return isRemainingCall(*each); });
        for (const Allocation& each : inspection.allocations) {
            if (each.site.frame != frame.frame)
                continue;
            if (each.state == Allocation::State::Eliminated)
                ++eliminated;
            else
                result.failures.push_back(failureAt(frame, each.site.bci, verdictText(each)));
        }
    });
    if (result.hasPassed() && compilations.empty())
        result.fail(fmt::format("C2 compiled no method that matches \"{}\".", pattern()));
    result.evidence = fmt::format("no allocation in {}", counted(std::ssize(compilations), "compilation"));
    if (eliminated > 0)
        result.evidence += fmt::format(", {} eliminated", grouped(eliminated));
    if (calls > 0)
        result.evidence += fmt::format("; not judged: the callees of {} left in the code", counted(calls, "call"));
    return result;
}

} // namespace jitlens
