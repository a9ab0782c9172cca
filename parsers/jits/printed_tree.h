#pragma once

#include "parsers/jits/method_bodies.h"
#include "parsers/jits/printed_steps.h"

namespace jitlens {

// A method that a verdict can be about.
struct PrintedFrame
{
    // None if it is not certain that this compilation inlined it. It can then only keep others from claiming a line.
    FrameId id = FrameId::None;
    int bytes = 0;
    // The overloads that it may be; empty without a class file.
    Bodies bodies;

    bool mayHaveCalls() const;
    Fit fit(const PrintedStep& verdict, const LogEditor& editor, MethodBodies& classes) const;
};

// One compilation's inline tree, while its lines come.
class PrintedTree
{
public:
    PrintedTree(CompilationId id, Bodies bodies, LogEditor& editor, MethodBodies& classes);

    CompilationId id() const { return m_id; }
    const PrintedFrame& root() const { return m_levels.front().frames.front(); }
    // Those at its depth that it fits.
    std::vector<PrintedFrame*> framesFor(const PrintedStep& verdict, bool ownsLineBefore);
    void place(const PrintedStep& verdict, PrintedFrame& frame);
    // The verdict may be this compilation's.
    void doubt(const PrintedStep& verdict);
    // A line is lost, so the frames below this depth may not be the open ones any more.
    void doubtFramesBelow(int depth);
    // The same where no class file would notice.
    void doubtUncheckedFrames(int fromDepth);
    // Of each verdict that may be this compilation's.
    void noteIfDelayable(const PrintedStep& verdict);
    void addReceiver(const PrintedStep& receiver);
    // Hands the tree to the editor.
    void finish() &&;

private:
    // What one call has inlined. With two receivers, both verdicts come before the lines of either callee.
    struct Level
    {
        std::vector<PrintedFrame> frames;
    };

    MethodName calleeOf(const PrintedStep& verdict, const PrintedFrame* caller);
    bool mayBeOfEarlierCall(const PrintedStep& verdict) const;
    bool isAtLastCall(const PrintedStep& verdict) const;
    void descend(const PrintedStep& verdict, const MethodName& callee, FrameId inlined);

    CompilationId m_id;
    LogEditor* m_editor;
    MethodBodies* m_classes;
    InlineTree m_tree;
    std::vector<Level> m_levels;
    std::set<InlinedSite> m_judged;
    // The call of the last verdict, with its events and receivers.
    int m_lastDepth = Unknown;
    int m_lastBci = Unknown;
    std::vector<std::size_t> m_lastEvents;
    std::vector<Receiver> m_receivers;
    // What C2 may come back to: the JDK's builders and boxes, and the refused calls by depth and bci.
    bool m_mayHaveDelayed = false;
    std::set<std::pair<int, int>> m_refusedCalls;
    bool m_isWhole = true;
};

} // namespace jitlens
