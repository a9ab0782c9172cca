#include "model/bytecode/sampled_inlining.h"

#include "model/text/wording.h"

#include <fmt/format.h>

namespace jitlens {

void addSampledInlining(std::vector<Notice>& notices, const JitLog& log, MethodId method)
{
    constexpr std::size_t mostNamed = 12;
    const auto nameAt = [&](MethodId named, int bci) {
        return bci == EntryBci ? log.name(named).brief() : log.name(named).placeAt(bci);
    };
    std::vector<std::string> callees;
    for (const SampledInlining* each : log.sampledInliningIn(method))
        callees.push_back(nameAt(each->callee, each->call.bci));
    if (!callees.empty())
        notices.push_back({Notice::Kind::Info, "Samples show these inlined here: " + someOf(callees, mostNamed) + '.'});

    std::vector<std::string> callers;
    for (const SampledInlining* each : log.sampledInliningOf(method))
        callers.push_back(nameAt(each->call.method, each->call.bci));
    if (!callers.empty())
        notices.push_back({Notice::Kind::Info, "Samples show it inlined into " + someOf(callers, mostNamed) + '.'});
}

} // namespace jitlens
