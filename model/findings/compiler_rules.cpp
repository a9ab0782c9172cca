// What kept the compilers from their work: flags, a full code cache, a long queue.

#include "model/analysis/compilation_text.h"
#include "model/analysis/compiler_setup.h"
#include "model/analysis/vm_flags.h"
#include "model/findings/site_rules.h"
#include "model/log/method_history.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {
namespace {

constexpr Millis LongWait = 1000;
constexpr std::int64_t ManyLongWaits = 20;

Millis waitOf(const JitLog& log, const Compilation& compilation)
{
    // Without the tasks, a compilation that failed looks as if it still waited.
    const bool isWaiting = compilation.outcome == Outcome::Queued && compilation.queued != NoTime && log.isClosed();
    return isWaiting ? log.endTime() - compilation.queued : compilation.wait();
}

bool stillWaitsForTopTier(const JitLog& log, const Compilation& compilation)
{
    return compilation.outcome == Outcome::Queued && compilation.isTopTier() && compilation.invocations >= HotCount
           && waitOf(log, compilation) >= 5 * LongWait;
}

Diagnosis waitingMethod(const JitLog& log, const Compilation& waiting)
{
    return {.method = waiting.method,
            .evidence = {waiting.method, waiting.invocations},
            .wording = {.title = log.name(waiting.method).brief() + " is hot, but never reached the top tier",
                        .evidence = fmt::format(
                            "It was queued for tier 4 at {} after {}, and still waited {} later, when the log ends. {}",
                            seconds(waiting.queued), counted(waiting.invocations, "call"),
                            seconds(waitOf(log, waiting)), codeThatRanText(log, waiting.method)),
                        .advice = "The log ends first, so only a longer run can show whether it gets there. The "
                                  "Timeline shows what the compiler did meanwhile."},
            .footprint = slowCodeOf(log.name(waiting.method), waiting.queued)};
}

// The log names a huge method only where compiled code calls it often.
void addSampledHugeMethods(RunPart& part, Diagnoses& found)
{
    const Heat* heat = part.heat().get();
    if (!heat)
        return;
    std::map<SampledMethodId, std::int64_t> interpreted;
    heat->forEachSpot([&](const Spot& spot, std::int64_t samples) {
        if (spot.where == Where::Interpreter && spot.stack != StackId::None)
            interpreted[heat->profile().frame(heat->profile().innermostJava(spot.stack)).method] += samples;
    });
    for (const auto& [id, samples] : interpreted) {
        const SampledMethod& method = heat->profile().method(id);
        const auto isAboutIt = [&](const Diagnosis& each) { return each.commonCause == method.name.exact(); };
        const bool wasCompiled = method.logged != MethodId::None && !part.log().compilationsOf(method.logged).empty();
        if (samples < FewSamples || wasCompiled || !part.selector().admits(method.name)
            || std::ranges::any_of(found, isAboutIt))
            continue;
        const int bytes = part.run().listings().build(method.name).bytes;
        if (!part.log().vm().isTooHuge(bytes))
            continue;
        found.push_back(
            {.sampledMethod = part.log().named(method.name),
             .wording = {.title = part.log().named(method.name).brief() + " is hot, but too huge to be compiled",
                         .evidence = fmt::format("It has {}, and the JVM never compiles a method of over {}.",
                                                 counted(bytes, "byte"), grouped(HugeMethodLimit)),
                         .advice = "Split it, or let the JVM compile huge methods."},
             .flags = {CompileHugeMethods},
             .footprint = slowCodeOf(method.name)});
    }
}

Diagnoses stuckBelowTopTier(Observations& seen)
{
    const JitLog& log = seen.log();
    const auto& compilations = seen.part().compilations();
    const bool isOnlySampled = log.compilations().empty() && seen.part().heat();
    Diagnoses found;
    if (auto off = whyTopTierIsOff(log); off && (!compilations.empty() || isOnlySampled)) {
        found.push_back(
            {.wording = {.title = "No method can reach the top tier",
                         .evidence = std::move(off->cause),
                         .advice = off->flags.empty()
                                       ? "Where peak speed counts, run on a JVM that has C2."
                                       : "That gives a quicker start. Where peak speed counts, turn C2 on."},
             .flags = std::move(off->flags),
             .footprint = slowCodeOf(std::nullopt)});
    }
    // Those that were given up on have their finding.
    std::set<MethodId> reported;
    for (const GivenUp& each : log.vmEvents().givenUp)
        reported.insert(each.method);
    for (const Compilation* each : compilations) {
        if (stillWaitsForTopTier(log, *each) && reported.insert(each->method).second
            && !historyOf(log, each->method).reachedTopTier)
            found.push_back(waitingMethod(log, *each));
    }
    for (const SiteGroup& site : seen.hotSites(Obstacle::CalleeNeverCompiled))
        found.push_back(hugeCallee(log, site));
    if (!isOnlySampled)
        addSampledHugeMethods(seen.part(), found);
    return found;
}

constexpr const char* MoreRoom = "Give the code cache more room.";

std::string flagForMoreRoom(const VmInfo& vm)
{
    constexpr double mebibyte = 1 << 20;
    constexpr double usual = 240;
    constexpr double most = 2048;
    const FlagValue size = flagValue(vm, "ReservedCodeCacheSize");
    const double now = size.isSetByUser && size.value ? *size.value / mebibyte : usual;
    return fmt::format("-XX:ReservedCodeCacheSize={:.0f}m", std::clamp(2 * now, usual, most));
}

// The JVM compiles less and less as the room runs out, so it may never call the cache full.
Diagnoses nearlyFullCache(RunPart& part)
{
    const Compilation* tightest = nullptr;
    std::int64_t most = 0;
    for (const Compilation& each : part.log().compilations()) {
        most = std::max<std::int64_t>(most, each.freeCodeCache);
        if (each.freeCodeCache >= 0 && part.selector().admitsTime(each.time())
            && (!tightest || each.freeCodeCache < tightest->freeCodeCache))
            tightest = &each;
    }
    if (!tightest || tightest->freeCodeCache >= most / 20)
        return {};
    return {{.wording = {.title = "The code cache was nearly full",
                         .evidence = fmt::format(
                             "Its free room fell from {} to {} at {}. The less there is, the less the JVM compiles.",
                             byteSize(most), byteSize(tightest->freeCodeCache), seconds(tightest->time())),
                         .advice = MoreRoom},
             .flags = {flagForMoreRoom(part.log().vm())},
             .footprint = slowCodeOf(std::nullopt, tightest->time())}};
}

Diagnoses codeCacheFull(Observations& seen)
{
    std::vector<Millis> times;
    for (const CodeCacheEvent& each : seen.log().vmEvents().codeCache) {
        if (each.kind == CodeCacheEvent::Kind::Full && seen.part().selector().admitsTime(each.time))
            times.push_back(each.time);
    }
    if (times.empty())
        return nearlyFullCache(seen.part());
    const auto repeats = times.size() > 1 ? fmt::format("full {} times, and first ", times.size()) : "";
    const auto size = seen.log().vm().flag("ReservedCodeCacheSize");
    return {{.evidence = {.count = std::ssize(times)},
             .wording = {.title = "The code cache was full",
                         .evidence = fmt::format(
                             "It was {}full at {}. The JVM compiles nothing until it has freed room.{}", repeats,
                             seconds(times.front()), size ? " ReservedCodeCacheSize is " + *size + '.' : ""),
                         .advice = MoreRoom},
             .flags = {flagForMoreRoom(seen.log().vm())},
             .footprint = slowCodeOf(std::nullopt, times.front())}};
}

Diagnoses longCompileQueue(Observations& seen)
{
    const JitLog& log = seen.log();
    const auto wait = [&](const Compilation* each) { return waitOf(log, *each); };
    const auto& compilations = seen.part().compilations();
    const std::int64_t count =
        std::ranges::count_if(compilations, [&](const Compilation* each) { return wait(each) >= LongWait; });
    if (count < ManyLongWaits)
        return {};
    const Compilation* longest = *std::ranges::max_element(compilations, {}, wait);
    Footprint waits;
    for (const Compilation* each : compilations) {
        if (wait(each) >= LongWait)
            waits.spells.push_back({log.name(each->method), {each->queued, each->queued + wait(each)}});
    }
    return {{.evidence = {longest, count},
             .wording = {.title = "The compile queue was long",
                         .evidence = fmt::format(
                             "{} waited a second or more, and their methods ran slower code meanwhile. "
                             "The longest wait was {}, for {}.",
                             counted(count, "compilation"), seconds(wait(longest)), log.name(longest->method).brief()),
                         .advice = "This slows warm-up, not the peak. The Timeline shows whether a few slow "
                                   "compilations held the others up."},
             .footprint = std::move(waits)}};
}

} // namespace

std::vector<Rule> compilerRules()
{
    return {
        {"code_cache_full", 10, Mark::Refused, codeCacheFull},
        {"stuck_below_top_tier", 60, Mark::Throw, stuckBelowTopTier},
        {"long_compile_queue", 100, Mark::Throw, longCompileQueue},
    };
}

} // namespace jitlens
