#include "model/counts/counters.h"

#include <algorithm>

namespace jitlens {
namespace {

bool isSameCountedInstruction(const CountedInstruction& left, const CountedInstruction& right)
{
    return left.bci == right.bci && left.opcode == right.opcode && !left.call == !right.call
           && (!left.call || left.call->callee == right.call->callee)
           && std::ranges::equal(left.sides, right.sides, {}, &SideCounter::target, &SideCounter::target);
}

void addCalls(CallCounter& sum, const CallCounter& more)
{
    sum.withoutReceiver += more.withoutReceiver;
    for (const ReceiverCounter& receiver : more.receivers) {
        if (const auto known = std::ranges::find(sum.receivers, receiver.className, &ReceiverCounter::className);
            known != sum.receivers.end())
            known->count += receiver.count;
        else
            sum.receivers.push_back(receiver);
    }
}

} // namespace

std::int64_t CallCounter::calls() const
{
    std::int64_t sum = withoutReceiver;
    for (const ReceiverCounter& receiver : receivers)
        sum += receiver.count;
    return sum;
}

bool MethodCounters::add(const MethodCounters& namesake)
{
    if (!std::ranges::equal(instructions, namesake.instructions, isSameCountedInstruction))
        return false;
    invocations += namesake.invocations;
    backedges += namesake.backedges;
    flaw = std::max(flaw, namesake.flaw);
    for (std::size_t i = 0; i < instructions.size(); ++i) {
        const CountedInstruction& more = namesake.instructions[i];
        for (std::size_t side = 0; side < more.sides.size(); ++side)
            instructions[i].sides[side].count += more.sides[side].count;
        if (more.call)
            addCalls(*instructions[i].call, *more.call);
    }
    return true;
}

} // namespace jitlens
