// Methods that lose their frames or their code with no trap, as through what happens elsewhere in the program.

#include "model/analysis/compilation_text.h"
#include "model/findings/rule.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {
namespace {

constexpr std::int64_t ManyForcedFrames = 20;

bool usesSharedArenas(const JitLog& log)
{
    return std::ranges::any_of(log.allTexts(),
                               [](std::string_view name) { return name.starts_with("jdk.internal.foreign.Shared"); });
}

enum class Force : std::uint8_t { Unknown, FailedCheckInC1, AtAllocation };

Force forceBehind(Probes& probes, const EventView& deopt)
{
    if (deopt.event->cause == Cause::FailedCheckInC1)
        return Force::FailedCheckInC1;
    const int opcode = probes.opcode(deopt.site());
    return opcode == Opcode::New || allocatesArray(opcode) ? Force::AtAllocation : Force::Unknown;
}

Wording framesWording(const JitLog& log, MethodId method, Force force, const SiteGroup& frames)
{
    const auto name = log.name(method).brief();
    const auto moved = fmt::format("The JVM moved {} of it to the interpreter, with no trap.",
                                   counted(frames.copies, "running frame"));
    if (force == Force::FailedCheckInC1) {
        return {name + " loses C1's code again and again",
                moved
                    + " Each time, the thread had just retired that code, as it does when an index check fails. This "
                      "ends with C2's code.",
                "If an exception is caught here, test the index instead."};
    }
    if (force == Force::AtAllocation) {
        return {name + " is deoptimised again and again at one allocation",
                moved + " The log does not say why, but all stood here, as they do when the allocation throws.",
                "If a NegativeArraySizeException is caught here, test the length instead."};
    }
    return {name + " is deoptimised again and again, with no trap",
            fmt::format("{} The log does not say what asked for that. {}", moved,
                        usesSharedArenas(log)
                            ? "The program uses shared arenas, and closing one deoptimises other threads."
                            : "Closing a shared arena does, and so do debuggers and agents."),
            "If the program closes shared arenas often, use confined ones, or keep one open."};
}

Footprint footprintOfLosses(const JitLog& log, Site site, Millis from)
{
    Footprint footprint = slowCodeOf(log.name(site.method), from);
    footprint.kind = Footprint::Kind::Trips;
    footprint.sites = {site};
    return footprint;
}

void addForcedFrames(Observations& seen, Diagnoses& found)
{
    const JitLog& log = seen.log();
    // A frame that another thread forces out stands anywhere, so those go by their method.
    std::map<std::pair<Site, Force>, SiteGroup> groups;
    for (const EventView& each : seen.forcedDeopts()) {
        if (!each.deopt->counts() || each.event->cause == Cause::BrokenAssumption)
            continue;
        const Force force = forceBehind(seen.part().probes(), each);
        const Site site = usersSiteOf(log, each);
        groups[{force == Force::Unknown ? Site{site.method} : site, force}].add(each);
    }
    for (const auto& [key, frames] : groups) {
        const auto [site, force] = key;
        if (frames.copies >= ManyForcedFrames) {
            found.push_back({.method = site.method,
                             .bci = force == Force::Unknown ? std::nullopt : std::optional(site.bci),
                             .evidence = {frames.outermost, frames.copies},
                             .wording = framesWording(log, site.method, force, frames),
                             .footprint = footprintOfLosses(log, site, frames.first)});
        }
    }
}

Wording lossesWording(const JitLog& log, const std::vector<const Compilation*>& lost)
{
    const Compilation& last = *lost.back();
    const bool isCallSite = last.retireCause == RetireCause::CallSiteChange;
    return {.title = fmt::format("{} loses its code again and again, to {}", log.name(last.method).brief(),
                                 isCallSite ? "a call site that changes" : "class loading"),
            .evidence = fmt::format("Its tier 4 code was retired {} from {} to {}. The last time, {}.",
                                    counted(std::ssize(lost), "time"), seconds(lost.front()->retired),
                                    seconds(last.retired), whyRetired(log, last)),
            .advice = isCallSite ? "Each setTarget retires the code that inlined the old target. Keep what changes "
                                   "often in a plain field."
                                 : "Load those classes before the method gets hot."};
}

void addBrokenAssumptions(Observations& seen, Diagnoses& found)
{
    const JitLog& log = seen.log();
    std::map<std::pair<MethodId, RetireCause>, std::vector<const Compilation*>> losses;
    for (const Compilation* each : seen.part().compilations()) {
        if (!each->isTopTier() || each->brokenDependency == Unknown)
            continue;
        // A method's loops and its namesakes fall together with it.
        auto& lost = losses[{each->method, each->retireCause}];
        if (lost.empty()
            || (each->installed >= lost.back()->retired
                && log.dependencyThatRetired(*each)->time > lost.back()->retired))
            lost.push_back(each);
    }
    for (const auto& [key, lost] : losses) {
        const auto holder = log.name(key.first).holder;
        if (!isGeneratedClass(holder) && std::ssize(lost) >= (isJdkClass(holder) ? ManyLossesInTheJdk : ManyLosses))
            found.push_back({.method = key.first,
                             .evidence = {lost.back(), std::ssize(lost)},
                             .wording = lossesWording(log, lost),
                             .footprint = footprintOfLosses(log, {key.first}, lost.front()->retired)});
    }
}

Diagnoses forcedDeopt(Observations& seen)
{
    Diagnoses found;
    addForcedFrames(seen, found);
    addBrokenAssumptions(seen, found);
    return found;
}

} // namespace

std::vector<Rule> forcedDeoptRules()
{
    return {{"forced_deopt", 22, Mark::Deopt, forcedDeopt}};
}

} // namespace jitlens
