#include "model/escape/unseen_allocations.h"

#include "model/bytecode/opcodes.h"

#include <set>

namespace jitlens {
namespace {

std::ptrdiff_t allocationsLeftIn(const InlinedCode& code, FrameId frame)
{
    const bool isConstructor = code.methodOf(frame).name == "<init>";
    std::set<int> created;
    std::set<int> eliminated;
    for (const Event* event : code.eventsIn(frame)) {
        if (std::holds_alternative<AllocationDetail>(event->detail))
            eliminated.insert(event->bci);
        // A constructor calls that of its superclass, and the constructor of an exception has not run.
        if (!event->call() || event->call()->count == 0)
            continue;
        const MethodName callee = code.log().name(event->call()->callee);
        if ((callee.name == "<init>" && !isConstructor) || isBoxing(callee))
            created.insert(event->bci);
    }
    if (const auto* body = code.bodyOf(frame)) {
        for (const Instruction& each : body->instructions) {
            if (allocatesArray(each.opcode))
                created.insert(each.bci);
        }
    }
    return std::ssize(created) - std::ssize(eliminated);
}

} // namespace

std::vector<FrameId> framesOfUnseenAllocations(const InlinedCode& code)
{
    std::vector<FrameId> frames;
    std::vector<bool> isUnseen(code.frameCount());
    for (int i = 0; i < code.frameCount(); ++i) {
        const auto frame = toId<FrameId>(i);
        const bool isRoot = frame == FrameId::Root;
        if (!isRoot && !code.compilation().frame(frame).inlined)
            continue;
        isUnseen[i] = !code.bodyOf(frame) || (!isRoot && isUnseen[toIndex(code.callOf(frame).frame)]);
        if (isUnseen[i] && !isAllocationPlumbing(code.methodOf(frame)))
            frames.insert(frames.end(), std::max<std::ptrdiff_t>(allocationsLeftIn(code, frame), 0), frame);
    }
    return frames;
}

} // namespace jitlens
