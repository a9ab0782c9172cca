#pragma once

#include <cstdint>
#include <string_view>

// What a JVM's words come to. A log's reader classifies them once, so that no analysis matches text.
namespace jitlens {

// Of a call that was not inlined, of a trap, or of a forced deoptimisation.
enum class Cause : std::uint8_t {
    Other,

    HotCalleeTooBig,
    CalleeAlreadyBig, // in machine code
    InliningTooDeep,
    InliningBudgetSpent,
    LateInliningBudgetSpent,
    CallNeverRan,
    NoDominantReceiver,
    HandleNotConstant,
    SignatureNotLoaded,
    UnbalancedMonitors,
    CallTooCold, // for a callee of its size
    ColdCalleeAlreadyCompiled,
    RecursionTooDeep,
    CalleeNotInitialised,
    InliningForbidden, // by the user's option

    NullCheck,
    RangeCheck,
    DivisionByZero,
    ArrayStoreCheck,
    ClassCheck,
    ThirdReceiver,
    SpeculatedClass,
    UntakenBranch,
    UntakenFusedBranch,
    UnreachedCode,
    UnloadedClass,
    UninitialisedClass,
    ValueOfUnloadedClass, // it was taken to be null
    IntrinsicOperand,
    CodeAging,

    LoopUpgrade, // a frame leaves C1's code for its loop's better code
    BrokenAssumption,
    FailedCheckInC1, // which has no traps: the thread retires the code, and forces its own frame out
};

// What the JVM does with the code when a trap fires.
enum class TrapEffect : std::uint8_t {
    Other,
    KeepsCode,
    Retires,
    RetiresWithoutProfiling, // the action of a wrong guess, as opposed to a check that throws
};

// Which limit on recompilations made C2 plant a trap that keeps its code.
enum class Cutoff : std::uint8_t { None, PerMethod, PerBytecode };

constexpr std::string_view cutoffFlag(Cutoff cutoff)
{
    return cutoff == Cutoff::PerMethod ? "PerMethodRecompilationCutoff" : "PerBytecodeRecompilationCutoff";
}

// Why the JVM took compiled code out of use.
enum class RetireCause : std::uint8_t {
    Unknown,
    Replaced,
    Trap,
    ClassLoading,
    CallSiteChange,
    Deoptimised, // inferred from a text, in which no better code replaced it
    Invalidated, // by Truffle
    Flushed,     // as unused
};

// Of a compilation that failed.
enum class FailureCause : std::uint8_t {
    Other,
    StaleTask,
    Temporary, // the JVM tries again by itself, or the code cache was full
};

} // namespace jitlens
