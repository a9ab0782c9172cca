// What the rules share, and those about whole methods.

#include "model/check/check.h"

#include "model/analysis/annotation.h"
#include "model/analysis/compilation_text.h"
#include "model/compare/change_costs.h"
#include "model/compare/compile_order.h"
#include "model/compare/method_changes.h"
#include "model/log/method_history.h"
#include "model/text/wording.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace jitlens {
namespace {

// HotSpot's own idea of a hot call, InlineFrequencyCount.
constexpr std::int64_t LeastHotCount = 100;

std::string whyNotCompiled(const JitLog& log, MethodId method)
{
    if (const auto ban = banOn(log, method); !ban.empty())
        return std::string(ban);
    const auto attempts = log.compilationsOf(method);
    if (log.format().isExcerpt)
        return "or the JFR file does not tell of it";
    if (log.format().isOnlyCode)
        return "the agent's file does not say why";
    if (attempts.empty())
        return "the log does not say why; most likely it ran too seldom";
    const Compilation& last = log.compilation(attempts.back());
    if (last.outcome == Outcome::Failed)
        return fmt::format("{} failed: {}", compilationLabel(last), log.text(last.failure));
    if (last.outcome != Outcome::Succeeded)
        return fmt::format("{} had not finished when the log ends; -Xbatch waits for it", compilationLabel(last));
    return last.tier == 1 ? "that tier is final, for a trivial method or where C2 is off or has failed"
                          : "it was never queued for a higher one; most likely it ran too seldom";
}

bool failsBaseline(const Change& change)
{
    return effectOf(change.kind) == Effect::Worse && !change.isSetApart()
           && change.count >= (change.kind == ChangeKind::DeoptNew ? RepeatedFirings : LeastHotCount);
}

// With other parameters it would be the same hot code.
bool isGoneFrom(ClassSource& classes, const MethodName& method)
{
    const ClassFile* file = classes.likeliestFile(method.holder);
    return file && !file->isPartial
           && std::ranges::none_of(file->methods, [&](const ClassMethod& each) { return each.name == method.name; });
}

} // namespace

std::string nearestNamesText(const JitLog& log, const std::string& pattern)
{
    std::vector<std::string> names;
    for (const auto& name : nearestMethods(log, pattern, 3))
        names.push_back(name.java());
    return names.empty() ? "" : fmt::format(" The nearest names are {}.", fmt::join(names, ", "));
}

Checker::Checker(const Run& run, std::optional<std::string> pattern, CheckCures cures)
    : m_source(run)
    , m_cures(std::move(cures))
    , m_run(run)
    , m_pattern(std::move(pattern))
    , m_methods(matchingMethods(run.log(), m_pattern.value_or("*")))
{
    // A pattern passes over what the log names only as a callee. One that the JVM refuses is no cold method.
    const MethodPattern scope(this->pattern());
    const std::set matched(m_methods.begin(), m_methods.end());
    for (std::size_t i = 0; i < log().methodCount(); ++i) {
        const auto method = toId<MethodId>(i);
        if (!banOn(log(), method).empty() && scope.matches(log().name(method)) && !matched.contains(method))
            m_methods.push_back(method);
    }
}

CheckResult Checker::start() const
{
    CheckResult result;
    if (log().format().isExcerpt)
        result.fail(fmt::format("A JFR file has only some compilations, so it cannot tell. Record the run with {}.",
                                m_cures.record));
    if (log().format().marksItsEnd && !log().isClosed())
        result.fail("The log is cut off or its JVM still runs, so later compilations may be missing. "
                    "Record the run to its end.");
    if (m_methods.empty()) {
        result.fail(fmt::format("No method in the log matches \"{}\": it was never compiled, or has another name.{}",
                                pattern(), nearestNamesText(log(), pattern())));
    }
    return result;
}

std::string Checker::cureForLackingDecisions() const
{
    const bool canRecord = !log().format().isText() || log().format().isHotSpotText();
    return canRecord ? fmt::format(" Record the run whole, with {}.", m_cures.record) : "";
}

void Checker::forEachFrame(CheckResult& result, const std::function<void(FrameRef)>& visit)
{
    std::set<std::pair<CompilationId, FrameId>> seen;
    for (const MethodId method : m_methods) {
        auto waiting = m_run.judgedFrames(method);
        if (waiting.empty()
            && (m_methods.size() == 1 || (!banOn(log(), method).empty() && !isJdkClass(log().name(method).holder))))
            result.fail(
                fmt::format("{} was not compiled: {}.", log().name(method).java(), whyNotCompiled(log(), method)),
                Location{log().name(method)});
        while (!waiting.empty()) {
            const FrameRef frame = waiting.back();
            waiting.pop_back();
            const Compilation& compilation = log().compilation(frame.compilation);
            if (compilation.kind == CompileKind::NativeWrapper || !seen.emplace(frame.compilation, frame.frame).second)
                continue;
            if (!compilation.tellsAllInlining()) {
                result.fail(fmt::format("The log lacks decisions of {}, so it cannot tell.{}", placeText(log(), frame),
                                        cureForLackingDecisions()));
                continue;
            }
            visit(frame);
            for (const Event* event : m_run.eventsIn(frame)) {
                if (event->kind == EventKind::InlineSuccess && event->call()->inlined != FrameId::None)
                    waiting.push_back({frame.compilation, event->call()->inlined});
            }
        }
    }
}

