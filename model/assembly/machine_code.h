#pragma once

#include "model/bytecode/listing.h"

#include <algorithm>

namespace jitlens {

enum class Architecture : std::uint8_t { Other, X86, X86_64, AArch64 };
constexpr std::array<std::string_view, 4> ArchitectureNames{"", "x86", "x86-64", "aarch64"};

enum class Syntax : std::uint8_t { Intel, Att };
constexpr std::array<std::string_view, 2> SyntaxNames{"intel", "att"};

// Where control goes after an instruction.
enum class Flow : std::uint8_t { Next, Call, Branch, Jump, Return, Halt };

enum class MachineRole : std::uint8_t { Plain, JavaCall, RuntimeCall, Trap, Poll, Vector, Padding, Data };
constexpr std::array<std::string_view, 8> MachineRoleNames{"",     "call",   "runtime_call", "trap",
                                                           "poll", "vector", "padding",      "data"};

enum class Certainty : std::uint8_t {
    Exact,
    Approximate, // the hex leaves open whether the JVM meant this instruction or the next
    Inferred,    // the JVM names only the last instruction of a bytecode, and this one leads up to it
};

enum class PositionId : std::uint32_t { None = UINT32_MAX };

// One line of a frame list: a bytecode, at one inline path.
struct CodePosition
{
    PositionId caller = PositionId::None; // an earlier one
    std::string holder;
    std::string name;
    int bci = EntryBci;
    int line = Unknown;
    std::string bytecode; // "getfield side"; only the innermost of a list has it

    // The list has no descriptors. These are what the compilation's inline tree makes of it.
    FrameId frame = FrameId::None;
    MethodId method = MethodId::None;
    // As the log spells it, or else the list.
    MethodName named;
};

constexpr std::string_view WhyUndecodable = "data, or an instruction that the decoder does not know";

struct MachineInstruction
{
    std::uint64_t address = 0;
    std::uint32_t size = 0;
    std::string bytes; // empty where hsdis did the decoding
    std::string mnemonic;
    std::string operands;
    std::string_view whyData; // set for bytes that are not shown as an instruction
    Flow flow = Flow::Next;
    std::uint64_t target = 0; // of a direct jump or call

    std::vector<std::string> comments; // the JVM's, but for the frames
    std::string relocation;            // "runtime_call UncommonTrapBlob"
    bool hasOopMap = false;
    PositionId position = PositionId::None;
    Certainty certainty = Certainty::Exact;

    MachineRole role = MachineRole::Plain;
    std::string remark;        // a call's target or a trap's reason
    std::string sourceTarget;  // a call's target for people, where the source names it in another way
    int targetIndex = Unknown; // of a jump within this code
    int trapIndex = Unknown;   // of a branch, one side of which leads straight to a trap's call
    bool trapsUnlessTaken = false;
    int label = 0; // counts from 1
    int loopDepth = 0;
    int loopSize = 0; // at a loop's head: the instructions of its body
    // At a loop's head, once the compilation is inspected: "main loop of line 12".
    std::string loopName;
    bool headsMainLoop = false;

    const std::string& remarkForPeople() const { return sourceTarget.empty() ? remark : sourceTarget; }
    std::string text() const { return operands.empty() ? mnemonic : mnemonic + ' ' + operands; }
};

struct CodeSection
{
    std::string name;
    std::uint64_t address = 0;
    std::vector<std::string> notes; // where the parameters arrive
};

// One nmethod, as the JVM printed it or the agent copied it.
struct MachineCode
{
    CompilationId compilation{};
    Architecture architecture = Architecture::Other;
    bool isFromHsdis = false;
    bool isFromAgent = false;
    std::vector<MachineInstruction> instructions; // by address
    std::vector<CodePosition> positions;
    std::vector<CodeSection> sections; // by address
    std::uint64_t stubsAddress = UINT64_MAX;
    // Not only calls and safepoints have frames.
    bool hasAllPositions = false;
    std::vector<Notice> notices;
    std::string problem; // why the log's text could not be read

    const CodePosition& position(PositionId id) const { return positions[toIndex(id)]; }
    // The first instruction at or after the address.
    int indexFrom(std::uint64_t address) const
    {
        const auto isBefore = [&](const MachineInstruction& each) { return each.address < address; };
        return static_cast<int>(std::ranges::partition_point(instructions, isBefore) - instructions.begin());
    }
};

// Whether a call or a trap that it does not have is not in the compilation.
inline bool canTellWhatIsAbsent(const MachineCode& code)
{
    return !code.instructions.empty() && code.problem.empty() && code.architecture == Architecture::X86_64
           && (code.isFromAgent || code.stubsAddress <= code.instructions.back().address);
}

class MachineCodeSource
{
public:
    virtual ~MachineCodeSource() = default;
    virtual bool holds(const Compilation& compilation) const { return compilation.isPrinted(); }
    // For a source that should hold all code: why it lacks some. Otherwise empty.
    virtual std::string whyMissing() const { return {}; }
    // The instructions with the JVM's comments on them, and nothing made of those yet. None for code that it lacks.
    virtual MachineCode read(const Compilation& compilation, Architecture architecture, Syntax syntax) const = 0;
};

} // namespace jitlens
