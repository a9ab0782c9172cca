// Hot calls that were not inlined, and branches that go both ways.

#include "model/findings/site_rules.h"
#include "model/analysis/call_text.h"

#include "model/analysis/compilation_text.h"
#include "model/analysis/refusal.h"
#include "model/analysis/vm_flags.h"
#include "model/bytecode/count_text.h"
#include "model/findings/count_rules.h"
#include "model/log/jvm_options.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

Diagnosis diagnosisAtSite(const JitLog& log, const SiteGroup& site, Wording wording)
{
    const Site shown = siteToReport(log, site.outermost);
    return {.method = shown.method,
            .bci = shown.bci,
            .evidence = {site.outermost, countOf(site.hottest)},
            .wording = std::move(wording),
            .footprint = {Footprint::Kind::Call, {site.outermost.site()}}};
}

MethodName calleeAt(const JitLog& log, const SiteGroup& site)
{
    return log.name(site.outermost.event->call()->callee);
}

std::string compilationTextOf(const JitLog& log, const SiteGroup& site)
{
    return placeText(log, {log.idOf(*site.outermost.compilation)});
}

std::string profileText(const JitLog& log, const SiteGroup& site)
{
    if (log.format().isText())
        return fmt::format("C2 calls it hot in {}; the text has no counts.", compilationTextOf(log, site));
    const auto calls = counted(countOf(site.hottest), "call");
    if (site.copies == 1)
        return fmt::format("The JVM had counted {} when it made {}.", calls, compilationTextOf(log, site));
    return fmt::format("The JVM had counted up to {}. The call is in {} places of compiled code, such as {}.", calls,
                       grouped(site.copies), compilationTextOf(log, site));
}

Diagnosis refusedCall(const JitLog& log, const SiteGroup& site, fmt::format_string<std::string> title,
                      std::string advice)
{
    return diagnosisAtSite(
        log, site,
        {.title = fmt::format(title, calleeText(log, site.outermost.event->call()->callee)),
         .evidence = fmt::format("Not inlined: {}. {}", refusalText(log, site.outermost), profileText(log, site)),
         .advice = std::move(advice)});
}

Diagnosis oversizedCallee(const JitLog& log, const SiteGroup& site, fmt::format_string<std::string> title,
                          std::string advice)
{
    Diagnosis diagnosis = refusedCall(log, site, title, std::move(advice));
    diagnosis.blamesCallee = true;
    diagnosis.commonCause = calleeAt(log, site).exact();
    diagnosis.flags = {compileCommand("inline", calleeAt(log, site))};
    return diagnosis;
}

Diagnoses calleeTooBig(Observations& seen)
{
    Diagnoses found;
    for (const SiteGroup& site : seen.hotSites(Obstacle::CalleeTooBig)) {
        const auto* advice =
            isJdkClass(calleeAt(seen.log(), site).holder)
                ? "The callee is the JDK's. Have it inlined, and measure whether that pays."
                : "If the callee's common path is short, move its rare paths into methods of their "
                  "own. To see whether that is worth it, first force inlining with the flag below, and measure.";
        found.push_back(oversizedCallee(seen.log(), site, "{} is too big to inline at a hot call", advice));
    }
    return found;
}

Diagnoses calleeAlreadyBig(Observations& seen)
{
    Diagnoses found;
    for (const SiteGroup& site : seen.hotSites(Obstacle::CalleeAlreadyBig)) {
        found.push_back(oversizedCallee(
            seen.log(), site, "{} was already compiled too big to inline at a hot call",
            "This matters if the callee does little per call, or if its arguments would not escape once it "
            "is inlined. Have it inlined, and measure whether that pays."));
    }
    return found;
}

// Someone asked for it, as JMH does, so only its cost makes it worth a word.
Diagnoses inliningForbidden(Observations& seen)
{
    Diagnoses found;
    for (const SiteGroup& site : seen.hotSites(Obstacle::InliningForbidden)) {
        const MethodName callee = calleeAt(seen.log(), site);
        if (!seen.part().heat() || callee.holder.starts_with("org.openjdk.jmh."))
            continue;
        found.push_back(refusedCall(seen.log(), site, "An option forbids inlining {} at a hot call",
                                    "Unless it is there for a reason, run without that CompileCommand or directive."));
        found.back().commonCause = callee.exact();
    }
    return found;
}

