#pragma once

#include "parsers/log/thread_files.h"

namespace jitlens {

// What is missing from a log, each with its cause and its cure.
std::vector<std::string> warningsAbout(const LogContents& contents, const LogCondition& condition,
                                       const ThreadFiles& threadFiles);

} // namespace jitlens
