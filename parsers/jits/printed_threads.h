#pragma once

#include "parsers/jits/method_bodies.h"
#include "parsers/jits/printed_steps.h"

namespace jitlens {

// What the text as a whole shows of the compiler threads.
struct Threading
{
    bool namesThreads = false;
    // One compilation ran at a time.
    bool isSerial = false;
    // Those with one thread.
    std::set<Compiler> serialCompilers;
};

Threading judgeThreading(std::span<const PrintedStep> steps, LogEditor& editor, MethodBodies& classes);

} // namespace jitlens
