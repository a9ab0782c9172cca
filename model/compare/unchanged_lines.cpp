#include "model/compare/unchanged_lines.h"

#include "model/compare/alignment.h"
#include "model/text/wording.h"

namespace jitlens {

std::vector<int> unchangedLines(const std::vector<std::string>& before, const std::vector<std::string>& after)
{
    const auto itemsOf = [](const std::vector<std::string>& lines) {
        // Statements decide, and not the braces between them.
        constexpr std::size_t mostWeight = 40;
        std::vector<AlignedItem> items;
        items.reserve(lines.size());
        for (const std::string& line : lines) {
            const std::string_view text = trimmed(line);
            items.push_back({std::string(text), static_cast<int>(std::min(1 + text.size(), mostWeight))});
        }
        return items;
    };
    std::vector<int> numbers(before.size() + 1, Unknown);
    for (const Both<int>& pair : align({itemsOf(before), itemsOf(after)}))
        numbers[pair[Old] + 1] = pair[New] + 1;
    return numbers;
}

} // namespace jitlens
