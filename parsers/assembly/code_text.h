#pragma once

#include "parsers/input_file.h"

namespace jitlens {

struct CodeText
{
    std::string text;
    // The JVM went on to something else, so no more of this code will come.
    bool isWhole = false;
};

// What one thread printed about one nmethod, from its header on: unescaped, and without the other threads' text.
// Throws InputError.
CodeText readCodeText(const InputFile& log, std::uint64_t offset, std::uint64_t thread, bool isXml);

} // namespace jitlens
