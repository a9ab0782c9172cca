#include "parsers/jits/printed_steps.h"

#include "model/analysis/reasons.h"
#include "model/base/npos.h"
#include "model/text/wording.h"
#include "parsers/java_text.h"
#include "parsers/jits/printed_columns.h"
#include "parsers/log/code_header.h"
#include "parsers/log/line_reader.h"
#include "parsers/log/printed_line.h"
#include "parsers/log/vm_text_reader.h"

#include <charconv>
#include <ranges>

namespace jitlens {
namespace {

constexpr std::string_view SuccessWords[]{"inline",      "inline (hot)",   "accessor",
                                          "many throws", "force inline *", "receiver is statically known"};

// Removes it from the text's start, with the blanks before it.
std::optional<int> takePrintedNumber(std::string_view& text)
{
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    int number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || number < 0)
        return std::nullopt;
    text.remove_prefix(end - text.data());
    return number;
}

// A decoration that is only a number is a process or a thread.
std::uint64_t threadInDecorations(std::string_view decorations)
{
    std::uint64_t thread = 0;
    for (auto open = decorations.find('['); open != npos; open = decorations.find('[', open + 1)) {
        auto rest = decorations.substr(open + 1);
        if (const auto number = takePrintedNumber(rest); number && trimmed(rest).starts_with(']'))
            thread = thread << 32 | static_cast<std::uint64_t>(*number);
    }
    return thread;
}

class StepReader
{
public:
    StepReader(const JitLog& log, LogEditor& editor)
        : m_editor(editor)
    {
        for (const Compilation& each : log.compilations() | std::views::reverse)
            m_unstarted[{each.compileId, log.method(each.method).name}].push_back(log.idOf(each));
    }

    void read(std::string_view line, std::uint64_t thread, bool isCutOff)
    {
        const auto decorations = line.substr(0, endOfDecorations(line));
        m_common = {.isFromXlog = !decorations.empty(), .thread = thread | threadInDecorations(decorations)};
        const auto text = line.substr(decorations.size());
        if (const auto at = columnOfVerdict(text); at != npos) {
            const std::size_t before = m_steps.size();
            m_common.isAtMargin = !text.starts_with(' ');
            if (readVerdicts(text.substr(at + 1), static_cast<int>(at), isCutOff))
                return;
            for (PrintedStep& step : std::span(m_steps).subspan(before))
                step.verdict.reset();
            addMixed();
        } else if (readReceiver(trimmed(text))) {
            return;
        }
        const auto starts = text.find("::") == npos ? std::vector<PrintedCompilation>() : readPrintedLine(line);
        if (isRemnant(text, !starts.empty()))
            addMixed();
        for (const PrintedCompilation& start : starts)
            addStart(start);
    }

    std::vector<PrintedStep> finish() &&
    {
        keepOneForm();
        if (!turnColumnsIntoDepths(m_steps)) {
            m_editor.contents().warnings.emplace_back(
                "The text has lost its indentation, which alone tells what is inlined into what. So most decisions are "
                "left out. Copy it again, with its blanks.");
        }
        // Only JDK 8 says nothing when C1 inlines.
        const bool c1SaysInline = std::ranges::count(m_steps, m_editor.intern("inline"), &PrintedStep::words) > 0;
        for (PrintedStep& step : m_steps) {
            if (c1SaysInline && step.words == StringId::Empty)
                step.verdict.reset();
        }
        return std::move(m_steps);
    }

private:
    // What is left of a verdict's line when another thread has printed into it.
    static bool isRemnant(std::string_view text, bool hasCompilation)
    {
        constexpr std::size_t indentOfVerdicts = 8;
        const auto words = trimmed(text);
        if (hasCompilation)
            return text.find_first_not_of(' ') >= indentOfVerdicts
                   || !(std::isdigit(static_cast<unsigned char>(words.front())) || words.starts_with(HeaderWithId));
        if (words.ends_with(" bytes)") || words.find(" bytes)  ") != npos || words.find("failed to inline") != npos)
            return true;
        return text.starts_with("   ")
               && (words.empty() || inlineReason(words, Compiler::C1) || inlineReason(words, Compiler::C2));
    }

