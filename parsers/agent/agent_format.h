#pragma once

#include <cstdint>

// All that the agent and its reader share. docs/agent-file.md describes each record.
namespace jitlens::AgentFormat {

constexpr char Magic[8] = {'J', 'I', 'T', 'L', 'E', 'N', 'S', '\x1a'};
constexpr std::uint32_t Version = 1;
// Of a stack; the outer ones are left out.
constexpr int MostFrames = 512;

enum class Record : std::uint8_t {
    Start = 1,
    Property,
    Class,
    ClassFile,
    ConstantPool,
    Bytecode,
    Code,
    CodeUnloaded,
    Stub,
    Frames,
    Thread,
    Sample,
    Allocation,
    Note,
    End,
    Exceptions,
};

// How a sample got its Java stack.
enum class StackSource : std::uint8_t {
    NoJavaThread,
    NoJavaFrames, // a Java thread that runs none, such as a compiler's
    Failed,
    Walked,
    FromCaller,   // the top frame was a stub's or half built, and is left out
    Deoptimising, // the JVM walks no stack meanwhile
};

// What Agent_OnAttach returns, and the JVM passes on.
enum class AttachResult : std::int32_t { Done = 0, BadOptions = 101, Busy, CannotWrite, NotSupported };

} // namespace jitlens::AgentFormat
