// The rules about calls and allocations.

#include "model/analysis/annotation.h"
#include "model/bytecode/access_flags.h"
#include "model/bytecode/class_hierarchy.h"
#include "model/check/check.h"
#include "model/inspection/allocation_text.h"
#include "model/instrument/allocation_sites.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace jitlens {
namespace {

// A virtual call is also a call to its receivers' own methods. The JVM names only two receivers, so where there are
// more, any class that can receive it may be among them.
bool mayCall(RunDecisions& run, const EventView& event, const MethodPattern& callee, std::span<const MethodId> callees)
{
    const JitLog& log = run.log();
    MethodName name = log.name(event.event->call()->callee);
    if (callee.matches(name))
        return true;
    if (event.event->kind != EventKind::VirtualCall || !callee.namesMember(name))
        return false;
    const ReceiverProfile profile = event.profile() ? *event.profile() : ReceiverProfile();
    const bool hasOthers = profile.calls == Unknown || profile.hasOtherReceivers();
    if (hasOthers && std::ranges::any_of(callees, [&](MethodId each) {
            const MethodName target = log.name(each);
            return target.name == name.name && target.descriptor == name.descriptor
                   && !(log.method(each).accessFlags & AccStatic)
                   && mayShareAnInstance(*run.classes(), name.holder, target.holder);
        }))
        return true;
    return std::ranges::any_of(profile.receivers, [&](const Receiver& each) {
        name.holder = log.text(each.className);
        return each.count > 0 && callee.matches(name);
    });
}

// The method that the instruction names, which the log may give in place of the target or not at all.
bool isDeclaredAs(Probes& probes, const EventView& event, const MethodPattern& callee)
{
    if (!callee.namesMember(probes.log().name(event.event->call()->callee)))
        return false;
    const MethodCode* code = probes.code(event.site().method);
    const Instruction* invoke = code ? instructionAt(code->instructions, event.event->bci) : nullptr;
    if (invoke && invoke->callee)
        return callee.matches(*invoke->callee);
    const auto logged = event.compilation->decisions.instructions;
    return std::ranges::any_of(logged, [&](const LoggedInstruction& each) {
        return each.frame == event.event->frame && each.bci == event.event->bci && each.callee != MethodId::None
               && callee.matches(probes.log().name(each.callee));
    });
}

// In a constructor, this(...) or super(...) is the call for which no "new" waits.
bool callsOwnPart(const MethodCode& constructor, int bci)
{
    int waiting = 0;
    for (const Instruction& each : constructor.instructions) {
        if (each.bci == bci)
            break;
        if (each.opcode == Opcode::New)
            ++waiting;
        else if (each.callee && each.callee->name == "<init>" && waiting > 0)
            --waiting;
    }
    return waiting == 0;
}

bool isClass(const std::string& pattern, std::string_view className)
{
    return className.ends_with("[]") == pattern.ends_with("[]") && MethodPattern(pattern + "::*").namesClass(className);
}

} // namespace

CheckFailure Checker::refusalAt(FrameRef frame, const Event& call, std::string_view more) const
{
    return failureAt(frame, call.bci, annotate(log(), m_run.view(frame, &call)).text() + std::string(more));
}

