#pragma once

#include "parsers/log/symbols.h"

namespace jitlens {

// One compilation's frames and events, from verdicts that come one by one.
class InlineTree
{
public:
    // What a second, different verdict at the same site means. Where calls have no sites, even an equal one is
    // another's.
    enum class SecondVerdict : std::uint8_t { Overrules, IsOfAnotherCopy, IsOfAnotherCall };

    InlineTree(MethodId root, std::uint16_t bytes, SecondVerdict second);

    // A verdict that repeats an earlier one is that one, since compilers copy loops and parse code twice. Gives the
    // event's index.
    std::size_t addCall(const Event& event);
    // None unless the event inlined a callee.
    FrameId inlinedBy(std::size_t event) const { return m_tree.events[event].call()->inlined; }
    DecisionChunk& decisions() { return m_tree; }
    const DecisionChunk& decisions() const { return m_tree; }
    // Overrules what never took effect, and gives each event its cause.
    DecisionChunk finish(Outcome outcome, const Symbols& symbols) &&;

private:
    DecisionChunk m_tree;
    SecondVerdict m_second;
    std::map<std::tuple<FrameId, int, MethodId, EventKind>, std::size_t> m_lastEvents;
};

} // namespace jitlens
