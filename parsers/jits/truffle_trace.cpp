#include "parsers/jits/truffle_trace.h"

#include "model/base/npos.h"
#include "model/text/wording.h"
#include "parsers/jits/truffle_line.h"
#include "parsers/log/line_reader.h"

#include <fmt/format.h>

#include <QRegularExpression>

#include <map>
#include <set>
#include <utility>

namespace jitlens {
namespace {

// Removes the first word from the text.
std::string_view takeTraceWord(std::string_view& text)
{
    text = trimmed(text);
    const auto word = text.substr(0, text.find(' '));
    text.remove_prefix(word.size());
    return word;
}

// "Mini$1.execute(Mini.java:27)"
SourcePlace placeOfStackFrame(std::string_view frame)
{
    const auto open = frame.rfind('(');
    return open == npos || !frame.ends_with(')') ? SourcePlace()
                                                 : placeInTrace(frame.substr(open + 1, frame.size() - open - 2));
}

bool isTrufflesOwnFrame(std::string_view frame)
{
    return frame.find("com.oracle.truffle.api.") != npos || frame.find("com.oracle.truffle.runtime.") != npos
           || frame.find(".compiler.truffle.") != npos;
}

// The numbers of graph nodes differ in each compilation.
std::string withoutNodeNumbers(std::string_view message)
{
    static const QRegularExpression nodes(QStringLiteral(R"( \(\d+\|[^()]{0,200}\)\.?$|\|Nodes? .*)"));
    constexpr std::size_t longestMessage = 1000;
    return QString::fromStdString(shortened(trimmed(message), longestMessage)).remove(nodes).toStdString();
}

class TraceReader
{
public:
    void read(std::string_view line)
    {
        const auto start = startOfTruffleRecord(line);
        if (start == npos)
            return readContinuation(line);
        endRecord();
        auto text = line.substr(start);
        const auto verb = takeTraceWord(text);
        if (verb == "opt")
            readCompilationEvent(text);
        else if (verb == "perf")
            readWarning(text);
        else if (verb == "transferToInterpreter")
            m_open = Open::Transfer;
        else
            readInlining(verb, text);
        // Splits, assumptions, statistics and stack traces add nothing to the lines above.
    }

    TruffleTrace finish() &&
    {
        endRecord();
        Millis origin = INT64_MAX;
        forEachTime([&](Millis& time) { origin = std::min(origin, time); });
        forEachTime([&](Millis& time) { time -= origin; });
        if (m_homelessTransfers > 0) {
            m_trace.warnings.push_back(
                fmt::format("Left out: {} to the interpreter in code that the trace does not show being compiled.",
                            counted(m_homelessTransfers, "transfer")));
        }
        return std::move(m_trace);
    }

private:
    // The record that the lines without a prefix belong to.
    enum class Open : std::uint8_t { None, Failure, Warning, Transfer };

    struct Target
    {
        std::optional<std::size_t> pending;
        std::optional<std::size_t> installed;
    };

    // These lines come before the compilation's last one, and have only its name.
    struct Early
    {
        std::vector<TracedCall> calls;
        std::vector<TracedWarning> warnings;
        bool hasWholeTree = false;
        std::uint32_t unplacedCalls = 0;
    };

    template <typename Visit>
    void forEachTime(Visit visit)
    {
        for (TracedCompilation& each : m_trace.compilations) {
            std::vector times{&each.queued, &each.started, &each.finished, &each.retired};
            for (TracedTransfer& transfer : each.transfers)
                times.push_back(&transfer.time);
            for (Millis* time : times) {
                if (*time != NoTime)
                    visit(*time);
            }
        }
    }

    void readCompilationEvent(std::string_view text)
    {
        const auto verb = takeTraceWord(text);
        const TruffleFields fields(text);
        Target& target = m_targets[fields.key()];
        m_lastTime = std::max(m_lastTime, fields.time());
        if (verb == "queued") {
            // The compiler's thread can print its start first.
            if (target.pending && m_trace.compilations[*target.pending].outcome == Outcome::Queued)
                target.pending.reset();
            TracedCompilation& compilation = pendingOf(target, fields);
            compilation.queued =
                compilation.started == NoTime ? fields.time() : std::min(fields.time(), compilation.started);
        } else if (verb == "start") {
            TracedCompilation& compilation = pendingOf(target, fields);
            compilation.started = fields.time();
            compilation.outcome = Outcome::Unfinished;
        } else if (verb == "done" && fields.text("CodeSize")) {
            install(target, end(target, fields, Outcome::Succeeded));
        } else if (verb == "failed" || (verb == "fail" && !fields.reason().empty()) || verb.starts_with("unque")) {
            m_failed = end(target, fields, Outcome::Failed);
            m_trace.compilations[m_failed].wasDequeued = verb.starts_with("unque");
            m_open = fields.time() == NoTime ? Open::Failure : Open::None;
        } else if (target.installed
                   && (verb.starts_with("inval") || verb == "flushed" || fields.text("Invalidated") == "true")) {
            retire(*std::exchange(target.installed, std::nullopt),
                   verb == "flushed" ? RetireCause::Flushed : RetireCause::Invalidated, fields.time(), fields.reason());
        } else if (target.installed && verb == "deopt" && m_trace.compilations[*target.installed].transfers.empty()) {
            m_trace.compilations[*target.installed].transfers.push_back({fields.time()});
        }
    }

