#pragma once

#include "model/log/compilation.h"

#include <optional>
#include <string>

namespace jitlens {

// Why C2 cannot keep an object in registers. It is inferred from the bytecode: the JVM does not say.
struct Escape
{
    // Where several apply, the first does: curing a later one would not help.
    enum class Kind : std::uint8_t { Thrown, Returned, Stored, Passed, ArrayLength, VariableIndex, Merged };

    Kind kind{};
    InlinedSite site;
    // "passed to far, which was not inlined: 412 bytes"
    std::string text;
    // Of a call that was not inlined.
    const Event* call = nullptr;
};

constexpr std::array<std::string_view, 7> EscapeNames{"thrown",       "returned",       "stored", "passed",
                                                      "array_length", "variable_index", "merged"};

// An instruction that makes an object, in one compilation. That of a box or a lambda is the call in the source.
struct Allocation
{
    enum class State : std::uint8_t { Eliminated, Allocated, Unknown };

    InlinedSite site;
    int line = Unknown;
    // Empty where only an intrinsic knows it, and no sample tells.
    std::string className;
    State state = State::Unknown;
    // Otherwise only the machine code shows that it is gone.
    bool isEliminationLogged = false;
    bool isFusedConcatenation = false;
    bool isBoxing = false;
    // A box, which is allocated only for a value that is not small.
    bool hasCache = false;
    // Of one that is not eliminated, in the order of their kinds. None where the cause is unknown.
    std::vector<Escape> escapes;
    // The inlined method in which its trail is lost for want of bytecode.
    std::string lostIn;
    // Of the calls that the machine code makes when the thread's buffer is full.
    std::vector<std::uint64_t> addresses;
    // The profile's count near it.
    std::int64_t count = 0;
    // Estimated from the samples since the code was installed. Absent in a run without such samples.
    std::optional<std::int64_t> bytes;
    std::int64_t samples = 0;
};

constexpr std::array<std::string_view, 3> AllocationFateNames{"eliminated", "allocated", "unknown"};

} // namespace jitlens
