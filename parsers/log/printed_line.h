#pragma once

#include "model/log/compilation.h"
#include "parsers/log/record_cutter.h"

// The text that -XX:+PrintCompilation and -Xlog:jit+compilation write, often between a program's own output.
namespace jitlens {

struct PrintedCompilation
{
    enum class News : std::uint8_t { Started, Failed, Retired };

    News news{};
    bool isFromXlog = false;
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
// A line can hold several, when two threads print at once.
std::vector<PrintedCompilation> readPrintedLine(std::string_view line);

} // namespace jitlens
