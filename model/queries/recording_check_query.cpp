#include "model/queries/recording_check_query.h"

#include "model/log/method_pattern.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {
namespace {

struct JvmVerdict
{
    std::string jvm;
    CheckResult result;
};

// Without a pattern, the method or class that a rule names stands in for it. An intrinsic's id and an array type tell
// nothing of a JVM.
bool ruleConcerns(const JitLog& log, const CheckRule& rule, const std::optional<std::string>& pattern)
{
    using enum CheckRule::Kind;
    if (pattern)
        return jitHasMethod(log, *pattern);
    if (rule.kind == Inlined || (rule.kind == Intrinsic && rule.name.find_first_of(":.") != std::string::npos))
        return !matchingMethods(log, rule.name).empty();
    if (rule.kind == Eliminated && !rule.name.ends_with("[]"))
        return !matchingMethods(log, rule.name + "::*").empty();
    return jitHasMethod(log, "*");
}

// A launcher seldom runs long enough to have hot code of its own.
bool hasCodeToLose(const JitLog& baseline, const std::optional<std::string>& pattern)
{
    if (pattern)
        return jitHasMethod(baseline, *pattern);
    return std::ranges::any_of(baseline.compilations(), [&](const Compilation& each) {
        const auto holder = baseline.text(baseline.method(each.method).holder);
        const bool isFinalTier = each.isTopTier() || each.tier == baseline.vm().highestTier();
        return each.hasNmethod && isFinalTier && !isJdkClass(holder) && !isGeneratedClass(holder);
    });
}

CheckResult judgeByRule(const Run& run, const CheckRequest& request, const CheckRule& rule)
{
    return queryCheck(run, {request.pattern, {rule}, request.cures, request.placeFailures}).front();
}

// The baselines decide whether there is something to judge, so that a JVM which lost the method fails.
std::optional<CheckResult> judgeByBaselines(const SharedRun& run, const CheckedJvm& jvm, const CheckRequest& request,
                                            const std::function<void(const Run&)>& onJudged)
{
    std::vector<SharedRun> baselines;
    CheckRule rule{.kind = CheckRule::Kind::Baseline};
    for (const auto& open : jvm.openBaselines) {
        if (!open)
            continue;
        baselines.push_back(open());
        if (hasCodeToLose(baselines.back()->log(), request.pattern))
            rule.openBaselines.emplace_back([baseline = baselines.back()] { return baseline; });
    }
    std::optional<CheckResult> result;
    if (run && !rule.openBaselines.empty())
        result = judgeByRule(*run, request, rule);
    else if (!run && rule.openBaselines.size() == jvm.openBaselines.size())
        result = CheckResult{.failures = {{"Only the baseline has this JVM. Record the same command as there."}}};
    for (const SharedRun& baseline : baselines)
        onJudged(*baseline);
    return result;
}

std::string whyNoJvm(const CheckRule& rule, const std::optional<std::string>& pattern)
{
    const bool isBaseline = rule.kind == CheckRule::Kind::Baseline;
    if (isBaseline && !pattern)
        return "No JVM of the baseline has hot code outside the JDK, so there is nothing to compare.";
    return fmt::format("No JVM of the {} has \"{}\": it was never compiled, or has another name.",
                       isBaseline ? "baseline" : "recording", pattern.value_or(rule.name.empty() ? "*" : rule.name));
}

CheckResult joinVerdicts(const std::vector<JvmVerdict>& verdicts, std::int64_t jvmCount)
{
    constexpr std::size_t mostNamed = 5;
    CheckResult joined;
    std::vector<std::string> failed;
    std::vector<std::string> evidence;
    for (const auto& [jvm, result] : verdicts) {
        if (result.hasPassed())
            evidence.push_back(fmt::format("{}: {}", jvm, result.evidence));
        else
            failed.push_back(jvm);
        for (const auto& failure : result.failures)
            joined.failures.push_back({.text = fmt::format("{}: {}", jvm, failure.text), .place = failure.place});
    }
    // A long list of failures is cut short when it is shown.
    if (failed.size() > 1)
        joined.failures.insert(joined.failures.begin(),
                               {fmt::format("It fails in {} JVMs: {}.", failed.size(), someOf(failed, mostNamed))});
    joined.evidence =
        fmt::format("judged in {} of {}. {}", verdicts.size(), counted(jvmCount, "JVM"), someOf(evidence, mostNamed));
    return joined;
}

} // namespace

std::vector<CheckResult> queryRecordingCheck(const std::vector<CheckedJvm>& jvms, const CheckRequest& request,
                                             const std::function<void(const Run&)>& onJudged)
{
    std::vector<std::vector<JvmVerdict>> verdicts(request.rules.size());
    for (const CheckedJvm& jvm : jvms) {
        const SharedRun run = jvm.open ? jvm.open() : nullptr;
        for (std::size_t i = 0; i < request.rules.size(); ++i) {
            const CheckRule& rule = request.rules[i];
            std::optional<CheckResult> result;
            if (rule.kind != CheckRule::Kind::Baseline) {
                if (run && ruleConcerns(run->log(), rule, request.pattern))
                    result = judgeByRule(*run, request, rule);
            } else {
                result = judgeByBaselines(run, jvm, request, onJudged);
            }
            if (result)
                verdicts[i].push_back({jvm.name, std::move(*result)});
        }
        if (run)
            onJudged(*run);
    }

    const auto jvmCount = std::ranges::count_if(jvms, [](const CheckedJvm& jvm) { return jvm.open != nullptr; });
    std::vector<CheckResult> results;
    for (std::size_t i = 0; i < request.rules.size(); ++i) {
        CheckResult& result = results.emplace_back(joinVerdicts(verdicts[i], jvmCount));
        result.rule = request.rules[i].title;
        if (verdicts[i].empty())
            result.fail(whyNoJvm(request.rules[i], request.pattern));
    }
    return results;
}

} // namespace jitlens
