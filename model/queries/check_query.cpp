#include "model/queries/check_query.h"

#include "model/log/method_history.h"
#include "model/log/method_pattern.h"

#include <algorithm>

namespace jitlens {
namespace {

CheckResult applyRule(Checker& checker, const CheckRule& rule)
{
    using enum CheckRule::Kind;
    switch (rule.kind) {
    case Compiled:
        return checker.compiled({});
    case Tier:
        return checker.compiled(rule.number);
    case Inlined:
        return checker.inlined(rule.name);
    case Intrinsic:
        return checker.intrinsic(rule.name);
    case Eliminated:
        return checker.eliminated(rule.name);
    case Vectorised:
        return checker.vectorised();
    case NoAllocation:
        return checker.noAllocation();
    case MaxDeopts:
        return checker.maxDeopts(rule.number);
    case Baseline:
        break;
    }
    return checker.baselines(rule.openBaselines);
}

} // namespace

bool jitHasMethod(const JitLog& log, const std::string& pattern)
{
    return std::ranges::any_of(matchingMethods(log, pattern), [&](MethodId each) {
        return historyOf(log, each).wasHandedToCompiler() || !banOn(log, each).empty();
    });
}

std::vector<CheckResult> queryCheck(const Run& run, const CheckRequest& request)
{
    Checker checker(run, request.pattern, request.cures);
    std::vector<CheckResult> results;
    for (const CheckRule& rule : request.rules) {
        CheckResult& result = results.emplace_back(applyRule(checker, rule));
        result.rule = rule.title;
        if (!request.placeFailures || result.hasPassed())
            continue;
        // What has no site of its own is about the method that is judged.
        const auto methods = matchingMethods(run.log(), request.pattern.value_or("*"));
        for (CheckFailure& failure : result.failures) {
            if (!failure.location && methods.size() == 1)
                failure.location = Location{run.log().name(methods.front())};
        }
        request.placeFailures(run, result.failures);
    }
    return results;
}

} // namespace jitlens
