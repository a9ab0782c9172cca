#pragma once

#include "model/log/compilation.h"

#include <map>
#include <string>

namespace jitlens {

// What JITLens itself has read from the machine code, the bytecode or a counted run, in words. The log has no event for
// it.
struct Remark
{
    enum class Kind : std::uint8_t {
        VectorisedLoop,
        OtherLoop,
        Allocated,
        Eliminated,
        CountedBranch,
        CountedSwitch,
        CountedCall
    };

    // A sentence that can lead to code of the same compilation: to the address if it has one, else to the site.
    struct Fact
    {
        std::string label;
        std::string text;
        InlinedSite site;
        std::uint64_t address = 0;
    };

    Kind kind{};
    std::string headline;
    std::string detail;
    std::string meaning;
    std::vector<Fact> facts;
    // It stands on a call for what the callee does, as long as that is collapsed.
    bool isOfCallee = false;
    // The samples show that it matters little.
    bool isMinor = false;
};

// What became of a planted trap's check.
enum class CheckFate : std::uint8_t { Stays, Hoisted, HoistedOrGone, Gone };
constexpr std::array<std::string_view, 4> CheckFateNames{"stays", "hoisted", "hoisted_or_gone", "gone"};

// Those of one compilation.
struct Remarks
{
    std::multimap<InlinedSite, Remark> bySite;
    std::map<const Event*, CheckFate> checks;
    // Those that stay, in a frame and all that it inlined.
    std::map<FrameId, int> allocationsWithin;
    // In the machine code. Otherwise they are inferred.
    bool areAllocationsSeen = true;
};

} // namespace jitlens
