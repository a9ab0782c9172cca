#pragma once

#include "model/bytecode/listing_builder.h"

namespace jitlens {

// One compilation's bytecode, with all that it inlined, and its decisions by instruction.
class InlinedCode
{
public:
    struct Body
    {
        std::vector<Instruction> instructions;
        std::vector<ExceptionHandler> handlers;
        std::string sourceFile;
    };

    InlinedCode(const ListingBuilder& listings, CompilationId compilation);

    const JitLog& log() const { return m_log; }
    const Compilation& compilation() const { return m_compilation; }
    int frameCount() const { return static_cast<int>(m_bodies.size()); }
    MethodName methodOf(FrameId frame) const { return m_log.name(m_compilation.frame(frame).method); }
    // Null for a frame that was not inlined after all, or whose class file is missing.
    const Body* bodyOf(FrameId frame) const { return m_bodies[toIndex(frame)].get(); }
    const Instruction* instructionAt(InlinedSite site) const;
    // The call that inlined the frame. Its frame is None for the root.
    InlinedSite callOf(FrameId frame) const;
    std::span<const FrameId> calleesOf(FrameId frame) const { return m_callees[toIndex(frame)]; }

    // The final ones, by bci.
    std::span<const Event* const> eventsIn(FrameId frame) const { return m_events[toIndex(frame)]; }
    std::span<const Event* const> eventsAt(InlinedSite site) const;
    // Null if there is none.
    const Event* eventAt(InlinedSite site, EventKind kind) const;
    // C2 came to this call, whatever it made of it in the end.
    bool hasParsedCall(InlinedSite site) const;
    // How often the profile saw the nearest call or branch that follows in the frame.
    std::int64_t countNear(InlinedSite site) const;

    // "line 19" in the frame from which it is seen, "Point.java:7" elsewhere, and "bci 12" without lines.
    std::string placeText(InlinedSite site, FrameId seenFrom) const;

private:
    const JitLog& m_log;
    const Compilation& m_compilation;
    std::vector<std::shared_ptr<const Body>> m_bodies;
    std::vector<std::vector<FrameId>> m_callees;
    std::vector<std::vector<const Event*>> m_events;
    std::vector<InlinedSite> m_parsedCalls; // sorted
};

// Integer.valueOf(int) and its like.
bool isBoxing(const MethodName& method);
// A call to one of those that have a cache of small values. It can be null.
bool isCachedBoxing(const Instruction* instruction);
// What stands between a call in the source and the object that it makes: a box's valueOf, and method handles.
bool isAllocationPlumbing(const MethodName& method);

} // namespace jitlens
