#include "parsers/jits/guest_code.h"

#include "model/base/npos.h"
#include "model/log/guest_names.h"
#include "model/text/wording.h"
#include "parsers/input_limits.h"
#include "parsers/jits/log_editor.h"
#include "parsers/jits/truffle_line.h"

#include <fmt/format.h>

#include <list>
#include <set>

namespace jitlens {
namespace {

constexpr std::string_view TransferReason = "transfer_to_interpreter";

Level levelOfGuestTier(int tier)
{
    return tier == 1 ? Level::GuestTier1 : tier == 2 ? Level::GuestTier2 : Level::Guest;
}

// Truffle compiles again after these, or had no more need of the code.
bool isTemporaryGuestFailure(std::string_view failure)
{
    return failure.find("RetryableBailoutException") != npos || failure.find("CancellationBailoutException") != npos
           || failure.find("invalidated") != npos || failure.find("Compilable not ready") != npos;
}

class GuestCodeWriter
{
public:
    GuestCodeWriter(const JitLog& log, const TruffleTrace& trace)
        : m_editor(log)
        , m_trace(trace)
        , m_isAlone(log.format().text == LogText::Truffle)
    {
        for (const TracedCompilation& each : trace.compilations) {
            if (each.source.isKnown())
                m_sources[partsOfTargetName(each.name).identity].emplace(each.source.file, each.source.line);
        }
        for (const Compilation& each : log.compilations())
            m_lastId = std::max(m_lastId, each.compileId);
    }

    std::shared_ptr<const JitLog> write() &&
    {
        nameLoggedCode();
        const auto logged = matchLoggedCode();
        std::vector<CompilationId> ids;
        ids.reserve(logged.size());
        for (std::size_t i = 0; i < logged.size(); ++i) {
            const TracedCompilation& traced = m_trace.compilations[i];
            // Those of another run have nothing to do in this log.
            const bool isLeftOut = !m_isAlone && logged[i] == CompilationId::None
                                   && (m_matches == 0 || traced.outcome == Outcome::Succeeded);
            ids.push_back(isLeftOut ? CompilationId::None : add(traced, logged[i]));
        }
        for (std::size_t i = 0; i < ids.size(); ++i) {
            if (const auto next = m_trace.compilations[i].replacedBy; m_isAlone && next)
                m_editor.compilation(ids[i]).replacedBy = ids[*next];
        }
        nameLoggedTraps();
        LogContents& contents = m_editor.contents();
        std::ranges::stable_sort(contents.deopts, {}, [this](const Deopt& each) { return m_isAlone ? each.time : 0; });
        contents.warnings.insert(contents.warnings.end(), m_isAlone ? m_trace.warnings.begin() : m_trace.warnings.end(),
                                 m_trace.warnings.end());
        if (const auto leftOut = std::ranges::count(ids, CompilationId::None); leftOut > 0) {
            contents.warnings.push_back(
                fmt::format("Left out: {} of the Truffle trace that the log lacks. Give the trace and the "
                            "log of one run, or open the trace alone.",
                            counted(leftOut, "compilation")));
        }
        if (m_isAlone && m_trace.compilations.empty()) {
            contents.warnings.emplace_back(
                "This Truffle trace has no compilation. Run with --engine.TraceCompilation, and long enough.");
        } else if (m_isAlone) {
            contents.format.tellsDeopts = m_trace.hasTransfers;
            contents.format.textHasInlining = m_trace.hasInlining;
            contents.warnings.push_back(limitsOfText(contents.format));
        }
        return std::move(m_editor).finish();
    }

private:
    MethodId functionOf(std::string_view targetName, SourcePlace source = {})
    {
        const TargetName name = partsOfTargetName(targetName);
        if (const auto known = m_sources.find(name.identity);
            !source.isKnown() && known != m_sources.end() && known->second.size() == 1)
            source = {known->second.begin()->first, known->second.begin()->second};
        auto& numbers = m_numbers[name.function];
        const int number =
            source.isKnown() ? 1 : numbers.try_emplace(name.identity, std::ssize(numbers) + 1).first->second;
        return m_editor.intern(guestFunction(name.function, source, number), 0);
    }

