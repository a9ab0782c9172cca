#pragma once

#include "model/assembly/machine_code.h"

namespace jitlens {

// Capstone, and Zydis for the x86 instructions that Capstone refuses: version 4 lacks some of AVX-512.
class InstructionDecoder
{
public:
    // Throws InputError if Capstone was built without the architecture.
    InstructionDecoder(Architecture architecture, Syntax syntax);
    ~InstructionDecoder();

    // The instruction at the start of the bytes.
    std::optional<MachineInstruction> decode(std::string_view bytes, std::uint64_t address);

private:
    struct Libraries;

    Architecture m_architecture;
    std::unique_ptr<Libraries> m_libraries;
};

} // namespace jitlens
