#include "model/source/source_map.h"

#include "model/text/wording.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace jitlens {
namespace {

// The number after the sign; lines are 16 bits in a class file.
int numberAfter(std::string_view text, std::string_view sign, int absent)
{
    std::uint16_t number = absent;
    if (const auto at = text.find(sign); at != std::string_view::npos)
        std::from_chars(text.data() + at + sign.size(), text.data() + text.size(), number);
    return number;
}

} // namespace

SourceMap::SourceMap(std::string_view text)
{
    std::map<int, std::string> files;
    bool namesCalls = false;
    char section = 0;
    int file = 0;
    for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != std::string_view::npos; start = end + 1) {
        const auto line = trimmed(text.substr(start, end - start));
        const auto colon = line.find(':');
        if (line.size() > 1 && line.starts_with('*')) {
            section = line[1];
            namesCalls = section == 'S' ? line.ends_with("Debug") : namesCalls;
        } else if (section == 'F' && line.starts_with("+ ")) {
            files[numberAfter(line, "+ ", 0)] = line.substr(line.find(' ', 2) + 1);
        } else if (section == 'L' && colon != std::string_view::npos) {
            // INPUT#FILE,REPEATS:OUTPUT,STEP
            const auto input = line.substr(0, colon);
            const auto output = line.substr(colon);
            file = numberAfter(input, "#", file);
            const int step = std::max(numberAfter(output, ",", 1), 1);
            const int count =
                static_cast<int>(std::min<std::int64_t>(std::int64_t{numberAfter(input, ",", 1)} * step, UINT16_MAX));
            const Range range{namesCalls, files[file], numberAfter(input, "", 0), numberAfter(output, ":", 0), count};
            if (range.inputLine != range.first || (file != 1 && !namesCalls))
                m_ranges.push_back(range);
        }
    }
}

SourceMap::Borrowed SourceMap::find(int line) const
{
    Borrowed borrowed;
    for (const Range& range : m_ranges) {
        if (line < range.first || line >= range.first + range.count)
            continue;
        if (range.namesCall) {
            borrowed.callLine = range.inputLine;
        } else {
            borrowed.file = range.file;
        }
    }
    return borrowed;
}

} // namespace jitlens
