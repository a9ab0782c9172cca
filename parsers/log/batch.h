#pragma once

#include "parsers/log/code_header.h"
#include "parsers/log/symbols.h"

namespace jitlens {

// What single records say. Joining them takes the order of the whole file, and is LogAssembler's job.
namespace Fact {

struct LogStart
{
    int process = Unknown;
    std::int64_t time = 0;
};

struct Header
{
    std::shared_ptr<const VmInfo> vm; // the fields of one header element
};

// The thread that writes the runtime events from here on.
struct Writer
{
    std::uint64_t thread = 0;
};

struct ThreadFile
{
    StringId path{};
};

struct ThreadStart
{
    int process = Unknown;
    CompilerThread thread;
};

struct Queued
{
    Compilation compilation;
};

struct Installed
{
    Compilation compilation;
};

struct CodeStart
{
    CodeHeaderLine header;
    std::uint64_t offset = 0;
    std::uint64_t thread = 0;
};

struct Task
{
    Compilation compilation;
    // How many of the batch's next records are this task's.
    std::uint32_t frames = 0;
    std::uint32_t events = 0;
    std::uint32_t instructions = 0;
    std::uint32_t profiles = 0;
    std::uint32_t phases = 0;
    std::uint32_t assumptions = 0;
};

struct Retired
{
    int compileId = 0;
    CompileKind kind{};
    Millis time = NoTime;
    StringId reason{};
    // A second record for the code, which says that its memory is free.
    bool isReclaimed = false;
    std::uint64_t thread = 0;
};

struct FiredTrap
{
    Compilation compilation;
    Deopt deopt;
    std::uint64_t thread = 0;
};

struct ForcedDeopt
{
    int compileId = 0;
    CompileKind kind{};
    Deopt deopt; // JDK 8 gives no frames
    std::uint64_t thread = 0;
};

// A line of -XX:+PrintCompilation: the start, the failure or the retirement of the compilation.
struct Printed
{
    Compilation compilation;
    bool isFromXlog = false;
    // The line above its machine code.
    bool isCodeHeader = false;
};

// A line of -XX:+PrintInlining. Placing it takes class files, and comes later.
struct PrintedVerdict
{
};

struct RuntimeEventsDone
{
    Millis time = NoTime;
};

struct LogDone
{
};

struct Damage
{
    std::uint64_t offset = 0;
};

using Any = std::variant<LogStart, Header, Writer, ThreadFile, ThreadStart, Queued, Installed, CodeStart, Task, Retired,
                         FiredTrap, ForcedDeopt, Printed, PrintedVerdict, ClassOrigin, BrokenDependency, GivenUp,
                         CodeCacheEvent, RuntimeEventsDone, LogDone, Damage>;

} // namespace Fact

// One block of the file, parsed on its own. Its ids count in its own symbols.
struct Batch
{
    Symbols symbols;
    std::vector<Fact::Any> facts;
    DecisionChunk decisions;
};

} // namespace jitlens
