#pragma once

#include "model/flow/bytecode_flow.h"
#include "model/log/event.h"

#include <map>

namespace jitlens {

// Which ways through one frame's bytecode C2 compiled, and which had run by then, as far as its log tells.
class Pruning
{
public:
    explicit Pruning(std::span<const Event* const> finalEvents);

    bool isReplacedByTrap(const Instruction& instruction) const;
    // In doubt, as for exception handlers and switches, an edge counts as compiled.
    bool isCompiled(const Instruction& from, EdgeKind kind) const;
    // False only for the side of a branch that the profile never saw.
    bool mayHaveRun(const Instruction& from, EdgeKind kind) const;

private:
    struct Seen
    {
        bool hasBranchTrap = false;
        bool isNeverPassed = false;
        bool wasTaken = false;
        bool wasNotTaken = false;
    };

    Seen at(const Instruction& instruction) const;

    std::map<int, Seen> m_byBci;
};

} // namespace jitlens
