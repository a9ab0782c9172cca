#pragma once

#include "model/findings/rule.h"

namespace jitlens {

constexpr const char* CompileHugeMethods = "-XX:-DontCompileHugeMethods";

// Of a site with Obstacle::CalleeNeverCompiled, for the rule about methods that stay below the top tier.
Diagnosis hugeCallee(const JitLog& log, const SiteGroup& site);

} // namespace jitlens
