#include "model/profile/where.h"

#include <algorithm>

namespace jitlens {

Where whereOfThread(std::string_view name)
{
    const auto startsName = [&](std::string_view start) { return name.starts_with(start); };
    if (std::ranges::any_of(std::array{"C1 Compiler", "C2 Compiler", "JVMCI", "Sweeper thread"}, startsName))
        return Where::Compiler;
    // The VM thread runs the pauses, and under the serial collector all the work.
    constexpr std::array collectors{"GC Thread", "GC task",   "G1 ",     "ParGC",   "CMS ",       "ZWorker",  "ZDriver",
                                    "ZDirector", "ZUnmapper", "XWorker", "XDriver", "Shenandoah", "VM Thread"};
    return std::ranges::any_of(collectors, startsName) ? Where::Gc : Where::Other;
}

} // namespace jitlens