Diagnoses inliningTooDeep(Observations& seen)
{
    Diagnoses found;
    for (const SiteGroup& site : seen.hotSites(Obstacle::InliningTooDeep)) {
        found.push_back(refusedCall(seen.log(), site, "A hot call to {} is too deep to inline",
                                    "Shorten the chain of calls that leads here. To see whether it pays, first allow "
                                    "a longer one."));
        found.back().commonCause = seen.log().name(site.outermost.compilation->method).exact();
        // No command lifts this limit for one method, and the log does not tell how much further the chain goes.
        found.back().flags = {fmt::format("-XX:MaxInlineLevel={}", std::max(3 * site.outermost.depth(), 30))};
    }
    return found;
}

Diagnoses inliningBudget(Observations& seen)
{
    const JitLog& log = seen.log();
    Diagnoses found;
    for (const SiteGroup& site : seen.hotSites(Obstacle::InliningBudgetSpent)) {
        found.push_back(refusedCall(log, site, "The inlining budget ran out before a hot call to {}",
                                    "Split the compiled method, so that C2 has less to inline into it. To see whether "
                                    "that is worth it, first lift the limit with the flag below."));
        found.back().commonCause = log.name(site.outermost.compilation->method).exact();
        const double liveNodes = flagValue(log.vm(), "LiveNodeCountInliningCutoff").value.value_or(0);
        found.back().flags = {
            site.outermost.event->cause == Cause::LateInliningBudgetSpent
                ? fmt::format("-XX:LiveNodeCountInliningCutoff={:.0f}", std::max(1.5 * liveNodes, 4e4))
                : "-XX:-ClipInlining"};
    }
    return found;
}

Diagnoses unloadedSignatureClass(Observations& seen)
{
    const JitLog& log = seen.log();
    Diagnoses found;
    for (const SiteGroup& site : seen.hotSites(Obstacle::SignatureNotLoaded)) {
        const auto className = unloadedClassOf(log, site.outermost).value_or("each class in the callee's signature");
        found.push_back(refusedCall(log, site, "A hot call to {} waits for a class that is not loaded",
                                    fmt::format("Load {} before this gets hot, for example with a class literal in the "
                                                "callee's class. Loading it later "
                                                "recompiles nothing, and no flag helps.",
                                                className)));
        if (isJdkClass(calleeAt(log, site).holder))
            found.back().wording.advice = "The callee is the JDK's, and JITLens knows no cure for that.";
        found.back().blamesCallee = true;
        found.back().commonCause = unloadedClassOf(log, site.outermost).value_or(calleeAt(log, site).exact());
    }
    return found;
}

constexpr std::string_view OwnCallSites =
    "give each common class a call of its own: test for it first with instanceof. If the call is in a helper that "
    "unrelated callers share, give each caller its own copy.";

constexpr std::string_view OwnCallSitesForLambdas =
    "give each common lambda a call of its own: keep it in a static final field, and test for it first, as in "
    "f == ADD ? ADD.apply(x) : f.apply(x). If the call is in a helper that unrelated callers share, give each caller "
    "its own copy.";

// What a counted run tells of the call's receivers, in place of what the log does not.
std::string wholeRunReceivers(Observations& seen, const SiteGroup& site, std::string_view otherwise)
{
    const InstructionCounts* counts = seen.countsAt(site.outermost.site());
    if (!counts || counts->receivers.empty())
        return std::string(otherwise);
    return fmt::format("In the counted run, the calls went to {}.", receiverShares(*counts));
}

Diagnoses megamorphicCall(Observations& seen)
{
    constexpr int leastUsefulShare = 40;
    const JitLog& log = seen.log();
    Diagnoses found;
    for (const SiteGroup& site : seen.hotSites(Obstacle::ManyReceivers)) {
        if (hiddenReceiverAt(seen, site.outermost))
            continue;
        const ReceiverProfile& profile = *site.outermost.profile();
        const bool isOfLambdas = isLambdaClass(log.text(profile.receivers[0].className));
        found.push_back(diagnosisAtSite(
            log, site,
            {.title = fmt::format("A hot call to {} is megamorphic", calleeAt(log, site).brief()),
             .evidence = fmt::format(
                 "It has three or more receiver classes ({}), so C2 inlines none. {} {}", receiversText(log, profile),
                 wholeRunReceivers(seen, site, "The log names only two of them."), profileText(log, site)),
             .advice =
                 fmt::format("If this takes much time, {}", isOfLambdas ? OwnCallSitesForLambdas : OwnCallSites)}));
        // With a margin, as the share differs a little from run to run.
        if (const auto share = 100LL * profile.receivers[0].count / profile.calls; share >= leastUsefulShare)
            found.back().flags = {fmt::format("-XX:TypeProfileMajorReceiverPercent={}", share - 5)};
    }
    return found;
}

