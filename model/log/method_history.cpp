#include "model/log/method_history.h"

#include <algorithm>
#include <tuple>

namespace jitlens {
namespace {

// The copy that is inlined least deep is the easiest to read.
auto rankOfCopy(const JitLog& log, FrameRef copy)
{
    const Compilation& caller = log.compilation(copy.compilation);
    return std::tuple(caller.outcome == Outcome::Succeeded, caller.tier, isJudged(log, caller),
                      log.ranking().highest(caller.method) == copy.compilation,
                      -inlineDepth(caller.decisions.frames, copy.frame), -caller.run, caller.compileId);
}

std::optional<FrameRef> bestInlinedCopy(const JitLog& log, MethodId method)
{
    std::optional<FrameRef> best;
    decltype(rankOfCopy(log, {})) bestRank;
    for (const FrameRef copy : log.framesOf(method)) {
        if (!log.frame(copy).inlined)
            continue;
        if (const auto rank = rankOfCopy(log, copy); !best || rank > bestRank) {
            best = copy;
            bestRank = rank;
        }
    }
    return best;
}

bool isInBestTopTierCode(const JitLog& log, FrameRef copy)
{
    const Compilation& caller = log.compilation(copy.compilation);
    return log.frame(copy).inlined && caller.isTopTier() && isJudged(log, caller);
}

} // namespace

std::optional<CompilationId> bestCompilation(const JitLog& log, MethodId method)
{
    const auto best = log.ranking().highest(method);
    return best && log.compilation(*best).outcome == Outcome::Succeeded ? best : std::nullopt;
}

std::string_view banOn(const JitLog& log, MethodId method)
{
    if (const auto bans = log.givenUpOn(method); !bans.empty())
        return log.text(bans.front()->reason);
    return log.compilationsOf(method).empty() && log.vm().isTooHuge(log.method(method).bytes)
               ? "too huge to be compiled"
               : "";
}

bool isJudged(const JitLog& log, const Compilation& compilation)
{
    return log.ranking().isJudged(log.idOf(compilation));
}

bool isOutgrown(const JitLog& log, const Compilation& compilation)
{
    const auto id = bestCompilation(log, compilation.method);
    return id && log.compilation(*id).kind != CompileKind::Osr
           && log.compilation(*id).compileId > compilation.compileId;
}

std::optional<CompilationId> bestPrintedCompilation(const JitLog& log, MethodId method)
{
    std::optional<CompilationId> best;
    for (const CompilationId id : log.compilationsOf(method)) {
        if (log.compilation(id).isPrinted() && (!best || ranksBelow(log.compilation(*best), log.compilation(id))))
            best = id;
    }
    return best;
}

MethodHistory historyOf(const JitLog& log, MethodId method)
{
    MethodHistory history;
    history.best = bestCompilation(log, method);
    history.wasSampled = log.method(method).wasSampled;
    history.wasSampledInlined = !log.sampledInliningOf(method).empty();
    for (const CompilationId id : log.compilationsOf(method)) {
        ++history.compilations;
        history.reachedTopTier |= log.compilation(id).isTopTier() && log.compilation(id).outcome == Outcome::Succeeded;
        history.deopts += static_cast<int>(log.deoptsOf(id).size());
        history.deoptimisations += log.deoptimisationsOf(id);
    }
    for (const FrameRef copy : log.framesOf(method)) {
        if (log.frame(copy).inlined) {
            ++history.inlinedCopies;
            history.isOutdoneByCopy |=
                history.best && !log.compilation(*history.best).isTopTier() && isInBestTopTierCode(log, copy);
            history.reachedTopTier |= log.compilation(copy.compilation).isTopTier();
        }
    }
    return history;
}

std::vector<FrameRef> topTierCopies(const JitLog& log, MethodId method)
{
    std::vector<FrameRef> copies;
    for (const FrameRef copy : log.framesOf(method)) {
        if (isInBestTopTierCode(log, copy))
            copies.push_back(copy);
    }
    std::ranges::stable_sort(copies, std::greater(), [&](FrameRef copy) { return rankOfCopy(log, copy); });
    return copies;
}

std::optional<FrameRef> bestFrame(const JitLog& log, MethodId method)
{
    const auto own = bestCompilation(log, method);
    if (own && log.compilation(*own).isTopTier())
        return FrameRef{*own};
    const auto copy = bestInlinedCopy(log, method);
    if (copy && (!own || isInBestTopTierCode(log, *copy)))
        return copy;
    if (const auto attempt = log.ranking().highest(method))
        return FrameRef{*attempt};
    return std::nullopt;
}

std::optional<FrameRef> frameInCompilation(const JitLog& log, MethodId method, int compileId)
{
    for (const CompilationId id : log.compilationsOf(method)) {
        if (log.compilation(id).compileId == compileId)
            return FrameRef{id};
    }
    for (const FrameRef copy : log.framesOf(method)) {
        if (log.compilation(copy.compilation).compileId == compileId && log.frame(copy).inlined)
            return copy;
    }
    return std::nullopt;
}

std::vector<EventView> verdictsOnCallsTo(const JitLog& log, MethodId callee)
{
    std::vector<EventView> verdicts;
    for (const Compilation& compilation : log.compilations()) {
        for (const Event& event : compilation.decisions.events) {
            if (const CallDetail* call = event.call(); call && call->callee == callee && event.isFinal())
                verdicts.push_back({&compilation, &event});
        }
    }
    std::ranges::stable_sort(verdicts, [](const EventView& left, const EventView& right) {
        return std::tuple(left.compilation->tier, left.compilation->compileId)
               > std::tuple(right.compilation->tier, right.compilation->compileId);
    });
    return verdicts;
}

} // namespace jitlens
