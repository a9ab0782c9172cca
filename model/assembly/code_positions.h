#pragma once

#include "model/assembly/machine_code.h"
#include "model/log/jit_log.h"

// Between machine instructions and bytecode, by inline frame and bci.
namespace jitlens {

// Finds each position's frame and method in the compilation's inline tree.
void resolvePositions(MachineCode& code, const JitLog& log);
// Gives a position to the instructions that lead up to one that the JVM names, and to their slow paths.
void inferPositions(MachineCode& code);

enum class LinkStrength : std::uint8_t {
    None,
    Weak, // inlined by the spot's call, or not certain
    Certain,
};

// Instructions of one frame: a single one, or those of a source line.
struct CodeSpot
{
    FrameId frame = FrameId::None;
    std::vector<int> bcis;
    // To the row that led here.
    LinkStrength strength = LinkStrength::Certain;
};

// The innermost place that the inline tree knows. Its frame is None if there is none.
CodeSpot spotOf(const MachineCode& code, const MachineInstruction& instruction);
InlinedSite siteOf(const MachineCode& code, const MachineInstruction& instruction);

// For each machine instruction.
std::vector<LinkStrength> linksTo(const MachineCode& code, const CodeSpot& spot);

// By frame, with what it inlined.
std::vector<int> bytesByFrame(const MachineCode& code, std::size_t frameCount);

// "Tour.score @21"
std::string positionText(const CodePosition& position);

} // namespace jitlens
