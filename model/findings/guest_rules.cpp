// What Truffle itself warns of.

#include "model/analysis/compilation_text.h"
#include "model/findings/rule.h"

#include <fmt/format.h>

#include <set>

namespace jitlens {
namespace {

Diagnoses performanceWarning(Observations& seen)
{
    const JitLog& log = seen.log();
    Diagnoses found;
    std::set<std::tuple<MethodId, StringId, StringId>> known;
    for (const Compilation* code : seen.part().compilations()) {
        for (const Event& event : code->isGuest() ? code->decisions.events : std::span<const Event>()) {
            const auto* warning = std::get_if<WarningDetail>(&event.detail);
            if (!warning || warning->isOnlyInfo || !event.isFinal()
                || !known.emplace(code->method, event.reason, warning->place).second)
                continue;
            const auto place = log.text(warning->place);
            found.push_back(
                {.method = code->method,
                 .evidence = {EventView{code, &event}, 1},
                 .wording =
                     {.title = "Truffle warns of slow code in " + log.name(code->method).brief(),
                      .evidence = fmt::format("In {}: {}{}{}.", compilationLabel(*code), log.text(event.reason),
                                              place.empty() ? "" : ", at ", place),
                      .advice =
                          "The cure is in the language's interpreter. Let that code work on a constant or an exact "
                          "type, or put it behind a @TruffleBoundary."},
                 .commonCause = fmt::format("{} {}", log.text(event.reason), place)});
        }
    }
    return found;
}

} // namespace

std::vector<Rule> guestRules()
{
    return {{"performance_warning", 55, Mark::Refused, performanceWarning}};
}

} // namespace jitlens
