#pragma once

#include "parsers/assembly/printed_code.h"

namespace jitlens {

// The JVM prints hex in groups of this size, and places a comment only to within one of them.
constexpr std::uint64_t HexGroupBytes = 4;

// Every byte, as part of an instruction or as data. It follows the jumps from the known entries before it tries what
// lies between, so data in the code cannot derail it. Throws InputError.
std::vector<MachineInstruction> decodeHex(const PrintedCode& printed, Syntax syntax);

} // namespace jitlens
