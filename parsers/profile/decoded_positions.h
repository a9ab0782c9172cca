#pragma once

#include "model/assembly/assembly_builder.h"
#include "parsers/profile/profile_builder.h"

namespace jitlens {

// The frames at each instruction as the assembly pane has them. It keeps no instructions.
class DecodedPositions
{
public:
    DecodedPositions(const AssemblyBuilder& assemblies, ProfileBuilder& builder);

    enum class Placement : std::uint8_t {
        AsNoted,   // by the next position that the JVM names, or not at all
        Elsewhere, // as in an allocation, or before a jump
        BeforeReturn,
    };

    Placement placementAt(CompilationId compilation, std::uint64_t address);
    // Outermost first. None if the run lacks the code, or the instruction has no position.
    void addFramesAt(CompilationId compilation, std::uint64_t address, std::vector<StackFrame>& frames);

private:
    struct Stretch
    {
        std::uint64_t start = 0;
        PositionId position = PositionId::None;
        Placement placement = Placement::AsNoted;
    };

    struct Code
    {
        std::vector<Stretch> stretches;
        std::vector<StackFrame> frames; // by position, with the caller's position as its caller
    };

    Code read(CompilationId compilation);
    // Null outside the code.
    const Stretch* stretchAt(CompilationId compilation, std::uint64_t address);

    const AssemblyBuilder& m_assemblies;
    ProfileBuilder& m_builder;
    std::unordered_map<CompilationId, Code> m_code;
};

} // namespace jitlens
