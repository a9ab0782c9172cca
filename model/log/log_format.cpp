#include "model/log/log_format.h"

#include "model/log/vm_info.h"

#include <fmt/format.h>

namespace jitlens {

std::string limitsOfText(const LogFormat& format)
{
    if (format.text == LogText::Truffle) {
        return fmt::format(
            "A Truffle trace has no compile ids, so JITLens numbers the compilations. It does not say where a call "
            "stands, and that code was lost is often inferred from its being compiled again.{}{}",
            format.textHasInlining ? "" : " For inlining, run with --engine.TraceInlining.",
            format.tellsDeopts
                ? ""
                : " For each transfer to the interpreter, run with --engine.TraceTransferToInterpreter.");
    }
    if (format.text == LogText::OpenJ9) {
        return fmt::format(
            "OpenJ9's log has no compile ids, so JITLens numbers the compilations. It has no reasons for "
            "inlining, and no branches, eliminations or deoptimisations.{}",
            format.textHasInlining ? "" : " For inlining, run with -Xjit:verbose={compilePerformance|inlining}.");
    }
    const char* limits = "lists compilations and retirements only. For inlining, branches and fired traps";
    if (format.textLacksCompilations)
        limits =
            "has inlining decisions, but does not say which methods were compiled; -XX:+PrintCompilation adds that. "
            "For counts, branches, eliminations and deoptimisations too";
    else if (format.textHasInlining)
        limits = "has compilations and inlining decisions only. For counts, branches, eliminations and fired traps";
    return fmt::format("This text {}, run with {} and open the hotspot_pid<N>.log.{}", limits, LoggingFlags,
                       format.textLacksFailures
                           ? " -Xlog does not say that a compilation failed, so some that are listed may have."
                           : "");
}

} // namespace jitlens
