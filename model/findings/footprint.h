#pragma once

#include "model/instrument/filter.h"
#include "model/log/method_name.h"

#include <optional>

namespace jitlens {

// When a method ran in the interpreter or in C1's code because of a problem.
struct SlowSpell
{
    std::optional<MethodName> method; // all of them, if it is absent
    Range times;
};

// Where a problem shows in samples. It leaves out the work that the program would do without the problem too.
struct Footprint
{
    enum class Kind : std::uint8_t {
        Call,           // making it, dispatching it, and entering and leaving the callee
        HandleCall,     // the same, and the handle's own code on the way
        VectorFallback, // the Vector API's Java code, called from the site's method
        Branch,         // the instruction itself
        SlowCode,       // the spells
        Trips,          // the spells, and the JVM's runtime at the sites
        ThrowingTrips,  // the same, and all that the sites call, since only a trip gets there
        Throws,         // the JVM's search for a handler, at the sites and in their callers
        Loop,           // its own machine code, which the rule counts
        Allocation,     // the instructions and the runtime at the site
        StackTraces,    // filling them in for new exceptions, which the rule counts
        Method,         // its own instructions, which the rule counts
    };

    Kind kind = Kind::SlowCode;
    std::vector<Site> sites;
    std::vector<SlowSpell> spells;
    std::int64_t countedSamples = 0;
};

} // namespace jitlens
