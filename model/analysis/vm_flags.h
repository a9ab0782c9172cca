#pragma once

#include "model/log/vm_info.h"

namespace jitlens {

struct FlagValue
{
    std::string name;
    std::optional<double> value; // absent if neither the log nor our table of defaults gives it
    bool isSetByUser = false;

    // "FreqInlineSize is 325", or "FreqInlineSize is the limit" without a value.
    std::string statement() const;
};

// An inlining flag as it was in the logged run. C1's flags go by their present names, and older JDKs get their own.
FlagValue flagValue(const VmInfo& vm, std::string_view name);

} // namespace jitlens
