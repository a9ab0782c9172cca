#include "parsers/jfr/jfr_file.h"

#include "model/base/input_error.h"
#include "parsers/input_limits.h"

#include <fmt/format.h>

#include <QtEndian>

#include <algorithm>

namespace jitlens {
namespace {

constexpr std::uint64_t JfrHeaderBytes = 68;
constexpr std::uint64_t JfrMetadataType = 0;
constexpr std::uint64_t JfrCheckpointType = 1;

struct JfrChunk
{
    // All are offsets in the file.
    std::uint64_t firstRecord = 0;
    std::uint64_t end = 0;
    std::uint64_t lastCheckpoint = 0;
    std::uint64_t metadata = 0;
    JfrClock clock;
    bool isCut = false;
};

struct JfrRecord
{
    std::uint64_t type = 0;
    std::string_view body;
    std::uint64_t end = 0;
};

class JfrFileReader
{
public:
    JfrFileReader(const InputFile& file, const std::string& name, const JfrListener& listener)
        : m_file(file)
        , m_name(name)
        , m_listener(listener)
        , m_size(file.size())
    {
    }

    std::vector<std::string> read() &&
    {
        for (std::uint64_t offset = 0; offset < m_size;) {
            const auto chunk = chunkAt(offset);
            if (chunk)
                readChunk(*chunk);
            offset = chunk ? chunk->end : nextMagic(offset + 1);
        }
        if (!m_hasReadChunk) {
            throw InputError(fmt::format(
                "{} is a JFR recording, but is {} before the part that describes its events. Copy it again, or write a "
                "new one with \"jcmd PID JFR.dump filename=FILE\".",
                m_name, m_isCut ? "cut off" : "damaged"));
        }
        if (m_isCut) {
            return {fmt::format("{} is cut off: its JVM still runs or was killed, or the copy is incomplete. Events "
                                "whose stacks come after the cut are left out.",
                                m_name)};
        }
        if (m_isDamaged)
            return {fmt::format("{} is damaged, and some of its events are left out. Copy it again.", m_name)};
        return {};
    }

private:
    // They last until the next call. Fewer at the file's end.
    std::string_view bytesAt(std::uint64_t offset, std::size_t length)
    {
        constexpr std::size_t blockBytes = 32 << 10;
        if (offset < m_blockStart || offset + length > m_blockStart + m_block.size()) {
            m_block.resize(std::max(length, blockBytes));
            m_block.resize(m_file.read(offset, m_block.data(), m_block.size()));
            m_blockStart = offset;
            if (m_listener.progress)
                m_listener.progress(m_bytesDone);
        }
        return std::string_view(m_block).substr(offset - m_blockStart, length);
    }

    std::uint64_t nextMagic(std::uint64_t offset)
    {
        while (offset < m_size && bytesAt(offset, JfrMagic.size()) != JfrMagic)
            ++offset;
        return offset;
    }

    std::optional<JfrChunk> chunkAt(std::uint64_t offset)
    {
        const auto header = bytesAt(offset, JfrHeaderBytes);
        if (header.size() < JfrHeaderBytes || !header.starts_with(JfrMagic)) {
            (header.size() < JfrHeaderBytes ? m_isCut : m_isDamaged) = true;
            return std::nullopt;
        }
        if (const int major = qFromBigEndian<quint16>(header.data() + 4); major != 1 && major != 2) {
            m_isDamaged = true;
            if (offset > 0)
                return std::nullopt;
            throw InputError(fmt::format("{} is a JFR recording in version {} of the format. JITLens reads version 2, "
                                         "which OpenJDK writes from 8u262 on.",
                                         m_name, major));
        }
        const auto word = [&](std::size_t index) { return qFromBigEndian<quint64>(header.data() + 8 * index); };
        const std::uint64_t size = word(1);
        // From JDK 14 on, the JVM clears this byte when it finishes the chunk.
        const bool isBeingWritten = header[64] != 0;
        const bool isCut = isBeingWritten || size <= JfrHeaderBytes || size > m_size - offset;
        return JfrChunk{.firstRecord = offset + JfrHeaderBytes,
                        .end = isCut ? m_size : offset + size,
                        .lastCheckpoint = offset + word(2),
                        .metadata = offset + word(3),
                        .clock = {.startNanos = static_cast<std::int64_t>(word(4)),
                                  .startTicks = static_cast<std::int64_t>(word(6)),
                                  .ticksPerSecond = std::max<std::int64_t>(static_cast<std::int64_t>(word(7)), 1)},
                        .isCut = isCut};
    }

