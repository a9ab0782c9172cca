#include "app/agent/agent_file.h"

#include "app/agent/libc.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <atomic>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace jitlens::agent {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t UsualBufferBytes = 256 << 10;
constexpr std::size_t RecordHeadBytes = 5;

struct OutputFile
{
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    std::atomic<int> descriptor = -1;
    std::uint64_t room = 0;
    char* buffer = nullptr;
    std::size_t capacity = 0;
    std::size_t size = 0;
} output;

bool writeAll(int descriptor, const char* data, std::size_t size)
{
    while (size > 0) {
        const ssize_t written = write(descriptor, data, size);
        if (written < 0 && errno != EINTR)
            return false;
        data += written > 0 ? written : 0;
        size -= written > 0 ? written : 0;
    }
    return true;
}

void printWarning(const char* text)
{
    char line[512];
    const int length = std::snprintf(line, sizeof line, "jitlens agent: %.480s\n", text);
    writeAll(STDERR_FILENO, line, length);
}

void release()
{
    if (const int descriptor = output.descriptor.exchange(-1); descriptor >= 0)
        close(descriptor);
    std::free(output.buffer);
    output.buffer = nullptr;
    output.capacity = output.size = 0;
}

// Past the buffer, which may end in half a record. On a full disk this fails too.
void stopWriting(const char* cause, bool endsWithWholeRecord)
{
    char record[256] = {static_cast<char>(AgentFormat::Record::Note)};
    char* const text = record + RecordHeadBytes + sizeof(std::uint32_t);
    const std::uint32_t length = std::snprintf(text, 200, "The agent stopped recording: %.150s.", cause);
    const std::uint32_t recordLength = length + sizeof length;
    std::memcpy(record + 1, &recordLength, sizeof recordLength);
    std::memcpy(record + RecordHeadBytes, &length, sizeof length);
    if (endsWithWholeRecord)
        writeAll(output.descriptor, record, RecordHeadBytes + recordLength);
    printWarning(text);
    release();
}

void flushBuffer()
{
    if (output.descriptor < 0 || output.size == 0)
        return;
    if (output.size > output.room)
        return stopWriting("its file has reached its limit, which the option limit=MB raises", true);
    if (!writeAll(output.descriptor, output.buffer, output.size))
        return stopWriting(std::strerror(errno), false);
    output.room -= output.size;
    output.size = 0;
}

void appendToBuffer(const void* data, std::size_t size)
{
    if (output.descriptor < 0 || size == 0)
        return;
    if (size > output.capacity - output.size) {
        const std::size_t capacity = output.size + size + UsualBufferBytes;
        auto* larger = static_cast<char*>(std::realloc(output.buffer, capacity));
        if (!larger)
            return stopWriting("it is out of memory", true);
        output.buffer = larger;
        output.capacity = capacity;
    }
    std::memcpy(output.buffer + output.size, data, size);
    output.size += size;
}

} // namespace

bool openFile(const char* path, std::uint64_t mostBytes)
{
    // It must not block on a pipe, nor empty a file that another JVM is writing.
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, S_IRUSR | S_IWUSR);
    if (descriptor < 0)
        return false;
    const bool isInUse = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (isInUse || ftruncate(descriptor, 0) != 0 || fchmod(descriptor, S_IRUSR | S_IWUSR) != 0) {
        const int cause = isInUse ? EBUSY : errno;
        close(descriptor);
        errno = cause;
        return false;
    }
    const FileLock lock;
    output.descriptor = descriptor;
    output.room = mostBytes;
    appendToBuffer(AgentFormat::Magic, sizeof AgentFormat::Magic);
    appendToBuffer(&AgentFormat::Version, sizeof AgentFormat::Version);
    flushBuffer();
    return true;
}

void flushFile()
{
    const FileLock lock;
    flushBuffer();
}

void closeFile()
{
    const FileLock lock;
    flushBuffer();
    release();
}

bool isFileWanted()
{
    const FileLock lock;
    // glibc has had a function fstat only since 2.33.
    struct stat status{};
    return output.descriptor >= 0
           && (syscall(SYS_fstat, output.descriptor.load(), &status) != 0 || status.st_nlink > 0);
}

void giveUp(const char* partAndCause)
{
    printWarning(partAndCause);
    const FileLock lock;
    RecordWriter(lock, AgentFormat::Record::Note).text(partAndCause);
}

void writeProperty(const char* key, const char* value)
{
    const FileLock lock;
    RecordWriter(lock, AgentFormat::Record::Property).text(key).text(value);
}

FileLock::FileLock()
{
    pthread_mutex_lock(&output.mutex);
}

FileLock::~FileLock()
{
    pthread_mutex_unlock(&output.mutex);
}

RecordWriter::RecordWriter(const FileLock& /*lock*/, AgentFormat::Record kind)
    : m_start(output.size)
{
    put<AgentFormat::Record>(kind).put<std::uint32_t>(0);
}

RecordWriter::~RecordWriter()
{
    if (output.descriptor < 0)
        return;
    const std::uint32_t length = output.size - m_start - RecordHeadBytes;
    std::memcpy(output.buffer + m_start + 1, &length, sizeof length);
    if (output.size >= UsualBufferBytes)
        flushBuffer();
}

RecordWriter& RecordWriter::text(const char* text)
{
    return bytes(text, text ? std::strlen(text) : 0);
}

RecordWriter& RecordWriter::append(const void* data, std::size_t size)
{
    appendToBuffer(data, size);
    return *this;
}

} // namespace jitlens::agent
