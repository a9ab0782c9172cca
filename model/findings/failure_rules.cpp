// Methods that a compiler failed on, or that the JVM gave up on.

#include "model/analysis/compilation_text.h"
#include "model/analysis/reasons.h"
#include "model/findings/rule.h"
#include "model/findings/trap_cures.h"
#include "model/log/jvm_options.h"
#include "model/log/method_history.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace jitlens {
namespace {

constexpr std::int64_t ManyExclusions = 10;
constexpr const char* Include =
    "If that is not meant, take it out of the -XX:CompileCommand options or the directives file.";

bool isMadeUpFor(const JitLog& log, const Compilation& failed)
{
    const auto own = log.compilationsOf(failed.method);
    return std::ranges::any_of(own, [&](CompilationId id) {
        const Compilation& other = log.compilation(id);
        return other.outcome == Outcome::Succeeded && other.tier >= failed.tier && other.compileId > failed.compileId
               && other.kind == failed.kind;
    });
}

const Reason& unbalancedMonitors()
{
    return *failureReason("not compilable (unbalanced monitors)");
}

// C2's failure is often only "cannot parse method". C1's, or a caller's refusal, names the cause.
std::set<MethodId> methodsWithUnbalancedMonitors(const JitLog& log)
{
    std::set<MethodId> methods;
    for (const Compilation& each : log.compilations()) {
        const Reason* failure = each.outcome == Outcome::Failed ? failureReason(log.text(each.failure)) : nullptr;
        if (failure && failure->meaning == unbalancedMonitors().meaning)
            methods.insert(each.method);
        for (const Event& event : each.decisions.events) {
            if (event.cause == Cause::UnbalancedMonitors && event.call() && !event.call()->mayBeOverridden)
                methods.insert(event.call()->callee);
        }
    }
    return methods;
}

// The JVM's words for a failure, with what they mean.
struct Failure
{
    std::string words;
    const Reason* reason = nullptr;
};

Failure failureOf(std::string_view words, bool hasUnbalancedMonitors)
{
    const Reason* reason = failureReason(words);
    if (hasUnbalancedMonitors && (!reason || reason->cure.empty()))
        return {fmt::format("{}; elsewhere the log shows unbalanced monitors", words), &unbalancedMonitors()};
    return {std::string(words.empty() ? "the log gives no reason" : words.substr(0, words.find_last_not_of('.') + 1)),
            reason};
}

Wording wordingOfFailure(const JitLog& log, MethodId method, std::string title, const std::string& when,
                         const Failure& failure)
{
    const Reason* reason = failure.reason;
    return {.title = std::move(title),
            .evidence = fmt::format("{}: {}. {}{}{}", when, failure.words, reason ? reason->meaning : "",
                                    reason ? " " : "", codeThatRanText(log, method)),
            .advice =
                reason && !reason->cure.empty() ? std::string(reason->cure) : "JITLens knows no cure for this reason."};
}

std::vector<std::string> flagsAgainst(const JitLog& log, const Compilation& failed)
{
    const Reason* reason = failureReason(log.text(failed.failure));
    if (!reason || reason->flag != "MaxNodeLimit")
        return {};
    // Five times the default. JDK 8 has no such command, and JDK 11 knows only this spelling.
    if (log.vm().feature() == 8)
        return {"-XX:MaxNodeLimit=400000"};
    return {compileCommand("option", log.name(failed.method)) + ",intx,MaxNodeLimit,400000"};
}

Diagnosis failedCompilation(const JitLog& log, const Compilation& failed, bool hasUnbalancedMonitors)
{
    return {.method = failed.method,
            .evidence = {&failed, std::int64_t{failed.invocations} + failed.backedges},
            .wording = wordingOfFailure(
                log, failed.method,
                fmt::format("{} failed to compile {}", compilerLabel(failed), log.name(failed.method).brief()),
                compilationLabel(failed) + (failed.time() == NoTime ? "" : " at " + seconds(failed.time())),
                failureOf(log.text(failed.failure), hasUnbalancedMonitors)),
            .flags = flagsAgainst(log, failed),
            .footprint = slowCodeOf(log.name(failed.method), failed.time())};
}

Diagnosis givenUpMethod(const JitLog& log, const GivenUp& givenUp)
{
    const auto tier = givenUp.tier > 0 ? fmt::format(", for tier {}", givenUp.tier) : "";
    Diagnosis diagnosis{
        .method = givenUp.method,
        .evidence = {givenUp.method},
        .wording = wordingOfFailure(log, givenUp.method,
                                    fmt::format("The JVM gave up on {}{}", givenUp.isOsr ? "the loops of " : "",
                                                log.name(givenUp.method).brief()),
                                    fmt::format("At {}{}", seconds(givenUp.time), tier),
                                    failureOf(log.text(givenUp.reason), false)),
        .footprint = slowCodeOf(log.name(givenUp.method), givenUp.time)};
    if (givenUp.isExcluded) {
        diagnosis.wording.advice = Include;
    } else if (givenUp.cutoff != Cutoff::None) {
        diagnosis.wording.advice =
            "Lift the cutoff, so that C2 may compile it again. Its story shows why it lost its code.";
        diagnosis.flags = {flagToLift(log.vm(), givenUp.cutoff)};
    }
    return diagnosis;
}

std::map<MethodId, Diagnosis> lastingFailures(RunPart& part)
{
    std::map<std::tuple<MethodId, CompileKind, int>, const Compilation*> lastFailures;
    for (const Compilation* each : part.compilations()) {
        if (each->outcome == Outcome::Failed && each->failureCause == FailureCause::Other)
            lastFailures[{each->method, each->kind, each->tier}] = each;
    }
    const auto unbalanced = lastFailures.empty() ? std::set<MethodId>() : methodsWithUnbalancedMonitors(part.log());
    std::map<MethodId, Diagnosis> byMethod;
    for (const auto& [key, failed] : lastFailures) {
        if (!isMadeUpFor(part.log(), *failed))
            byMethod[failed->method] = failedCompilation(part.log(), *failed, unbalanced.contains(failed->method));
    }
    return byMethod;
}

Diagnoses compilationFailed(Observations& seen)
{
    const JitLog& log = seen.log();
    auto byMethod = lastingFailures(seen.part());
    std::map<MethodId, const GivenUp*> excluded;
    std::set<std::pair<MethodId, int>> judged;
    Selector& selector = seen.part().selector();
    for (const GivenUp& each : log.vmEvents().givenUp) {
        // JDK 7 gives no reason, and says it of methods that never ran.
        if (each.reason == StringId::Empty || !selector.admitsWithFile(each.method) || !selector.admitsTime(each.time)
            || !judged.emplace(each.method, each.tier).second)
            continue;
        if (each.isExcluded)
            excluded.emplace(each.method, &each);
        else if (!byMethod.contains(each.method)
                 && (each.tier == TopTier || !historyOf(log, each.method).reachedTopTier))
            byMethod[each.method] = givenUpMethod(log, each);
    }

    Diagnoses found;
    // One compileonly option excludes all other methods.
    if (const auto count = std::ssize(excluded); count > ManyExclusions) {
        found.push_back(
            {.evidence = {.count = count},
             .wording = {.title = counted(count, "method") + " were kept from the compilers",
                         .evidence = "The JVM wanted to compile them, but its options or directives exclude them.",
                         .advice = Include}});
        for (const auto& [method, givenUp] : excluded)
            found.back().footprint.spells.push_back({log.name(method)});
        excluded.clear();
    }
    for (const auto& [method, givenUp] : excluded)
        byMethod.emplace(method, givenUpMethod(log, *givenUp));
    for (auto& [method, diagnosis] : byMethod)
        found.push_back(std::move(diagnosis));
    return found;
}

} // namespace

std::vector<Rule> failureRules()
{
    return {{"compilation_failed", 50, Mark::Refused, compilationFailed}};
}

} // namespace jitlens
