#include "model/flow/compiled_flow.h"

namespace jitlens {

Pruning::Pruning(std::span<const Event* const> finalEvents)
{
    for (const Event* event : finalEvents) {
        if (const auto* branch = std::get_if<BranchDetail>(&event->detail)) {
            m_byBci[event->bci].wasTaken |= branch->taken > 0;
            m_byBci[event->bci].wasNotTaken |= branch->notTaken > 0;
        } else if (event->kind == EventKind::Trap) {
            m_byBci[event->bci].hasBranchTrap |= event->cause == Cause::UntakenBranch;
            m_byBci[event->bci].isNeverPassed |=
                event->cause == Cause::UnloadedClass || event->cause == Cause::UnreachedCode;
        }
    }
}

Pruning::Seen Pruning::at(const Instruction& instruction) const
{
    const auto found = m_byBci.find(instruction.bci);
    return found == m_byBci.end() ? Seen() : found->second;
}

bool Pruning::isReplacedByTrap(const Instruction& instruction) const
{
    // At a cast or a call, such a trap can guard one case among others.
    return instruction.allocates() && at(instruction).isNeverPassed;
}

bool Pruning::isCompiled(const Instruction& from, EdgeKind kind) const
{
    return !isReplacedByTrap(from) && (!at(from).hasBranchTrap || mayHaveRun(from, kind));
}

bool Pruning::mayHaveRun(const Instruction& from, EdgeKind kind) const
{
    const Seen here = at(from);
    if (here.wasTaken == here.wasNotTaken || kind == EdgeKind::Exception)
        return true;
    return kind == EdgeKind::Jump ? here.wasTaken : here.wasNotTaken;
}

} // namespace jitlens
