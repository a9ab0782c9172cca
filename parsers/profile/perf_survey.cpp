#include "parsers/profile/perf_survey.h"

#include "model/base/input_error.h"
#include "model/text/wording.h"
#include "parsers/java_text.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

bool countsCpuTime(std::string_view event)
{
    constexpr std::array<std::string_view, 5> names{"", "cycles", "cpu-cycles", "cpu-clock", "task-clock"};
    return std::ranges::count(names, event) > 0;
}

class PerfSurveyor
{
public:
    PerfSurveyor(const LogInput& input, const JitLog& log)
        : m_input(input)
        , m_log(log)
    {
        for (const Compilation& each : log.compilations()) {
            if (each.address == 0 || each.run != 0)
                continue;
            m_codeStart = std::min(m_codeStart, each.address);
            m_codeEnd = std::max(m_codeEnd, each.address + std::max({each.blobBytes, each.nativeBytes, 0}));
        }
    }

    PerfSurvey survey(const ReadOptions& options) &&
    {
        m_result.text = readPerfText(LineReader(m_input, progressOfPass(options, 0, m_input.file->size())),
                                     {.sampleStarts = [this](const PerfHeading& heading) { take(heading); },
                                      .frame = [this](const PerfFrame& frame) { take(frame); },
                                      .sampleEnds = [] {}});
        chooseThreads();
        chooseEvent();
        return std::move(m_result);
    }

private:
    struct EventTotals
    {
        std::int64_t samples = 0;
        double periods = 0;
        double squaredPeriods = 0;
    };

    struct Thread
    {
        std::int64_t process = 0;
        // The process as it knows itself, which in a container is not as perf does. 0 unless it ran generated code.
        std::int64_t jvm = 0;
        bool ranInLibjvm = false;
        bool ranLoggedCode = false;
        std::int64_t samples = 0;
        std::int64_t lastTime = 0;
        std::map<std::string, EventTotals, std::less<>> events;
    };

    void take(const PerfHeading& heading)
    {
        m_thread = &m_threads[heading.thread];
        m_thread->process = heading.process;
        m_thread->lastTime = std::max(m_thread->lastTime, heading.microseconds);
        ++m_thread->samples;
        auto event = m_thread->events.find(heading.event);
        if (event == m_thread->events.end())
            event = m_thread->events.emplace(heading.event, EventTotals()).first;
        const auto period = static_cast<double>(heading.period);
        ++event->second.samples;
        event->second.periods += period;
        event->second.squaredPeriods += period * period;
    }

    void take(const PerfFrame& frame)
    {
        m_thread->ranInLibjvm |= frame.isJvm();
        if (m_thread->jvm == 0)
            m_thread->jvm = frame.generatingProcess();
        m_thread->ranLoggedCode |= frame.address >= m_codeStart && frame.address < m_codeEnd;
    }

    // By the JVM's pid, its samples in threads that ran generated code.
    std::map<std::int64_t, std::int64_t> jvms()
    {
        std::map<std::int64_t, std::int64_t> samples;
        for (auto& [id, thread] : m_threads) {
            // The text can lack the files' names.
            if (thread.jvm == 0 && thread.ranLoggedCode)
                thread.jvm = thread.process != 0 ? thread.process : m_log.vm().process;
            if (thread.jvm != 0)
                samples[thread.jvm] += thread.samples;
        }
        return samples;
    }

    // Process ids repeat, but the code cache is at another address in each run.
    bool isLogsJvm(std::int64_t jvm) const
    {
        const auto offset = m_result.text.clockOffset;
        return jvm == m_log.vm().process && std::ranges::any_of(m_threads, [&](const auto& entry) {
                   const Thread& thread = entry.second;
                   const bool endsBeforeRun = offset && (thread.lastTime + *offset) / 1000 < m_log.vm().startTime;
                   return thread.jvm == jvm && thread.ranLoggedCode && (!endsBeforeRun || m_log.format().isOnlyCode);
               });
    }

    void chooseThreads()
    {
        const auto all = jvms();
        if (all.empty()) {
            throw InputError(fmt::format("{} has no sample in Java code. Record the JVM while it works, and print the "
                                         "samples with \"{}\".",
                                         m_input.name, PerfScriptCommand));
        }
        m_result.isOfSameRun = isLogsJvm(m_log.vm().process);
        const auto busiest = std::ranges::max_element(all, {}, [](const auto& each) { return each.second; });
        const std::int64_t jvm = m_result.isOfSameRun ? m_log.vm().process : busiest->first;
        std::int64_t process = 0;
        for (const auto& [id, thread] : m_threads) {
            if (thread.jvm == jvm && (process == 0 || thread.ranLoggedCode))
                process = thread.process;
        }
        std::int64_t foreign = 0;
        std::int64_t uncertain = 0;
        for (const auto& [id, thread] : m_threads) {
            const bool isOfSomeJvm = thread.process == 0 && thread.jvm == 0 && thread.ranInLibjvm;
            const bool isChosen = process != 0 ? thread.process == process
                                               : thread.jvm == jvm || id == jvm || (isOfSomeJvm && all.size() == 1);
            if (isChosen)
                m_result.threads[id] = thread.jvm != 0;
            else
                (thread.process == 0 && thread.jvm == 0 ? uncertain : foreign) += thread.samples;
        }
        if (foreign > 0)
            m_result.notes.push_back(
                fmt::format("Left out: {} of other processes than {}.", counted(foreign, "sample"), jvm));
        if (uncertain > 0) {
            m_result.notes.push_back(fmt::format("Left out: {} of threads whose process is not known. \"{}\" names it.",
                                                 counted(uncertain, "sample"), PerfScriptCommand));
        }
    }

    void chooseEvent()
    {
        std::map<std::string, EventTotals> events;
        for (const auto& [id, ranGeneratedCode] : m_result.threads) {
            for (const auto& [name, totals] : m_threads[id].events) {
                events[name].samples += totals.samples;
                events[name].periods += totals.periods;
                events[name].squaredPeriods += totals.squaredPeriods;
            }
        }
        const auto chosen = events.extract(std::ranges::max_element(
            events, {}, [](const auto& each) { return std::pair(countsCpuTime(each.first), each.second.samples); }));
        m_result.event = chosen.key();
        m_result.isCpuTime = countsCpuTime(chosen.key());

        std::vector<std::string> others;
        others.reserve(events.size());
        for (const auto& [name, totals] : events)
            others.push_back(fromModifiedUtf8(name));
        if (!others.empty()) {
            m_result.notes.push_back(fmt::format("These are the samples of {}. Left out: {}. \"perf script "
                                                 "--per-event-dump\" writes a file for each event.",
                                                 fromModifiedUtf8(chosen.key()), someOf(others, 5)));
        }
        // Their standard deviation is more than half their mean.
        const EventTotals& totals = chosen.mapped();
        if (totals.squaredPeriods * static_cast<double>(totals.samples) > 1.25 * totals.periods * totals.periods) {
            m_result.notes.emplace_back(
                "Each sample counts once, though perf took them after very different numbers of "
                "events. \"perf record -c N\" takes one after every N.");
        }
    }

    const LogInput& m_input;
    const JitLog& m_log;
    std::uint64_t m_codeStart = UINT64_MAX;
    std::uint64_t m_codeEnd = 0;
    PerfSurvey m_result;
    std::map<std::int64_t, Thread> m_threads;
    Thread* m_thread = nullptr;
};

} // namespace

PerfSurvey surveyPerf(const LogInput& input, const JitLog& log, const ReadOptions& options)
{
    return PerfSurveyor(input, log).survey(options);
}

} // namespace jitlens
