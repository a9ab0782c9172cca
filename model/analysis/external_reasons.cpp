// The words of Graal, Truffle and OpenJ9.

#include "model/analysis/reasons.h"
#include "model/base/npos.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

constexpr Reason ExternalInlineReasons[]{
    {"inline method", "", "The callee is so small that Graal inlined it while it parsed the caller."},
    {"trivial (*", "", "The callee's graph is so small that Graal inlines it at any call."},
    {"relevance-based (*", "",
     "Graal compares the nodes of the callee's graph with a limit that grows with how often the call runs."},
    {"bytecode parser did not replace invoke", "Graal's log gives no reason",
     "These words say only that Graal did not inline the callee while it parsed the caller. It logs no reason when it "
     "later refuses a callee for its size. -Djdk.graal.HotSpotPrintInlining=true prints that."},
    {"it exceeds the maximum recursive inlining depth", "the recursion is too deep",
     "The callee is already on this inline path as often as Graal allows."},

    {"Expanded", "explored, then left as a call",
     "Truffle evaluated the callee to see its size, and did not inline it."},
    {"Cutoff", "not explored",
     "Truffle did not look into the callee. At tier 1 that is usual, and at tier 2 its budget was spent."},
    {"BailedOut", "it could not be compiled", "Truffle tried to evaluate the callee, and failed."},
    {"Indirect", "its target varies", "The call has no fixed target, so there is nothing to inline."},

    {"called", "OpenJ9 gives no reason", "The call is still in the optimised code."},
    {"coldCalled", "the call is on a cold path",
     "The call is still in the optimised code, in a block that OpenJ9 takes to run seldom."},
};

constexpr Reason LoopTransformations[]{
    {"LoopPeeling", "peeled", "Graal put a copy of the first iteration before the loop."},
    {"LoopPartialUnroll", "unrolled", "Graal made one pass of the loop do several iterations."},
    {"LoopFullUnroll", "fully unrolled", "Graal replaced the loop by a copy of its body for each iteration."},
    {"LoopUnswitching", "unswitched",
     "Graal moved a test that does not change out of the loop, and made a copy of the loop for each outcome."},
};

} // namespace

const Reason* externalInlineReason(std::string_view words)
{
    return findReason(ExternalInlineReasons, words);
}

std::string graalReasonInBrief(std::string_view words)
{
    constexpr std::string_view label = "nodes=";
    const auto figures = words.find(" (relevance=");
    const auto nodes = words.find(label);
    if (figures == npos || nodes == npos)
        return std::string(words);
    const auto count = words.substr(nodes + label.size());
    return fmt::format("{}, {} nodes", words.substr(0, figures),
                       count.substr(0, count.find_first_not_of("0123456789")));
}

const Reason* loopTransformation(std::string_view graalWords)
{
    return findReason(LoopTransformations, graalWords);
}

} // namespace jitlens
