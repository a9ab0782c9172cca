#pragma once

#include "model/run/run.h"
#include "parsers/input_file.h"
#include "parsers/log/read_options.h"

// Gives a run its counts. Both throw InputError.
namespace jitlens {

// For a counted run that has its classes: those in its own log. Throws Cancelled too.
Run::Inputs withCountsRead(Run::Inputs inputs, std::shared_ptr<const InputFile> log, const ReadOptions& options);
// Those of another run.
Run::Inputs withCountsFrom(Run::Inputs inputs, const Run& counted);

} // namespace jitlens
