#pragma once

#include "model/run/run.h"

namespace jitlens {

// What a run's samples and counts tell of each instruction. Methods go by name, since the log has none that only the
// interpreter ran. It caches, so one thread uses it at a time.
class ProbeMeasurements
{
public:
    // The run has to outlive it.
    explicit ProbeMeasurements(const Run& run);

    const Run& run() const { return m_run; }
    // Null where there are none, also for a method that had other bytecode in the counted run.
    const MethodCounts* counts(const MethodName& method);
    // For a method's entry, how often it was entered.
    std::optional<Count> executions(const MethodName& method, int bci);
    // For a method's entry, those of the whole method. Nothing if the run has none, or they name no instruction.
    std::optional<SampleCount> samples(const MethodName& method, int bci);
    // The same for the bytes that allocation samples stand for.
    std::optional<std::int64_t> allocatedBytes(const MethodName& method, int bci);

private:
    using SampledSite = std::pair<SampledMethodId, int>;

    const Run& m_run;
    // Callers go through a method before the next, and all of a large run's would fill the memory.
    std::optional<MethodName> m_countedMethod;
    std::shared_ptr<const MethodCounts> m_counts;
    std::optional<std::map<SampledSite, SampleCount>> m_samples;
    std::optional<std::map<SampledSite, std::int64_t>> m_bytes;
};

} // namespace jitlens
