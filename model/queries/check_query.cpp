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
        results.push_back(applyRule(checker, rule));
        results.back().rule = rule.title;
    }
    return results;
}

} // namespace jitlens
