#include "model/findings/rule.h"

namespace jitlens {

const std::vector<Rule>& findingRules()
{
    static const auto all = [] {
        std::vector<Rule> list;
        for (const auto& some :
             {compilerRules(), failureRules(), siteRules(), countRules(), inspectionRules(), apiRules(), trapRules(),
              throwRules(), exceptionRules(), forcedDeoptRules(), guestRules()})
            list.insert(list.end(), some.begin(), some.end());
        return list;
    }();
    return all;
}

Diagnosis diagnosisAt(const EventView& event, std::int64_t count, Wording wording, Footprint::Kind footprint)
{
    return {.method = event.site().method,
            .bci = event.event->bci,
            .evidence = {event, count},
            .wording = std::move(wording),
            .footprint = {footprint, {event.site()}}};
}

Footprint slowCodeOf(std::optional<MethodName> method, Millis from)
{
    return {.kind = Footprint::Kind::SlowCode, .spells = {{std::move(method), {.from = std::max<Millis>(from, 0)}}}};
}

} // namespace jitlens
