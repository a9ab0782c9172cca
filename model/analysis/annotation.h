#pragma once

#include "model/bytecode/listing.h"
#include "model/log/jit_log.h"

namespace jitlens {

// Each has its own drawn shape, and the colour of its meaning.
enum class Mark : std::uint8_t {
    Inlined,
    Intrinsic,
    Vectorised,
    Loop,
    Allocated,
    Eliminated,
    Refused,
    Call,
    Throw,
    Branch,
    Deopt,
    Trap,
};

// Where a mark's usual colour would mislead.
enum class Tone : std::uint8_t {
    Usual,
    Caution, // inlined, but not all is well below
    Quiet,   // a call that remains, but costs nothing
};

// Events in words, read as "headline detail  aside". The window and every export show the same.
struct Annotation
{
    Mark mark{};
    std::string headline;
    std::string detail;
    std::string aside; // the JVM's own words, and counts
    std::optional<double> takenShare;
    FrameId inlined = FrameId::None;
    std::vector<EventView> events; // several where they would read the same
    // In place of events, for what JITLens itself has read from the code.
    const Remark* remark = nullptr;
    int remarkBci = EntryBci;
    // Of planted traps, where the machine code tells.
    std::map<const Event*, CheckFate> checks;

    Tone tone = Tone::Usual;
    // What the words also tell of: a virtual call's refusal, or the refusal that inlined plumbing ends in.
    std::optional<EventView> refusal;
    // The calls that it leads to: its own, or those behind its plumbing.
    std::vector<EventView> calls;

    int bci() const { return remark ? remarkBci : events.front().event->bci; }
    std::string text() const;
    void addAside(std::string_view part);
};

Annotation annotate(const JitLog& log, const EventView& event, const Instruction* instruction = nullptr);
// Every final event and remark of the line, the most important first. With no instruction beside them, refusals name
// their callee.
std::vector<Annotation> annotate(const JitLog& log, const ListingLine& line, bool isBesideInstruction = true);
// Stands in for the rows of a collapsed call. Needs line.deoptsInside.
Annotation annotateDeoptsInside(const JitLog& log, const ListingLine& line);
// "NullPointerException"
std::string exceptionFor(Cause failedCheck, const Instruction* instruction = nullptr);

} // namespace jitlens
