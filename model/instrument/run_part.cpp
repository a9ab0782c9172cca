#include "model/instrument/run_part.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {

RunPart::RunPart(const Run& run, const Filter& filter, const Filter& scope)
    : m_run(run)
    , m_log(run.sharedLog())
    , m_probes(run)
    , m_scope(scope, m_probes)
    , m_selector(filter, m_probes, scope == Filter() ? nullptr : &m_scope)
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
    if (filter.kinds.any() && (filter.kinds & ~kindsOf({EventKind::Deopt, EventKind::ForcedDeopt})).none())
        events.skipCompilations();
    events.attach(std::move(filter), Listener{.event = std::move(visit)});
    events.finish();
}

const std::shared_ptr<const Heat>& RunPart::heat()
{
    if (!m_heat && m_run.heat())
        m_heat = isNarrowed() ? sampleSelection().count() : m_run.heat();
    return m_heat;
}

SampleSelection& RunPart::sampleSelection()
{
    return m_sampleSelection ? *m_sampleSelection : m_sampleSelection.emplace(m_run.profile(), m_selector, m_probes);
}

std::string RunPart::whyNoSamples()
{
    if (!heat())
        return "This run has no samples. Make it with \"jitlens record\", or add a JFR file, perf's text or collapsed "
               "stacks with --profile.";
    return isNarrowed() ? "The filter leaves no such sample." : "The profile has no such sample.";
}

std::string RunPart::whyNo(std::string_view thing) const
{
    if (m_log->format().isExcerpt && !isNarrowed())
        return fmt::format("The JFR file holds no {}, though the run may have had some.", thing);
    return fmt::format("{} no {}.", isNarrowed() ? "The filter leaves" : "The log has", thing);
}

std::string RunPart::whyNoDecision(std::string_view thing, Needs needs) const
{
    return whySilentOn(thing, needs).value_or(whyNo(thing));
}

std::optional<std::string> RunPart::whySilentOn(std::string_view thing, Needs needs) const
{
    const auto hasTask = [](const Compilation& each) { return each.taskState != TaskState::Absent; };
    const auto hasProfiles = [&](const Compilation& each) {
        return hasTask(each) && each.compilerTraits().logsProfiles;
    };
    if (m_log->format().isExcerpt)
        return fmt::format("This JFR file cannot tell of every {}. The log of a recorded run can.", thing);
    if (m_log->format().isOnlyCode)
        return fmt::format(
            "The agent's file alone does not show any {}. For that, run the program with \"jitlens record\".", thing);
    if (needs == Needs::Inlining && m_log->format().textHasInlining)
        return std::nullopt;
    if (m_log->format().isText())
        return fmt::format(
            "This kind of log does not tell of any {}.{}", thing,
            m_log->format().isHotSpotText() ? fmt::format(" The log of a run with {} does.", LoggingFlags) : "");
    if (std::ranges::none_of(m_log->compilations(), hasTask))
        return fmt::format(
            "This log does not hold the compilers' tasks, so it tells of no {}. The whole log of a run with {} does.",
            thing, LoggingFlags);
    if (needs == Needs::TasksWithProfiles && std::ranges::none_of(m_log->compilations(), hasProfiles))
        return fmt::format("C2 compiled nothing in this run, and this log tells of no {} from another compiler.",
                           thing);
    return std::nullopt;
}

} // namespace jitlens
