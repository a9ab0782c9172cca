#pragma once

#include "parsers/log/line_reader.h"

// The text that "perf script" prints.
namespace jitlens {

// What gives JITLens the most.
constexpr std::string_view PerfScriptCommand = "perf script --header -F +pid";

// "C2 CompilerThre 41/57 [001] 12476.504246: 2000000 cpu-clock: 7f36b8ecaeea Interpreter+0x6e0 (/tmp/perf-41.map)"
struct PerfHeading
{
    std::string_view threadName;
    std::int64_t process = 0; // printed only on request
    std::int64_t thread = 0;
    std::int64_t microseconds = 0;
    std::uint64_t period = 0;
    std::string_view event; // without its unit of the CPU and its modifiers
    std::string_view frame; // empty where a call chain follows
};

struct PerfFrame
{
    // In a call chain, that of code from a file is an offset.
    std::uint64_t address = 0;
    std::string_view symbol; // empty if perf knows none
    std::string_view file;

    bool isKernel() const { return address >> 63 != 0; }
    bool isJvm() const { return file.ends_with("/libjvm.so"); }
    // perf names a map file for code that was made at run time. 0 for other code.
    std::int64_t generatingProcess() const;
};

std::optional<PerfHeading> readPerfHeading(std::string_view line);
std::optional<PerfFrame> readPerfFrame(std::string_view line);

struct PerfListener
{
    // Its frames follow, the innermost first. Texts last for one call.
    std::function<void(const PerfHeading&)> sampleStarts;
    std::function<void(const PerfFrame&)> frame;
    // Not for a sample that is cut off.
    std::function<void()> sampleEnds;
};

struct PerfTextFacts
{
    // From perf's clock to microseconds since 1970, if the header ties the two.
    std::optional<std::int64_t> clockOffset;
    std::int64_t badLines = 0;
    bool isCutOff = false;
};

PerfTextFacts readPerfText(LineReader lines, const PerfListener& listener);

} // namespace jitlens
