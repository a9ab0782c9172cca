#pragma once

#include "model/log/compilation.h"
#include "parsers/log/record_cutter.h"

// The text that -XX:+PrintCompilation and -Xlog:jit+compilation write, often between a program's own output.
namespace jitlens {

struct PrintedCompilation
{
    enum class News : std::uint8_t { Started, Failed, Retired, Code };

    News news{};
    bool isFromXlog = false;
    bool isBlocking = false;
    Millis time = NoTime;
    int compileId = 0;
    CompileKind kind{};
    int tier = Unknown;
    int osrBci = Unknown;
    int bytes = 0;
    std::string holder;
    std::string name;
    std::string reason;
};

// As cutRecords, for lines that may name a compilation.
std::size_t cutPrintedLines(std::string_view text, bool isEnd, std::vector<Record>& records);
// The same for the XML around such text that -XX:+LogVMOutput writes.
std::size_t cutVmOutput(std::string_view text, bool isEnd, std::vector<Record>& records);
// Where the text starts after -Xlog's "[0.1s][debug] "; 0 without those.
std::size_t endOfDecorations(std::string_view line);
// Of the @ in "@ 12 a.B::m (5 bytes)"; npos in any other line.
std::size_t columnOfVerdict(std::string_view text);
// Of what a logger has put before such a line; npos in any other line.
std::size_t widthBeforeVerdict(std::string_view text);
// A line can hold several, when two threads print at once.
std::vector<PrintedCompilation> readPrintedLine(std::string_view line);

} // namespace jitlens
