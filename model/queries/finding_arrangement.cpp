#include "model/queries/finding_arrangement.h"

#include "model/log/synthetic_names.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace jitlens {
namespace {

constexpr std::pair<std::string_view, std::string_view> FindingKindTitles[]{
    {"code_cache_full", "Full code cache"},
    {"repeated_deopt", "Repeated deoptimisations"},
    {"forced_deopt", "Forced deoptimisations"},
    {"vector_fallback", "Vector operations without an intrinsic"},
    {"callee_too_big", "Callees too big to inline"},
    {"unloaded_signature_class", "Calls that name an unloaded class"},
    {"handle_not_constant", "Handles that are not constant"},
    {"hidden_receiver", "Hidden receivers"},
    {"contradicted_profile", "Profiles that the run contradicts"},
    {"missed_receiver", "Receivers that the profile missed"},
    {"megamorphic_call", "Calls with many receiver classes"},
    {"scalar_loop", "Loops that are not vectorised"},
    {"costly_allocation", "Costly allocations"},
    {"compilation_failed", "Failed compilations"},
    {"performance_warning", "Truffle's performance warnings"},
    {"stuck_below_top_tier", "Hot code that never reached C2"},
    {"costly_exception", "Costly stack traces"},
    {"hot_throw", "Frequent exceptions"},
    {"inlining_too_deep", "Calls too deep to inline"},
    {"inlining_budget", "Spent inlining budgets"},
    {"long_compile_queue", "Long compile queue"},
    {"inlining_forbidden", "Inlining forbidden by an option"},
    {"callee_already_big", "Callees already compiled into big code"},
    {"unpredictable_branch", "Unpredictable branches"},
};

std::string groupNameOf(const Finding& finding, FindingGrouping grouping)
{
    if (grouping == FindingGrouping::ByKind)
        return kindTitleOf(*finding.rule);
    if (!finding.method)
        return "The whole run";
    const MethodName& method = *finding.method;
    return grouping == FindingGrouping::ByClass ? std::string(hostClassOf(method.holder)) : method.qualified();
}

std::vector<ListedFinding> inGroups(std::vector<ListedFinding> ranked, FindingGrouping grouping)
{
    std::vector<std::string> names;
    std::map<std::string, std::vector<ListedFinding>> members;
    for (ListedFinding& each : ranked) {
        const auto name = groupNameOf(each.finding, grouping);
        if (!members.contains(name))
            names.push_back(name);
        members[name].push_back(std::move(each));
    }
    std::vector<ListedFinding> listed;
    for (const std::string& name : names) {
        std::vector<ListedFinding>& group = members[name];
        group.front().heading = name + " · " + counted(std::ssize(group), "finding");
        std::ranges::move(group, std::back_inserter(listed));
    }
    return listed;
}

} // namespace

bool FindingArrangement::hides(const Finding& finding) const
{
    return !hiddenKeys.empty()
           && (hiddenKeys.contains(hidingKeyOf(*finding.rule)) || hiddenKeys.contains(hidingKeyOf(finding)));
}

std::string FindingArrangement::qualified(const std::string& verdict, const std::vector<Finding>& findings) const
{
    const auto hidden = std::ranges::count_if(
        findings, [&](const Finding& each) { return each.cost && each.cost->samples > 0 && hides(each); });
    if (verdict.empty() || hidden == 0)
        return verdict;
    return fmt::format("{} That includes {}.", verdict, counted(hidden, "hidden finding"));
}

std::string kindTitleOf(const Rule& kind)
{
    for (const auto& [name, title] : FindingKindTitles) {
        if (name == kind.name)
            return std::string(title);
    }
    return std::string(kind.name);
}

std::string hidingKeyOf(const Finding& finding)
{
    if (!finding.method)
        return fmt::format("{} {}", finding.rule->name, finding.wording.title);
    const MethodName& method = *finding.method;
    auto key = fmt::format("{} {}::{}{}", finding.rule->name, method.holder, method.name, method.descriptor);
    if (finding.bci)
        key += fmt::format(" @{}", *finding.bci);
    // One call can reach several methods, each with a finding of its own.
    if (finding.callee)
        key += fmt::format(" {}::{}", finding.callee->holder, finding.callee->name);
    return key;
}

std::string hidingKeyOf(const Rule& kind)
{
    return std::string(kind.name);
}

std::vector<ListedFinding> arrangeFindings(const std::vector<Finding>& findings, const FindingArrangement& arrangement)
{
    std::vector<ListedFinding> listed;
    for (std::size_t position = 0; position < findings.size(); ++position) {
        const Finding& finding = findings[position];
        const bool isHidden = arrangement.hides(finding);
        const bool isListed = isHidden ? arrangement.showsHidden : arrangement.showsFolded || !finding.isFolded();
        if (isListed)
            listed.push_back({.finding = finding, .position = position, .isHidden = isHidden});
    }
    if (arrangement.grouping == FindingGrouping::None)
        return listed;
    return inGroups(std::move(listed), arrangement.grouping);
}

} // namespace jitlens
