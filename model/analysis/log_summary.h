#pragma once

#include "model/log/jit_log.h"

namespace jitlens {

struct LogSummary
{
    std::int64_t nmethods = 0;
    std::int64_t tasks = 0; // finished, well or not
    std::int64_t failedTasks = 0;
    std::int64_t unfinishedTasks = 0;
    std::int64_t compiledMethods = 0;
    std::array<std::int64_t, CompilerNames.size()> nmethodsByCompiler{};
    std::int64_t guestNmethods = 0;                           // Truffle's share of Graal's
    std::array<std::int64_t, EventKindNames.size()> events{}; // final ones
    // A retired nmethod counts once, however many frames then leave it.
    std::int64_t deoptimisations = 0;
    std::int64_t overruled = 0;
    std::int64_t unplaced = 0;
};

LogSummary summarise(const JitLog& log);

} // namespace jitlens
