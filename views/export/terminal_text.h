#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>

namespace jitlens {

namespace Ansi {
constexpr int Bold = 1;
constexpr int Faint = 2;
constexpr int Red = 31;
constexpr int Green = 32;
constexpr int Yellow = 33;
} // namespace Ansi

inline std::string painted(const std::string& text, int ansiCode, bool useColor)
{
    return useColor ? fmt::format("\x1b[{}m{}\x1b[0m", ansiCode, text) : text;
}

constexpr bool startsCharacter(char utf8Byte)
{
    return (utf8Byte & 0xc0) != 0x80;
}

inline std::size_t widthOf(std::string_view utf8)
{
    return std::ranges::count_if(utf8, startsCharacter);
}

} // namespace jitlens
