#pragma once

#include "model/assembly/machine_code.h"

namespace jitlens {

// The lines that start with a semicolon, at one address.
struct CodeComment
{
    std::uint64_t address = 0;
    // These two describe where an instruction ends.
    std::string oopMap;
    PositionId position = PositionId::None;
    // These describe where one starts.
    std::string relocation;
    std::vector<std::string> others;
};

// An nmethod's text taken apart. Without hsdis, it has bytes and no instructions yet.
struct PrintedCode
{
    MachineCode code;
    std::uint64_t hexAddress = 0;
    std::string hexBytes;
    bool isCut = false;
    std::vector<CodeComment> comments;
    // Where the JVM says that instructions start.
    std::vector<std::uint64_t> entries;
};

PrintedCode parsePrintedCode(std::string_view text, Architecture architecture);

} // namespace jitlens
