// Uses of the Vector API and of method handles that C2 could not reduce. The log shows that deep inside the JDK, and
// the finding stands on the user's line that leads there.

#include "model/analysis/compilation_text.h"
#include "model/analysis/refusal.h"
#include "model/findings/rule.h"
#include "model/log/method_history.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {
namespace {

// A decision inside the JDK, and the call in the user's code through which it was inlined.
struct InlinedDecision
{
    EventView usersCall;
    EventView decision;
};

std::optional<EventView> usersCallOf(const JitLog& log, const EventView& decision)
{
    const FrameId usersFrame = usersFrameOf(log, decision);
    if (usersFrame == FrameId::None || usersFrame == decision.event->frame)
        return std::nullopt;
    FrameId callee = decision.event->frame;
    while (decision.frames()[toIndex(callee)].parent != usersFrame)
        callee = decision.frames()[toIndex(callee)].parent;
    for (const Event& event : decision.compilation->decisions.events) {
        if (event.isFinal() && event.call() && event.call()->inlined == callee)
            return EventView{decision.compilation, &event};
    }
    return std::nullopt;
}

// A helper that takes a handle or a species as an argument is first compiled on its own, where that is not constant.
// What counts is the code of the callers that then inlined it.
void dropWhatCallersResolve(const JitLog& log, std::vector<InlinedDecision>& decisions)
{
    std::set<Site> inCallers;
    for (const InlinedDecision& each : decisions) {
        if (each.usersCall.event->frame != FrameId::Root)
            inCallers.insert(each.usersCall.site());
    }
    std::map<MethodId, bool> isInlined;
    std::erase_if(decisions, [&](const InlinedDecision& each) {
        const Site site = each.usersCall.site();
        const auto [known, isNew] = isInlined.try_emplace(site.method);
        if (isNew)
            known->second = !topTierCopies(log, site.method).empty();
        return known->second && !inCallers.contains(site);
    });
}

// In C2's best compilations. The user's filter judges the user's call.
std::vector<InlinedDecision> callsOfClass(Observations& seen, std::string_view className,
                                          const std::function<bool(const Event&)>& isAmiss)
{
    const JitLog& log = seen.log();
    std::vector<InlinedDecision> found;
    for (const Compilation& code : log.compilations()) {
        if (!code.compilerTraits().logsProfiles || !isJudged(log, code))
            continue;
        for (const Event& event : code.decisions.events) {
            if (!event.call() || !event.isFinal() || event.kind == EventKind::Intrinsic
                || log.text(log.method(event.call()->callee).holder) != className || !isAmiss(event))
                continue;
            const EventView decision{&code, &event};
            if (const auto call = usersCallOf(log, decision); call && seen.part().selector().passes(*call))
                found.push_back({*call, decision});
        }
    }
    dropWhatCallersResolve(log, found);
    return found;
}

// An operation takes its Java code as its last argument. The class also has helpers, which are no intrinsics.
bool isVectorOperation(const MethodName& method)
{
    const auto parameters = javaParameters(method.descriptor);
    const auto last = parameters.substr(parameters.rfind(' ') + 1);
    return last == "BiFunction" || (last.starts_with("VectorSupport$") && last.find("Op") != std::string::npos);
}

// The options by which the user has narrowed the vectors, with values that leave it to the CPU again.
std::vector<std::string> flagsForAllVectors(const VmInfo& vm)
{
    std::vector<std::string> flags;
    if (const auto avx = vm.flag("UseAVX"); avx && *avx != "3")
        flags.emplace_back("-XX:UseAVX=3");
    if (const auto bytes = vm.flag("MaxVectorSize"); bytes && *bytes != "64")
        flags.emplace_back("-XX:MaxVectorSize=64");
    return flags;
}

Diagnosis vectorDiagnosis(const JitLog& log, const std::vector<InlinedDecision>& fallbacks)
{
    const auto callsOf = [](const InlinedDecision& each) { return countOf(each.usersCall); };
    const InlinedDecision& hottest = *std::ranges::max_element(fallbacks, {}, callsOf);
    const auto operationOf = [&](const InlinedDecision& each) {
        return log.name(each.usersCall.event->call()->callee).brief();
    };
    std::map<int, std::string> others;
    for (const InlinedDecision& each : fallbacks) {
        if (const int bci = each.usersCall.event->bci; bci != hottest.usersCall.event->bci)
            others[bci] =
                fmt::format("{} at {}", operationOf(each), log.name(each.usersCall.site().method).shortPlaceAt(bci));
    }
    std::vector<std::string> otherTexts;
    otherTexts.reserve(others.size());
    for (const auto& [bci, text] : others)
        otherTexts.push_back(text);

    const auto why = hottest.decision.event->kind == EventKind::InlineFail
                         ? fmt::format("It was not inlined: {}.", refusalText(log, hottest.decision))
                         : "The log does not say why.";
    Diagnosis diagnosis = diagnosisAt(
        hottest.usersCall, callsOf(hottest),
        {.title = fmt::format("{} of the Vector API falls back to Java code", operationOf(hottest)),
         .evidence =
             fmt::format("In {}, C2 used no intrinsic for {}. So Java code works lane by lane, on vectors that "
                         "are objects on the heap.{} {}",
                         placeText(log, {log.idOf(*hottest.decision.compilation)}),
                         log.name(hottest.decision.event->call()->callee).brief(),
                         others.empty() ? "" : fmt::format(" The same goes for {}.", someOf(otherTexts, 4)), why),
         .advice = "Keep the species and the operator in static final fields, and take SPECIES_PREFERRED, which the "
                   "CPU has."},
        Footprint::Kind::VectorFallback);
    diagnosis.flags = flagsForAllVectors(log.vm());
    if (!diagnosis.flags.empty())
        diagnosis.wording.advice.insert(0, "This run's options narrow the CPU's vectors: try without them. ");
    return diagnosis;
}

Diagnoses vectorFallback(Observations& seen)
{
    const JitLog& log = seen.log();
    std::map<MethodId, std::vector<InlinedDecision>> byMethod;
    const auto isOperation = [&](const Event& call) { return isVectorOperation(log.name(call.call()->callee)); };
    for (const InlinedDecision& each : callsOfClass(seen, "jdk.internal.vm.vector.VectorSupport", isOperation)) {
        // One fallback before a loop puts the loop's vectors on the heap too, so a low count is no excuse.
        if (countOf(each.usersCall) > 0)
            byMethod[each.usersCall.site().method].push_back(each);
    }
    Diagnoses found;
    for (const auto& [method, fallbacks] : byMethod)
        found.push_back(vectorDiagnosis(log, fallbacks));
    return found;
}

// What the user invoked, if that is the handle which is not constant. A constant one can invoke others in turn.
std::optional<std::string_view> invokedTypeOf(const JitLog& log, const InlinedDecision& call)
{
    const auto holderOf = [&](MethodId method) { return log.text(log.method(method).holder); };
    const MethodName called = log.name(call.usersCall.event->call()->callee);
    const auto path = call.decision.path();
    const auto between = std::span(path).subspan(call.usersCall.depth() + 1);
    if (called.holder.starts_with("java.lang.reflect.")) {
        const auto isReflection = [&](const Site& site) {
            return holderOf(site.method).find(".reflect.") != std::string_view::npos;
        };
        return std::ranges::all_of(between, isReflection)
                   ? std::optional(withoutPackage(holderOf(call.usersCall.event->call()->callee)))
                   : std::nullopt;
    }
    // An invokedynamic instruction goes through linkToCallSite or linkToTargetMethod.
    if (!between.empty() || !called.holder.starts_with("java.lang.invoke.") || called.name.starts_with("linkTo"))
        return std::nullopt;
    return called.name.starts_with("invoke") ? "MethodHandle" : "VarHandle";
}

Diagnoses handleNotConstant(Observations& seen)
{
    const JitLog& log = seen.log();
    std::map<std::string_view, SiteGroups> byType;
    // JDK 8 logs no verdict.
    const auto isRefused = [](const Event& call) {
        return call.cause == Cause::HandleNotConstant || call.kind == EventKind::DirectCall;
    };
    for (const InlinedDecision& each : callsOfClass(seen, "java.lang.invoke.MethodHandle", isRefused)) {
        if (const auto type =
                seen.isHot(each.usersCall.site(), countOf(each.usersCall)) ? invokedTypeOf(log, each) : std::nullopt)
            byType[*type].add(each.usersCall);
    }
    Diagnoses found;
    for (auto& [type, sites] : byType) {
        for (const SiteGroup& site : sites.groups()) {
            const auto calls = countOf(site.hottest);
            found.push_back(diagnosisAt(
                site.outermost, calls,
                {.title = fmt::format("A hot call goes through a {} that is not constant", type),
                 .evidence =
                     fmt::format("C2 did not know the target, and so could not inline it. The profile had {} "
                                 "for {}.",
                                 counted(calls, "call"), placeText(log, {log.idOf(*site.outermost.compilation)})),
                 .advice = fmt::format("Keep the {} in a static final field{}.", type,
                                       type.ends_with("Handle") ? ", and call it with its exact types" : "")},
                Footprint::Kind::HandleCall));
        }
    }
    return found;
}

} // namespace

std::vector<Rule> apiRules()
{
    return {
        {"vector_fallback", 24, Mark::Refused, vectorFallback},
        {"handle_not_constant", 36, Mark::Refused, handleNotConstant},
    };
}

} // namespace jitlens
