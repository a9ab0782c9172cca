#pragma once

#include "model/dataflow/data_flow.h"

namespace jitlens {

// What an instruction takes from the operand stack and leaves on it. A long or a double has two slots.
struct StackEffect
{
    // Absent for one that moves values about, or does nothing with them.
    std::optional<Operation::Kind> kind;
    // The slots of each operand, the deepest first.
    std::vector<int> operands;
    int resultSlots = 0;
};

// Not for loads and stores of variables, iinc, checkcast, or the instructions that shuffle the stack.
StackEffect stackEffectOf(const Instruction& instruction);
// For pop, dup, swap and their like: how many slots it takes, and which of those it leaves, from the deepest.
std::optional<std::pair<int, std::string_view>> shuffleOf(std::string_view mnemonic);
// Of a type as a descriptor spells it, or as a mnemonic's first letter does.
int slotsOf(char type);

} // namespace jitlens
