#pragma once

#include "model/compare/change.h"
#include "model/instrument/filter.h"
#include "model/run/run.h"

namespace jitlens {

// Gives each change its samples and ranks by them, if both runs have some. A change that costs much more than before
// is no longer set apart. Of the filter, only times and threads apply.
void addCosts(Diff& diff, const Both<const Run*>& runs, const Filter& filter = {});

} // namespace jitlens
