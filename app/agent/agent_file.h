#pragma once

#include "parsers/agent/agent_format.h"

#include <cstddef>
#include <type_traits>

// The one file that the agent writes. Any thread can add to it, but no signal handler.
namespace jitlens::agent {

// False, with errno, if it cannot.
bool openFile(const char* path, std::uint64_t mostBytes);
void flushFile();
void closeFile();
// False once it is closed, deleted or full.
bool isFileWanted();
// Says in the file and on standard error which part the agent gives up.
void giveUp(const char* partAndCause);
void writeProperty(const char* key, const char* value);

// Holds the file's lock, so no call into the JVM may be made while one lives.
class FileLock
{
public:
    FileLock();
    ~FileLock();
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
};

// Writes one record, in the order of the calls.
class RecordWriter
{
public:
    RecordWriter(const FileLock& lock, AgentFormat::Record kind);
    ~RecordWriter();
    RecordWriter(const RecordWriter&) = delete;
    RecordWriter& operator=(const RecordWriter&) = delete;

    // The type is always spelled out, since it is the format.
    template <typename Number>
    RecordWriter& put(std::type_identity_t<Number> number)
    {
        return append(&number, sizeof number);
    }
    RecordWriter& pointer(const void* address) { return put<std::uint64_t>(reinterpret_cast<std::uintptr_t>(address)); }
    RecordWriter& bytes(const void* data, std::size_t size) { return put<std::uint32_t>(size).append(data, size); }
    // Null is empty.
    RecordWriter& text(const char* text);

private:
    RecordWriter& append(const void* data, std::size_t size);

    std::size_t m_start;
};

} // namespace jitlens::agent
