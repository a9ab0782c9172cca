#pragma once

#include <vector>

namespace jitlens {

// A jump between two rows. Arrows that overlap get different lanes; lane 0 is nearest to the code.
struct JumpArrow
{
    int fromRow = 0;
    int toRow = 0;
    int lane = 0;
};

// Further arrows are drawn over those in the outermost.
constexpr int MostArrowLanes = 8;

void assignLanes(std::vector<JumpArrow>& arrows);
int laneCount(const std::vector<JumpArrow>& arrows);

} // namespace jitlens
