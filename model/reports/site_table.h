#pragma once

#include "model/instrument/site_groups.h"
#include "model/table/table.h"

namespace jitlens {

// Adds the site's columns, and leads each row to its telling copy.
inline TableOf<SiteGroup>& addSite(TableOf<SiteGroup>& table, const JitLog& log)
{
    return table
        .column("method", "Method", [&log](const SiteGroup& row) { return log.name(row.telling.site().method); })
        .column("bci", "bci", [](const SiteGroup& row) { return row.telling.event->bci; })
        .locate([&log](const SiteGroup& row) { return locationOf(log, row.telling); });
}

inline auto reasonOf(const JitLog& log)
{
    return [&log](const SiteGroup& row) { return log.text(row.telling.event->reason); };
}

// By the profile's count, then by copies.
inline TableOf<SiteGroup> rankedTable(std::vector<SiteGroup> rows)
{
    std::stable_sort(rows.begin(), rows.end(), [](const SiteGroup& left, const SiteGroup& right) {
        return std::pair(countOf(left.telling), left.copies) > std::pair(countOf(right.telling), right.copies);
    });
    return TableOf(std::move(rows));
}

} // namespace jitlens
