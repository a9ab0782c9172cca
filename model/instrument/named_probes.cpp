#include "model/instrument/named_probes.h"

namespace jitlens {
namespace {

std::vector<int> admittedBcis(Selector& selector, Probes& probes, const MethodName& method)
{
    // Its bytecode is known even where no class file is.
    const MethodCounts* counts = probes.measurements()->counts(method);
    if (!counts)
        return {};
    std::vector<int> bcis{EntryBci};
    for (const InstructionCounts& each : counts->instructions)
        bcis.push_back(each.bci);
    std::erase_if(bcis, [&](int bci) { return !selector.admits(method, bci); });
    return bcis;
}

} // namespace

std::vector<MethodProbes> probesByMethod(Selector& selector, Probes& probes)
{
    std::vector<MethodProbes> all;
    std::set<MethodName> listed;
    const RunCounts* counts = probes.measurements() ? probes.measurements()->run().counts() : nullptr;
    const bool addsCounted = counts && !selector.asksAboutEvents() && !selector.asksAboutCompilations();
    MethodId previous = MethodId::None;
    for (const Site site : selector.probes()) {
        if (std::exchange(previous, site.method) != site.method)
            all.push_back({probes.log().name(site.method)});
        all.back().bcis.push_back(site.bci);
    }
    if (!addsCounted)
        return all;
    for (const MethodProbes& each : all)
        listed.insert(each.method);
    for (const std::string& className : counts->classesThatRan()) {
        if (!selector.admitsOwnerOfClass(className))
            continue;
        for (const MethodName& unnamed : counts->methodsOf(className)) {
            MethodName method = probes.log().named(unnamed);
            if (listed.contains(method) || !selector.admitsWithScope(method))
                continue;
            if (auto bcis = admittedBcis(selector, probes, method); !bcis.empty())
                all.push_back({std::move(method), std::move(bcis)});
        }
    }
    return all;
}

} // namespace jitlens
