#include "model/instrument/run_part.h"

#include <fmt/core.h>

namespace jitlens {

RunPart::RunPart(std::shared_ptr<const JitLog> log, const Filter& filter, ClassOpener openClasses)
    : m_log(std::move(log))
    , m_probes(m_log, std::move(openClasses))
    , m_selector(filter, m_probes)
{
}

const std::vector<const Compilation*>& RunPart::compilations()
{
    if (!m_compilations) {
        m_compilations.emplace();
        for (const Compilation& compilation : m_log->compilations()) {
            if (m_selector.passes(compilation))
                m_compilations->push_back(&compilation);
        }
    }
    return *m_compilations;
}

void RunPart::forEachEvent(Filter filter, std::function<void(const EventView&)> visit)
{
    Replay events = replay();
    events.attach(std::move(filter), Listener{.event = std::move(visit)});
    events.finish();
}

std::string RunPart::whyNo(std::string_view thing) const
{
    return fmt::format("{} no {}.", isNarrowed() ? "The filter leaves" : "The log has", thing);
}

std::string RunPart::whyNoDecision(std::string_view thing, bool needsC2) const
{
    const auto hasTask = [&](bool ofC2) {
        return std::any_of(m_log->compilations().begin(), m_log->compilations().end(), [&](const Compilation& each) {
            return each.taskState != TaskState::Absent && (!ofC2 || each.compiler == Compiler::C2);
        });
    };
    if (!hasTask(false))
        return fmt::format(
            "This log does not hold the compilers' tasks, so it tells of no {}. The whole log of a run with {} does.",
            thing, LoggingFlags);
    if (needsC2 && !hasTask(true))
        return fmt::format("C2 compiled nothing in this run, and the other compilers log no {}.", thing);
    return whyNo(thing);
}

} // namespace jitlens
