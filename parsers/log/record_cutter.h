#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace jitlens {

enum class RecordKind : std::uint8_t {
    Task,
    StrayTaskEnd, // of a task whose start is lost
    LogStart,
    VmVersion,
    VmArguments,
    Writer,
    ThreadFile,
    ThreadStart,
    Queued,
    Installed,
    Retired,
    FiredTrap,
    ForcedDeopt,
    BrokenDependency,
    GivenUp,
    CodeCacheFull,
    Sweep,
    RuntimeEventsDone,
    LogDone,
    LoadedClass, // JDK 8's "[Loaded NAME from PLACE]"
    CodeHeader,  // the line that starts an nmethod's machine code
    PrintedLine, // of -XX:+PrintCompilation
    EscapedLine, // the same, in the XML of -XX:+LogVMOutput
    FullCacheLine,
    Ignored, // a runtime event that the model does not keep
};

// A piece of the log that can be parsed on its own. The file as a whole is not XML.
struct Record
{
    RecordKind kind{};
    std::string_view text;
    bool isClosed = true;
    // A crashing JVM wrote runtime events into the middle of this task.
    bool hasSplices = false;
};

// Appends the records that start in the text, and gives the number of bytes that are done with. The rest belongs to
// a record whose end is still to come, unless isEnd says that nothing will follow.
std::size_t cutRecords(std::string_view text, bool isEnd, std::vector<Record>& records);

// Text that goes on longer without a line end, such as the hole that a second JVM leaves, is passed over.
constexpr std::size_t LongestLine = 64 << 10;
// How much of the text is done with, if its last line may still grow.
std::size_t endOfWholeLines(std::string_view text);

// The task as its compiler thread wrote it. What was spliced in is appended to `spliced`.
std::string withoutSplices(std::string_view task, std::vector<Record>& spliced);

} // namespace jitlens