CheckResult Checker::inlined(const std::string& calleePattern)
{
    CheckResult result = start();
    const MethodPattern callee(calleePattern);
    const auto callees = matchingMethods(log(), calleePattern);
    std::int64_t inlined = 0;
    std::vector<CheckFailure> neverRun;
    bool hasUnknownTarget = false;
    forEachFrame(result, [&](FrameRef frame) {
        std::optional<int> reported;
        for (const Event* event : m_run.eventsIn(frame)) {
            const EventView view = m_run.view(frame, event);
            if (!event->call())
                continue;
            hasUnknownTarget = hasUnknownTarget || event->cause == Cause::HandleNotConstant;
            const bool isDeclared = isDeclaredAs(m_run.probes(), view, callee);
            if (!isDeclared && !mayCall(m_run, view, callee, callees))
                continue;
            // The virtual call behind a type check is for the other classes.
            const auto site = m_run.eventsAt(frame, event->bci);
            const bool isFallback =
                !isDeclared && !callee.matches(log().name(event->call()->callee))
                && std::ranges::any_of(site, [&](const Event* each) {
                       return isAbsorbedCall(*each) && callee.matches(log().name(each->call()->callee));
                   });
            if (isAbsorbedCall(*event))
                ++inlined;
            else if (!isRemainingCall(*event))
                neverRun.push_back(refusalAt(frame, *event));
            else if (!isFallback && std::exchange(reported, event->bci) != event->bci)
                result.failures.push_back(refusalAt(frame, *event));
        }
    });
    if (result.hasPassed() && inlined == 0) {
        result.failures = neverRun;
        result.fail(fmt::format("The code of \"{}\" has no call to \"{}\" that ran.{}", pattern(), calleePattern,
                                callees.empty() ? nearestNamesText(log(), calleePattern) : ""));
        if (hasUnknownTarget)
            result.failures.back().text += " It may be the target of a method handle there that is not constant.";
    }
    result.evidence = counted(inlined, "call") + " inlined";
    return result;
}

CheckResult Checker::intrinsic(const std::string& name)
{
    CheckResult result = start();
    const auto hasId = [&](const Event& event) {
        const auto id = log().text(event.reason);
        return event.kind == EventKind::Intrinsic && id.starts_with('_')
               && (matchesGlob(name, id) || matchesGlob(name, id.substr(1)));
    };
    // An id tells its method only where it was used.
    std::set<MethodId> methodsWithId;
    for (const Compilation& compilation : log().compilations()) {
        for (const Event& event : compilation.decisions.events) {
            if (hasId(event))
                methodsWithId.insert(event.call()->callee);
        }
    }
    // Else it most often starts with the method's name.
    const auto start = name.starts_with('_') ? 1U : 0U;
    const MethodPattern callee(methodsWithId.empty() && name.find_first_of(":.") == std::string::npos
                                   ? name.substr(start, name.find('_', start) - start)
                                   : name);
    const bool isGuess = methodsWithId.empty() && name.find('_') != std::string::npos;
    std::int64_t used = 0;
    forEachFrame(result, [&](FrameRef frame) {
        for (const Event* event : m_run.eventsIn(frame)) {
            const CallDetail* call = event->call();
            if (!call || (!methodsWithId.contains(call->callee) && !callee.matches(log().name(call->callee))))
                continue;
            const auto site = m_run.eventsAt(frame, event->bci);
            if (event->kind == EventKind::Intrinsic)
                used += isGuess && log().text(event->reason).starts_with('_') ? 0 : 1;
            else if ((isAbsorbedCall(*event) || isRemainingCall(*event))
                     && std::ranges::none_of(site,
                                             [](const Event* each) { return each->kind == EventKind::Intrinsic; }))
                result.failures.push_back(refusalAt(frame, *event, "; no intrinsic is used"));
        }
    });
    if (result.hasPassed() && used == 0) {
        result.fail(
            fmt::format("The code of \"{}\" has no intrinsic \"{}\". Name its method (Math::max) or its id (_max).",
                        pattern(), name));
    }
    result.evidence = counted(used, "intrinsic") + " used";
    return result;
}