    TracedCompilation& pendingOf(Target& target, const TruffleFields& fields)
    {
        if (!target.pending) {
            target.pending = m_trace.compilations.size();
            m_trace.compilations.push_back({.name = fields.name(), .source = fields.source()});
        }
        TracedCompilation& compilation = m_trace.compilations[*target.pending];
        if (const auto tier = fields.number("Tier"); tier == 1 || tier == 2)
            compilation.tier = static_cast<int>(*tier);
        return compilation;
    }

    std::size_t end(Target& target, const TruffleFields& fields, Outcome outcome)
    {
        TracedCompilation& compilation = pendingOf(target, fields);
        compilation.outcome = outcome;
        compilation.failure = fields.reason();
        compilation.nativeBytes =
            static_cast<int>(std::min<std::int64_t>(fields.number("CodeSize").value_or(Unknown), INT32_MAX));
        compilation.entry = fields.number("Addr", 16).value_or(0);
        m_duration = fields.text("QueueSize") ? std::nullopt : fields.number("Time");
        setEnd(compilation, fields.time());
        if (auto early = m_early.extract(compilation.name)) {
            compilation.calls = std::move(early.mapped().calls);
            compilation.warnings = std::move(early.mapped().warnings);
            compilation.hasWholeTree = early.mapped().hasWholeTree;
            compilation.unplacedCalls = early.mapped().unplacedCalls;
        }
        return *std::exchange(target.pending, std::nullopt);
    }

    void setEnd(TracedCompilation& compilation, Millis time) const
    {
        compilation.finished = time;
        if (compilation.started == NoTime && m_duration && *m_duration <= time)
            compilation.started = time - *m_duration;
    }

    // Only a higher tier replaces working code. Any other new code shows that the old was lost, with or without a line.
    void install(Target& target, std::size_t index)
    {
        const TracedCompilation& next = m_trace.compilations[index];
        if (const auto before = std::exchange(target.installed, index)) {
            TracedCompilation& code = m_trace.compilations[*before];
            if (next.tier > code.tier) {
                retire(*before, RetireCause::Replaced, next.finished);
                code.replacedBy = index;
            } else {
                const Millis latest = next.queued != NoTime ? next.queued : next.started;
                retire(*before, RetireCause::Deoptimised, code.transfers.empty() ? latest : code.transfers.back().time);
            }
        }
        m_installedByFunction[{partsOfTargetName(next.name).function, next.source.file}][next.source.line] = index;
    }

    void retire(std::size_t index, RetireCause cause, Millis time, std::string reason = {})
    {
        TracedCompilation& code = m_trace.compilations[index];
        code.retireCause = cause;
        code.retired = time;
        code.retireReason = std::move(reason);
    }

    void readInlining(std::string_view verb, std::string_view text)
    {
        const bool isMark = lowerCase(std::string(verb)) == "inline";
        const auto mark = isMark ? takeTraceWord(text) : "";
        const TruffleFields fields(text);
        const auto depth = fields.number("Depth");
        if (mark == "start") {
            m_trace.hasInlining = true;
            m_early[fields.name()].calls.clear();
            // A line does not name its root, so with two trees open it is of either.
            m_treesOverlap = !m_openTrees.empty();
            m_openTrees.insert(fields.name());
        } else if (mark == "done" && m_openTrees.erase(fields.name()) > 0) {
            m_early[fields.name()].hasWholeTree = !m_treesOverlap;
        } else if (!isMark && depth && !m_openTrees.empty()) {
            Early& early = m_early[*m_openTrees.begin()];
            if (m_treesOverlap)
                ++early.unplacedCalls;
            else
                early.calls.push_back(
                    {static_cast<int>(std::min<std::int64_t>(*depth, INT32_MAX)), std::string(verb), fields.name()});
        }
    }

