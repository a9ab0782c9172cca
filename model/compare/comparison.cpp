#include "model/compare/comparison.h"

#include "model/compare/compile_order.h"
#include "model/compare/frame_comparison.h"
#include "model/compare/inspection_changes.h"
#include "model/compare/method_changes.h"
#include "model/compare/setting_changes.h"
#include "model/log/method_history.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

namespace jitlens {
namespace {

bool tellsSettings(const JitLog& log)
{
    return !log.format().isOnlyCode && (!log.format().isText() || log.format().text == LogText::HotSpotInXml);
}

bool hasCodeOf(const JitLog& log, Compiler compiler)
{
    return std::ranges::any_of(log.compilations(), [&](const Compilation& each) {
        return each.compiler == compiler && each.outcome == Outcome::Succeeded;
    });
}

std::optional<int> osrEntry(const JitLog& log, FrameRef frame)
{
    const Compilation& compilation = log.compilation(frame.compilation);
    return frame.frame == FrameId::Root && compilation.kind == CompileKind::Osr ? std::optional<int>(compilation.osrBci)
                                                                                : std::nullopt;
}

// Goes down pairs of inline trees, and keeps each site's weightiest change.
class Walk
{
public:
    // Without an order, nothing is set apart.
    Walk(Comparison& comparison, CompileOrder* order)
        : m_comparison(comparison)
        , m_order(order)
    {
    }

    // With a scope, it keeps only what happens in matching methods and below them.
    void visit(Both<FrameRef> roots, const MethodPattern* scope)
    {
        // An object that escapes a method's own code may well not escape its caller's.
        std::optional<ChangeKind> meaningless;
        if ((roots[Old].frame == FrameId::Root) != (roots[New].frame == FrameId::Root))
            meaningless =
                roots[New].frame == FrameId::Root ? ChangeKind::EliminationLost : ChangeKind::EliminationGained;
        for (std::deque waiting{std::pair(roots, scope)}; !waiting.empty(); waiting.pop_front()) {
            auto [frames, narrowing] = waiting.front();
            const Both<MethodId> methods{log(Old).frame(frames[Old]).method, log(New).frame(frames[New]).method};
            if (narrowing && narrowing->matches(log(New).name(methods[New])))
                narrowing = nullptr;
            if (!m_comparison.isComparable(Old, frames[Old]) || !m_comparison.isComparable(New, frames[New])
                || !m_seen
                        .emplace(frames[Old].compilation, frames[Old].frame, frames[New].compilation, frames[New].frame,
                                 narrowing, meaningless.has_value())
                        .second)
                continue;
            FrameComparison found =
                compareFrames(m_comparison.runs(), frames, m_comparison.sites(methods), m_comparison.slowCalls());
            if (!narrowing)
                compareInspections(m_comparison.runs(), frames, m_comparison.sites(methods), found.changes);
            for (const auto& callees : found.callees)
                waiting.emplace_back(callees, narrowing);
            std::erase_if(found.changes, [&](const Change& each) { return each.kind == meaningless; });
            if (!narrowing)
                keep(methods, found);
        }
    }

    // Notes the calls of a frame and of all that is inlined into it.
    void countCalls(int side, FrameRef frame)
    {
        for (const Event* event : m_comparison.runs()[side]->eventsIn(frame)) {
            if (isAbsorbedCall(*event) || isRemainingCall(*event))
                m_calls[side].insert({log(side).frame(frame).method, event->bci});
            if (event->kind == EventKind::InlineSuccess && event->call()->inlined != FrameId::None)
                countCalls(side, {frame.compilation, event->call()->inlined});
        }
    }

    Diff finish(std::vector<Change> changes)
    {
        std::ranges::for_each(changes, [&](Change& each) { judge(each); });
        mergeCopies();
        for (auto& [key, change] : m_changes) {
            // All copies of a site share one profile, so each is taken to have an equal part in its count.
            const MethodId method = log(New).frame(*change.frames[New]).method;
            change.comparedCopies = std::max(change.callee && change.bci[New] && change.bci[Old]
                                                 ? m_compared[New][{method, *change.bci[New]}]
                                                 : m_comparedFrames[method],
                                             change.changedCopies);
            change.weight *= static_cast<double>(change.changedCopies) / change.comparedCopies;
            changes.push_back(std::move(change));
        }
        rankChanges(changes);
        Diff diff{.changes = std::move(changes), .comparedCalls = std::ssize(m_compared[New])};
        for (const int side : {Old, New}) {
            diff.unmatchedCalls[side] =
                std::ranges::count_if(m_calls[side], [&](Site site) { return !m_compared[side].contains(site); });
        }
        return diff;
    }

private:
    const JitLog& log(int side) const { return m_comparison.log(side); }

