#include "model/queries/profile_query.h"

#include "model/reports/flame.h"
#include "model/reports/hot_code.h"

namespace jitlens {

ProfileResult queryProfile(const Run& run, const Filter& filter)
{
    RunPart part(run, filter);
    const SharedSampledCode code = sampledCodeOf(part);
    if (!code)
        return {.whyEmpty = part.whyNoSamples()};
    ProfileResult result{.code = code,
                         .basis = samplesInWords(code->heat()),
                         .notices = noticesOf(code->profile().info()),
                         .split = timeSplitOf(part),
                         .methods = hotMethods(part, code),
                         .lines = hotLines(part, code),
                         .threads = threadTable(part),
                         .flame = flameChart(part, code)};
    result.methods.title = "Hot methods";
    result.lines.title = "Hot lines";
    result.threads.title = "Threads";
    return result;
}

} // namespace jitlens
