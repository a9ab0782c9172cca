#pragma once

#include "parsers/log/log_input.h"

#include <optional>

namespace jitlens {

// A text file's lines, without their ends or a byte order mark. Throws InputError, and what progress throws.
class LineReader
{
public:
    LineReader(const LogInput& input, std::function<void(std::uint64_t bytesDone)> progress);

    // It lasts until the next call. Nothing at the file's end.
    std::optional<std::string_view> next();
    // The line just given is the last, and has no end.
    bool isCutOff() const { return m_isCutOff; }

private:
    bool readMore();

    const LogInput& m_input;
    std::function<void(std::uint64_t)> m_progress;
    std::string m_buffer;
    std::size_t m_next = 0;
    std::uint64_t m_offset = 0;
    bool m_isCutOff = false;
};

constexpr std::string_view ByteOrderMark = "\xef\xbb\xbf";

} // namespace jitlens
