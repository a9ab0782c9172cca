#pragma once

#include <cstdint>

namespace jitlens {

constexpr std::uint16_t AccPrivate = 0x0002;
constexpr std::uint16_t AccStatic = 0x0008;
constexpr std::uint16_t AccFinal = 0x0010;
constexpr std::uint16_t AccBridge = 0x0040;
constexpr std::uint16_t AccNative = 0x0100;
constexpr std::uint16_t AccInterface = 0x0200;
constexpr std::uint16_t AccAbstract = 0x0400;
constexpr std::uint16_t AccSynthetic = 0x1000;

} // namespace jitlens
