#include "model/bytecode/counts.h"

#include "model/bytecode/opcodes.h"

#include <algorithm>

namespace jitlens {

Count& Count::operator+=(const Count& other)
{
    least += other.least;
    most = isBounded() && other.isBounded() ? most + other.most : Unbounded;
    why = std::max(why, other.why);
    return *this;
}

Count larger(const Count& left, const Count& right)
{
    Count count{std::max(left.least, right.least), std::max(left.most, right.most)};
    count.why = count.isExact() ? Inexact::No : std::max(left.why, right.why);
    return count;
}

std::int64_t profiledCalls(const InstructionCounts& call)
{
    std::int64_t calls = call.otherReceivers;
    for (const CountedReceiver& receiver : call.receivers)
        calls += receiver.count.least;
    return calls;
}

const InstructionCounts* MethodCounts::at(int bci) const
{
    const auto found = std::ranges::lower_bound(instructions, bci, {}, &InstructionCounts::bci);
    return found != instructions.end() && found->bci == bci ? &*found : nullptr;
}

bool MethodCounts::holds(const Instruction& instruction) const
{
    const InstructionCounts* counted = at(instruction.bci);
    // The JVM turns a call of a method handle into an instruction of its own.
    return counted
           && (instruction.opcode == Unknown || instruction.opcode == counted->opcode
               || (isInvoke(instruction.opcode) && isInvoke(counted->opcode)));
}

} // namespace jitlens
