#include "parsers/log/line_reader.h"

#include "model/base/input_error.h"
#include "model/base/npos.h"
#include "parsers/input_limits.h"

#include <fmt/format.h>

namespace jitlens {

LineReader::LineReader(const LogInput& input, std::function<void(std::uint64_t)> progress)
    : m_input(input)
    , m_progress(std::move(progress))
{
    if (input.file->read(0, ByteOrderMark.size()) == ByteOrderMark)
        m_offset = ByteOrderMark.size();
}

bool LineReader::readMore()
{
    m_buffer.erase(0, m_next);
    m_next = 0;
    const auto kept = m_buffer.size();
    if (kept > Limits::RecordBytes) {
        throw InputError(
            fmt::format("{} has a line of more than {} MiB, which no JVM or profiler writes. Write it again.",
                        m_input.name, Limits::RecordBytes / Limits::MiB));
    }
    const std::size_t wanted = std::max<std::size_t>(kept, 256 << 10);
    m_buffer.resize(kept + wanted);
    const auto count = m_input.file->read(m_offset, m_buffer.data() + kept, wanted);
    m_buffer.resize(kept + count);
    m_offset += count;
    m_progress(m_offset);
    return count > 0;
}

std::optional<std::string_view> LineReader::next()
{
    auto end = m_buffer.find('\n', m_next);
    while (end == npos && readMore())
        end = m_buffer.find('\n');
    if (m_next == m_buffer.size())
        return std::nullopt;
    m_isCutOff = end == npos;
    auto line = std::string_view(m_buffer).substr(m_next, end - m_next);
    m_next = m_isCutOff ? m_buffer.size() : end + 1;
    if (line.ends_with('\r'))
        line.remove_suffix(1);
    return line;
}

} // namespace jitlens
