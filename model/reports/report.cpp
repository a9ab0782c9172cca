#include "model/reports/report.h"

#include <algorithm>

namespace jitlens {

Figures Report::figures(RunPart& part) const
{
    Figures result = make(part);
    result.table.title = title;
    const auto& warnings = part.log().warnings();
    result.table.warnings.insert(result.table.warnings.begin(), warnings.begin(), warnings.end());
    result.table.storage = part.sharedLog();
    if (result.chart) {
        result.chart->title = title;
        result.chart->storage = part.sharedLog();
    }
    return result;
}

const std::vector<Report>& reports()
{
    static const auto all = [] {
        std::vector<Report> list;
        for (const auto& some : {compilationReports(), decisionReports(), inspectionReports(), deoptReports(),
                                 totalReports(), profileReports(), sampledSiteReports()})
            list.insert(list.end(), some.begin(), some.end());
        return list;
    }();
    return all;
}

const Report* findReport(std::string_view name)
{
    const auto found = std::ranges::find_if(reports(), [&](const Report& each) { return each.name == name; });
    return found == reports().end() ? nullptr : &*found;
}

} // namespace jitlens
