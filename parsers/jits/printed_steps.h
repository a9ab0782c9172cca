#pragma once

#include "parsers/jits/log_editor.h"
#include "parsers/log/log_input.h"

// The lines of -XX:+PrintInlining and -Xlog:jit+inlining, with the lines around them that tell whose they are.
namespace jitlens {

struct PrintedStep
{
    enum class Kind : std::uint8_t {
        Start,
        Verdict,
        Receiver,    // of the call that was judged last
        Replacement, // C1's code of this method has gone, as it does when C2 has finished with it
        Mixed,       // two threads have printed into one line, so a line may be lost
    };

    Kind kind{};
    // None where both compilers have these words.
    Compiler compiler = Compiler::None;
    bool isFromXlog = false;
    // Of a start: its thread waits for the code, as under -Xbatch.
    bool isBlocking = false;
    // JDK 25 prints all verdicts on one call in one line.
    bool continuesLine = false;
    // Its line starts with no blank.
    bool isAtMargin = false;
    bool isNearMixedLine = false;
    // Nothing if the words are cut, mixed or unknown.
    std::optional<EventKind> verdict;
    // 0 for a call in the compiled method itself; negative if the indentation fits no depth.
    int depth = 0;
    int bci = 0;
    // The callee's size; the receiver's count.
    int number = 0;
    int siteCount = 0;
    StringId holder{}; // or the receiver
    StringId name{};
    StringId words{};
    CompilationId compilation = CompilationId::None;
    // 0 unless the text tells.
    std::uint64_t thread = 0;
};

// A start names a compilation of the log, which was read from the same input. Throws InputError and Cancelled.
std::vector<PrintedStep> readPrintedSteps(const JitLog& log, const LogInput& input, LogEditor& editor,
                                          const ReadOptions& options);

} // namespace jitlens
