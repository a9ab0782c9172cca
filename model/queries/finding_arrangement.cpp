#include "model/queries/finding_arrangement.h"

#include "model/text/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace jitlens {
namespace {

std::string groupNameOf(const Finding& finding, FindingGrouping grouping)
{
    if (grouping == FindingGrouping::ByKind)
        return std::string(finding.rule->name);
    if (!finding.method)
        return "The whole run";
    const MethodName& method = *finding.method;
    return grouping == FindingGrouping::ByClass ? method.holder : method.holder + '.' + method.javaMember();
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
