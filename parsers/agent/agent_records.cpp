#include "parsers/agent/agent_records.h"

#include "parsers/agent/record_fields.h"
#include "parsers/input_limits.h"

namespace jitlens {

AgentRecords::AgentRecords(const InputFile& input, std::uint64_t size)
    : m_input(input)
    , m_size(size)
{
}

std::string_view AgentRecords::bytesAt(std::uint64_t offset, std::size_t length)
{
    constexpr std::size_t blockBytes = 64 << 10;
    if (offset + length > m_blockOffset + m_block.size()) {
        m_block = m_input.read(offset, std::max(length, blockBytes));
        m_blockOffset = offset;
    }
    return std::string_view(m_block).substr(offset - m_blockOffset, length);
}

std::optional<AgentRecord> AgentRecords::next()
{
    const auto head = m_offset + RecordHeadBytes <= m_size ? bytesAt(m_offset, RecordHeadBytes) : std::string_view();
    if (head.size() < RecordHeadBytes)
        return std::nullopt;
    RecordFields fields(head);
    const auto kind = fields.u8();
    const RecordPlace place{m_offset + RecordHeadBytes, fields.u32()};
    // No kind is 0, but a machine that crashes can leave zeros.
    m_offset = kind == 0 ? m_size : place.offset + place.length;
    if (kind == 0 || place.length > Limits::RecordBytes)
        return AgentRecord{.place = place, .isDamaged = true};
    if (m_offset > m_size)
        return std::nullopt;
    return AgentRecord{static_cast<AgentFormat::Record>(kind), place, bytesAt(place.offset, place.length)};
}

} // namespace jitlens
