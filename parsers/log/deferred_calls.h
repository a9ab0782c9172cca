#pragma once

#include "parsers/log/decision_writer.h"

#include <map>

namespace jitlens {

// Finds the early events that a <late_inline> takes up again.
class DeferredCalls
{
public:
    void startTask();
    // Of a call that C2 copied, each <late_inline> gets the events of one copy.
    std::vector<int> take(Place place, MethodId callee, const std::vector<Event>& events);

private:
    std::map<Place, std::vector<int>> m_waiting;
    std::size_t m_indexed = 0;
};

} // namespace jitlens
