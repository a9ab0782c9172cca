#include "model/queries/events_query.h"

#include "model/instrument/run_part.h"
#include "model/log/method_pattern.h"

#include <algorithm>

namespace jitlens {

std::vector<std::string> queryEvents(const Run& run, const EventsRequest& request,
                                     const std::function<bool(const EventView&)>& visit)
{
    RunPart part(run, request.filter);
    bool goesOn = true;
    for (std::size_t i = 0; i < run.log().compilations().size() && goesOn; ++i) {
        run.log().forEachEvent(toId<CompilationId>(i), [&](const EventView& view) {
            if (goesOn && (request.wantsOverruled || view.event->isFinal()) && part.selector().passes(view))
                goesOn = visit(view);
        });
    }
    return part.probes().warnings();
}

std::optional<UnmatchedTerm> unmatchedTerm(const Run& run, const Filter& filter)
{
    const auto& compilations = run.log().compilations();
    for (const int id : filter.compileIds) {
        if (std::ranges::find(compilations, id, &Compilation::compileId) == compilations.end())
            return UnmatchedTerm{.compileId = id};
    }
    for (const std::string& pattern : filter.methods) {
        if (matchingMethods(run.log(), pattern).empty()
            && (!run.counts() || run.counts()->methodsMatching(MethodPattern(pattern)).empty()))
            return UnmatchedTerm{.methodPattern = pattern};
    }
    return std::nullopt;
}

} // namespace jitlens