void Checker::checkAllocations(FrameRef frame, const std::string& className, CheckResult& result, int& eliminated)
{
    const auto events = m_run.eventsIn(frame);
    const MethodName method = log().name(log().frame(frame).method);
    const Compilation& compilation = log().compilation(frame.compilation);
    if (const auto inspection = m_source.inspector()->inspect(frame.compilation);
        inspection->settlesAllocations && inspection->unseenFrames.empty()) {
        for (const Allocation& each : inspection->allocations) {
            if (each.site.frame != frame.frame || !isClass(className, each.className))
                continue;
            if (each.state == Allocation::State::Eliminated)
                ++eliminated;
            else
                result.failures.push_back(failureAt(frame, each.site.bci, verdictText(each)));
        }
        return;
    }
    const auto fail = [&](int bci) {
        const auto call =
            std::ranges::find_if(events, [&](const Event* each) { return each->bci >= bci && isRemainingCall(*each); });
        std::string why = fmt::format("the log does not show that {} is eliminated. C2 drops some allocations without "
                                      "a record, so it may be gone all the same.",
                                      className);
        if (!compilation.compilerTraits().isOptimising)
            why = className + " is allocated. Only C2 eliminates allocations.";
        else if (compilation.compilerTraits().isExternal)
            why = fmt::format("Graal's log does not show that {} is eliminated on every path.", className);
        else if (call != events.end())
            why = fmt::format("the log does not show that {} is eliminated. It may escape at bci {}: {}", className,
                              (*call)->bci, annotate(log(), m_run.view(frame, *call)).text());
        result.failures.push_back(failureAt(frame, bci, why));
    };

    // The log does not name an allocation that stays, but an object's constructor call gives it away.
    std::set<int> unclaimed;
    std::set<int> seen;
    const auto isConstructor = [&](const Event* each) {
        return each->call() && log().name(each->call()->callee).name == "<init>";
    };
    const auto isThisOrSuperCall = [&](const Event& call, const MethodName& callee) {
        if (const MethodCode* code = m_run.probes().code(log().frame(frame).method))
            return callsOwnPart(*code, call.bci);
        // Without the bytecode: this(...) is the first call to the own class, and a lone call is super(...).
        return method.holder == callee.holder ? seen.size() == 1 : std::ranges::count_if(events, isConstructor) == 1;
    };
    for (const Event* event : events) {
        const auto* allocation = std::get_if<AllocationDetail>(&event->detail);
        if (allocation && isClass(className, qualifiedJavaName(log().text(allocation->className)))) {
            ++eliminated;
            if (event->kind == EventKind::EliminatedAllocation)
                unclaimed.insert(event->bci);
        }
        if (!isAbsorbedCall(*event) && !isRemainingCall(*event))
            continue;
        const MethodName callee = log().name(event->call()->callee);
        if (!isClass(className, callee.holder) || !seen.insert(event->bci).second)
            continue;
        const bool isOwnPart = method.name == "<init>" && isThisOrSuperCall(*event, callee);
        if (callee.name == "<init>" && !isOwnPart && !unclaimed.empty())
            unclaimed.erase(std::prev(unclaimed.end()));
        else if ((callee.name == "<init>" && !isOwnPart) || (callee.name == "valueOf" && !isAbsorbedCall(*event)))
            fail(event->bci);
    }
    if (!className.ends_with("[]"))
        return;
    if (!m_run.probes().code(log().frame(frame).method) && !isGeneratedClass(method.holder)) {
        result.fail(fmt::format("Only its class file can tell which arrays {} makes. Add it with {}.", method.java(),
                                m_cures.addClasses));
    }
    for (const AllocationSite& site : allocationSites(m_run.probes(), {&compilation, frame.frame}, events)) {
        if (site.state == AllocationSite::State::Allocated && isClass(className, site.className))
            fail(site.bci);
    }
}

CheckResult Checker::eliminated(const std::string& className)
{
    CheckResult result = start();
    if (log().format().isText()) {
        result.fail("This kind of log has no eliminations, so it cannot tell." + cureForLackingDecisions());
        return result;
    }
    int eliminated = 0;
    forEachFrame(result, [&](FrameRef frame) { checkAllocations(frame, className, result, eliminated); });
    if (result.hasPassed() && eliminated == 0) {
        result.fail(
            fmt::format("The log shows no allocation of {1} in the code of \"{0}\". One in a callee counts only if "
                        "the callee is inlined.",
                        pattern(), className));
    }
    result.evidence = counted(eliminated, "allocation") + " eliminated";
    return result;
}

} // namespace jitlens
