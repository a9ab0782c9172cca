#pragma once

#include "model/log/location.h"
#include "model/run/run.h"

namespace jitlens {

// Where to start reading a run: the hottest instruction of the user's hottest method. Time in a library or the JDK
// counts for the user's method that called there. With too few samples, it is the log's most promising method.
std::optional<Location> queryFirstPlace(const Run& run);
// The hottest instruction of the method's hottest line, with all that it calls. Without samples, just the method.
Location queryHottestPlace(const Run& run, const MethodName& method);

} // namespace jitlens
