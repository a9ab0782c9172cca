#pragma once

#include "model/log/jit_log.h"
#include "model/text/notice.h"

namespace jitlens {

// Says what a JFR file's samples show to be inlined into the method, and where it was inlined itself.
void addSampledInlining(std::vector<Notice>& notices, const JitLog& log, MethodId method);

} // namespace jitlens