    void addMixed()
    {
        // C1 prints a line in pieces. While a thread is in the middle of one, another's line can end with its words.
        constexpr std::int64_t usualLines = 2;
        constexpr std::int64_t mostLines = 24;
        auto latest = m_steps | std::views::reverse | std::views::take(mostLines);
        const auto before = std::ranges::find(latest, PrintedStep::Kind::Mixed, &PrintedStep::kind);
        const auto doubtful = before == latest.end() ? usualLines : std::ranges::distance(latest.begin(), before);
        for (PrintedStep& step : latest | std::views::take(doubtful)) {
            step.isNearMixedLine = true;
            if (step.compiler != Compiler::C2)
                step.verdict.reset();
        }
        add(PrintedStep::Kind::Mixed);
    }

    PrintedStep& add(PrintedStep::Kind kind)
    {
        m_steps.push_back(m_common);
        m_steps.back().kind = kind;
        return m_steps.back();
    }

    void addStart(const PrintedCompilation& printed)
    {
        const StringId name = m_editor.intern(fromLoggedName(printed.name));
        if (printed.news == PrintedCompilation::News::Retired && printed.tier > 0 && printed.tier < TopTier) {
            PrintedStep& step = add(PrintedStep::Kind::Replacement);
            step.holder = internClass(printed.holder);
            step.name = name;
            step.number = printed.bytes;
        }
        const auto ids = m_unstarted.find({printed.compileId, name});
        if (printed.news != PrintedCompilation::News::Started || printed.kind == CompileKind::NativeWrapper)
            return;
        if (ids == m_unstarted.end())
            return addMixed();
        PrintedStep& step = add(PrintedStep::Kind::Start);
        step.compilation = ids->second.back();
        step.compiler = m_editor.compilation(step.compilation).compiler;
        step.isBlocking = printed.isBlocking;
        // The next is a later JVM's.
        if (ids->second.size() > 1)
            ids->second.pop_back();
    }

    // "a.B::m (5 bytes)". Removes it from the text.
    bool takeCallee(std::string_view& text, PrintedStep& step)
    {
        constexpr std::string_view loaded = " bytes)";
        constexpr std::string_view notLoaded = " (not loaded)";
        const auto end = std::min(text.find(loaded), text.find(notLoaded));
        const bool isLoaded = end != npos && text.substr(end).starts_with(loaded);
        const auto open = isLoaded ? text.rfind(" (", end) : end;
        const auto method = trimmed(text.substr(0, open));
        const auto colons = method.find("::");
        if (open == npos || colons == npos || method.find("::", colons + 1) != npos || method.find("  ") != npos)
            return false;
        auto size = text.substr(open + 2);
        step.number = isLoaded ? takePrintedNumber(size).value_or(Unknown) : 0;
        if (step.number == Unknown || step.number > UINT16_MAX)
            return false;
        step.holder = internClass(method.substr(0, colons));
        step.name = m_editor.intern(fromLoggedName(method.substr(colons + 2)));
        text.remove_prefix(end + (isLoaded ? loaded : notLoaded).size());
        return true;
    }

    StringId internClass(std::string_view printed)
    {
        std::string name = fromLoggedName(printed);
        dotClassName(name);
        if (const auto address = name.rfind("+0x"); address != npos)
            name[address] = '/';
        return m_editor.intern(name);
    }

    // False if it is no whole line of one thread.
    bool readVerdicts(std::string_view text, int column, bool isCutOff)
    {
        PrintedStep call = m_common;
        call.kind = PrintedStep::Kind::Verdict;
        call.depth = column;
        call.bci = takePrintedNumber(text).value_or(Unknown);
        if (call.bci < 0 || call.bci > UINT16_MAX || !takeCallee(text, call))
            return false;
        if (trimmed(text).empty()) {
            addVerdict(call, {}, isCutOff);
            return true;
        }
        constexpr std::string_view otherCallee = "callee changed to ";
        for (PrintedStep step = call; !(text = trimmed(text)).empty();) {
            if (text.starts_with(otherCallee)) {
                text.remove_prefix(otherCallee.size());
                if (!takeCallee(text, step))
                    return false;
                continue;
            }
            const auto words = text.substr(0, text.find("   "));
            text.remove_prefix(words.size());
            // These only confirm or withdraw what another part says.
            const bool addsNothing = words.starts_with("late inline") || words.starts_with("late method handle")
                                     || words.starts_with("failed to inline: late ")
                                     || matchesGlob("failed to *intrinsic*", words);
            if (!readReceiver(words) && !addsNothing) {
                // Only C2 has several verdicts in a line.
                if (!addVerdict(step, words, isCutOff && text.empty())
                    || (step.continuesLine && m_steps.back().compiler == Compiler::C1))
                    return false;
                call.continuesLine = true;
            }
            step = call;
        }
        return true;
    }

