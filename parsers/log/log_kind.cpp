#include "parsers/log/log_kind.h"

#include "model/base/input_error.h"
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
    std::vector<Record> lines;
    cutPrintedLines(head, true, lines);
    if (std::ranges::any_of(lines, [](const Record& line) { return !readPrintedLine(line.text).empty(); }))
        return LogKind::PrintedText;
    if (head.find('\0') != std::string_view::npos)
        return LogKind::Binary;
    return holdsAny({"][gc", "[GC ", "[Full GC "}) ? LogKind::GcLog : LogKind::OtherText;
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
    case LogKind::CrashReport:
        refuseInput(name, "is a JVM's crash report, not a compilation log");
    default:
        refuseInput(name, "is not a compilation log");
    }
}

} // namespace jitlens
