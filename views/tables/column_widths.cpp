#include "views/tables/column_widths.h"

#include <algorithm>

namespace jitlens {

int leastWidthOf(std::span<const ColumnWidth> columns)
{
    int total = 0;
    for (const ColumnWidth& column : columns)
        total += std::min(column.width, column.least);
    return total;
}

void squeezeColumns(std::span<ColumnWidth> columns, int room)
{
    const auto widthUnder = [](const ColumnWidth& column, int limit) {
        return std::min(column.width, std::max(limit, column.least));
    };
    const auto totalUnder = [&](int limit) {
        int total = 0;
        for (const ColumnWidth& column : columns)
            total += widthUnder(column, limit);
        return total;
    };
    int limit = 0;
    for (const ColumnWidth& column : columns)
        limit = std::max(limit, column.width);
    while (limit > 0 && totalUnder(limit) > room)
        --limit;
    for (ColumnWidth& column : columns)
        column.width = widthUnder(column, limit);
}

} // namespace jitlens
