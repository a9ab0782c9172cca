#pragma once

#include "model/chart/histogram.h"
#include "model/instrument/run_part.h"

namespace jitlens {

// The bytes of the nmethods in use and the free room, with sweeps and the moments at which the cache was full.
Chart codeCacheUse(RunPart& part);
// Where each nmethod lies at one time, by code heap. The table refers to the log.
Figures codeCacheMap(RunPart& part, Millis time);

} // namespace jitlens
