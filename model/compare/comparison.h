#pragma once

#include "model/compare/change.h"
#include "model/compare/new_slow_calls.h"
#include "model/compare/site_map.h"
#include "model/log/method_pattern.h"

namespace jitlens {

// Two runs, or one twice. It caches, so one thread uses it at a time.
class Comparison
{
public:
    Comparison(const Run& before, const Run& after);

    // Of the matching methods and all that is inlined into them.
    Diff ofRuns(const MethodPattern& scope = MethodPattern("*"));
    // Of two compilations of one method, or inlined copies.
    Diff ofFrames(Both<FrameRef> frames);

    const Both<RunDecisions*>& runs() const { return m_runs; }
    const JitLog& log(int side) const { return m_runs[side]->log(); }
    // Whose decisions count: C2, unless neither run got that far.
    Compiler finalCompiler() const { return m_finalCompiler; }
    std::optional<MethodId> counterpart(int side, MethodId method) const;
    // Of the other run's frames of that method, the one that is most like this.
    std::optional<FrameRef> counterpart(int side, FrameRef frame);
    const SiteMap& sites(Both<MethodId> methods);
    Both<NewSlowCalls>& slowCalls() { return m_slowCalls; }
    // Only a whole task tells all its decisions.
    bool isComparable(int side, FrameRef frame) const;

private:
    // Both start at the method's top, or at what may be the same loop.
    bool haveSameEntry(Both<FrameRef> frames);

    RunDecisions m_old;
    RunDecisions m_new;
    Both<RunDecisions*> m_runs{&m_old, &m_new};
    Both<NewSlowCalls> m_slowCalls{NewSlowCalls(m_old, m_new), NewSlowCalls(m_new, m_old)};
    Compiler m_finalCompiler = Compiler::C1;
    std::map<Both<MethodId>, SiteMap> m_sites;
};

} // namespace jitlens
