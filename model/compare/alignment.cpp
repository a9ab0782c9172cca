#include "model/compare/alignment.h"

#include <algorithm>
#include <cstdint>
#include <unordered_map>

namespace jitlens {

std::vector<Both<int>> align(const Both<std::vector<AlignedItem>>& sequences)
{
    std::unordered_map<std::string_view, std::size_t> numbers;
    Both<std::vector<std::size_t>> items;
    for (const int side : {Old, New}) {
        for (const AlignedItem& item : sequences[side])
            items[side].push_back(numbers.try_emplace(item.text, numbers.size()).first->second);
    }
    const auto& [before, after] = sequences;
    const auto head = static_cast<int>(std::mismatch(before.begin(), before.end(), after.begin(), after.end()).first
                                       - before.begin());
    const auto tail =
        static_cast<int>(std::mismatch(before.rbegin(), before.rend() - head, after.rbegin(), after.rend() - head).first
                         - before.rbegin());
    const auto rows = static_cast<int>(before.size()) - head - tail;
    const auto columns = static_cast<int>(after.size()) - head - tail;

    std::vector<Both<int>> pairs;
    pairs.reserve(before.size());
    for (int i = 0; i < head; ++i)
        pairs.push_back({i, i});
    // Enough for any method that a JVM compiles by default. Beyond it, the middle stays unmatched.
    constexpr std::int64_t mostCells = 32 << 20;
    if (std::int64_t{rows} * columns <= mostCells) {
        std::vector<std::vector<int>> best(rows + 1, std::vector<int>(columns + 1));
        const auto withPair = [&](int row, int column) {
            if (items[Old][head + row] != items[New][head + column])
                return -1;
            const AlignedItem& item = sequences[Old][head + row];
            return item.weight * (item.detail == sequences[New][head + column].detail ? 2 : 1)
                   + best[row + 1][column + 1];
        };
        for (int row = rows - 1; row >= 0; --row) {
            for (int column = columns - 1; column >= 0; --column)
                best[row][column] = std::max({withPair(row, column), best[row + 1][column], best[row][column + 1]});
        }
        for (int row = 0, column = 0; row < rows && column < columns;) {
            if (best[row][column] == withPair(row, column))
                pairs.push_back({head + row++, head + column++});
            else
                ++(best[row][column] == best[row + 1][column] ? row : column);
        }
    }
    for (int i = 0; i < tail; ++i)
        pairs.push_back({head + rows + i, head + columns + i});
    return pairs;
}

} // namespace jitlens
