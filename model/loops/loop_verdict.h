#pragma once

#include "model/log/compilation.h"

#include <optional>
#include <string>

namespace jitlens {

// What a loop's machine code does in each pass, beside the loop's own work.
struct LoopOverhead
{
    enum class Kind : std::uint8_t { RangeCheck, NullCheck, OtherCheck, Call, Allocation, Poll, Barrier, Spill };

    Kind kind{};
    // Only of a check, a call or an allocation. The copies in an unrolled loop are one.
    InlinedSite site;
    // A callee, or a trap's reason.
    std::string name;
    // "line 19"
    std::string place;
    std::vector<std::uint64_t> addresses;
};

// One of the machine loops that C2 made of a bytecode loop.
struct LoopPart
{
    enum class Role : std::uint8_t { Main, Pre, Post, VectorPost, StripMining, Outer, Copy };

    Role role{};
    std::uint64_t head = 0;
    // Of its own instructions, without those of the loops inside it. Sorted.
    std::vector<std::uint64_t> addresses;
};

constexpr std::array<std::string_view, 7> LoopPartNames{"main",         "pre",   "post", "vector_post",
                                                        "strip_mining", "outer", "copy"};

// Inferred from the bytecode and the decisions. The JVM does not say why it left a loop scalar.
struct ScalarCause
{
    // The first that applies is the one to remove first.
    enum class Kind : std::uint8_t {
        Disabled,
        OuterLoop,
        Call,
        Allocation,
        NotCounted,
        Branch,
        NoArrays,
        Objects,
        IndirectIndex,
        Stride,
        Check,
        CarriedValue,
        Operation,
        FloatReduction,
        MixedTypes,
        PlainSum,
        LargeBody,
    };

    Kind kind{};
    InlinedSite site;
    // "a call to Math.sin at line 12"
    std::string text;
    // What to try; empty where JITLens knows no cure.
    std::string_view cure;
};

constexpr std::array<std::string_view, 17> ScalarCauseNames{
    "disabled",  "outer_loop",      "call",           "allocation", "not_counted", "branch",
    "no_arrays", "objects",         "indirect_index", "stride",     "check",       "carried_value",
    "operation", "float_reduction", "mixed_types",    "plain_sum",  "large_body"};

// What became of one loop of the bytecode, in one compilation.
struct LoopVerdict
{
    enum class State : std::uint8_t { NotAnalysed, NoMachineLoop, Scalar, Vectorised };

    InlinedSite head;
    int line = Unknown;
    // As the compiled method sees it: "line 12", "Arrays.java:3204".
    std::string place;
    // The profile's count of its first test.
    std::int64_t count = 0;
    bool holdsLoops = false;
    State state{};
    // Why it is not analysed, or what stands in for it.
    std::string remark;
    std::vector<LoopPart> parts; // the main loop first

    // The rest is about the main loop.
    int vectorBits = 0;
    bool usesVectorApi = false;
    std::optional<int> elementsPerPass;
    std::vector<LoopOverhead> overheads;
    std::vector<ScalarCause> causes;
    // Of a vectorised loop: it multiplies or loads in vectors, and adds up one element at a time.
    bool addsInOrder = false;
    bool hasScalarStores = false;
    // Another main loop of it is scalar, as when C2 made one for each side of a condition.
    bool hasScalarVersion = false;

    bool hasMachineLoop() const { return state >= State::Scalar; }
    // The Vector API can run some operations as Java code, beside others in vectors.
    bool isWhollyVectorised() const
    {
        return state == State::Vectorised && !hasScalarStores
               && countOf(LoopOverhead::Kind::Call) + countOf(LoopOverhead::Kind::Allocation) == 0;
    }
    int countOf(LoopOverhead::Kind kind) const
    {
        return static_cast<int>(std::ranges::count(overheads, kind, &LoopOverhead::kind));
    }
};

constexpr std::array<std::string_view, 4> LoopStateNames{"not_analysed", "no_machine_loop", "scalar", "vectorised"};

} // namespace jitlens
