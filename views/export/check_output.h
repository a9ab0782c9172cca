#pragma once

#include "model/check/check.h"

#include <ostream>

namespace jitlens {

void writeCheckText(std::ostream& out, const std::vector<CheckResult>& results, bool useColor);
// One suite for the log, and one case for each rule.
void writeCheckJunit(std::ostream& out, const std::vector<CheckResult>& results, const std::string& logName,
                     const std::string& pattern);

} // namespace jitlens