std::string Checker::siteText(FrameRef frame, int bci) const
{
    const auto path = inlinePath(log().compilation(frame.compilation).decisions.frames, frame.frame);
    return fmt::format("{}, in {}{}", log().name(log().frame(frame).method).placeAt(bci),
                       frame.frame == FrameId::Root ? compilationLabel(log().compilation(frame.compilation))
                                                    : placeText(log(), {frame.compilation}),
                       path.empty() ? "" : " through " + pathText(log(), path));
}

CheckFailure Checker::failureAt(FrameRef frame, int bci, std::string_view why) const
{
    auto path = inlinePath(log().compilation(frame.compilation).decisions.frames, frame.frame);
    path.push_back({log().frame(frame).method, bci});
    const auto own = std::find_if(path.rbegin(), path.rend(), [&](const Site& each) {
        const auto holder = log().name(each.method).holder;
        return !isGeneratedClass(holder) && m_source.ownerOf(holder) == Owner::App;
    });
    const Site site = own == path.rend() ? path.back() : *own;
    return {fmt::format("{}: {}", siteText(frame, bci), why),
            Location{.method = log().name(site.method), .rowBci = site.bci}};
}

CheckResult Checker::compiled(std::optional<int> leastTier)
{
    CheckResult result = start();
    for (const MethodId method : m_methods) {
        const auto frames = m_run.judgedFrames(method);
        const auto name = log().name(method).java();
        if (frames.empty()) {
            result.fail(fmt::format("{} was not compiled: {}.", name, whyNotCompiled(log(), method)),
                        Location{log().name(method)});
            continue;
        }
        const Compilation& best = log().compilation(frames.front().compilation);
        const int tier = best.ownTier();
        const bool isHigherInCaller = !best.isTopTier() && historyOf(log(), method).reachedTopTier;
        if (leastTier && tier == Unknown)
            result.fail(fmt::format("The log gives no tier for {}, so it cannot tell.", name),
                        Location{log().name(method)});
        else if (leastTier && tier < *leastTier && best.isGuest())
            result.fail(fmt::format("{} ends in Truffle's tier {}, of 2.", name, tier), Location{log().name(method)});
        else if (leastTier && tier < *leastTier && !isHigherInCaller)
            result.fail(fmt::format("{} ends in tier {}: {}.", name, tier, whyNotCompiled(log(), method)),
                        Location{log().name(method)});
        if (m_methods.size() > 1)
            result.evidence = counted(std::ssize(m_methods), "method");
        else
            result.evidence = isHigherInCaller ? "inlined at tier 4" : frameContext(log(), frames.front());
    }
    return result;
}

CheckResult Checker::maxDeopts(int most)
{
    CheckResult result = start();
    const std::set<MethodId> methods(m_methods.begin(), m_methods.end());
    std::map<std::string, std::int64_t> bySite;
    std::map<std::string, Location> locations;
    std::int64_t count = 0;
    const auto countAt = [&](const std::string& site, const Location& location) {
        ++count;
        ++bySite[site];
        locations.try_emplace(site, location);
    };
    const auto add = [&](const Deopt& deopt) {
        const auto isInScope = [&](const Frame& each) { return methods.contains(each.method); };
        if (!deopt.counts() || std::ranges::none_of(deopt.frames, isInScope))
            return;
        const auto what =
            deopt.isForced() ? annotate(log(), log().view(deopt)).detail : std::string(log().text(deopt.event.reason));
        const MethodName method = log().name(deopt.frames.back().method);
        countAt(fmt::format("{}: {}", method.placeAt(deopt.event.bci), what),
                {.method = method, .rowBci = deopt.event.bci});
    };
    std::ranges::for_each(log().deopts(), add);
    std::ranges::for_each(log().forcedDeopts(), add);
    for (const Compilation& code : log().compilations()) {
        const auto isInlinedInScope = [&](const Frame& each) { return each.inlined && methods.contains(each.method); };
        if (log().wasLostWithNoFrame(log().idOf(code))
            && (methods.contains(code.method) || std::ranges::any_of(code.decisions.frames, isInlinedInScope))) {
            const MethodName method = log().name(code.method);
            countAt(fmt::format("{}: {}", method.java(), whyRetired(log(), code)), {method});
        }
    }
    result.evidence = counted(count, "deoptimisation");
    if (count > most) {
        result.fail(fmt::format("{}, and at most {} may happen.", result.evidence, most));
        std::vector<std::pair<std::string, std::int64_t>> sites(bySite.begin(), bySite.end());
        std::ranges::stable_sort(sites, [](const auto& left, const auto& right) { return left.second > right.second; });
        for (const auto& [site, fired] : sites)
            result.fail(fmt::format("{}, {}", site, counted(fired, "time")), locations.at(site));
    } else if (!log().format().tellsDeopts || log().vm().javaVersion.empty()) {
        result.fail(fmt::format("The log is not a whole compilation log, so deoptimisations may be "
                                "missing from it. Record the run to its end, with {}.",
                                m_cures.record));
    } else if (result.hasPassed()
               && std::ranges::all_of(m_methods, [&](MethodId each) { return m_run.judgedFrames(each).empty(); })) {
        result.fail(fmt::format("No method that matches \"{}\" was compiled, so none could deoptimise.", pattern()));
    }
    return result;
}

