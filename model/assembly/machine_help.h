#pragma once

#include "model/assembly/machine_code.h"

namespace jitlens {

// Each is empty where there is nothing to say.
std::string_view mnemonicHelp(const MachineInstruction& instruction, Architecture architecture);
std::string_view roleHelp(MachineRole role);
std::string_view certaintyHelp(Certainty certainty);
// A sentence for each of HotSpot's reserved registers that the instruction uses.
std::vector<std::string_view> registerHelp(const MachineInstruction& instruction, Architecture architecture);

} // namespace jitlens
