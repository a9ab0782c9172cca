#pragma once

#include "parsers/log/batch.h"

namespace jitlens {

// Moves a batch from its own ids to those of the whole log, adding its symbols there.
void renumber(Batch& batch, Symbols& logSymbols);

} // namespace jitlens
