#pragma once

#include "model/bytecode/instruction.h"

#include <array>
#include <optional>
#include <vector>

// How often code ran, in the whole of a counted run.
namespace jitlens {

struct Listing;

// Why a count is only a range.
enum class Inexact : std::uint8_t {
    No,
    Exceptions,
    UnwatchedExceptions,
    Disagreement,
    MayHaveRaced,
    Saturated,
    NoCounters,
    UnprofiledCalls,
};
// As spelled in machine-readable output.
constexpr std::array<std::string_view, 8> InexactNames{
    "",          "exceptions",  "unwatched_exceptions", "disagreement", "may_have_raced",
    "saturated", "no_counters", "unprofiled_calls"};

// The true number is in this range.
struct Count
{
    static constexpr std::int64_t Unbounded = INT64_MAX;

    std::int64_t least = 0;
    std::int64_t most = 0;
    Inexact why = Inexact::No;

    static Count exactly(std::int64_t number) { return {number, number}; }
    static Count atLeast(std::int64_t number, Inexact why) { return {number, Unbounded, why}; }
    bool isExact() const { return least == most; }
    bool isBounded() const { return most != Unbounded; }
    Count& operator+=(const Count& other);
};

Count larger(const Count& left, const Count& right);

// One way out of a branch or a switch.
struct CountedSide
{
    int target = 0;
    std::optional<int> key; // of a switch's case
    Count count;
};

struct CountedReceiver
{
    std::string className;
    std::string plainName; // for people
    Count count;
};

struct InstructionCounts
{
    int bci = 0;
    int opcode = Unknown;
    Count executions;
    // Those that no exception ended. Of an allocation, its objects.
    Count completions;
    // A branch's are taken, then not taken. A switch's are its default, then its cases.
    std::vector<CountedSide> sides;
    // The commonest first. A call has none unless the JVM chose its target by the receiver.
    std::vector<CountedReceiver> receivers;
    // Calls that came when the JVM had no room for more classes.
    std::int64_t otherReceivers = 0;
};

// Those whose receivers the JVM looked at.
std::int64_t profiledCalls(const InstructionCounts& call);

struct MethodCounts
{
    Count entries;
    std::vector<InstructionCounts> instructions;

    // Null unless an instruction starts there.
    const InstructionCounts* at(int bci) const;
    // It has this instruction at its bci, as far as the instruction is known.
    bool holds(const Instruction& instruction) const;
};

// It can be used from any thread.
class CountSource
{
public:
    virtual ~CountSource() = default;
    // Null where the run cannot tell, as for a class that it does not have.
    virtual std::shared_ptr<const MethodCounts> countsOf(const MethodName& method) const = 0;
    // Whether its own class file shows that the method had other operands or instructions.
    virtual bool ranOtherCode(const Listing& listing) const = 0;
};

} // namespace jitlens
