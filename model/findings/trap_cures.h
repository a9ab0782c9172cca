#pragma once

#include "model/findings/observations.h"

namespace jitlens {

// Why a method's traps do not stop, and what ends them.
struct TrapCure
{
    // After the method's name.
    std::string symptom = "deoptimises again and again";
    // Empty if the log does not tell.
    std::string cause;
    std::string advice;
    std::vector<std::string> flags;
    // Each trip through the interpreter ends in an exception.
    bool throws = false;
};

// What came before the trap that stands for a method's trouble.
struct TrapHistory
{
    // How often in a row the method lost its code, and how many of those times to this very instruction.
    std::int64_t losses = 0;
    std::int64_t lossesHere = 0;
};

TrapCure cureOf(RunPart& part, const EventView& trap, const TrapHistory& history);
// The option that lifts a cutoff: back to its default if the user lowered it, else to no limit.
std::string flagToLift(const VmInfo& vm, Cutoff cutoff);

} // namespace jitlens
