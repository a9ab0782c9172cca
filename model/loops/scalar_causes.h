#pragma once

#include "model/loops/loop_shape.h"
#include "model/loops/loop_verdict.h"

namespace jitlens {

// What C2 made of a scalar loop.
struct ScalarCode
{
    const LoopVerdict& verdict;
    // It has a counter that moves by a constant.
    bool isCounted = false;
    int instructions = 0;
    // Beside its own test, it has a branch or a conditional move.
    bool makesChoices = false;
};

// At most one of each kind, in the order of the kinds. None where the cause is unknown.
std::vector<ScalarCause> scalarCausesOf(const LoopShape& shape, const ScalarCode& code);
// It adds or multiplies floating-point values into one, whose order Java fixes.
bool hasFloatReduction(const LoopShape& shape);

} // namespace jitlens