    void name(Compilation& code, std::string_view targetName, const SourcePlace& source, int tier)
    {
        const TargetName parts = partsOfTargetName(targetName);
        code.method = functionOf(targetName, source);
        code.bytes = 0;
        code.kind = parts.isOsr ? CompileKind::Osr : CompileKind::Normal;
        code.osrBci = parts.osrBci;
        code.level = levelOfGuestTier(tier);
    }

    // HotSpot has "NAME#TIER".
    void nameLoggedCode()
    {
        auto& compilations = m_editor.contents().compilations;
        for (std::size_t i = 0; i < compilations.size(); ++i) {
            Compilation& code = compilations[i];
            std::string mirror(m_editor.text(code.guestName));
            if (mirror.empty())
                continue;
            const int tier = mirror.ends_with("#1") ? 1 : mirror.ends_with("#2") ? 2 : 0;
            mirror.resize(mirror.size() - (tier == 0 ? 0 : 2));
            name(code, mirror, {}, tier);
            m_loggedByEntry[{code.address + code.instsOffset, mirror}].push_back(toId<CompilationId>(i));
            // All are of one Java method to HotSpot, so any could pass for another's successor.
            if (code.retireCause == RetireCause::Replaced) {
                const auto next = m_editor.text(compilations[toIndex(code.replacedBy)].guestName);
                if (!next.starts_with(mirror)) {
                    code.retireCause = RetireCause::Unknown;
                    code.replacedBy = CompilationId::None;
                }
            }
        }
    }

    // By name and address. That also sets the trace's clock.
    std::vector<CompilationId> matchLoggedCode()
    {
        std::vector<CompilationId> logged;
        logged.reserve(m_trace.compilations.size());
        for (const TracedCompilation& traced : m_trace.compilations) {
            auto& waiting = m_loggedByEntry[{traced.entry, traced.name}];
            logged.push_back(waiting.empty() ? CompilationId::None : waiting.front());
            if (waiting.empty())
                continue;
            // The trace's line comes after the installation, so the largest difference is the truest.
            if (const Millis installed = m_editor.compilation(waiting.front()).installed; traced.finished != NoTime)
                m_clockOffset = std::max(m_clockOffset.value_or(INT64_MIN), installed - traced.finished);
            waiting.pop_front();
            ++m_matches;
        }
        return logged;
    }

    Millis timeOf(Millis traced) const
    {
        return traced == NoTime || (!m_isAlone && !m_clockOffset)
                   ? NoTime
                   : std::max<Millis>(traced + m_clockOffset.value_or(0), 0);
    }

    CompilationId add(const TracedCompilation& traced, CompilationId logged)
    {
        const CompilationId id = logged != CompilationId::None ? logged
                                                               : m_editor.add({.compileId = ++m_lastId,
                                                                               .compiler = Compiler::Jvmci,
                                                                               .tier = TopTier,
                                                                               .outcome = traced.outcome});
        Compilation& code = m_editor.compilation(id);
        name(code, traced.name, traced.source, traced.tier);
        code.queued = timeOf(traced.queued);
        code.started = timeOf(traced.started);
        code.finished = logged == CompilationId::None ? timeOf(traced.finished) : code.installed;
        code.failure = m_editor.intern(traced.failure);
        code.failureCause = traced.wasDequeued                        ? FailureCause::StaleTask
                            : isTemporaryGuestFailure(traced.failure) ? FailureCause::Temporary
                                                                      : FailureCause::Other;
        code.hasWholeTree = traced.hasWholeTree;
        code.unplaced = traced.unplacedCalls;
        if (traced.outcome == Outcome::Succeeded && logged == CompilationId::None) {
            code.hasNmethod = true;
            code.installed = code.finished;
            code.nativeBytes = traced.nativeBytes;
            code.isRetired = traced.retireCause != RetireCause::Unknown;
            code.retired = timeOf(traced.retired);
            code.retireCause = traced.retireCause;
            addTransfers(id, traced);
        } else if (code.isRetired && code.retireCause == RetireCause::Unknown
                   && traced.retireCause != RetireCause::Replaced) {
            code.retireCause = traced.retireCause;
        }
        if (!traced.retireReason.empty())
            code.retireReason = m_editor.intern(traced.retireReason);
        if (!traced.transfers.empty())
            m_transferPlaces[id] = m_editor.intern(traced.transfers.back().place);
        addTree(id, traced);
        return id;
    }