    void keep(Both<MethodId> methods, FrameComparison& found)
    {
        for (const Both<int> bcis : found.comparedCalls) {
            for (const int side : {Old, New})
                ++m_compared[side][{methods[side], bcis[side]}];
        }
        ++m_comparedFrames[methods[New]];
        std::ranges::move(found.changes, std::back_inserter(m_copies));
    }

    void judge(Change& change)
    {
        // The new run's classes say whose code it is, as long as it has them.
        const auto ownerOf = [&](const MethodName& name) {
            const int side = log(New).findMethod(name) ? New : Old;
            return m_comparison.runs()[side]->classes()->ownerOf(name.holder);
        };
        change.owner = std::min(ownerOf(change.method), change.callee ? ownerOf(*change.callee) : Owner::Jdk);
        if (m_order)
            change.setApart = m_order->judge(change);
    }

    void mergeCopies()
    {
        // An elimination is judged by the calls around it.
        std::ranges::stable_partition(m_copies, [](const Change& each) { return each.callee.has_value(); });
        for (Change& change : m_copies) {
            judge(change);
            const auto [known, isNew] =
                m_changes.try_emplace({change.kind, change.method, change.bci, change.subject}, change);
            // The copy that is easiest to read tells it, with the weight of the hottest. It is set apart only if all
            // are.
            const auto remoteness = [&](const Change& each) {
                return std::pair(each.isSetApart(),
                                 inlineDepth(log(New).compilation(each.frames[New]->compilation).decisions.frames,
                                             each.frames[New]->frame));
            };
            if (remoteness(change) < remoteness(known->second))
                std::swap(change, known->second);
            known->second.changedCopies = std::max(known->second.changedCopies, change.changedCopies) + 1;
            known->second.count = std::max(known->second.count, change.count);
            known->second.weight = std::max(known->second.weight, change.weight);
        }
    }

