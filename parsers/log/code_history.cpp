#include "parsers/log/code_history.h"

#include <map>
#include <set>

namespace jitlens {
namespace {

// The JVM logs a broken dependency once for each time that each nmethod recorded it.
void dropRepeats(std::vector<BrokenDependency>& broken)
{
    std::set<std::tuple<Millis, Assumption, StringId>> seen;
    std::erase_if(broken, [&](const BrokenDependency& each) {
        return !seen.emplace(each.time, each.assumption, each.witness).second;
    });
}

// Code falls to a dependency that its own task recorded, and that broke while the code was in use.
void findVictims(LogContents& contents)
{
    // The log does not tell call sites apart, so only the moment does. Victims wait for a safepoint, and no longer.
    constexpr Millis longestWaitOfCallSite = 250;
    const auto& broken = contents.vmEvents.brokenDependencies;
    std::map<Assumption, std::map<Millis, int>> byTime;
    for (int i = 0; i < std::ssize(broken); ++i)
        byTime[broken[i].assumption].emplace(broken[i].time, i);

    for (Compilation& code : contents.compilations) {
        if (!code.isRetired || code.retireCause != RetireCause::Unknown)
            continue;
        for (const Assumption& assumption : code.decisions.assumptions) {
            const auto times = byTime.find(assumption);
            if (times == byTime.end() || times->second.begin()->first > code.retired)
                continue;
            const auto [time, index] = *std::prev(times->second.upper_bound(code.retired));
            const bool isCallSite = assumption.kind == Assumption::Kind::CallSiteTarget;
            if (time < code.installed || (isCallSite && code.retired - time > longestWaitOfCallSite)
                || index < code.brokenDependency)
                continue;
            code.brokenDependency = index;
            code.retireCause = isCallSite ? RetireCause::CallSiteChange : RetireCause::ClassLoading;
        }
    }
}

// Of each entry of each method, the successful compilations in the order of their ids.
template <typename Visit>
void forEachEntry(std::vector<Compilation>& compilations, Visit visit)
{
    const auto entryOf = [](const Compilation* each) { return std::tuple(each->method, each->run, each->osrBci); };
    std::vector<Compilation*> sorted;
    for (Compilation& each : compilations) {
        if (each.outcome == Outcome::Succeeded)
            sorted.push_back(&each);
    }
    std::ranges::sort(sorted, {}, [&](const Compilation* each) { return std::pair(entryOf(each), each->compileId); });
    for (auto first = sorted.begin(); first != sorted.end();) {
        const auto end = std::find_if(first, sorted.end(),
                                      [&](const Compilation* each) { return entryOf(each) != entryOf(*first); });
        visit(std::span(first, end));
        first = end;
    }
}

// The thread that runs a loop can be the one to retire its OSR code, and text logs name no threads.
void findSuccessors(std::span<Compilation* const> entry, const Compilation* firstOfLog)
{
    for (std::size_t i = 0; i + 1 < entry.size(); ++i) {
        Compilation& code = *entry[i];
        const Compilation& next = *entry[i + 1];
        if (code.isRetired && code.retireCause == RetireCause::Unknown && !code.isTopTier() && next.tier != code.tier
            && next.dequeued() <= code.retired) {
            code.retireCause = RetireCause::Replaced;
            code.replacedBy = toId<CompilationId>(&next - firstOfLog);
        }
    }
}

// A method has one nmethod at a time. One that replaces none, and fills no gap that a retirement left, is of another
// class. From JDK 20 on, cold code goes without a record, but its method then comes back with more calls than before.
void findNamesakes(std::span<Compilation* const> entry, const Compilation* firstOfLog)
{
    const Compilation& first = *entry.front();
    if (entry.size() < 2 || first.kind != CompileKind::Normal || first.installed == NoTime)
        return;
    std::set<const Compilation*> successors;
    std::multiset<Millis> gaps;
    int mostCalls = 0;
    for (Compilation* code : entry) {
        const bool fillsGap = !successors.contains(code) && !gaps.empty() && *gaps.begin() <= code->installed;
        if (fillsGap)
            gaps.erase(gaps.begin());
        // Truffle installs many nmethods for one method.
        const bool isAdded = code != &first && !fillsGap && !successors.contains(code)
                             && !code->compilerTraits().isExternal && code->queued != NoTime;
        code->isOfAnotherClass = isAdded && (code->invocations <= mostCalls || code->bytes != first.bytes);
        mostCalls = std::max(mostCalls, code->invocations);
        if (code->replacedBy != CompilationId::None)
            successors.insert(firstOfLog + toIndex(code->replacedBy));
        else if (code->isRetired)
            gaps.insert(code->retired);
    }
}

// A text has no traps. But nothing replaces top-tier code, so it goes for a deoptimisation or, seldom, to make room.
void inferDeoptimisedCode(LogContents& contents)
{
    for (Compilation& code : contents.compilations) {
        const auto reason = contents.strings[toIndex(code.retireReason)];
        if (code.isRetired && code.isTopTier()
            && (reason.empty() || reason == "uncommon trap" || reason == "marked for deoptimization"))
            code.retireCause = RetireCause::Deoptimised;
    }
}

// The JVM turns to tier 1 for a method that C2 cannot compile.
void inferFailures(std::span<Compilation* const> entry, StringId reason)
{
    for (std::size_t i = 0; i + 1 < entry.size(); ++i) {
        if (Compilation& code = *entry[i]; code.isTopTier() && !code.isRetired && entry[i + 1]->tier == 1) {
            code.outcome = Outcome::Failed;
            code.hasNmethod = false;
            code.failure = reason;
        }
    }
}

void explainForcedDeopts(LogContents& contents)
{
    std::map<MethodId, Millis> firstLoopCode;
    for (const Compilation& each : contents.compilations) {
        if (each.kind != CompileKind::Osr || each.installed == NoTime)
            continue;
        Millis& first = firstLoopCode.try_emplace(each.method, each.installed).first->second;
        first = std::min(first, each.installed);
    }
    for (Deopt& deopt : contents.forcedDeopts) {
        const Compilation& code = contents.compilations[toIndex(deopt.compilation)];
        const auto loopCode = firstLoopCode.find(deopt.frames.back().method);
        if (code.brokenDependency != Unknown
            && contents.vmEvents.brokenDependencies[code.brokenDependency].time <= deopt.time)
            deopt.event.cause = Cause::BrokenAssumption;
        else if (code.compilerTraits().hasSeveralTiers && loopCode != firstLoopCode.end()
                 && loopCode->second <= deopt.time)
            deopt.event.cause = Cause::LoopUpgrade;
    }
}

} // namespace

void inferCodeHistory(LogContents& contents)
{
    dropRepeats(contents.vmEvents.brokenDependencies);
    findVictims(contents);
    if (contents.format.textLacksFailures) {
        contents.strings.emplace_back("inferred, since tier 1 follows it; -Xlog gives no reason");
        forEachEntry(contents.compilations, [&](std::span<Compilation* const> entry) {
            inferFailures(entry, toId<StringId>(contents.strings.size() - 1));
        });
    }
    if (contents.format.isText())
        inferDeoptimisedCode(contents);
    forEachEntry(contents.compilations, [&](std::span<Compilation* const> entry) {
        findSuccessors(entry, contents.compilations.data());
        findNamesakes(entry, contents.compilations.data());
    });
    explainForcedDeopts(contents);
}

} // namespace jitlens
