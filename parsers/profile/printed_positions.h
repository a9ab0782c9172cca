#pragma once

#include "model/assembly/assembly_builder.h"
#include "parsers/profile/profile_builder.h"

namespace jitlens {

// The frames at each instruction of the code that the JVM printed into its log. It keeps no instructions.
class PrintedPositions
{
public:
    PrintedPositions(const AssemblyBuilder& assemblies, ProfileBuilder& builder);

    // Outermost first. None if the code was not printed, or the instruction has no position.
    void addFramesAt(CompilationId compilation, std::uint64_t address, std::vector<StackFrame>& frames);

private:
    struct Stretch
    {
        std::uint64_t start = 0;
        PositionId position = PositionId::None;
    };

    struct Code
    {
        std::vector<Stretch> stretches;
        std::vector<StackFrame> frames; // by position, with the caller's position as its caller
    };

    Code read(CompilationId compilation);

    const AssemblyBuilder& m_assemblies;
    ProfileBuilder& m_builder;
    std::unordered_map<CompilationId, Code> m_code;
};

} // namespace jitlens