    Comparison& m_comparison;
    CompileOrder* m_order;
    std::vector<Change> m_copies;
    std::set<std::tuple<CompilationId, FrameId, CompilationId, FrameId, const MethodPattern*, bool>> m_seen;
    std::map<std::tuple<ChangeKind, MethodName, Both<std::optional<int>>, std::string>, Change> m_changes;
    Both<std::map<Site, int>> m_compared;
    std::map<MethodId, int> m_comparedFrames;
    Both<std::set<Site>> m_calls;
};

} // namespace

Comparison::Comparison(const Run& before, const Run& after)
    : m_old(before)
    , m_new(after)
{
    for (const Compiler compiler : {Compiler::OpenJ9, Compiler::Jvmci, Compiler::C2}) {
        if (hasCodeOf(before.log(), compiler) || hasCodeOf(after.log(), compiler))
            m_finalCompiler = compiler;
    }
}

std::optional<MethodId> Comparison::counterpart(int side, MethodId method) const
{
    const MethodKeys& keys = m_runs[side]->keys();
    const int other = opposite(side);
    if (!keys.find(keys.of(method)))
        return std::nullopt;
    if (const auto same = m_runs[other]->keys().find(keys.of(method)))
        return same;

    // An edit may have changed its parameters. An overload that only one run compiled is still in the class file.
    const MethodName name = log(side).name(method);
    if (isJdkClass(name.holder) || isGeneratedClass(name.holder))
        return std::nullopt;
    auto namesakes = m_runs[other]->keys().withAnyParameters(keys.of(method));
    std::erase_if(namesakes, [&](MethodId each) { return keys.find(m_runs[other]->keys().of(each)).has_value(); });
    return namesakes.size() == 1 && m_runs[New]->lacks(side == Old ? name : log(Old).name(namesakes.front()))
               ? std::optional(namesakes.front())
               : std::nullopt;
}

std::optional<FrameRef> Comparison::counterpart(int side, FrameRef frame)
{
    const MethodId method = log(side).frame(frame).method;
    const auto otherMethod = counterpart(side, method);
    if (!otherMethod)
        return std::nullopt;
    const int other = opposite(side);
    const Compilation& own = log(side).compilation(frame.compilation);
    auto candidates = m_runs[other]->judgedFrames(*otherMethod);
    // Callers can take a method to C2 while its own code stays C1's, and either may be the one that is alike.
    if (const auto ownCode = bestCompilation(log(other), *otherMethod))
        candidates.push_back({*ownCode});
    for (const FrameRef copy : log(other).framesOf(*otherMethod)) {
        if (log(other).frame(copy).inlined && isJudged(log(other), log(other).compilation(copy.compilation)))
            candidates.push_back(copy);
    }
    const auto likeness = [&](FrameRef each) {
        const Compilation& compilation = log(other).compilation(each.compilation);
        return std::tuple(compilation.compiler == own.compiler, each.frame == FrameId::Root,
                          haveSameEntry(paired(side, frame, each)),
                          -inlineDepth(compilation.decisions.frames, each.frame));
    };
    const auto best = std::ranges::max_element(
        candidates, [&](FrameRef left, FrameRef right) { return likeness(left) < likeness(right); });
    return best == candidates.end() ? bestFrame(log(other), *otherMethod) : *best;
}

bool Comparison::haveSameEntry(Both<FrameRef> frames)
{
    const Both<std::optional<int>> loops{osrEntry(log(Old), frames[Old]), osrEntry(log(New), frames[New])};
    if (!loops[Old] || !loops[New])
        return !loops[Old] && !loops[New];
    const Both<MethodId> methods{log(Old).frame(frames[Old]).method, log(New).frame(frames[New]).method};
    const SiteMap& map = sites(methods);
    const auto hasTwin = [&](int side) {
        const int other = opposite(side);
        const auto candidates = m_runs[other]->judgedFrames(methods[other]);
        return std::ranges::any_of(candidates, [&](FrameRef each) {
            const auto loop = osrEntry(log(other), each);
            return loop && map.mayBeSame(side, *loops[side], *loop);
        });
    };
    // A loop starts with a mere load, which an edit of its header can align with any other.
    return map.mayBeSame(Old, *loops[Old], *loops[New]) || (map.isEdited() && !hasTwin(Old) && !hasTwin(New));
}

const SiteMap& Comparison::sites(Both<MethodId> methods)
{
    return m_sites.try_emplace(methods, m_runs, methods).first->second;
}

bool Comparison::isComparable(int side, FrameRef frame) const
{
    const Compilation& compilation = log(side).compilation(frame.compilation);
    return compilation.outcome == Outcome::Succeeded && compilation.tellsAllInlining();
}

Diff Comparison::ofRuns(const MethodPattern& scope)
{
    CompileOrder order(*this);
    Walk walk(*this, &order);
    std::vector<std::string> notes;
    for (const int side : {Old, New}) {
        bool hasDecisions = false;
        for (const Compilation& each : log(side).compilations()) {
            const FrameRef root{log(side).idOf(each)};
            if (each.compiler != m_finalCompiler || !isComparable(side, root) || !isJudged(log(side), each))
                continue;
            hasDecisions = true;
            if (scope.matches(log(side).name(each.method)))
                walk.countCalls(side, root);
            const auto other = counterpart(side, root);
            if (other && log(opposite(side)).compilation(other->compilation).compiler == m_finalCompiler
                && (haveSameEntry(paired(side, root, *other)) || !isOutgrown(log(side), each)))
                walk.visit(paired(side, root, *other), &scope);
        }
        if (!hasDecisions) {
            notes.push_back(
                fmt::format("The {} log holds no decisions of {}, so calls and eliminations cannot be compared.",
                            side == Old ? "old" : "new",
                            m_finalCompiler == Compiler::C1 || log(side).format().text == LogText::Truffle
                                ? "any compiler"
                                : traitsOf(m_finalCompiler).label));
        }
    }
    const bool hasExcerpt = log(Old).format().isExcerpt || log(New).format().isExcerpt;
    if (hasExcerpt)
        notes.emplace_back("A JFR file has only some compilations, so tiers and traps cannot be compared.");
    if (log(Old).format().isText() || log(New).format().isText())
        notes.emplace_back(
            "This kind of log has no counts, eliminations or traps. Those are not compared, and a change can be "
            "at a call that seldom runs.");
    else if (m_finalCompiler == Compiler::Jvmci && notes.empty())
        notes.emplace_back("Graal logs no counts, so a change can be at a call that seldom runs.");
    const bool lacksCompilations = log(Old).format().textLacksCompilations || log(New).format().textLacksCompilations;
    Diff diff = walk.finish(hasExcerpt || lacksCompilations ? std::vector<Change>() : methodChanges(*this, scope));
    if (tellsSettings(log(Old)) && tellsSettings(log(New)))
        diff.settings = settingChanges(log(Old).vm(), log(New).vm());
    diff.notes = std::move(notes);
    return diff;
}

Diff Comparison::ofFrames(Both<FrameRef> frames)
{
    Walk walk(*this, nullptr);
    walk.visit(frames, nullptr);
    for (const int side : {Old, New})
        walk.countCalls(side, frames[side]);
    Diff diff = walk.finish({});
    if (tellsSettings(log(Old)) && tellsSettings(log(New)))
        diff.settings = settingChanges(log(Old).vm(), log(New).vm());
    for (const int side : {Old, New}) {
        if (!isComparable(side, frames[side])) {
            diff.notes.push_back(fmt::format("Compilation {} failed, or the log lacks its decisions. Choose another.",
                                             log(side).compilation(frames[side].compilation).compileId));
        }
    }
    return diff;
}

} // namespace jitlens