    bool addVerdict(PrintedStep step, std::string_view words, bool mayBeCut)
    {
        constexpr std::string_view failure = "failed to inline: ";
        const bool saysFailed = words.starts_with(failure);
        words.remove_prefix(saysFailed ? failure.size() : 0);
        const bool isC2sIntrinsic = words == "(intrinsic)" || words == "(intrinsic, virtual)";
        const bool isC1s = words.empty() || inlineReason(words, Compiler::C1);
        const bool isC2s = isC2sIntrinsic || inlineReason(words, Compiler::C2);
        const auto says = [&](std::string_view success) { return matchesGlob(success, words); };
        step.compiler = isC1s == isC2s ? Compiler::None : isC1s ? Compiler::C1 : Compiler::C2;
        if (isC2sIntrinsic || words == "intrinsic") {
            words = "intrinsic";
            step.verdict = EventKind::Intrinsic;
        } else if (isC1s || isC2s) {
            const bool isSuccess = !saysFailed && (words.empty() || std::ranges::any_of(SuccessWords, says));
            step.verdict = isSuccess ? EventKind::InlineSuccess : EventKind::InlineFail;
        }
        // Only these are the start of other words.
        if (mayBeCut && (words.empty() || words == "inline"))
            step.verdict.reset();
        step.words = m_editor.intern(words);
        m_steps.push_back(step);
        return step.verdict.has_value();
    }

    // "\-> TypeProfile (12669/12801 counts) = demo/Shape$Square"
    bool readReceiver(std::string_view text)
    {
        constexpr std::string_view start = "\\-> TypeProfile (";
        constexpr std::string_view beforeClass = " counts) = ";
        if (!text.starts_with(start))
            return false;
        text.remove_prefix(start.size());
        const auto count = takePrintedNumber(text);
        text.remove_prefix(text.starts_with('/') ? 1 : 0);
        const auto siteCount = takePrintedNumber(text);
        if (!count || !siteCount || !text.starts_with(beforeClass) || text.find("  ") != npos
            || text.find("::") != npos)
            return false;
        PrintedStep& step = add(PrintedStep::Kind::Receiver);
        step.number = *count;
        step.siteCount = *siteCount;
        step.holder = internClass(text.substr(beforeClass.size()));
        return true;
    }

    // A JVM can print both forms into one file.
    void keepOneForm()
    {
        const auto has = [&](PrintedStep::Kind kind, bool isFromXlog) {
            return std::ranges::any_of(
                m_steps, [&](const PrintedStep& each) { return each.kind == kind && each.isFromXlog == isFromXlog; });
        };
        for (const auto kind : {PrintedStep::Kind::Start, PrintedStep::Kind::Verdict}) {
            if (!has(kind, false) || !has(kind, true))
                continue;
            std::erase_if(m_steps, [&](const PrintedStep& each) {
                return each.isFromXlog
                       && (each.kind == kind
                           || (each.kind == PrintedStep::Kind::Receiver && kind == PrintedStep::Kind::Verdict));
            });
        }
    }

    LogEditor& m_editor;
    // The last of each list comes first in the log.
    std::map<std::pair<int, StringId>, std::vector<CompilationId>> m_unstarted;
    PrintedStep m_common; // what all steps of the current line have
    std::vector<PrintedStep> m_steps;
};

} // namespace

std::vector<PrintedStep> readPrintedSteps(const JitLog& log, const LogInput& input, LogEditor& editor,
                                          const ReadOptions& options)
{
    StepReader reader(log, editor);
    if (log.format().text == LogText::HotSpotInXml) {
        for (const auto text = openVmText(input.file); const auto line = text->next();)
            reader.read(line->text, line->thread, false);
    } else {
        LineReader lines(input, progressOfPass(options, 1, input.file->size()));
        const std::size_t prefix = widthOfCommonPrefix(input);
        while (const auto whole = lines.next()) {
            const auto line = whole->substr(std::min(prefix, whole->size()), LongestLine);
            reader.read(line.find('\t') == npos ? line : withTabsExpanded(line), 0, lines.isCutOff());
        }
    }
    return std::move(reader).finish();
}

} // namespace jitlens
