#pragma once

#include "model/bytecode/counts.h"

#include <map>

// What the JVM's profiler and the agent counted, before anything is inferred.
namespace jitlens {

struct SideCounter
{
    int target = 0;
    std::optional<int> key;
    std::int64_t count = 0;
};

struct ReceiverCounter
{
    std::string className;
    std::int64_t count = 0;
};

// It can miss calls, so it is only a lower bound.
struct CallCounter
{
    // As the instruction names it. An invokedynamic has no holder.
    MethodName callee;
    std::vector<ReceiverCounter> receivers;
    std::int64_t withoutReceiver = 0;

    std::int64_t calls() const;
};

struct CountedInstruction
{
    int bci = 0;
    int opcode = Unknown;
    // Each way out of a jump, in the order of InstructionCounts::sides.
    std::vector<SideCounter> sides;
    std::unique_ptr<CallCounter> call;
};

// How often an instruction ended by an exception or the JVM's exit, and how often a handler began at it.
struct Exits
{
    std::int64_t left = 0;
    std::int64_t mayHaveLeft = 0;
    std::int64_t caught = 0;
    // The stack overflowed there.
    std::int64_t overflows = 0;
};

using ExitsByBci = std::map<int, Exits>;

struct MethodCounters
{
    MethodName name;
    std::int64_t invocations = 0;
    // So many of those may have overflowed the stack before their first instruction.
    std::int64_t doubtfulInvocations = 0;
    std::int64_t backedges = 0;
    // Every jump's target is one of them.
    std::vector<CountedInstruction> instructions;
    // Why all its counters may be too low.
    Inexact flaw = Inexact::No;

    // Adds those of another class loader's class of the same name. False if its code is not the same.
    bool add(const MethodCounters& namesake);
};

} // namespace jitlens
