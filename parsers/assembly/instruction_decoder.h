#pragma once

#include "model/assembly/machine_code.h"

namespace jitlens {

// Capstone, and Zydis for the x86 instructions that Capstone refuses and for AVX-512's encoding. Of that, Capstone 4
// refuses some and misreads more: it takes an index register for a vector, and scales displacements wrongly.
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
