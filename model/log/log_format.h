#pragma once

#include <cstdint>
#include <string>

namespace jitlens {

// Who printed a log that is lines of text.
enum class LogText : std::uint8_t { None, HotSpot, HotSpotInXml, Truffle, OpenJ9 };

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
    // Text has compilations and failures, but no counts, branches, planted traps or eliminations.
    LogText text = LogText::None;
    bool textHasInlining = false;
    // It has only inlining decisions, and does not say what was being compiled.
    bool textLacksCompilations = false;
    // -Xlog shows a compilation's start, and not that it failed.
    bool textLacksFailures = false;

    bool isText() const { return text != LogText::None; }
    bool isHotSpotText() const { return text == LogText::HotSpot || text == LogText::HotSpotInXml; }
    // Every compilation, whether it gave code or not.
    bool tellsTasks() const { return !isOnlyCode && !isExcerpt; }
    // That code was deoptimised, if perhaps not where.
    bool tellsLosses() const { return tellsDeopts || (isText() && text != LogText::OpenJ9 && !textLacksCompilations); }
    bool operator==(const LogFormat&) const = default;
};

// Of -XX:+LogCompilation.
constexpr LogFormat HotSpotXml{.tellsDeopts = true, .marksItsEnd = true};
// Of the agent's file, opened without a log.
constexpr LogFormat AgentCodeFormat{.marksItsEnd = true, .isOnlyCode = true};

// Of a text: what it cannot tell, and how to get more.
std::string limitsOfText(const LogFormat& format);

} // namespace jitlens