    void readWarning(std::string_view text)
    {
        const bool isOnlyInfo = takeTraceWord(text) == "info";
        // A short name is padded with blanks, and can hold a bar.
        const auto bar = text.find(" |") != npos ? text.find(" |") + 1 : text.find('|');
        if (bar == npos)
            return;
        m_warned = trimmed(text.substr(0, bar));
        m_early[m_warned].warnings.push_back(
            {.message = withoutNodeNumbers(text.substr(bar + 1)), .isOnlyInfo = isOnlyInfo});
        m_open = Open::Warning;
    }

    void readContinuation(std::string_view line)
    {
        if (m_open == Open::Failure) {
            const auto tail = std::min(line.find("|Timestamp "), line.find("|UTC "));
            if (tail == npos)
                return;
            const TruffleFields fields(line.substr(tail));
            m_trace.compilations[m_failed].source = fields.source();
            setEnd(m_trace.compilations[m_failed], fields.time());
            m_open = Open::None;
        } else if (m_open == Open::Warning && trimmed(line).starts_with("at ") && !isTrufflesOwnFrame(line)) {
            m_early[m_warned].warnings.back().place = placeOfStackFrame(trimmed(line)).text();
            m_open = Open::None;
        } else if (m_open == Open::Transfer && line.starts_with("  ")) {
            // The guest's frames come first, then Java's. The first of each has two blanks, and the others four.
            m_stackGroups += line.starts_with("   ") ? 0 : 1;
            const bool isJava = m_stackGroups > 1 || line.find(".java:") != npos;
            if (!isJava)
                m_guestFrames.emplace_back(trimmed(line));
            else if (m_interpreterPlace.empty() && !isTrufflesOwnFrame(line))
                m_interpreterPlace = placeOfStackFrame(trimmed(line)).text();
        }
    }

    // The function that starts last before the frame's line.
    TracedCompilation* liveCodeOfFrame(std::string_view frame)
    {
        const SourcePlace place = placeOfStackFrame(frame);
        const auto name = partsOfTargetName(frame.substr(0, place.isKnown() ? frame.rfind('(') : npos)).function;
        const auto byLine = m_installedByFunction.find({name, place.file});
        if (byLine == m_installedByFunction.end() || byLine->second.begin()->first > place.line)
            return nullptr;
        TracedCompilation& code = m_trace.compilations[std::prev(byLine->second.upper_bound(place.line))->second];
        return code.retireCause == RetireCause::Unknown ? &code : nullptr;
    }

    void endRecord()
    {
        if (std::exchange(m_open, Open::None) != Open::Transfer)
            return;
        m_trace.hasTransfers = true;
        const auto frames = std::exchange(m_guestFrames, {});
        const auto inInterpreter = std::exchange(m_interpreterPlace, {});
        m_stackGroups = 0;
        for (const std::string& frame : frames) {
            if (TracedCompilation* code = liveCodeOfFrame(frame)) {
                const auto inGuest = placeOfStackFrame(frames.front()).text();
                std::string place = inGuest == code->source.text() ? "" : inGuest;
                place += place.empty() || inInterpreter.empty() ? "" : ", by ";
                return code->transfers.push_back({m_lastTime, place + inInterpreter});
            }
        }
        ++m_homelessTransfers;
    }

    TruffleTrace m_trace;
    std::map<std::string, Target> m_targets;
    std::map<std::string, Early> m_early;
    // By name and file, then by first line: the latest compilation.
    std::map<std::pair<std::string, std::string>, std::map<int, std::size_t>> m_installedByFunction;
    std::set<std::string> m_openTrees;
    bool m_treesOverlap = false;
    Millis m_lastTime = NoTime;
    std::int64_t m_homelessTransfers = 0;

    Open m_open = Open::None;
    std::size_t m_failed = 0;
    std::optional<Millis> m_duration;
    std::string m_warned;
    std::vector<std::string> m_guestFrames;
    std::string m_interpreterPlace;
    int m_stackGroups = 0;
};

} // namespace

TruffleTrace readTruffleTrace(const LogInput& input, const ReadOptions& options)
{
    TraceReader reader;
    LineReader lines(input, progressOfPass(options, 1, input.file->size()));
    bool isCut = false;
    while (const auto line = lines.next()) {
        // The source is the last field that is needed.
        isCut = lines.isCutOff() && startOfTruffleRecord(*line) != npos && line->find("|Src ") == npos
                && line->find("|Source ") == npos;
        if (!isCut)
            reader.read(*line);
    }
    TruffleTrace trace = std::move(reader).finish();
    if (isCut)
        trace.warnings.emplace_back("The trace's last line is cut off, and is left out. Copy the whole file again.");
    return trace;
}

} // namespace jitlens
