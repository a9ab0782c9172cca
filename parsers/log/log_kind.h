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
    PrintedText, // -XX:+PrintCompilation or -Xlog:jit+compilation
    OtherText,   // it may still hold such lines further on
    GcLog,       // so may this
    CrashReport,
    Binary,
    Empty,
};

constexpr std::size_t HeadBytes = 64 << 10;

// Judges a file by its first HeadBytes.
LogKind kindOfLog(std::string_view head);

constexpr bool hasTags(LogKind kind)
{
    return kind == LogKind::Log || kind == LogKind::LogPart;
}

constexpr bool mayHoldCompilations(LogKind kind)
{
    return kind <= LogKind::GcLog;
}

// Each says what is wrong, and what JITLens needs instead.
[[noreturn]] void refuseInput(std::string_view name, std::string_view whatItIs);
[[noreturn]] void refuseInput(std::string_view name, LogKind kind);

} // namespace jitlens
