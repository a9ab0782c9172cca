#pragma once

#include "model/base/ids.h"
#include "model/log/method_name.h"
#include "parsers/agent/agent_records.h"

#include <functional>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

namespace jitlens {

using AgentTime = std::uint64_t; // microseconds since 1970
using MethodKey = std::uint64_t;

struct AgentStart
{
    AgentTime time = 0;
    std::uint32_t process = 0;
    bool isAttached = false;
    std::uint32_t sampleInterval = 0;
    std::string cpu;
};

struct AgentClass
{
    std::string name; // as a log spells it
    std::string sourceFile;
    std::vector<MethodKey> methods;
};

struct AgentMethod
{
    std::size_t holder = 0; // an index into AgentFile::classes
    std::string name;
    std::string descriptor;
};

struct AgentBytecode
{
    RecordPlace place;
    std::uint64_t pool = 0;
    std::uint16_t accessFlags = 0;
    std::uint16_t bytes = 0;
};

// An nmethod, without its bytes and positions.
struct AgentCode
{
    RecordPlace place;
    AgentTime time = 0;
    MethodKey method = 0;
    std::uint64_t address = 0;
    std::uint32_t size = 0;
    int compileId = Unknown;
    int tier = Unknown;
    int osrBci = Unknown;
    int firstInstruction = Unknown;
    int verifiedEntry = Unknown;
    int stubs = Unknown;
    AgentTime unloaded = 0; // 0 if the file does not tell
};

struct AgentPosition
{
    std::uint32_t end = 0; // of the instructions that it describes
    std::uint32_t frame = 0;
};

struct AgentCodeBody
{
    std::string bytes;
    std::vector<AgentPosition> positions; // each has a frame that the file defines
};

struct AgentStub
{
    AgentTime time = 0;
    std::uint64_t address = 0;
    std::uint32_t size = 0;
    std::string name;
};

struct AgentFrame
{
    MethodKey method = 0;
    std::uint32_t caller = 0; // an earlier one; 0 is none
    std::int32_t bci = 0;
};

struct AgentExits
{
    MethodKey method = 0;
    std::uint16_t bci = 0;
    std::uint64_t left = 0;
    std::uint64_t mayHaveLeft = 0;
    std::uint64_t caught = 0;
    std::uint64_t overflows = 0;
};

// An index of what the agent wrote. Code and classes stay in the file until they are asked for.
struct AgentFile
{
    std::string path;
    std::shared_ptr<const InputFile> input;
    // A running JVM adds to the file.
    std::uint64_t indexedBytes = 0;
    std::optional<AgentStart> start;
    bool hasEnd = false;
    std::map<std::string, std::string, std::less<>> properties;

    std::vector<AgentClass> classes;
    std::unordered_map<MethodKey, AgentMethod> methods;
    std::multimap<std::string, RecordPlace> classFiles; // by name, which can be empty
    std::unordered_map<std::uint64_t, RecordPlace> pools;
    std::unordered_map<MethodKey, AgentBytecode> bytecodes;

    std::vector<AgentCode> code; // each nmethod once, in the file's order
    std::vector<AgentStub> stubs;
    std::vector<AgentFrame> frames{1}; // by number

    std::int64_t samples = 0;
    // The program counters of a few thousand samples, evenly spread over the run.
    std::vector<std::uint64_t> someSampledAddresses;
    std::int64_t lostSamples = 0;
    std::int64_t allocations = 0;
    // Only of a counted run that ended.
    std::optional<std::vector<AgentExits>> exits;
    // The agent's notes, and damage.
    std::vector<std::string> warnings;

    std::optional<MethodName> nameOf(MethodKey method) const;
    // These throw InputError, as when a new run has overwritten the file.
    std::string read(RecordPlace place) const;
    AgentCodeBody bodyOf(const AgentCode& nmethod) const;
};

// Stands for a method that no record names.
MethodName unnamedMethod(MethodKey method);

bool isAgentFile(std::string_view head);

// Reads only the file's beginning. Nothing if that is no agent's, or not written yet. Throws InputError.
std::optional<AgentStart> readAgentStart(const InputFile& input, const std::string& path);

// Takes every whole record. The callback hears how far it has come, and may throw. Throws InputError.
AgentFile readAgentFile(std::shared_ptr<const InputFile> input, std::string path,
                        const std::function<void(std::uint64_t)>& progress = {});

// "La/B;" gives "a.B", and "La/B$$Lambda.0x10;" gives "a.B$$Lambda/0x10".
std::string classNameOfSignature(std::string_view signature);

} // namespace jitlens
