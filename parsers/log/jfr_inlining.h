#pragma once

#include "model/log/compilation.h"
#include "parsers/log/symbols.h"

namespace jitlens {

// A jdk.CompilerInlining event. It names the caller's method, but not which inlined copy of that.
struct JfrVerdict
{
    Site site;
    MethodId callee{};
    StringId message{};
    bool isInlined = false;
};

// A compilation's inline tree, from its verdicts in their order. Counts those whose frame is not certain as unplaced.
DecisionChunk inlineTreeOf(Compilation& compilation, std::span<const JfrVerdict> verdicts, const Symbols& symbols);

} // namespace jitlens