Diagnoses missedReceiver(Observations& seen)
{
    const JitLog& log = seen.log();
    Diagnoses found;
    for (const SiteGroup& site : seen.hotSites(Obstacle::UnnamedReceivers)) {
        if (hiddenReceiverAt(seen, site.outermost))
            continue;
        found.push_back(diagnosisAtSite(
            log, site,
            {.title = fmt::format("The profile of a hot call to {} may have missed its commonest class",
                                  calleeAt(log, site).brief()),
             .evidence = fmt::format(
                 "The JVM records the first classes that a call meets, not the commonest. Those had "
                 "few of the calls ({}), so C2 inlines none. {} {}",
                 receiversText(log, *site.outermost.profile()),
                 wholeRunReceivers(seen, site, "The log does not tell whether the others are one class or many."),
                 profileText(log, site)),
             .advice = fmt::format("Let the profile hold more classes. If one then dominates, C2 inlines it. Or {}",
                                   OwnCallSites)}));
        found.back().flags = {fmt::format("-XX:TypeProfileWidth={}", WidestTypeProfile)};
    }
    return found;
}

Diagnoses unpredictableBranch(Observations& seen)
{
    const JitLog& log = seen.log();
    Diagnoses found;
    for (const SiteGroup& site : seen.hotSites(Obstacle::EvenBranch)) {
        if (isUnevenInCountedRun(seen, site.outermost.site()))
            continue;
        const Annotation branch = annotate(log, site.outermost);
        found.push_back(diagnosisAtSite(
            log, site,
            {.title = "A hot branch goes both ways equally often",
             .evidence = fmt::format("It was {} {} in the profile for {}.", branch.headline, branch.detail,
                                     compilationTextOf(log, site)),
             .advice = "This costs only if the outcomes follow no pattern, which the log cannot show: measure branch "
                       "misses. If there are many, compute the result without a branch."}));
        found.back().footprint.kind = Footprint::Kind::Branch;
    }
    return found;
}

} // namespace

Diagnosis hugeCallee(const JitLog& log, const SiteGroup& site)
{
    Diagnosis diagnosis =
        diagnosisAtSite(log, site,
                        {.title = fmt::format("{} is hot, but too huge to be compiled", calleeAt(log, site).brief()),
                         .evidence = fmt::format("It has {}, and the JVM never compiles a method of over {}. {}",
                                                 counted(site.outermost.event->call()->calleeBytes, "byte"),
                                                 grouped(HugeMethodLimit), profileText(log, site)),
                         .advice = "Split the callee, or let the JVM compile huge methods."});
    diagnosis.flags = {CompileHugeMethods};
    diagnosis.footprint = slowCodeOf(calleeAt(log, site));
    diagnosis.commonCause = calleeAt(log, site).exact();
    return diagnosis;
}

std::vector<Rule> siteRules()
{
    return {
        {"callee_too_big", 30, Mark::Refused, calleeTooBig},
        {"unloaded_signature_class", 34, Mark::Refused, unloadedSignatureClass},
        {"missed_receiver", 38, Mark::Call, missedReceiver},
        {"megamorphic_call", 40, Mark::Call, megamorphicCall},
        {"inlining_too_deep", 80, Mark::Refused, inliningTooDeep},
        {"inlining_budget", 90, Mark::Refused, inliningBudget},
        {"inlining_forbidden", 105, Mark::Refused, inliningForbidden},
        {"callee_already_big", 110, Mark::Refused, calleeAlreadyBig},
        {"unpredictable_branch", 120, Mark::Branch, unpredictableBranch},
    };
}

} // namespace jitlens
