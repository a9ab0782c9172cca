#pragma once

#include <string>
#include <vector>

namespace jitlens {

// Kotlin and Scala 3 number the lines of an inline function from past the end of the file that calls it. A class's
// SourceDebugExtension (JSR 45) says what those numbers stand for.
class SourceMap
{
public:
    struct Borrowed
    {
        std::string file; // of the inline function; empty if the map does not say
        int callLine = 0; // in the class's own file; 0 if the map does not say
    };

    explicit SourceMap(std::string_view text);

    // Empty for a line of the class's own.
    Borrowed find(int line) const;

private:
    struct Range
    {
        bool namesCall = false;
        std::string file;
        int inputLine = 0;
        int first = 0;
        int count = 0;
    };

    std::vector<Range> m_ranges;
};

} // namespace jitlens
