#pragma once

#include "model/findings/finding.h"

namespace jitlens {

// With fewer samples of Java threads, chance would decide the order.
constexpr std::int64_t SamplesForRanking = 100;

// By cost, with those of one cause grouped and the negligible ones marked. Without samples, and among equals: the
// application's code first, then by the rule's rank, then by count.
void rankFindings(std::vector<Finding>& findings);

// "38% (412 samples), in the interpreter or in C1's code." Empty without a cost.
std::string costText(const Finding& finding);
// All of it in one paragraph, but for its place.
std::string paragraphOf(const Finding& finding);
// Whether the JIT is the problem, in a sentence or two. Empty without samples.
std::string verdictOn(const std::vector<Finding>& findings, RunPart& part);

} // namespace jitlens
