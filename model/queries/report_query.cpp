#include "model/queries/report_query.h"

#include "model/reports/code_cache.h"
#include "model/reports/timeline.h"

namespace jitlens {

ReportResult queryReport(const Run& run, const ReportRequest& request)
{
    RunPart part(run, request.filter);
    Figures figures = request.report.figures(part);
    return {std::move(figures), part.probes().warnings()};
}

Filter termsThatLogMustMatch(const Run& run, const ReportRequest& request)
{
    Filter filter = request.filter;
    const auto profile = request.report.group == ProfileGroup ? run.profile() : nullptr;
    if (!profile)
        return filter;
    std::erase_if(filter.methods, [&](const std::string& pattern) {
        RunPart part(run, {.methods = {pattern}});
        return std::ranges::any_of(profile->methods(),
                                   [&](const SampledMethod& each) { return part.selector().admits(each.name); });
    });
    return filter;
}

Chart queryTimeline(const Run& run, const Filter& filter)
{
    RunPart part(run, filter);
    return timeline(part, TimelineDetail::Full);
}

CodeCacheResult queryCodeCache(const Run& run, const Filter& filter, Millis time)
{
    RunPart part(run, filter);
    return {codeCacheUse(part), *codeCacheMap(part, time).chart};
}

} // namespace jitlens
