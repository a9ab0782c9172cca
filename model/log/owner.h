#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace jitlens {

// Whose code a class is. The nearest to the user comes first.
enum class Owner : std::uint8_t { App, Library, Jdk };
constexpr std::array<std::string_view, 3> OwnerNames{"app", "library", "jdk"};

} // namespace jitlens
