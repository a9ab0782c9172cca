#include "model/queries/findings_query.h"

#include "model/findings/ranking.h"
#include "model/reports/code_cache.h"
#include "model/reports/timeline.h"

namespace jitlens {

FindingsResult queryFindings(const Run& run, const FindingsRequest& request)
{
    using Context = FindingsRequest::Context;
    RunPart part(run, request.filter);
    FindingsResult result{
        .findings = findingsOf(part), .whyEmpty = whyNoFinding(part), .isNarrowed = part.isNarrowed()};
    result.verdict = verdictOn(result.findings, part);
    if (request.context != Context::None) {
        const bool isFull = request.context == Context::Full;
        result.figures = keyFigures(part);
        result.charts.push_back(timeline(part, isFull ? TimelineDetail::Full : TimelineDetail::Brief));
        if (isFull)
            result.charts.push_back(codeCacheUse(part));
    }
    result.warnings = part.probes().warnings();
    return result;
}

} // namespace jitlens
