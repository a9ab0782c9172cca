#pragma once

#include "model/loops/machine_loops.h"

namespace jitlens {

struct VectorWidth
{
    // 0 for scalar code.
    int bits = 0;
    bool isOfVectorApi = false;
    // Beside its vectors, it stores single elements.
    bool hasScalarStores = false;
};

// Of the loop's own work. Scalar floating point, spills, the clearing of a new array and the JDK's string intrinsics
// use vector registers too, and do not count.
VectorWidth vectorWidthOf(const MachineLoops& loops, const MachineLoop& loop, const InlinedCode& code);

} // namespace jitlens
