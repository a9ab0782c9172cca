#pragma once

#include "model/findings/rule.h"

namespace jitlens {

// For repeated_deopt: code that is lost again and again, where no log has the instruction that failed.
Diagnoses repeatedLosses(RunPart& part);

} // namespace jitlens
