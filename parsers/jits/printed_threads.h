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
    // Those with several. A short text can leave a compiler in neither set.
    std::set<Compiler> concurrentCompilers;
    // It begins with the JVM, so no compilation runs that it does not show.
    bool showsAllStarts = false;
    int starts = 0;

    bool isKnownOf(Compiler compiler) const
    {
        return namesThreads || isSerial || serialCompilers.contains(compiler) || concurrentCompilers.contains(compiler);
    }
};

Threading judgeThreading(std::span<const PrintedStep> steps, LogEditor& editor, MethodBodies& classes);

} // namespace jitlens
