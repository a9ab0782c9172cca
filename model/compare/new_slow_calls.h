#pragma once

#include "model/compare/run_decisions.h"

namespace jitlens {

// A hot call of the application's that the JIT cannot inline in any order of compilation.
struct SlowCall
{
    EventView refusal;
    // The call in the application's code. Only for a method handle is it further out than the refusal.
    EventView call;
    std::int64_t count = 0;
};

// Finds the slow calls that one run has and the other lacks, as when an edit or a switch leads to other code.
class NewSlowCalls
{
public:
    NewSlowCalls(RunDecisions& own, RunDecisions& other);

    // The hottest: the call itself, or one in what was inlined for it.
    std::optional<SlowCall> below(FrameRef frame, const Event& call);

private:
    using Key = std::pair<std::string, std::string>;

    RunDecisions& m_own;
    RunDecisions& m_other;
    // The other run's calls, by caller and callee.
    std::optional<std::set<Key>> m_otherCalls;
};

} // namespace jitlens
