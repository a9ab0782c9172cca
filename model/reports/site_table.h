#pragma once

#include "model/instrument/site_groups.h"
#include "model/table/table.h"

#include <algorithm>

namespace jitlens {

// Adds the site's columns, and leads each row to its hottest copy.
inline TableOf<SiteGroup>& addSite(TableOf<SiteGroup>& table, const JitLog& log)
{
    return table
        .place(
            [&log](const SiteGroup& row) { return log.name(row.hottest.site().method).lineAt(row.hottest.event->bci); })
        .column("method", "Method", [&log](const SiteGroup& row) { return log.name(row.hottest.site().method); })
        .column("bci", "bci", [](const SiteGroup& row) { return row.hottest.event->bci; })
        .locate([&log](const SiteGroup& row) { return locationOf(log, row.hottest); });
}

inline auto reasonOf(const JitLog& log)
{
    return [&log](const SiteGroup& row) { return log.text(row.hottest.event->reason); };
}

// By the profile's count, then by copies.
inline TableOf<SiteGroup> rankedTable(std::vector<SiteGroup> rows)
{
    std::ranges::stable_sort(rows, [](const SiteGroup& left, const SiteGroup& right) {
        return std::pair(countOf(left.hottest), left.copies) > std::pair(countOf(right.hottest), right.copies);
    });
    return TableOf(std::move(rows));
}

} // namespace jitlens
