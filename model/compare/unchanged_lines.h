#pragma once

#include <string>
#include <vector>

namespace jitlens {

// For each line of a text, its number after edits, or Unknown if it was changed or removed. Lines count from 1, so
// the first entry is not used. Indentation does not count.
std::vector<int> unchangedLines(const std::vector<std::string>& before, const std::vector<std::string>& after);

} // namespace jitlens
