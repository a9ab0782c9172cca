#pragma once

#include "model/assembly/machine_code.h"
#include "model/run/run.h"

namespace jitlens {

// The machine loop with the most samples, not counting those of the loops inside it.
struct HottestLoop
{
    // With names for its loops.
    std::shared_ptr<const MachineCode> code;
    // By instruction. All are, if the hottest code is in no loop.
    std::vector<bool> isInLoop;
    // "The hottest loop has 97% (412 samples) of the Java threads' time."
    std::string summary;
};

// Throws InputError if no sample is in machine code that the run has.
HottestLoop queryHottestLoop(const Run& run, Syntax syntax);

} // namespace jitlens
