#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace jitlens {

enum class LogKind : std::uint8_t {
    Log,
    LogPart, // a compiler thread's file, or a log without its beginning
    AgentFile,
    FlightRecording,
    TruffleTrace,
    OpenJ9Log,
    PrintedText, // -XX:+PrintCompilation or -XX:+PrintInlining, or their forms of -Xlog
    OtherText,   // it may still hold such lines further on
    GcLog,       // so may this
    GraalText,   // and this
    GraalRecords,
    CrashReport,
    Binary,
    Empty,
};

constexpr std::size_t HeadBytes = 64 << 10;

// Judges a file by its first HeadBytes.
LogKind kindOfLog(std::string_view head);

// Of a log: its JVM ran with -XX:+LogVMOutput alone, so all that it tells is in its text.
bool isOnlyVmOutput(std::string_view head);
// After "[engine] "; npos in any other line.
std::size_t startOfTruffleRecord(std::string_view line);

constexpr bool hasTags(LogKind kind)
{
    return kind == LogKind::Log || kind == LogKind::LogPart;
}

constexpr bool mayHoldCompilations(LogKind kind)
{
    return kind <= LogKind::GraalText;
}

// Each says what is wrong, and what JITLens needs instead.
[[noreturn]] void refuseInput(std::string_view name, std::string_view whatItIs);
[[noreturn]] void refuseInput(std::string_view name, LogKind kind);

} // namespace jitlens
