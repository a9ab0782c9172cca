#pragma once

#include "model/bytecode/format_error.h"

#include <cstdint>
#include <string_view>

namespace jitlens {

// Reads on through a JFR record. Past its end, it throws FormatError.
class JfrBytes
{
public:
    explicit JfrBytes(std::string_view bytes = {})
        : m_next(bytes.data())
        , m_end(bytes.data() + bytes.size())
    {
    }

    std::size_t left() const { return m_end - m_next; }

    std::uint8_t byte()
    {
        if (m_next == m_end)
            throw FormatError("a record ends too early");
        return static_cast<std::uint8_t>(*m_next++);
    }

    // Seven bits in each byte, the lowest first, and all eight of the ninth.
    std::uint64_t number()
    {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 56; shift += 7) {
            const std::uint64_t part = byte();
            value |= (part & 0x7f) << shift;
            if (part < 0x80)
                return value;
        }
        return value | std::uint64_t{byte()} << 56;
    }

    // Of things that follow, and take a byte or more each.
    std::size_t count()
    {
        const auto value = number();
        if (value > left())
            throw FormatError("a count exceeds its record");
        return value;
    }

    std::string_view take(std::size_t length)
    {
        if (length > left())
            throw FormatError("a record ends too early");
        m_next += length;
        return {m_next - length, length};
    }

private:
    const char* m_next;
    const char* m_end;
};

} // namespace jitlens
