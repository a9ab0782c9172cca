#include "parsers/log/log_kind.h"

#include "model/base/input_error.h"
#include "model/base/npos.h"
#include "model/log/vm_info.h"
#include "parsers/agent/agent_file.h"
#include "parsers/jfr/jfr_file.h"
#include "parsers/log/printed_line.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {

LogKind kindOfLog(std::string_view head)
{
    const auto holdsAny = [&](std::initializer_list<std::string_view> marks) {
        return std::ranges::any_of(marks, [&](auto mark) { return head.find(mark) != std::string_view::npos; });
    };
    constexpr std::string_view start = "<?xml version='1.0' encoding='UTF-8'?>\n<hotspot_log ";
    if (head.empty())
        return LogKind::Empty;
    if (isAgentFile(head))
        return LogKind::AgentFile;
    if (head.starts_with(JfrMagic))
        return LogKind::FlightRecording;
    if (holdsAny({"<hotspot_log "}) || start.starts_with(head))
        return LogKind::Log;
    if (holdsAny({"<start_compile_thread ", "<task compile_id='", "<task_queued compile_id='", "<nmethod compile_id='",
                  "<bc code='"}))
        return LogKind::LogPart;
    // A crash report quotes the last compilations in PrintCompilation's form.
    if (holdsAny({"---------------  S U M M A R Y ---", "---------------  T H R E A D  ---"}))
        return LogKind::CrashReport;
    if (head.starts_with(R"({"methodName")"))
        return LogKind::GraalRecords;
    if (holdsAny({"[engine] opt ", "[truffle] opt ", "[engine] split ", "[engine] Inline start ", "[engine] perf "}))
        return LogKind::TruffleTrace;
    if ((holdsAny({" j9m="}) && holdsAny({" Q_SZ=", ") Compiling "}))
        || holdsAny({"\n#INFO:  ", " methods inlined into "}))
        return LogKind::OpenJ9Log;
    std::vector<Record> lines;
    cutPrintedLines(head, true, lines);
    const auto isPrinted = [](const Record& line) {
        return widthBeforeVerdict(line.text.substr(endOfDecorations(line.text))) != npos
               || !readPrintedLine(line.text).empty();
    };
    if (std::ranges::any_of(lines, isPrinted))
        return LogKind::PrintedText;
    if (holdsAny({"HotSpotCompilation-", "<GraphBuilderPhase> ", " (relevance=", "inline method (bytecode parsing)"}))
        return LogKind::GraalText;
    if (head.find('\0') != std::string_view::npos)
        return LogKind::Binary;
    return holdsAny({"][gc", "[GC ", "[Full GC "}) ? LogKind::GcLog : LogKind::OtherText;
}

bool isOnlyVmOutput(std::string_view head)
{
    return head.find("+LogVMOutput") != npos && head.find("<tty>") != npos && head.find("+LogCompilation") == npos;
}

std::size_t startOfTruffleRecord(std::string_view line)
{
    // A logger can put its time first.
    constexpr std::size_t longestPrefix = 100;
    for (const std::string_view mark : {"[engine] ", "[truffle] "}) {
        if (const auto at = line.substr(0, longestPrefix).find(mark); at != npos)
            return at + mark.size();
    }
    return npos;
}

void refuseInput(std::string_view name, std::string_view whatItIs)
{
    throw InputError(fmt::format("{} {}. JITLens reads the hotspot_pid<N>.log that a JVM writes when run with {}.",
                                 name, whatItIs, LoggingFlags));
}

void refuseInput(std::string_view name, LogKind kind)
{
    switch (kind) {
    case LogKind::Empty:
        refuseInput(name, "is empty. If its JVM has only just started, try again; if it was killed early, open its "
                          "hs_c files in /tmp");
    case LogKind::GcLog:
        refuseInput(name, "is a garbage collection log, not a compilation log");
    case LogKind::GraalText:
        throw InputError(fmt::format(
            "{} is Graal's own text, which does not say which compilation a decision is of. Run the program "
            "with \"jitlens record\", which keeps Graal's decisions.",
            name));
    case LogKind::GraalRecords:
        throw InputError(fmt::format(
            "{} is a part of Graal's optimization log, which needs HotSpot's log of the same run. Open that, and add "
            "the folder with --optimization-log or File > Add Optimization Log.",
            name));
    case LogKind::CrashReport:
        refuseInput(name, "is a JVM's crash report, not a compilation log");
    default:
        refuseInput(name, "is not a compilation log");
    }
}

} // namespace jitlens
