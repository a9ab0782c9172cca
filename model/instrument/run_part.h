#pragma once

#include "model/instrument/replay.h"
#include "model/instrument/sample_selection.h"
#include "model/run/run.h"

namespace jitlens {

// What a log must hold to tell of a kind of decision.
enum class Needs : std::uint8_t { Inlining, Tasks, TasksWithProfiles };

// The part of a run that the user's filter selects. It caches, so one thread uses it at a time.
class RunPart
{
public:
    // A scope narrows only what asks the selector: its compilations and sites.
    RunPart(const Run& run, const Filter& filter, const Filter& scope = {});
    RunPart(const RunPart&) = delete;
    RunPart& operator=(const RunPart&) = delete;

    const Run& run() const { return m_run; }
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

    // Null if the run has no samples.
    const std::shared_ptr<const Heat>& heat();
    // Only where there is heat.
    SampleSelection& sampleSelection();
    // Why a list of samples has no rows: the run has none, or the filter leaves none.
    std::string whyNoSamples();

    // Why there are no rows: "The run has no hot throw.", unless the filter or the log is the cause.
    std::string whyNo(std::string_view thing) const;
    // The same for what only the compilers' tasks tell, or only those with profiles.
    std::string whyNoDecision(std::string_view thing, Needs needs = Needs::Tasks) const;
    // Nothing if the log would tell of such a thing.
    std::optional<std::string> whySilentOn(std::string_view thing, Needs needs) const;

private:
    const Run& m_run;
    std::shared_ptr<const JitLog> m_log;
    Probes m_probes;
    Selector m_scope;
    Selector m_selector;
    std::optional<std::vector<const Compilation*>> m_compilations;
    std::optional<SampleSelection> m_sampleSelection;
    std::shared_ptr<const Heat> m_heat;
};

} // namespace jitlens
