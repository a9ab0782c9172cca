#include "model/queries/calls_query.h"

#include "model/compare/run_decisions.h"
#include "model/log/method_pattern.h"

#include <algorithm>

namespace jitlens {

std::vector<CallVerdict> queryCallsTo(const Run& run, const std::string& calleePattern,
                                      const std::string& callerPattern)
{
    const JitLog& log = run.log();
    const auto callers = callerPattern.empty() ? std::vector<MethodId>() : matchingMethods(log, callerPattern);
    const std::set wantedCallers(callers.begin(), callers.end());
    const auto callees = matchingMethods(log, calleePattern);
    const std::set wantedCallees(callees.begin(), callees.end());
    std::vector<CallVerdict> verdicts;
    std::map<std::tuple<Site, MethodId, EventKind, Cause, int>, std::size_t> positions;
    for (const Compilation& compilation : log.compilations()) {
        for (const Event& event : compilation.decisions.events) {
            if (!event.call() || !wantedCallees.contains(event.call()->callee) || !event.isFinal())
                continue;
            const EventView call{&compilation, &event};
            if ((!callerPattern.empty() && !wantedCallers.contains(call.site().method)) || !isJudged(log, compilation))
                continue;
            const auto [position, isNew] = positions.try_emplace(
                {call.site(), event.call()->callee, event.kind, event.cause, compilation.tier}, verdicts.size());
            if (isNew)
                verdicts.push_back({call});
            ++verdicts[position->second].copies;
        }
    }
    std::ranges::stable_sort(verdicts, {}, [&](const CallVerdict& each) {
        const bool isInJdk = isJdkClass(log.text(log.method(each.call.site().method).holder));
        return std::tuple(-each.call.compilation->tier, isInJdk, isAbsorbedCall(*each.call.event));
    });
    return verdicts;
}

} // namespace jitlens
