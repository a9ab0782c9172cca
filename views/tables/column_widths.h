#pragma once

#include <span>

namespace jitlens {

struct ColumnWidth
{
    int width = 0;
    // With less, its cells would say too little. A column of numbers has its full width here.
    int least = 0;
};

int leastWidthOf(std::span<const ColumnWidth> columns);
// Narrows the widest columns first, until all fit into the room or none can give more.
void squeezeColumns(std::span<ColumnWidth> columns, int room);

} // namespace jitlens
