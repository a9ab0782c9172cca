#pragma once

#include "model/instrument/replay.h"

namespace jitlens {

// The part of a run that the user's filter selects. It caches, so one thread uses it at a time.
class RunPart
{
public:
    RunPart(std::shared_ptr<const JitLog> log, const Filter& filter, ClassOpener openClasses);
    RunPart(const RunPart&) = delete;
    RunPart& operator=(const RunPart&) = delete;

    const JitLog& log() const { return *m_log; }
    const std::shared_ptr<const JitLog>& sharedLog() const { return m_log; }
    Probes& probes() { return m_probes; }
    Selector& selector() { return m_selector; }
    bool isNarrowed() const { return m_selector.filter() != Filter(); }

    // In the log's order.
    const std::vector<const Compilation*>& compilations();
    // Its bindings hear only this part.
    Replay replay() { return Replay(m_probes, m_selector.filter()); }
    void forEachEvent(Filter filter, std::function<void(const EventView&)> visit);

    // Why there are no rows: "The run has no hot throw.", unless the filter or the log is the cause.
    std::string whyNo(std::string_view thing) const;
    // The same for what only the compilers' tasks tell, or only C2's.
    std::string whyNoDecision(std::string_view thing, bool needsC2 = false) const;

private:
    std::shared_ptr<const JitLog> m_log;
    Probes m_probes;
    Selector m_selector;
    std::optional<std::vector<const Compilation*>> m_compilations;
};

} // namespace jitlens
