#pragma once

#include <array>
#include <string>
#include <vector>

namespace jitlens {

// Something that both of two compared runs have.
template <typename Value>
using Both = std::array<Value, 2>;
constexpr int Old = 0;
constexpr int New = 1;

constexpr int opposite(int side)
{
    return 1 - side;
}

struct AlignedItem
{
    std::string text;
    int weight = 1;
    // Items match without it, and count double with it.
    std::string detail;

    bool operator==(const AlignedItem&) const = default;
};

// The positions of equal items, in order, with the most weight in all.
std::vector<Both<int>> align(const Both<std::vector<AlignedItem>>& sequences);

} // namespace jitlens
