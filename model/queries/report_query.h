#pragma once

#include "model/reports/report.h"

namespace jitlens {

struct ReportRequest
{
    const Report& report;
    Filter filter;
};

struct ReportResult
{
    Figures figures;
    std::vector<std::string> warnings;
};

ReportResult queryReport(const Run& run, const ReportRequest& request);
// The filter without the method patterns that the report's samples match. The log does not name what was never
// compiled.
Filter termsThatLogMustMatch(const Run& run, const ReportRequest& request);

Chart queryTimeline(const Run& run, const Filter& filter);

struct CodeCacheResult
{
    Chart use;
    Chart map; // at the time that was asked for
};

CodeCacheResult queryCodeCache(const Run& run, const Filter& filter, Millis time);

} // namespace jitlens