    void addTransfers(CompilationId id, const TracedCompilation& traced)
    {
        for (const TracedTransfer& transfer : traced.transfers) {
            m_editor.contents().deopts.push_back(
                {.compilation = id,
                 .time = timeOf(transfer.time),
                 .event = {.reason = m_editor.intern(TransferReason),
                           .kind = EventKind::Deopt,
                           .detail = TrapDetail{.place = m_editor.intern(transfer.place)}},
                 .frames = {{.method = m_editor.compilation(id).method}}});
        }
    }

    // The trace does not say where a call stands, so all are at the function's entry.
    void addTree(CompilationId id, const TracedCompilation& traced)
    {
        InlineTree tree(m_editor.compilation(id).method, 0, InlineTree::SecondVerdict::IsOfAnotherCall);
        std::vector<FrameId> callers{FrameId::Root};
        for (const TracedCall& call : traced.calls) {
            // The calls in a function that was explored and then not inlined are no part of this code.
            if (call.depth < 1 || call.depth > std::ssize(callers) || call.depth > Limits::TagDepth)
                continue;
            callers.resize(call.depth);
            if (call.verdict == "Removed")
                continue;
            const bool isInlined = call.verdict == "Inlined";
            const auto event = tree.addCall({.frame = callers.back(),
                                             .reason = m_editor.intern(isInlined ? "" : call.verdict),
                                             .kind = isInlined ? EventKind::InlineSuccess : EventKind::InlineFail,
                                             .detail = CallDetail{.callee = functionOf(call.callee)}});
            if (isInlined)
                callers.push_back(tree.inlinedBy(event));
        }
        for (const TracedWarning& warning : traced.warnings) {
            tree.decisions().events.push_back(
                {.reason = m_editor.intern(warning.message),
                 .kind = EventKind::PerformanceWarning,
                 .detail = WarningDetail{m_editor.intern(warning.place), warning.isOnlyInfo}});
        }
        m_editor.setTree(id, std::move(tree));
    }

    // HotSpot has them in the Java method through which all guest code is entered.
    void nameLoggedTraps()
    {
        LogContents& contents = m_editor.contents();
        for (auto* deopts : {&contents.deopts, &contents.forcedDeopts}) {
            for (Deopt& deopt : *deopts) {
                const Compilation& code = m_editor.compilation(deopt.compilation);
                if (code.guestName == StringId::Empty)
                    continue;
                deopt.frames = {{.method = code.method}};
                deopt.event.frame = FrameId::Root;
                deopt.event.bci = EntryBci;
                auto* trap = std::get_if<TrapDetail>(&deopt.event.detail);
                if (trap && m_editor.text(deopt.event.reason) == TransferReason)
                    trap->place = m_transferPlaces[deopt.compilation];
            }
        }
    }

    LogEditor m_editor;
    const TruffleTrace& m_trace;
    const bool m_isAlone;
    std::map<std::string, std::set<std::pair<std::string, int>>> m_sources; // by identity
    std::map<std::string, std::map<std::string, int>> m_numbers;            // by function, then by identity
    std::map<std::pair<std::uint64_t, std::string>, std::list<CompilationId>> m_loggedByEntry;
    std::map<CompilationId, StringId> m_transferPlaces;
    std::optional<Millis> m_clockOffset;
    int m_matches = 0;
    int m_lastId = 0;
};

} // namespace

std::shared_ptr<const JitLog> withGuestCode(const JitLog& log, const TruffleTrace& trace)
{
    return GuestCodeWriter(log, trace).write();
}

} // namespace jitlens
