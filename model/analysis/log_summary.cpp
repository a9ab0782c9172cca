#include "model/analysis/log_summary.h"

#include "model/log/method_history.h"

#include <algorithm>

namespace jitlens {

LogSummary summarise(const JitLog& log)
{
    LogSummary summary;
    for (const Compilation& compilation : log.compilations()) {
        summary.nmethods += compilation.hasNmethod;
        summary.nmethodsByCompiler[toIndex(compilation.compiler)] += compilation.hasNmethod;
        summary.guestNmethods += compilation.hasNmethod && compilation.isGuest();
        summary.tasks += compilation.taskState == TaskState::Whole;
        summary.unfinishedTasks += compilation.taskState == TaskState::Partial;
        summary.failedTasks += compilation.outcome == Outcome::Failed;
        summary.compiledMethods += bestCompilation(log, compilation.method) == log.idOf(compilation);
        summary.deoptimisations += log.deoptimisationsOf(log.idOf(compilation));
        summary.unplaced += compilation.unplaced;
        for (const Event& event : compilation.decisions.events)
            ++(event.isFinal() ? summary.events[toIndex(event.kind)] : summary.overruled);
    }
    summary.events[toIndex(EventKind::Deopt)] = std::ssize(log.deopts());
    summary.events[toIndex(EventKind::ForcedDeopt)] = std::ssize(log.forcedDeopts());
    return summary;
}

} // namespace jitlens
