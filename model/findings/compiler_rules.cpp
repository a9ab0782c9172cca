// What kept the compilers from their work: failures, flags, a full code cache, a long queue.

#include "model/analysis/compilation_text.h"
#include "model/findings/rules.h"
#include "model/log/method_history.h"
#include "model/text/wording.h"

#include <fmt/core.h>

#include <map>

namespace jitlens {
namespace {

constexpr Millis LongWait = 1000;
constexpr std::int64_t ManyLongWaits = 20;
constexpr std::int64_t ManyExclusions = 10;

std::string fateOf(const JitLog& log, MethodId method)
{
    const auto best = bestCompilation(log, method);
    return best ? "Its best code is " + compilationLabel(log.compilation(*best)) + '.' : "It has no code of its own.";
}

// The JVM tries these again by itself, or they have a rule of their own.
bool isPassing(std::string_view failure)
{
    const auto words = lowerCase(std::string(failure));
    const auto has = [&](std::string_view part) { return words.find(part) != std::string::npos; };
    return has("stale task") || has("concurrent class loading") || has("dependenc") || has("jvmti") || has("code cache")
           || has("codecache") || has("compilation is disabled") || has("redefined");
}

bool isMadeUpFor(const JitLog& log, const Compilation& failed)
{
    const auto own = log.compilationsOf(failed.method);
    return std::any_of(own.begin(), own.end(), [&](CompilationId id) {
        const Compilation& other = log.compilation(id);
        return other.outcome == Outcome::Succeeded && other.tier >= failed.tier && other.compileId > failed.compileId
               && other.kind == failed.kind;
    });
}

bool isOrdered(const JitLog& log, const GivenUp& givenUp)
{
    return log.text(givenUp.reason).starts_with("excluded");
}

constexpr const char* Simplify = "Simplify or split the method, so that it avoids what the reason names.";
constexpr const char* Include =
    "If that is not meant, take it out of the -XX:CompileCommand options or the directives file.";

Finding failureFinding(const JitLog& log, const Compilation& failed)
{
    const auto reason = log.text(failed.failure);
    return {.rule = Rule::GivenUp,
            .method = log.name(failed.method),
            .title = fmt::format("{} failed to compile {}", compilerLabel(failed), log.name(failed.method).brief()),
            .evidence = fmt::format("{} at {}: {}. {}", compilationLabel(failed), seconds(failed.time()),
                                    reason.empty() ? "the log gives no reason" : reason, fateOf(log, failed.method)),
            .advice = Simplify,
            .count = std::int64_t{failed.invocations} + failed.backedges,
            .location = locationOf(log, failed)};
}

Finding givenUpFinding(const JitLog& log, const GivenUp& givenUp)
{
    const auto name = log.name(givenUp.method);
    return {.rule = Rule::GivenUp,
            .method = name,
            .title =
                fmt::format("The JVM gave up on compiling {}{}", givenUp.isOsr ? "the loops of " : "", name.brief()),
            .evidence = fmt::format("At {}{}: {}. {}", seconds(givenUp.time),
                                    givenUp.tier > 0 ? fmt::format(", for tier {}", givenUp.tier) : "",
                                    log.text(givenUp.reason), fateOf(log, givenUp.method)),
            .advice = isOrdered(log, givenUp) ? Include : Simplify,
            .location = Location{name}};
}

void addFailures(std::vector<Finding>& findings, RunPart& part)
{
    const JitLog& log = part.log();
    std::map<MethodId, Finding> byMethod;
    for (const Compilation* each : part.compilations()) {
        if (each->outcome == Outcome::Failed && !isPassing(log.text(each->failure)) && !isMadeUpFor(log, *each))
            byMethod[each->method] = failureFinding(log, *each);
    }
    std::map<MethodId, const GivenUp*> excluded;
    for (const GivenUp& each : log.vmEvents().givenUp) {
        // JDK 7 gives no reason, and says it of methods that never ran.
        if (each.reason == StringId::Empty || !part.selector().admitsWithFile(each.method)
            || !part.selector().admitsTime(each.time))
            continue;
        if (isOrdered(log, each))
            excluded.emplace(each.method, &each);
        else if (!byMethod.contains(each.method)
                 && (each.tier == TopTier || !historyOf(log, each.method).reachedTopTier))
            byMethod[each.method] = givenUpFinding(log, each);
    }
    // One compileonly option excludes all other methods.
    if (std::ssize(excluded) > ManyExclusions) {
        findings.push_back({.rule = Rule::GivenUp,
                            .title = counted(std::ssize(excluded), "method") + " were kept from the compilers",
                            .evidence = "The JVM wanted to compile them, but its options or directives exclude them.",
                            .advice = Include,
                            .count = std::ssize(excluded)});
        excluded.clear();
    }
    for (const auto& [method, givenUp] : excluded)
        byMethod.emplace(method, givenUpFinding(log, *givenUp));
    for (auto& [method, finding] : byMethod)
        findings.push_back(std::move(finding));
}

Millis waitOf(const JitLog& log, const Compilation& compilation)
{
    // Without the tasks, a compilation that failed looks as if it still waited.
    const bool isWaiting = compilation.outcome == Outcome::Queued && compilation.queued != NoTime && log.isClosed();
    return isWaiting ? log.endTime() - compilation.queued : compilation.wait();
}

void addStuck(std::vector<Finding>& findings, RunPart& part)
{
    const JitLog& log = part.log();
    if (const int level = log.vm().highestTier(); level < TopTier && !part.compilations().empty()) {
        findings.push_back(
            {.rule = Rule::StuckBelowTopTier,
             .title = "No method can reach the top tier",
             .evidence = fmt::format("The JVM ran with -XX:TieredStopAtLevel={}, so C2 was off.", level),
             .advice = "Launchers and IDEs set this for a quicker start. Leave it out where peak speed counts."});
    }
    // Those that were given up on have their finding.
    std::set<MethodId> stuck;
    for (const GivenUp& each : log.vmEvents().givenUp)
        stuck.insert(each.method);
    for (const Compilation* each : part.compilations()) {
        if (each->outcome != Outcome::Queued || each->tier != TopTier || each->invocations < HotCount
            || waitOf(log, *each) < 5 * LongWait || historyOf(log, each->method).reachedTopTier
            || !stuck.insert(each->method).second)
            continue;
        findings.push_back(
            {.rule = Rule::StuckBelowTopTier,
             .method = log.name(each->method),
             .title = log.name(each->method).brief() + " is hot, but never reached the top tier",
             .evidence = fmt::format(
                 "It was queued for tier 4 at {} after {}, and still waited {} later, when the log ends. {}",
                 seconds(each->queued), counted(each->invocations, "call"), seconds(waitOf(log, *each)),
                 fateOf(log, each->method)),
             .advice = "The compiler was busy with hotter methods, or stopped. Warm up for longer, or give the JVM "
                       "more cores.",
             .count = each->invocations,
             .location = Location{log.name(each->method)}});
    }
}

constexpr const char* MoreRoom = "Raise -XX:ReservedCodeCacheSize. If the use never levels off, look for classes that "
                                 "are generated again and again.";

// The JVM compiles less and less as the room runs out, so it may never call the cache full.
void addNearlyFullCache(std::vector<Finding>& findings, RunPart& part)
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
        return;
    findings.push_back({.rule = Rule::CodeCacheFull,
                        .title = "The code cache was nearly full",
                        .evidence = fmt::format(
                            "Its free room fell from {} to {} at {}. The less there is, the less the JVM compiles.",
                            byteSize(most), byteSize(tightest->freeCodeCache), seconds(tightest->time())),
                        .advice = MoreRoom});
}

void addFullCache(std::vector<Finding>& findings, RunPart& part)
{
    std::vector<Millis> times;
    for (const CodeCacheEvent& each : part.log().vmEvents().codeCache) {
        if (each.kind == CodeCacheEvent::Kind::Full && part.selector().admitsTime(each.time))
            times.push_back(each.time);
    }
    if (times.empty())
        return addNearlyFullCache(findings, part);
    const auto size = part.log().vm().flag("ReservedCodeCacheSize");
    findings.push_back(
        {.rule = Rule::CodeCacheFull,
         .title = "The code cache was full",
         .evidence = fmt::format("It was {}full at {}. The JVM compiles nothing until it has freed room.{}",
                                 times.size() > 1 ? fmt::format("full {} times, and first ", times.size()) : "",
                                 seconds(times.front()), size ? " ReservedCodeCacheSize is " + *size + '.' : ""),
         .advice = MoreRoom,
         .count = std::ssize(times)});
}

void addLongQueue(std::vector<Finding>& findings, RunPart& part)
{
    const JitLog& log = part.log();
    const Compilation* longest = nullptr;
    std::int64_t count = 0;
    for (const Compilation* each : part.compilations()) {
        if (waitOf(log, *each) < LongWait)
            continue;
        ++count;
        longest = !longest || waitOf(log, *each) > waitOf(log, *longest) ? each : longest;
    }
    if (count < ManyLongWaits)
        return;
    findings.push_back({.rule = Rule::LongQueue,
                        .title = "The compile queue was long",
                        .evidence = fmt::format("{} waited a second or more, and their methods ran slower code "
                                                "meanwhile. The longest wait was {}, for {}.",
                                                counted(count, "compilation"), seconds(waitOf(log, *longest)),
                                                log.name(longest->method).brief()),
                        .advice = "This slows warm-up, not the peak. Give the JVM more cores or a higher "
                                  "-XX:CICompilerCount, and see whether a few slow compilations hold the others up.",
                        .count = count,
                        .location = locationOf(log, *longest)});
}

} // namespace

std::vector<Finding> judgeCompilers(RunPart& part)
{
    std::vector<Finding> findings;
    for (const auto rule : {addFullCache, addFailures, addStuck, addLongQueue})
        rule(findings, part);
    return findings;
}

} // namespace jitlens
