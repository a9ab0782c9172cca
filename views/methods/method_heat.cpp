#include "views/methods/method_heat.h"

#include <fmt/format.h>

namespace jitlens {

MethodHeat::MethodHeat(const SharedRun& run, const Entries& entries, const std::vector<MethodName>& uncompiled)
{
    if (!run->heat())
        return;
    m_run = run;
    const Heat& heat = *run->heat();
    const JitLog& log = run->log();
    m_byMethod.resize(log.methodCount());
    const auto sampled = heat.profile().methods();
    for (std::size_t i = 0; i < sampled.size(); ++i) {
        if (sampled[i].logged != MethodId::None)
            m_byMethod[toIndex(sampled[i].logged)] = heat.of(toId<SampledMethodId>(i));
    }
    for (const MethodIndex::Entry* entry : entries) {
        const auto holder = entry->className;
        m_byClass[holder] += m_byMethod[toIndex(entry->method)].self;
        m_byPackage[packageOf(holder)] += m_byMethod[toIndex(entry->method)].self;
    }
    for (const MethodName& method : uncompiled)
        m_uncompiled += heat.of(method).self;
}

MethodHeat::Entries MethodHeat::hottestFirst(Entries entries) const
{
    if (!m_run)
        return entries;
    // The entries are in groups already. Sorting by a group's sum keeps it whole, and equal groups in their order.
    struct Rank
    {
        bool isApp = false;
        std::int64_t packageSamples = 0;
        int packageOrder = 0;
        std::int64_t classSamples = 0;
        int classOrder = 0;
        std::int64_t self = 0;
        std::int64_t total = 0;

        auto operator<=>(const Rank&) const = default;
    };
    std::vector<Rank> ranks(m_byMethod.size());
    Rank rank;
    std::string_view previous;
    for (const MethodIndex::Entry* entry : entries) {
        const auto holder = entry->className;
        // By the package's first entry, so that the package stays whole.
        if (previous.empty() || packageOf(holder) != packageOf(previous))
            rank.isApp = entry->owner == Owner::App;
        rank.packageSamples = m_byPackage.at(packageOf(holder));
        rank.packageOrder -= packageOf(holder) == packageOf(previous) ? 0 : 1;
        rank.classSamples = m_byClass.at(holder);
        rank.classOrder -= holder == previous ? 0 : 1;
        rank.self = m_byMethod[toIndex(entry->method)].self;
        rank.total = m_byMethod[toIndex(entry->method)].total;
        ranks[toIndex(entry->method)] = rank;
        previous = holder;
    }
    std::ranges::stable_sort(entries, std::greater(), [&](const MethodIndex::Entry* entry) -> const Rank& {
        return ranks[toIndex(entry->method)];
    });
    return entries;
}

std::vector<MethodName> MethodHeat::hottestFirst(std::vector<MethodName> methods) const
{
    if (!m_run)
        return methods;
    std::multimap<std::pair<std::int64_t, std::int64_t>, MethodName, std::greater<>> ranked;
    for (const MethodName& method : methods) {
        const SampleCount samples = m_run->heat()->of(method);
        ranked.emplace(std::pair(samples.self, samples.total), method);
    }
    std::ranges::transform(ranked, methods.begin(), [](const auto& each) { return each.second; });
    return methods;
}

void MethodHeat::addSum(Cell& cell, std::int64_t samples) const
{
    if (!m_run)
        return;
    const auto base = m_run->heat()->javaSamples();
    cell.heat = {{.samples = samples, .total = samples}, base, base};
    cell.tooltip =
        fmt::format("{}: {} in these methods themselves", cell.tooltip.empty() ? joined(cell.runs) : cell.tooltip,
                    shareAndCountText(samples, base));
}

void MethodHeat::addMethod(Cell& cell, const MethodName& method) const
{
    if (!m_run)
        return;
    const auto base = m_run->heat()->javaSamples();
    const SampleCount samples = m_run->heat()->of(method);
    cell.heat = {{.samples = samples.self, .total = samples.total}, base, base};
    cell.tooltip += fmt::format(": {} in itself, {} with all that it called or inlined",
                                shareAndCountText(samples.self, base), shareAndCountText(samples.total, base));
}

} // namespace jitlens
