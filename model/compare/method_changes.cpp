#include "model/compare/method_changes.h"

#include "model/analysis/compilation_text.h"
#include "model/log/method_history.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {
namespace {

// In the unit of a call's count. One deoptimisation costs as much as very many calls.
constexpr double FiringWeight = 500;
constexpr double TierWeight = 0.25;
// Its count stopped at its first compilation, and each of its calls now takes many times as long.
constexpr double InterpretedWeight = 1000;

using Firings = std::map<std::tuple<MethodId, std::string_view, int>, std::vector<const Deopt*>>;

Firings firingsOf(const JitLog& log)
{
    Firings firings;
    for (const Deopt& deopt : log.deopts()) {
        if (deopt.counts())
            firings[{deopt.frames.back().method, log.text(deopt.event.reason), deopt.event.bci}].push_back(&deopt);
    }
    // Where a forced frame stood is chance, so they go by the compiled method.
    for (const Deopt& deopt : log.forcedDeopts()) {
        if (deopt.counts() && deopt.event.cause == Cause::Other)
            firings[{deopt.frames.front().method, "forced, with no trap", EntryBci}].push_back(&deopt);
    }
    return firings;
}

bool wasEverInTopTier(const JitLog& log, std::optional<MethodId> method)
{
    return method && historyOf(log, *method).reachedTopTier;
}

std::string firingsText(std::int64_t count)
{
    return count == 0 ? "never fired" : count == 1 ? "fired once" : fmt::format("fired {} times", grouped(count));
}

Change changeOf(Comparison& comparison, ChangeKind kind, int side, MethodId method, std::optional<FrameRef> frame)
{
    const auto other = comparison.counterpart(side, method);
    return {.kind = kind,
            .method = side == Old && other ? comparison.log(New).name(*other) : comparison.log(side).name(method),
            .frames = paired(side, frame, frame ? comparison.counterpart(side, *frame) : std::nullopt)};
}

void addDeopts(std::vector<Change>& changes, Comparison& comparison, const MethodPattern& scope, int side)
{
    const JitLog& log = comparison.log(side);
    const int other = opposite(side);
    if (comparison.log(other).format().isOnlyCode || comparison.log(other).format().isText())
        return;
    const Firings others = firingsOf(comparison.log(other));
    for (const auto& [trap, fired] : firingsOf(log)) {
        const auto [method, reason, bci] = trap;
        const auto isInScope = [&](const Deopt* each) {
            return scope.matches(log.name(log.compilation(each->compilation).method));
        };
        const auto& keys = comparison.runs()[side]->keys();
        if (!keys.find(keys.of(method)) || (!scope.matches(log.name(method)) && std::ranges::none_of(fired, isInScope)))
            continue;
        const auto otherMethod = comparison.counterpart(side, method);
        const SiteMap* sites = otherMethod ? &comparison.sites(paired(side, method, *otherMethod)) : nullptr;
        std::int64_t otherCount = 0;
        for (auto each = others.lower_bound({otherMethod.value_or(MethodId::None), reason, EntryBci});
             each != others.end() && std::get<0>(each->first) == otherMethod && std::get<1>(each->first) == reason;
             ++each)
            otherCount += sites->mayBeSame(side, bci, std::get<2>(each->first)) ? std::ssize(each->second) : 0;
        // A trap cannot fire in code that was never compiled, or in a log that ends early.
        const auto count = std::ssize(fired);
        const bool couldHaveFired =
            wasEverInTopTier(comparison.log(other), otherMethod) && comparison.log(other).isClosed();
        const bool isStorm = count >= RepeatedFirings && count >= 4 * otherCount;
        const bool isChange = (isStorm && side == New) || (couldHaveFired && (isStorm || otherCount == 0));
        if (!isChange)
            continue;

        const Deopt& last = *fired.back();
        const FrameRef where{last.compilation, placeInTree(log.compilation(last.compilation), last).first};
        Change change = changeOf(comparison, lossOrGain(ChangeKind::DeoptNew, other), side, method,
                                 log.frame(where).method == method ? where : bestFrame(log, method));
        change.bci = paired(side, std::optional(bci), sites ? sites->counterpart(side, bci) : std::nullopt);
        change.events[side] = log.view(last);
        change.subject = change.reason = reason;
        change.state = paired(side, firingsText(count), firingsText(otherCount));
        change.count = count;
        change.weight = FiringWeight * static_cast<double>(count - otherCount);
        changes.push_back(std::move(change));
    }
}

std::int64_t heatOf(const Compilation& compilation)
{
    // HotSpot's thresholds take about ten iterations for one call.
    return std::int64_t{compilation.invocations} + compilation.backedges / 10;
}

// Why the other run could compile the method at no tier; empty if it could, or if that is not known.
std::string whyOnlyInterpreted(Comparison& comparison, int side, MethodId method)
{
    RunDecisions& other = *comparison.runs()[opposite(side)];
    if (const auto same = comparison.counterpart(side, method)) {
        const auto frame = bestFrame(other.log(), *same);
        const bool hasCode = frame && other.log().compilation(frame->compilation).outcome == Outcome::Succeeded;
        return hasCode ? "" : std::string(banOn(other.log(), *same));
    }
    // A method that only the interpreter calls is nowhere in the log.
    const MethodName name = comparison.log(side).name(method);
    // Without tiers, JDK 17 compiles huge methods all the same.
    const bool isCompiledThoughHuge = comparison.log(side).vm().isTooHuge(comparison.log(side).method(method).bytes);
    if (isJdkClass(name.holder) || isGeneratedClass(name.holder) || isCompiledThoughHuge)
        return {};
    const ClassFile* file = other.classes()->likeliestFile(name.holder);
    const ClassMethod* code = file ? file->findMethod(name.name, name.descriptor) : nullptr;
    return code && other.log().vm().isTooHuge(static_cast<int>(code->code.size())) ? "too huge to be compiled" : "";
}

std::string endsIn(const Compilation& code)
{
    return fmt::format("ends in tier {} ({})", int{code.tier}, compilerLabel(code));
}

std::optional<Change> codeLost(Comparison& comparison, int side, const Compilation& code)
{
    const auto reason = whyOnlyInterpreted(comparison, side, code.method);
    if (reason.empty())
        return std::nullopt;
    Change change = changeOf(comparison, lossOrGain(ChangeKind::TierLost, side), side, code.method,
                             FrameRef{comparison.log(side).idOf(code)});
    change.reason = reason;
    change.state = paired(side, endsIn(code), "stays interpreted: " + reason);
    change.count = heatOf(code);
    change.weight = InterpretedWeight * static_cast<double>(change.count);
    return change;
}

std::optional<Change> tierChange(Comparison& comparison, int side, const Compilation& top, MethodId otherMethod)
{
    const JitLog& log = comparison.log(opposite(side));
    const auto lower = bestFrame(log, otherMethod);
    const bool isCompiled = lower && log.compilation(lower->compilation).outcome == Outcome::Succeeded;
    const auto ban = banOn(log, otherMethod);
    if (wasEverInTopTier(log, otherMethod) || !isCompiled || log.compilation(lower->compilation).tier == Unknown)
        return std::nullopt;
    Change change = changeOf(comparison, lossOrGain(ChangeKind::TierLost, side), side, top.method,
                             FrameRef{comparison.log(side).idOf(top)});
    change.reason = ban;
    for (const CompilationId id : log.compilationsOf(otherMethod)) {
        const Compilation& attempt = log.compilation(id);
        // That run ended, or went on to other work, before the compiler got to it.
        if (attempt.isTopTier()
            && (attempt.outcome != Outcome::Failed || attempt.failureCause == FailureCause::StaleTask))
            return std::nullopt;
        if (attempt.isTopTier())
            change.reason = log.text(attempt.failure);
    }
    change.state =
        paired(side, endsIn(top),
               endsIn(log.compilation(lower->compilation))
                   + (change.reason.empty() ? "; it was never queued for tier 4" : "; no tier 4: " + change.reason));
    change.count = heatOf(top);
    change.weight = (change.reason.empty() ? TierWeight : 1 / TierWeight) * static_cast<double>(change.count);
    return change;
}

std::optional<Change> sizeChange(Comparison& comparison, const Compilation& before, MethodId newMethod)
{
    constexpr int leastBytes = 256;
    constexpr double leastRatio = 1.5;
    const auto id = bestCompilation(comparison.log(New), newMethod);
    const Compilation* after = id ? &comparison.log(New).compilation(*id) : nullptr;
    if (!after || after->tier != before.tier || after->kind != CompileKind::Normal
        || before.kind != CompileKind::Normal)
        return std::nullopt;
    const auto [small, large] = std::minmax(before.nativeBytes, after->nativeBytes);
    if (small <= 0 || large - small < leastBytes || large < leastRatio * small)
        return std::nullopt;
    Change change = changeOf(comparison, large == after->nativeBytes ? ChangeKind::CodeGrew : ChangeKind::CodeShrank,
                             New, newMethod, FrameRef{*id});
    change.state = {counted(before.nativeBytes, "byte") + " of machine code",
                    counted(after->nativeBytes, "byte") + " of machine code"};
    change.count = heatOf(*after);
    change.weight = static_cast<double>(change.count) * (large - small);
    return change;
}

} // namespace

std::vector<Change> methodChanges(Comparison& comparison, const MethodPattern& scope)
{
    std::vector<Change> changes;
    for (const int side : {Old, New}) {
        addDeopts(changes, comparison, scope, side);
        const JitLog& log = comparison.log(side);
        for (const Compilation& each : log.compilations()) {
            if (bestCompilation(log, each.method) != log.idOf(each)
                || !comparison.runs()[side]->keys().isTelling(each.method) || !scope.matches(log.name(each.method)))
                continue;
            if (auto change = codeLost(comparison, side, each))
                changes.push_back(std::move(*change));
            if (!each.isTopTier() && each.compiler != comparison.finalCompiler())
                continue;
            const auto other = comparison.counterpart(side, each.method);
            if (auto change = other && each.isTopTier() ? tierChange(comparison, side, each, *other) : std::nullopt)
                changes.push_back(std::move(*change));
            if (auto change = other && side == Old ? sizeChange(comparison, each, *other) : std::nullopt)
                changes.push_back(std::move(*change));
        }
    }
    return changes;
}

} // namespace jitlens
