#pragma once

#include "model/bytecode/format_error.h"

#include <cstdint>
#include <string_view>

namespace jitlens {

// Big-endian reads that throw FormatError instead of passing the end.
class ByteReader
{
public:
    explicit ByteReader(std::string_view bytes)
        : m_bytes(bytes)
    {
    }

    std::size_t position() const { return m_position; }
    bool atEnd() const { return m_position == m_bytes.size(); }

    std::string_view take(std::size_t count)
    {
        if (count > m_bytes.size() - m_position)
            throw FormatError("it ends in the middle of a structure");
        m_position += count;
        return m_bytes.substr(m_position - count, count);
    }

    std::string_view rest() { return take(m_bytes.size() - m_position); }

    std::uint64_t number(std::size_t width)
    {
        std::uint64_t value = 0;
        for (const char byte : take(width))
            value = value << 8 | static_cast<unsigned char>(byte);
        return value;
    }

    std::uint8_t u1() { return static_cast<std::uint8_t>(number(1)); }
    std::uint16_t u2() { return static_cast<std::uint16_t>(number(2)); }
    std::uint32_t u4() { return static_cast<std::uint32_t>(number(4)); }
    int s1() { return static_cast<std::int8_t>(u1()); }
    int s2() { return static_cast<std::int16_t>(u2()); }
    std::int32_t s4() { return static_cast<std::int32_t>(u4()); }

private:
    std::string_view m_bytes;
    std::size_t m_position = 0;
};

} // namespace jitlens
