#pragma once

#include "model/analysis/jump_arrows.h"
#include "model/assembly/machine_code.h"

namespace jitlens {

// Machine code as the window and the exports show it.
struct AssemblyRow
{
    enum class Kind : std::uint8_t {
        Section,
        Note,
        Stubs, // heads the stubs, or stands for them
        Label,
        Instruction,
    };

    Kind kind{};
    int instruction = 0; // the row's own, or the one that follows it
    int repeats = 1;     // a run of padding takes one row
    std::string_view text;
};

std::vector<AssemblyRow> assemblyRows(const MachineCode& code, bool showsStubs);
// The row that shows an instruction.
int rowOfInstruction(const std::vector<AssemblyRow>& rows, int instruction);
// The jumps that close a loop, and the short ones. Those to distant slow paths would hide them.
std::vector<JumpArrow> nearJumps(const MachineCode& code, const std::vector<AssemblyRow>& rows);

} // namespace jitlens
