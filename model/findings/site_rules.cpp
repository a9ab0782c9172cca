// Hot calls that were not inlined, and branches that go both ways.

#include "model/analysis/annotation.h"
#include "model/analysis/compilation_text.h"
#include "model/analysis/refusal.h"
#include "model/analysis/vm_flags.h"
#include "model/findings/rules.h"
#include "model/instrument/site_groups.h"
#include "model/log/method_history.h"
#include "model/text/wording.h"

#include <fmt/core.h>

namespace jitlens {
namespace {

struct Refusal
{
    std::string_view reason;
    Rule rule;
    std::string_view title;
    std::string_view advice;
};

constexpr std::string_view Budget =
    "Make the compiled method do less, or move the hot loop into a method of its own, which gets a budget of its own.";

constexpr Refusal Refusals[]{
    {"hot method too big", Rule::CalleeTooBig, "{} is too big to inline at a hot call",
     "If the callee's common path is short, move its rare paths into methods of their own. To see whether it pays, "
     "first try a higher -XX:FreqInlineSize."},
    {"inlining too deep", Rule::InliningTooDeep, "A hot call to {} is too deep to inline",
     "Shorten the chain of calls that leads here. To see whether it pays, first try a higher -XX:MaxInlineLevel."},
    {"size > DesiredMethodLimit", Rule::InliningBudget, "The inlining budget ran out before a hot call to {}", Budget},
    {"NodeCountInliningCutoff", Rule::InliningBudget, "The inlining budget ran out before a hot call to {}", Budget},
    {"live nodes > LiveNodeCountInliningCutoff", Rule::InliningBudget,
     "The inlining budget ran out before a hot call to {}", Budget},
    {"already compiled into a big method", Rule::CalleeAlreadyBig,
     "{} was already compiled too big to inline at a hot call",
     "This matters if the callee does little per call, or if its arguments would not escape once it is inlined. To see "
     "whether it pays, try a higher -XX:InlineSmallCode."},
};

const Refusal* refusalOf(const JitLog& log, const EventView& event)
{
    const auto* found = std::find_if(std::begin(Refusals), std::end(Refusals),
                                     [&](const Refusal& each) { return each.reason == log.text(event.event->reason); });
    return found == std::end(Refusals) ? nullptr : found;
}

bool isMegamorphic(const JitLog& log, const ReceiverProfile* profile)
{
    if (!profile)
        return false;
    const auto& [first, second] = profile->receivers;
    const double major = flagValue(log.vm(), "TypeProfileMajorReceiverPercent").value.value_or(90);
    return second.count > 0 && profile->hasOtherReceivers() && 100.0 * first.count < major * profile->calls;
}

bool isEven(const BranchDetail& branch)
{
    return std::min(branch.taken, branch.notTaken) >= 0.45 * (double(branch.taken) + branch.notTaken);
}

bool isNeverCompiled(const JitLog& log, const CallDetail& call)
{
    return log.vm().isTooHuge(call.calleeBytes) && log.compilationsOf(call.callee).empty();
}

std::optional<Rule> ruleFor(const JitLog& log, const EventView& event)
{
    // These two abound in any program's use of the JDK, and seldom matter there.
    const auto ifMine = [&](Rule rule) {
        return isJdkClass(log.text(log.method(event.site().method).holder)) ? std::nullopt : std::optional(rule);
    };
    if (const auto* branch = std::get_if<BranchDetail>(&event.event->detail))
        return isEven(*branch) ? ifMine(Rule::UnpredictableBranch) : std::nullopt;
    if (event.event->kind == EventKind::VirtualCall)
        return isMegamorphic(log, event.profile()) ? std::optional(Rule::MegamorphicCall) : std::nullopt;
    const Refusal* refusal = refusalOf(log, event);
    // Recursion would stay a call at some depth anyway.
    if (!refusal || event.event->call()->callee == event.site().method)
        return std::nullopt;
    if (isNeverCompiled(log, *event.event->call()))
        return Rule::StuckBelowTopTier;
    return refusal->rule == Rule::CalleeAlreadyBig ? ifMine(refusal->rule) : refusal->rule;
}

Finding findingOf(const JitLog& log, const SiteGroup& group)
{
    const EventView& event = group.outermost;
    Finding finding = findingAt(log, *ruleFor(log, event), event);
    finding.count = countOf(group.telling);
    const auto where = placeText(log, {log.idOf(*event.compilation)});
    const auto calls = group.copies == 1
                           ? fmt::format("The profile had {} for {}.", counted(finding.count, "call"), where)
                           : fmt::format("The profile had up to {} for its {} copies, such as in {}.",
                                         counted(finding.count, "call"), grouped(group.copies), where);
    if (finding.rule == Rule::UnpredictableBranch) {
        finding.title = "A hot branch goes both ways equally often";
        finding.evidence = fmt::format("It was {} {} in the profile for {}.", annotate(log, event).headline,
                                       annotate(log, event).detail, where);
        finding.advice = "This costs only if the outcomes follow no pattern, which the log cannot show: measure branch "
                         "misses. Then sort or partition the data, or compute the result without a branch.";
    } else if (finding.rule == Rule::MegamorphicCall) {
        finding.title = fmt::format("A hot call to {} is megamorphic", finding.callee->brief());
        finding.evidence = fmt::format("It has three or more receiver classes ({}), so C2 inlines none. {}",
                                       receiversText(log, *event.profile()), calls);
        finding.advice = "Give the common classes call sites of their own: test for them first, group the work by "
                         "class, or copy a helper that unrelated callers share.";
    } else if (finding.rule == Rule::StuckBelowTopTier) {
        finding.title = fmt::format("{} is hot, but too huge to be compiled", finding.callee->brief());
        finding.evidence =
            fmt::format("It has {}, and the JVM only interprets methods of over {}. {}",
                        counted(event.event->call()->calleeBytes, "byte"), grouped(HugeMethodLimit), calls);
        finding.advice = "Split the callee, or run with -XX:-DontCompileHugeMethods.";
    } else {
        const Refusal& refusal = *refusalOf(log, event);
        finding.title = fmt::format(fmt::runtime(refusal.title), finding.callee->brief());
        finding.evidence = fmt::format("Not inlined: {}. {}", refusalText(log, event), calls);
        finding.advice = finding.rule == Rule::CalleeTooBig && finding.blamesJdkCallee()
                             ? "The callee is the JDK's, so only a higher -XX:FreqInlineSize would inline it."
                             : refusal.advice;
    }
    return finding;
}

} // namespace

PendingFindings watchSites(Replay& replay, const JitLog& log)
{
    const auto sites = std::make_shared<SiteGroups>();
    Filter filter{.kinds = kindsOf({EventKind::InlineFail, EventKind::VirtualCall, EventKind::Branch})};
    filter.compilers.set(toIndex(Compiler::C2));
    replay.attach(filter, {.event = [&log, sites](const EventView& event) {
                      if (countOf(event) >= HotCount && ruleFor(log, event) && isJudged(log, *event.compilation))
                          sites->add(event);
                  }});
    return [&log, sites] {
        std::vector<Finding> findings;
        for (const SiteGroup& group : sites->groups())
            findings.push_back(findingOf(log, group));
        return findings;
    };
}

} // namespace jitlens
