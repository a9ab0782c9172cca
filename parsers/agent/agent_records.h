#pragma once

#include "parsers/agent/agent_format.h"
#include "parsers/input_file.h"

#include <optional>

namespace jitlens {

constexpr std::size_t AgentHeaderBytes = sizeof AgentFormat::Magic + 4;
constexpr std::size_t RecordHeadBytes = 5;

// Where a record's fields lie in the file.
struct RecordPlace
{
    std::uint64_t offset = 0;
    std::uint32_t length = 0;
};

struct AgentRecord
{
    AgentFormat::Record kind{};
    RecordPlace place;
    std::string_view bytes; // they last until the next record is read
    // It cannot be a record, and has no kind or bytes.
    bool isDamaged = false;
};

// The whole records of an agent's file, one after the other.
class AgentRecords
{
public:
    AgentRecords(const InputFile& input, std::uint64_t size);

    // Throws InputError.
    std::optional<AgentRecord> next();

private:
    std::string_view bytesAt(std::uint64_t offset, std::size_t length);

    const InputFile& m_input;
    std::uint64_t m_size;
    std::uint64_t m_offset = AgentHeaderBytes;
    std::string m_block;
    std::uint64_t m_blockOffset = 0;
};

} // namespace jitlens
