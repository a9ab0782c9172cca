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

    int bci() const { return remark ? remarkBci : events.front().event->bci; }
    std::string text() const;
};

Annotation annotate(const JitLog& log, const EventView& event, const Instruction* instruction = nullptr);
// Every final event and remark of the line, the most important first.
std::vector<Annotation> annotate(const JitLog& log, const ListingLine& line);
// Stands in for the rows of a collapsed call. Needs line.deoptsInside.
Annotation annotateDeoptsInside(const JitLog& log, const ListingLine& line);
// "NullPointerException"
std::string exceptionFor(Cause failedCheck, const Instruction* instruction = nullptr);
// "Square 67%, Circle 22%, others 11%"
std::string receiversText(const JitLog& log, const ReceiverProfile& profile);

} // namespace jitlens
