#pragma once

#include "model/findings/finding.h"

#include <set>

// Which findings a list shows, and under which headings.
namespace jitlens {

enum class FindingGrouping : std::uint8_t { None, ByKind, ByMethod, ByClass };

struct FindingArrangement
{
    FindingGrouping grouping = FindingGrouping::None;
    // Of findings, and of whole kinds.
    std::set<std::string> hiddenKeys;
    bool showsFolded = false;
    bool showsHidden = false;

    bool hides(const Finding& finding) const;
    // The verdict sums the cost of all findings, so this adds how many of those are hidden.
    std::string qualified(const std::string& verdict, const std::vector<Finding>& findings) const;
};

struct ListedFinding
{
    Finding finding;
    // Among all findings.
    std::size_t position = 0;
    // Only the first of a group has one.
    std::string heading;
    bool isHidden = false;
};

// "Costly allocations"
std::string kindTitleOf(const Rule& kind);

// Both stay the same in another run of the same code.
std::string hidingKeyOf(const Finding& finding);
std::string hidingKeyOf(const Rule& kind);

// The ranking holds within each group, and a group stands where its first finding would.
std::vector<ListedFinding> arrangeFindings(const std::vector<Finding>& findings, const FindingArrangement& arrangement);

} // namespace jitlens
