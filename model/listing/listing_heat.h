#pragma once

#include "model/bytecode/listing.h"
#include "model/log/jit_log.h"
#include "model/profile/heat.h"

#include <map>

namespace jitlens {

// The samples of one instruction, source line or inlined call.
struct RowHeat
{
    // In it, in what it inlined, and in the stubs and runtime that these called.
    std::int64_t samples = 0;
    // With all that it called. Recursion counts a sample once.
    std::int64_t total = 0;

    // The rest are parts of samples.
    std::int64_t inlined = 0;
    std::int64_t inCompilation = 0; // in the code of the listing's own compilation
    std::int64_t interpreted = 0;

    std::int64_t own() const { return samples - inlined; }
    RowHeat& operator+=(const RowHeat& other);
};

// A method's samples, whichever code ran them, laid onto the inline tree of one listing.
// In every function, FrameId::None stands for the listing's own frame.
class ListingHeat
{
public:
    // Takes time for the method's own stack frames; if it is recursive, for their callers too.
    ListingHeat(const Heat& heat, const JitLog& log, const Listing& listing, SampledMethodId method);

    // What shares are of.
    std::int64_t base() const { return m_base; }
    // Those that have samples. A parent precedes its children.
    std::vector<FrameId> frames() const;
    RowHeat of(FrameId frame) const;
    // Of a call that was not inlined: without the callees that the same instruction did inline.
    RowHeat ofCall(FrameId frame, int bci) const;
    // Sums a frame's instructions by the key that each bci has, such as its source line.
    std::map<int, RowHeat> sumBy(FrameId frame, const std::function<int(int bci)>& keyOf) const;
    // By bci, for the listing or that of an inlined callee. What is at none of its instructions is at EntryBci.
    std::map<int, RowHeat> byInstruction(const Listing& listing) const;
    // Without its class file, a listing has only the instructions that the log names. This adds those with samples.
    void addSampledLines(Listing& listing) const;
    // The JVM's counts end at the compilation. A call that has samples is not cold, whatever they say.
    void correctColdCalls(Listing& listing) const;

private:
    class Counter;

    struct BciHeat
    {
        RowHeat heat;
        std::int64_t totalOfInlined = 0;
        int line = Unknown; // where the profile tells it
    };

    struct FrameHeat
    {
        std::map<int, BciHeat> byBci;
        // Samples whose stack has the frame at several bcis, by these, outermost first. Each is in the total of all.
        std::map<std::vector<int>, std::int64_t> recursions;
    };

    const FrameHeat& heatOf(FrameId frame) const;

    std::int64_t m_base = 0;
    FrameId m_top = FrameId::None;
    std::map<FrameId, FrameHeat> m_frames;
};

// None for a method that was never compiled.
FrameId frameOf(const Listing& listing);

} // namespace jitlens
