#pragma once

#include "model/log/jit_log.h"
#include "parsers/profile/perf_text.h"

#include <unordered_map>

namespace jitlens {

// Which of a perf file's samples to take. It can hold several events, and all processes of a machine.
struct PerfSurvey
{
    PerfTextFacts text;
    std::string event;
    bool isCpuTime = false;
    // The chosen JVM's, by id: whether each ran generated code.
    std::unordered_map<std::int64_t, bool> threads;
    bool isOfSameRun = false;
    // What is left out, and why.
    std::vector<std::string> notes;
};

// Chooses the log's JVM, or else the busiest. Throws InputError if there is none, and Cancelled.
PerfSurvey surveyPerf(const LogInput& input, const JitLog& log, const ReadOptions& options);

} // namespace jitlens
