#pragma once

#include "model/compare/comparison.h"

namespace jitlens {

// Firings from which a trap is more than a part of warming up.
constexpr std::int64_t RepeatedFirings = 10;

// What is no single decision: fired traps, the tier that a method ends in, and the size of its code.
std::vector<Change> methodChanges(Comparison& comparison, const MethodPattern& scope);

} // namespace jitlens
