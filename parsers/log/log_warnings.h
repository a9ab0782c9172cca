#pragma once

#include "parsers/log/log_assembler.h"

namespace jitlens {

// What is missing from a log, each with its cause and its cure.
std::vector<std::string> warningsAbout(const LogCondition& condition);

} // namespace jitlens
