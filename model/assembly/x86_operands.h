#pragma once

#include "model/assembly/machine_code.h"

namespace jitlens {

struct X86Operand
{
    enum class Kind : std::uint8_t { Other, Register, Memory, Immediate };

    Kind kind = Kind::Other;
    // The register, or an address's base, whatever its width: "ax", "r10", "v3" for xmm3.
    std::string base;
    bool hasIndex = false;
    // A constant, or an address's displacement.
    std::int64_t number = 0;
    // Of a vector register.
    int vectorBits = 0;

    bool isStackSlot() const { return kind == Kind::Memory && base == "sp"; }
    // Neither the stack, a constant beside the code, nor the thread.
    bool isInHeap() const { return kind == Kind::Memory && base != "sp" && base != "ip" && base != "r15"; }
    bool operator==(const X86Operand&) const = default;
};

// From Intel's or AT&T's syntax, with the destination first.
std::vector<X86Operand> x86OperandsOf(const MachineInstruction& instruction);
bool accessesOneByte(const MachineInstruction& instruction);

} // namespace jitlens