    JfrRecord recordAt(std::uint64_t offset, const JfrChunk& chunk)
    {
        constexpr std::size_t longestNumber = 9;
        if (offset < chunk.firstRecord || offset >= chunk.end)
            throw FormatError("a record is outside its chunk");
        const auto size = JfrBytes(bytesAt(offset, std::min(longestNumber, chunk.end - offset))).number();
        if (size > chunk.end - offset || size > Limits::JfrRecordBytes)
            throw FormatError("a record exceeds its chunk");
        JfrBytes in(bytesAt(offset, size));
        in.number();
        const auto type = in.number();
        return {type, in.take(in.left()), offset + size};
    }

    // The header leads to the metadata and the last checkpoint, and each checkpoint to the one before.
    bool followHeader(const JfrChunk& chunk)
    try {
        const JfrRecord metadata = recordAt(chunk.metadata, chunk);
        if (metadata.type != JfrMetadataType)
            return false;
        m_metadata = metadata.body;
        for (std::uint64_t offset = chunk.lastCheckpoint, limit = chunk.end;;) {
            const JfrRecord checkpoint = recordAt(offset, chunk);
            if (checkpoint.type != JfrCheckpointType || checkpoint.end > limit)
                return false;
            m_checkpoints.emplace_back(checkpoint.body);
            JfrBytes in(checkpoint.body);
            in.number(); // its time
            in.number(); // its duration
            const auto distance = in.number();
            if (distance == 0)
                return true;
            limit = offset;
            offset += distance;
        }
    } catch (const FormatError&) {
        return false;
    }

    // Gives false if it ends at damage.
    template <typename Visit>
    bool forEachRecord(const JfrChunk& chunk, const Visit& visit)
    try {
        for (std::uint64_t offset = chunk.firstRecord; offset < chunk.end;) {
            const JfrRecord record = recordAt(offset, chunk);
            offset = record.end;
            visit(record);
        }
        return true;
    } catch (const FormatError&) {
        return false;
    }

    void searchChunk(const JfrChunk& chunk)
    {
        m_checkpoints.clear();
        forEachRecord(chunk, [&](const JfrRecord& record) {
            if (record.type == JfrMetadataType)
                m_metadata = record.body;
            else if (record.type == JfrCheckpointType)
                m_checkpoints.emplace_back(record.body);
        });
    }

    void readChunk(const JfrChunk& chunk)
    try {
        m_metadata.clear();
        m_checkpoints.clear();
        const bool isWhole = !chunk.isCut && followHeader(chunk);
        if (!isWhole)
            searchChunk(chunk);
        m_isCut |= chunk.isCut;
        const JfrTypes types = readJfrTypes(JfrBytes(m_metadata));
        JfrConstants constants(types, std::move(m_checkpoints), isWhole);
        m_hasReadChunk = true;
        if (m_listener.chunkStarts)
            m_listener.chunkStarts();
        const bool reachesEnd = forEachRecord(chunk, [&](const JfrRecord& record) {
            m_bytesDone = record.end;
            if (record.type == JfrMetadataType || record.type == JfrCheckpointType)
                return;
            if (const auto type = types.find(record.type); type != types.end())
                play({type->second.name, JfrValue(constants, type->second, JfrBytes(record.body)), chunk.clock});
            else
                m_isDamaged = true;
        });
        m_isDamaged |= !reachesEnd || !constants.isWhole();
    } catch (const FormatError&) {
        m_isDamaged = true;
    }

    void play(const JfrEvent& event)
    try {
        m_listener.event(event);
    } catch (const FormatError&) {
        m_isDamaged = true;
    }

    const InputFile& m_file;
    const std::string& m_name;
    const JfrListener& m_listener;
    const std::uint64_t m_size;
    std::string m_block;
    std::uint64_t m_blockStart = 0;
    std::uint64_t m_bytesDone = 0;
    bool m_hasReadChunk = false;
    bool m_isCut = false;
    bool m_isDamaged = false;
    // Of the current chunk.
    std::string m_metadata;
    std::vector<std::string> m_checkpoints;
};

} // namespace

std::int64_t JfrClock::milliseconds(double ticks) const
{
    constexpr double farFuture = 1e15;
    const double sinceStart = (ticks - static_cast<double>(startTicks)) / static_cast<double>(ticksPerSecond);
    const double time = static_cast<double>(startNanos) / 1e6 + sinceStart * 1e3;
    return static_cast<std::int64_t>(std::clamp(time, 0.0, farFuture));
}

std::int64_t JfrEvent::start() const
{
    return clock.milliseconds(static_cast<double>(fields["startTime"].number()));
}

std::int64_t JfrEvent::end() const
{
    return clock.milliseconds(static_cast<double>(fields["startTime"].number())
                              + static_cast<double>(fields["duration"].number()));
}

std::vector<std::string> readJfrEvents(const InputFile& file, const std::string& name, const JfrListener& listener)
{
    return JfrFileReader(file, name, listener).read();
}

} // namespace jitlens
