// Methods whose traps fire again and again.

#include "model/analysis/reasons.h"
#include "model/findings/loss_rules.h"
#include "model/findings/rule.h"
#include "model/findings/trap_cures.h"
#include "model/instrument/site_groups.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace jitlens {
namespace {

struct MethodTraps
{
    SiteGroups sites;
    SiteGroup all;
    // The first trap of each piece of code that was lost, and made only after the one before was. Classes of one name
    // from many loaders lose theirs side by side. Each OSR entry has its own, since a loop's code is lost when it ends.
    std::map<int, std::vector<EventView>> lossesByEntry;

    const std::vector<EventView>& losses() const
    {
        return std::ranges::max_element(lossesByEntry, {}, [](const auto& entry) { return entry.second.size(); })
            ->second;
    }

    void add(const EventView& trap)
    {
        sites.add(trap, toIndex(trap.event->reason));
        all.add(trap);
        const Compilation& code = *trap.compilation;
        auto& losses = lossesByEntry[code.osrBci];
        const Compilation* lastLost = losses.empty() ? nullptr : losses.back().compilation;
        const bool replacedLastLost = !lastLost || (&code != lastLost && code.time() >= lastLost->retired);
        if (code.retireCause == RetireCause::Trap && code.isTopTier() && replacedLastLost)
            losses.push_back(trap);
    }
};

// A trap that stands for the trouble, and how many like it there were.
struct Culprit
{
    EventView trap;
    std::string howMany;
};

Culprit culpritOf(MethodTraps& traps)
{
    if (traps.all.copies >= ManyTraps) {
        const auto worst = std::ranges::max_element(traps.sites.groups(), {}, &SiteGroup::copies);
        return {worst->hottest, grouped(worst->copies) + " of the traps"};
    }
    std::map<MethodId, int> byMethod;
    std::map<std::pair<MethodId, StringId>, int> byReason;
    for (const EventView& each : traps.losses()) {
        ++byMethod[each.site().method];
        ++byReason[{each.site().method, each.event->reason}];
    }
    // In the same method, then for the same reason there.
    const auto alike = [&](const EventView& one) {
        return std::pair(byMethod[one.site().method], byReason[{one.site().method, one.event->reason}]);
    };
    const auto worst = std::ranges::max_element(traps.losses(), {}, alike);
    return {*worst, grouped(alike(*worst).second) + " of those times it"};
}

// Each class from a new loader warms up anew, and may lose its code once.
bool isOnlyWarmUpOfNamesakes(const JitLog& log, MethodId method, const MethodTraps& traps)
{
    return log.hasNamesakes(log.method(method).holder) && traps.all.copies <= std::ssize(log.compilationsOf(method));
}

// From the first trap until the method had top-tier code again after the last.
Range timesOfTrips(const JitLog& log, MethodId method, const SiteGroup& traps)
{
    Range times{.from = std::max<Millis>(traps.first, 0)};
    for (const CompilationId id : log.compilationsOf(method)) {
        if (const Compilation& code = log.compilation(id); code.isTopTier() && code.installed > traps.last)
            times.to = std::min(times.to, code.installed);
    }
    return times;
}

Footprint footprintOfTraps(const JitLog& log, MethodId method, MethodTraps& traps, const EventView& culprit,
                           bool throws)
{
    std::set<Site> sites;
    std::set<MethodId> methods{method};
    for (const SiteGroup& each : traps.sites.groups()) {
        sites.insert(each.outermost.site());
        methods.insert(each.outermost.site().method);
        // A trap sends the frames that were inlined to the interpreter too.
        for (const Site caller : each.outermost.path())
            methods.insert(caller.method);
    }
    Footprint footprint{Footprint::Kind::Trips, {sites.begin(), sites.end()}};
    if (throws)
        footprint = {Footprint::Kind::ThrowingTrips, {culprit.site()}};
    const Range times = timesOfTrips(log, method, traps.all);
    for (const MethodId each : methods)
        footprint.spells.push_back({log.name(each), times});
    return footprint;
}

std::optional<Diagnosis> judgeTraps(RunPart& part, MethodId method, MethodTraps& traps)
{
    const JitLog& log = part.log();
    const auto name = log.name(method);
    const auto losses = std::ssize(traps.losses());
    const bool isMany =
        losses >= (isJdkClass(name.holder) ? ManyLossesInTheJdk : ManyLosses) || traps.all.copies >= ManyTraps;
    if (!isMany || isOnlyWarmUpOfNamesakes(log, method, traps))
        return std::nullopt;
    const Culprit culprit = culpritOf(traps);
    const EventView& trap = culprit.trap;
    const auto isHere = [&](const EventView& each) { return each.site() == trap.site(); };
    TrapCure cure = cureOf(part, trap, {losses, std::ranges::count_if(traps.losses(), isHere)});

    const auto reason = log.text(trap.event->reason);
    const auto path = trap.path();
    // The JDK's code that inlines the user's is not the place to look.
    const bool standsInside = isJdkClass(name.holder) && usersFrameOf(log, trap) != FrameId::None;
    const Site site = standsInside || path.empty() ? usersSiteOf(log, trap) : path.front();
    return Diagnosis{
        .method = site.method,
        .bci = site.bci,
        .evidence = {trap, traps.all.copies},
        .wording = {.title = fmt::format("{} {}", name.brief(), cure.symptom),
                    .evidence = fmt::format(
                        "{} fired from {} to {}{}. {} met {} ({}), as at {}.{}{}", counted(traps.all.copies, "trap"),
                        seconds(traps.all.first), seconds(traps.all.last),
                        losses > 1
                            ? fmt::format(", and its compiled code was discarded {} in a row", counted(losses, "time"))
                            : "",
                        culprit.howMany, briefOf(trapReason(reason, trap.compilation->compiler), reason), reason,
                        log.name(trap.site().method).placeAt(trap.event->bci), cure.cause.empty() ? "" : " ",
                        cure.cause),
                    .advice = std::move(cure.advice)},
        .flags = std::move(cure.flags),
        .footprint = footprintOfTraps(log, method, traps, trap, cure.throws),
        // Each method that inlines it has the same traps.
        .commonCause = fmt::format("{}@{}", log.name(trap.site().method).exact(), trap.event->bci)};
}

Diagnoses repeatedDeopt(Observations& seen)
{
    std::map<MethodId, MethodTraps> byCompiledMethod;
    for (const EventView& trap : seen.firedTraps()) {
        // Aging is the JVM's own housekeeping.
        if (trap.deopt->counts() && trap.event->cause != Cause::CodeAging && !trap.compilation->isGuest())
            byCompiledMethod[trap.compilation->method].add(trap);
    }
    Diagnoses found = repeatedLosses(seen.part());
    for (auto& [method, traps] : byCompiledMethod) {
        if (auto diagnosis = judgeTraps(seen.part(), method, traps))
            found.push_back(std::move(*diagnosis));
    }
    return found;
}

} // namespace

std::vector<Rule> trapRules()
{
    return {{"repeated_deopt", 20, Mark::Deopt, repeatedDeopt}};
}

} // namespace jitlens
