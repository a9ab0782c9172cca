#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace jitlens {

enum class TokenKind : std::uint8_t { Keyword, Literal, Comment, Annotation };

// A stretch of a line, in bytes. What no token covers is plain.
struct Token
{
    TokenKind kind{};
    std::uint32_t start = 0;
    std::uint32_t end = 0;
};

// Each line's tokens, for Java, Kotlin, Scala or JavaScript by the file's name. Other languages get none.
std::vector<std::vector<Token>> highlight(const std::vector<std::string>& lines, std::string_view fileName);

} // namespace jitlens
