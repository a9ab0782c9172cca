#pragma once

#include "model/base/ids.h"
#include "model/log/cause.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <variant>

namespace jitlens {

enum class EventKind : std::uint8_t {
    InlineSuccess,
    InlineFail,
    Intrinsic,
    VirtualCall,
    DirectCall, // a statically bound call for which the JVM logged no verdict
    Branch,
    Trap,  // planted by the compiler
    Deopt, // a trap that fired
    HotThrow,
    EliminatedAllocation,
    EliminatedBoxing,
    EliminatedLock,
    StringConcat,
    ForcedDeopt,        // a running frame was deoptimised from outside
    LoopTransformation, // Graal's
    PerformanceWarning, // Truffle's
};

// As spelled in machine-readable output, in the order of EventKind.
constexpr std::array<std::string_view, 16> EventKindNames{"inline_success",
                                                          "inline_fail",
                                                          "intrinsic",
                                                          "virtual_call",
                                                          "direct_call",
                                                          "branch",
                                                          "trap",
                                                          "deopt",
                                                          "hot_throw",
                                                          "eliminated_allocation",
                                                          "eliminated_boxing",
                                                          "eliminated_lock",
                                                          "string_concat",
                                                          "forced_deopt",
                                                          "loop_transformation",
                                                          "performance_warning"};

// What voided a decision after it was logged.
enum class Overruled : std::uint8_t { No, LateInlining, Intrinsic, Retry, FailedTask, NeverCarriedOut };
constexpr std::array<std::string_view, 6> OverruledNames{"",      "late_inlining", "intrinsic",
                                                         "retry", "failed_task",   "never_carried_out"};

struct Receiver
{
    StringId className{};
    std::int32_t count = 0;
};

// The receiver classes seen at a virtual call. The JVM keeps the first two that it meets.
struct ReceiverProfile
{
    std::int32_t calls = Unknown;
    std::array<Receiver, 2> receivers{};
    // The class that a type check selects for this verdict; empty for the call as a whole.
    StringId guard{};
    // Graal gives no counts, so the numbers are parts of WholeShare.
    bool isInShares = false;
    static constexpr std::int32_t WholeShare = 1'000'000;

    std::int64_t namedCalls() const { return std::int64_t{receivers[0].count} + receivers[1].count; }
    // The JVM's counters race, so the parts can exceed the whole.
    std::int64_t allCalls() const { return std::max<std::int64_t>(calls, namedCalls()); }
    bool hasOtherReceivers() const { return calls > namedCalls(); }
};

struct CallDetail
{
    MethodId callee = MethodId::None;
    std::int32_t count = Unknown;
    FrameId inlined = FrameId::None;
    ProfileId profile = ProfileId::None;
    std::uint16_t calleeBytes = 0;
    // C1 names the declared method when it refuses a virtual call; it may have judged an override.
    bool mayBeOverridden = false;
    // A virtual call that was bound because no other implementation was loaded.
    bool isOnlyImplementation = false;
};

struct BranchDetail
{
    std::int32_t target = 0;
    std::uint32_t taken = 0;
    std::uint32_t notTaken = 0;
};

struct TrapDetail
{
    StringId action{};
    // The class that was not loaded, if the log names it.
    StringId className{};
    // Where guest code asked to leave, if Truffle's trace says.
    StringId place{};
    TrapEffect effect = TrapEffect::Other;
    // Of a planted trap.
    Cutoff cutoff = Cutoff::None;
};

struct ThrowDetail
{
    // Otherwise nothing is compiled in, and each throw is a trap.
    bool preallocated = false;
    // The profile had a failure at this very instruction, and not just somewhere in the method.
    bool hadFailedHere = false;
};

struct AllocationDetail
{
    StringId className{};
};

struct ConcatDetail
{
    std::int32_t arguments = 0;
};

struct LoopDetail
{
    std::int32_t unrollFactor = 0; // 0 unless it was unrolled in part
};

struct WarningDetail
{
    StringId place{}; // in the language's interpreter
    bool isOnlyInfo = false;
};

struct Event
{
    FrameId frame{};
    std::int32_t bci = EntryBci;
    // The JVM's words: a verdict's or trap's reason, an intrinsic's id, the kind of an eliminated lock.
    StringId reason{};
    EventKind kind{};
    Overruled overruled = Overruled::No;
    Cause cause = Cause::Other;
    std::variant<std::monostate, CallDetail, BranchDetail, TrapDetail, ThrowDetail, AllocationDetail, ConcatDetail,
                 LoopDetail, WarningDetail>
        detail;

    bool isFinal() const { return overruled == Overruled::No; }
    // Of a trap, planted or fired.
    StringId action() const { return std::get<TrapDetail>(detail).action; }
    TrapEffect trapEffect() const { return std::get<TrapDetail>(detail).effect; }
    const CallDetail* call() const { return std::get_if<CallDetail>(&detail); }
};

} // namespace jitlens
