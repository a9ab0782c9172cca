// Methods that deoptimise again and again, and checks that fail so often that C2 compiles their exceptions in.

#include "model/analysis/annotation.h"
#include "model/analysis/compilation_text.h"
#include "model/analysis/reasons.h"
#include "model/findings/rules.h"
#include "model/instrument/site_groups.h"
#include "model/log/method_history.h"
#include "model/text/wording.h"

#include <fmt/core.h>

#include <map>

namespace jitlens {
namespace {

// While a program warms up, a method can lose its code a few times, and the JDK's, which all code shares, more often.
constexpr std::int64_t ManyLosses = 5;
constexpr std::int64_t ManyLossesInTheJdk = 10;
constexpr std::int64_t ManyTraps = 100;

struct MethodTraps
{
    SiteGroups sites;
    SiteGroup all;
    // The first trap of each piece of code that was lost, and made only after the one before was. Classes of one name
    // from many loaders lose theirs side by side. Each OSR entry has its own, since a loop's code is lost when it ends.
    std::map<int, std::vector<EventView>> lossesByEntry;

    const std::vector<EventView>& losses() const
    {
        return std::max_element(
                   lossesByEntry.begin(), lossesByEntry.end(),
                   [](const auto& left, const auto& right) { return left.second.size() < right.second.size(); })
            ->second;
    }

