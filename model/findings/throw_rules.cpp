// Checks that fail so often that C2 takes their exceptions to be hot.

#include "model/analysis/compilation_text.h"
#include "model/findings/rule.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {
namespace {

// The traps that fired at one instruction.
struct FailedCheck
{
    std::int64_t traps = 0;
    // One that threw. The others were wrong guesses, which leave the same mark in the profile.
    std::map<Cause, EventView> thrown;
};

// Where the profile has no room left to note which check failed, it says of each that it did.
bool isOneOfManyMarked(const EventView& thrown)
{
    constexpr std::size_t many = 5;
    std::set<int> bcis;
    for (const Event& other : thrown.compilation->decisions.events) {
        const auto* detail = std::get_if<ThrowDetail>(&other.detail);
        if (detail && detail->hadFailedHere && other.isFinal() && other.frame == thrown.event->frame)
            bcis.insert(other.bci);
    }
    return bcis.size() >= many;
}

std::optional<Diagnosis> judgeThrow(const JitLog& log, const SiteGroup& site, const FailedCheck& failed)
{
    const EventView& event = site.outermost;
    const auto& detail = std::get<ThrowDetail>(event.event->detail);
    const auto trap = failed.thrown.find(event.event->cause);
    const bool hasThrowingTrap = trap != failed.thrown.end();
    // In a method with a handler, one failed check makes all checks like it hot. So many traps are a storm's finding.
    if ((!hasThrowingTrap && !detail.hadFailedHere) || (!detail.preallocated && failed.traps >= ManyTraps))
        return std::nullopt;

    const bool isCertain = hasThrowingTrap || (failed.traps == 0 && !isOneOfManyMarked(event));
    const auto where = placeText(log, {log.idOf(*event.compilation)});
    Diagnosis diagnosis = diagnosisAt(
        event, site.copies,
        {.title =
             fmt::format("Hot code {} {}", isCertain ? "throws" : "may be throwing", exceptionFor(event.event->cause)),
         .evidence =
             fmt::format("{}, so {}. Exceptions are not counted, and it may have been only one.",
                         isCertain ? "The check here had failed" : "The check here, or a guess about it, had failed",
                         detail.preallocated ? "C2 compiled the throw into " + where
                                             : fmt::format("each throw in {} is a trap into the interpreter, as "
                                                           "-XX:-OmitStackTraceInFastThrow demands",
                                                           where)),
         .advice = "Test for the case instead of catching it."},
        detail.preallocated ? Footprint::Kind::Throws : Footprint::Kind::Trips);
    std::ranges::copy(event.path(), std::back_inserter(diagnosis.footprint.sites));
    // Only a trap's own stack shows whose call made the JDK's code throw.
    if (hasThrowingTrap) {
        const Site users = usersSiteOf(log, trap->second);
        if (users != event.site()) {
            diagnosis.method = users.method;
            diagnosis.bci = users.bci;
            diagnosis.evidence.seenIn = trap->second;
            diagnosis.wording.title += " in " + log.name(event.site().method).brief();
        }
    }
    return diagnosis;
}

Diagnoses hotThrow(Observations& seen)
{
    std::map<Site, FailedCheck> failed;
    for (const EventView& trap : seen.firedTraps()) {
        FailedCheck& check = failed[trap.site()];
        ++check.traps;
        if (trap.event->trapEffect() != TrapEffect::RetiresWithoutProfiling)
            check.thrown.insert_or_assign(trap.event->cause, trap);
    }
    const Heat* heat = seen.part().heat().get();
    SiteGroups sites;
    for (const EventView& each : seen.compiledThrows()) {
        const Cause cause = each.event->cause;
        // A failed guess at a class counts as a failed cast too, though nothing is thrown.
        const bool throws = cause == Cause::NullCheck || cause == Cause::RangeCheck || cause == Cause::DivisionByZero;
        // -Xcomp gives C2 code that has hardly run.
        const bool isHot = std::int64_t{each.compilation->invocations} + each.compilation->backedges >= HotCount;
        // The search for a handler is sampled in the callers too.
        const auto isSampled = [&] {
            return heat && heat->of(seen.log().name(each.site().method)).total >= FewSamples;
        };
        if (throws && (isHot || isSampled()))
            sites.add(each, toIndex(cause));
    }
    Diagnoses found;
    for (const SiteGroup& site : sites.groups()) {
        if (auto diagnosis = judgeThrow(seen.log(), site, failed[site.outermost.site()]))
            found.push_back(std::move(*diagnosis));
    }
    return found;
}

} // namespace

std::vector<Rule> throwRules()
{
    return {{"hot_throw", 70, Mark::Throw, hotThrow}};
}

} // namespace jitlens