CheckResult Checker::baselines(std::span<const std::function<SharedRun()>> openers)
{
    CheckResult result = start();
    std::optional<std::vector<Regression>> common;
    for (const auto& open : openers) {
        // Even a run that cannot be judged tells of a baseline that cannot be read.
        const SharedRun before = open();
        if (!common && !result.hasPassed())
            continue;
        const auto found = regressionsFrom(*before, result);
        std::set<std::string> keys;
        for (const Regression& each : found)
            keys.insert(each.key);
        if (!common)
            common = found;
        std::erase_if(*common, [&](const Regression& each) { return !keys.contains(each.key); });
    }
    std::vector<CheckFailure> failures;
    for (const Regression& each : common.value_or(std::vector<Regression>()))
        failures.push_back(each.failure);
    result.failures.insert(result.failures.begin(), failures.begin(), failures.end());
    return result;
}

std::vector<Checker::Regression> Checker::regressionsFrom(const Run& before, CheckResult& result)
{
    Comparison comparison(before, m_source);
    const MethodPattern scope(pattern());
    Diff diff = comparison.ofRuns(scope);
    addCosts(diff, {&before, &m_source});
    std::vector<Regression> regressions;
    for (const Change& change : diff.changes) {
        if (!failsBaseline(change) || (!m_pattern && !change.isMine()))
            continue;
        const auto cost = change.cost && change.cost->isClear ? ". Samples: " + change.cost->text() : "";
        regressions.push_back({change.key(),
                               {change.headline() + ". Now " + change.state[New] + cost,
                                Location{.method = change.method, .rowBci = change.bci[New]}}});
    }
    const bool tiersMayDiffer = CompileOrder(comparison).tiersMayDiffer();
    for (const auto& note : diff.notes)
        result.fail(note);
    if (!before.log().isClosed())
        result.fail("The baseline is not a whole log. Record it to its end.");

    std::int64_t compared = 0;
    for (const Compilation& each : before.log().compilations()) {
        const auto method = before.log().name(each.method);
        const FrameRef root{before.log().idOf(each)};
        if (each.compiler != comparison.finalCompiler()
            || bestCompilation(before.log(), each.method) != root.compilation || !scope.matches(method)
            || isGeneratedClass(method.holder) || (!m_pattern && isJdkClass(method.holder)))
            continue;
        const auto now = comparison.counterpart(Old, root);
        const auto isReported = [&](const Change& change) {
            return change.kind == ChangeKind::TierLost && change.method == method;
        };
        if (now && log().compilation(now->compilation).compiler == each.compiler
            && comparison.isComparable(New, *now)) {
            ++compared;
        } else if (diff.notes.empty() && !isGoneFrom(*m_run.classes(), method)
                   && std::ranges::none_of(diff.changes, isReported)) {
            const auto id = comparison.counterpart(Old, each.method);
            if (id && tiersMayDiffer && historyOf(log(), *id).wasHandedToCompiler() && banOn(log(), *id).empty())
                continue;
            regressions.push_back(
                {Change{.kind = ChangeKind::TierLost, .method = method}.key(),
                 {fmt::format("{} has code from {} in the baseline and none to compare now: {}.", method.java(),
                              compilerLabel(each),
                              id ? whyNotCompiled(log(), *id)
                                 : "it hardly ran, has grown too huge to be compiled, or was renamed"),
                  Location{method}}});
        }
    }
    if (result.hasPassed() && regressions.empty() && compared == 0 && (!m_pattern || diff.comparedCalls == 0)) {
        const auto where = m_pattern ? fmt::format("that matches \"{}\"", pattern())
                                     : fmt::format("outside the JDK ({} includes it)", m_cures.includeJdk);
        result.fail(fmt::format("The two logs have no hot code in common {}, so there is nothing to compare.", where));
    }
    result.evidence = fmt::format("no regression in {}",
                                  compared > 0 ? counted(compared, "method") : counted(diff.comparedCalls, "call"));
    if (diff.setApartCount() > 0)
        result.evidence += fmt::format("; ignored {} that the order of compilation can explain",
                                       counted(diff.setApartCount(), "change"));
    return regressions;
}

} // namespace jitlens
