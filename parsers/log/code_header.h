#pragma once

#include "model/log/compilation.h"

#include <optional>

namespace jitlens {

constexpr std::string_view HeaderWithId = "Compiled method (";
// Early updates of JDK 8 print only this.
constexpr std::string_view HeaderWithAddress = "Decoding compiled method ";

// The line with which the JVM starts to print an nmethod.
struct CodeHeaderLine
{
    int compileId = Unknown;
    bool isOsr = false;
    std::uint64_t address = 0;

    bool isOf(const Compilation& compilation) const
    {
        return compileId == Unknown ? address == compilation.address : compileId == compilation.compileId;
    }
};

std::optional<CodeHeaderLine> readCodeHeader(std::string_view line);

} // namespace jitlens
