#pragma once

#include "model/assembly/machine_code.h"

namespace jitlens {

// The argument of a call to the uncommon trap. It holds the reason's number, of which only the first few mean the same
// in every JDK.
struct TrapRequest
{
    std::size_t reasonNumber = 0;

    // Empty for the other numbers.
    std::string_view reason() const;
    // For a reason as the log spells it.
    bool mayBe(std::string_view loggedReason) const;
};

// Nothing unless the instructions before the call load a constant into its argument.
std::optional<TrapRequest> trapRequestBefore(const MachineCode& code, std::size_t call, bool isWindows);

} // namespace jitlens