    void add(const EventView& trap)
    {
        sites.add(trap, toIndex(trap.event->reason));
        all.add(trap);
        const Compilation& code = *trap.compilation;
        auto& losses = lossesByEntry[code.osrBci];
        if (code.isRetired && code.tier == TopTier
            && (losses.empty()
                || (&code != losses.back().compilation && code.time() >= losses.back().compilation->retired)))
            losses.push_back(trap);
    }
};

struct Seen
{
    std::map<MethodId, MethodTraps> byCompiledMethod;
    // Traps that fired: at a check that then threw, and at a guess, which need not have thrown.
    std::set<std::pair<Site, StringId>> thrown;
    std::set<std::pair<Site, StringId>> misguessed;
    SiteGroups throws;
};

std::string_view adviceFor(std::string_view reason, std::string_view action)
{
    if (action == "none")
        return "The JVM keeps this code, so each trap costs a trip through the interpreter. That follows many "
               "recompilations of the method: split it, or keep the case that traps out of it.";
    if (reason.starts_with("unstable"))
        return "The method keeps meeting paths that it had not taken when it was compiled. Run those paths during "
               "warm-up, or move them into a method of their own.";
    if (reason.find("class_check") != std::string_view::npos || reason.starts_with("bimorphic"))
        return "New classes keep arriving after the method is compiled. Let warm-up see them all, or give them call "
               "sites of their own.";
    if (reason == "unloaded" || reason.ends_with("initialized") || reason.starts_with("null_assert"))
        return "The method was compiled before the classes that it uses were ready. Load and initialise them earlier.";
    return "Let warm-up see the inputs that cause this, or test for them explicitly. The method's story shows each "
           "recompilation.";
}

// A trap that stands for the trouble, and how many like it there were.
std::pair<EventView, std::string> culpritOf(MethodTraps& traps)
{
    if (traps.all.copies >= ManyTraps) {
        const auto& sites = traps.sites.groups();
        const auto worst =
            std::max_element(sites.begin(), sites.end(),
                             [](const SiteGroup& left, const SiteGroup& right) { return left.copies < right.copies; });
        return {worst->telling, grouped(worst->copies) + " of the traps"};
    }
    const auto& losses = traps.losses();
    // In the same method, then for the same reason there.
    const auto alike = [&](const EventView& one) {
        std::pair<int, int> counts;
        for (const EventView& each : losses) {
            if (each.site().method == one.site().method) {
                ++counts.first;
                counts.second += each.event->reason == one.event->reason ? 1 : 0;
            }
        }
        return counts;
    };
    const auto worst =
        std::max_element(losses.begin(), losses.end(),
                         [&](const EventView& left, const EventView& right) { return alike(left) < alike(right); });
    return {*worst, grouped(alike(*worst).second) + " of those times it"};
}

std::optional<Finding> judgeTraps(const JitLog& log, MethodId method, MethodTraps& traps)
{
    const auto name = log.name(method);
    const auto losses = std::ssize(traps.losses());
    if (losses < (isJdkClass(name.holder) ? ManyLossesInTheJdk : ManyLosses) && traps.all.copies < ManyTraps)
        return std::nullopt;
    const auto [event, howMany] = culpritOf(traps);
    const auto reason = log.text(event.event->reason);
    const auto path = event.path();
    return Finding{.rule = Rule::RepeatedDeopt,
                   .method = name,
                   .bci = path.empty() ? event.event->bci : path.front().bci,
                   .title = name.brief() + " deoptimises again and again",
                   .evidence = fmt::format(
                       "{} fired from {} to {}, and it lost its code {} in a row. {} met {} ({}) in {}, as at bci {}.",
                       counted(traps.all.copies, "trap"), seconds(traps.all.first), seconds(traps.all.last),
                       counted(losses, "time"), howMany, briefOf(trapReason(reason), reason), reason,
                       log.name(event.site().method).brief(), event.event->bci),
                   .advice = std::string(adviceFor(reason, log.text(event.event->action()))),
                   .count = traps.all.copies,
                   .location = locationOf(log, event)};
}

// In a method with a handler, one failed check makes C2 compile in the throws of all checks like it.
std::set<int> checksLike(const EventView& thrown)
{
    std::set<int> bcis;
    for (const Event& other : thrown.compilation->decisions.events) {
        if (other.kind == EventKind::HotThrow && other.isFinal() && other.reason == thrown.event->reason
            && other.frame == thrown.event->frame)
            bcis.insert(other.bci);
    }
    return bcis;
}

std::optional<Finding> judgeThrow(const JitLog& log, const SiteGroup& group, const Seen& seen)
{
    const EventView& event = group.outermost;
    const auto hasFiredAt = [&](int bci) {
        const std::pair check(Site{event.site().method, bci}, event.event->reason);
        return seen.thrown.contains(check) || seen.misguessed.contains(check);
    };
    const auto checks = checksLike(event);
    const auto exception = annotate(log, event).detail;
    const auto where = placeText(log, {log.idOf(*event.compilation)});
    Finding finding = findingAt(log, Rule::HotThrow, event);
    finding.title = "Hot code may be throwing " + exception;
    if (seen.thrown.contains({event.site(), event.event->reason})) {
        finding.title = "Hot code throws " + exception;
        finding.evidence =
            fmt::format("The check here failed in compiled code, so C2 compiled the throw into {}.", where);
    } else if (checks.size() == 1 || hasFiredAt(event.event->bci)) {
        finding.evidence =
            fmt::format("The check here, or a guess about it, had failed, so C2 compiled the throw into {}.", where);
    } else if (finding.isMine() && event.event->bci == *checks.begin()
               && std::none_of(checks.begin(), checks.end(), hasFiredAt)) {
        finding.bci.reset();
        finding.evidence =
            fmt::format("One of the {} checks from bci {} to {} had failed at least once, so C2 compiled all their "
                        "throws into {}. The log does not say which.",
                        checks.size(), *checks.begin(), *checks.rbegin(), where);
    } else {
        return std::nullopt;
    }
    finding.evidence += " Exceptions are not counted.";
    finding.advice = "Test for the case instead of catching it. -XX:-OmitStackTraceInFastThrow brings the stack traces "
                     "back, to find who causes it.";
    finding.count = group.copies;
    return finding;
}

} // namespace

PendingFindings watchTraps(Replay& replay, const JitLog& log)
{
    const auto seen = std::make_shared<Seen>();
    replay.attach({.kinds = kindsOf({EventKind::Deopt})}, {.event = [&log, seen](const EventView& event) {
                      // The JVM's own housekeeping.
                      if (log.text(event.event->reason) != "tenured")
                          seen->byCompiledMethod[event.compilation->method].add(event);
                      const bool isGuess = log.text(event.event->action()) == "make_not_entrant";
                      (isGuess ? seen->misguessed : seen->thrown).emplace(event.site(), event.event->reason);
                  }});
    // A failed guess at a class counts as a failed cast too, though nothing is thrown.
    replay.attach({.kinds = kindsOf({EventKind::HotThrow}), .reasons = {"null_check", "range_check", "div0_check"}},
                  {.event = [&log, seen](const EventView& event) {
                      const Compilation& code = *event.compilation;
                      // -Xcomp gives C2 code that has hardly run.
                      if (std::int64_t{code.invocations} + code.backedges >= HotCount && isJudged(log, code))
                          seen->throws.add(event, toIndex(event.event->reason));
                  }});
    return [&log, seen] {
        std::vector<Finding> findings;
        for (auto& [method, traps] : seen->byCompiledMethod) {
            if (auto finding = judgeTraps(log, method, traps))
                findings.push_back(std::move(*finding));
        }
        for (const SiteGroup& group : seen->throws.groups()) {
            if (auto finding = judgeThrow(log, group, *seen))
                findings.push_back(std::move(*finding));
        }
        return findings;
    };
}

} // namespace jitlens
