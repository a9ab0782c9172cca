#pragma once

namespace jitlens {

// What a kind of log can tell. Where it cannot, an analysis says so, and does not count none.
struct LogFormat
{
    // Fired traps and broken dependencies.
    bool tellsDeopts = false;
    // A log without the mark is cut off, or still growing.
    bool marksItsEnd = false;
    // The code that was installed, and what its frames show to be inlined. Nothing of tasks, failures or retirements.
    bool isOnlyCode = false;
    // JFR's: the compilations, verdicts and fired traps that a recording's settings and time span let in, with no
    // sizes. That it lacks one tells nothing.
    bool isExcerpt = false;

    // Every task, whether it gave code or not.
    bool tellsTasks() const { return !isOnlyCode && !isExcerpt; }
    // Otherwise a count of 0 would be false.
    bool countsDeopts() const { return tellsDeopts || tellsTasks(); }
    bool operator==(const LogFormat&) const = default;
};

// Of -XX:+LogCompilation.
constexpr LogFormat HotSpotXml{.tellsDeopts = true, .marksItsEnd = true};
// Of -XX:+PrintCompilation or -Xlog:jit+compilation.
constexpr LogFormat HotSpotText{};
// Of the agent's file, opened without a log.
constexpr LogFormat AgentCodeFormat{.marksItsEnd = true, .isOnlyCode = true};

} // namespace jitlens
