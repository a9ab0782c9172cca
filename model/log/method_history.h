#pragma once

#include "model/log/jit_log.h"

namespace jitlens {

// What became of one method in the run.
struct MethodHistory
{
    // Of its own: the last at tier 4 or 1, else the last; normal before OSR.
    std::optional<CompilationId> best;
    int compilations = 0;
    int inlinedCopies = 0;
    // Traps that fired in the method's own compilations, at any inline depth.
    int deopts = 0;
    int deoptimisations = 0;
    // Its own code is C1's, and what ran in its callers is C2's copy.
    bool isOutdoneByCopy = false;
    // Compiled by C2 or Graal, on its own or inlined.
    bool reachedTopTier = false;
    // Both only in a JFR file that is opened alone.
    bool wasSampled = false;
    bool wasSampledInlined = false;

    // False for a method that the log names only as a callee.
    bool wasHandedToCompiler() const { return compilations > 0 || inlinedCopies > 0; }
    bool isListed() const { return wasHandedToCompiler() || wasSampled; }
};

MethodHistory historyOf(const JitLog& log, MethodId method);
std::optional<CompilationId> bestCompilation(const JitLog& log, MethodId method);
// Why the JVM will not compile it, at one tier or at all; empty if it would.
std::string_view banOn(const JitLog& log, MethodId method);
// Whether findings judge it: it is its method's best, or the best for its OSR entry.
bool isJudged(const JitLog& log, const Compilation& compilation);
// An OSR compilation whose method was compiled whole afterwards, from a newer profile.
bool isOutgrown(const JitLog& log, const Compilation& compilation);
// The best of those whose machine code the JVM printed.
std::optional<CompilationId> bestPrintedCompilation(const JitLog& log, MethodId method);

// Its copies in the callers' best top-tier code, the easiest to read first.
std::vector<FrameRef> topTierCopies(const JitLog& log, MethodId method);
// The code that ran once it was warm: its own at the top tier, else a top-tier caller's copy, else its own best.
// Without any, another copy or its last attempt.
std::optional<FrameRef> bestFrame(const JitLog& log, MethodId method);
// The method in the compilation with this compile_id: as its root, else its first inlined copy.
std::optional<FrameRef> frameInCompilation(const JitLog& log, MethodId method, int compileId);
// The final decisions about calls to a method, in every compilation, highest tier first.
std::vector<EventView> verdictsOnCallsTo(const JitLog& log, MethodId callee);

} // namespace jitlens
