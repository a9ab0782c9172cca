#include "model/chart/chart.h"

#include <algorithm>
#include <numeric>

namespace jitlens {

Hue hueOf(const Compilation& compilation)
{
    // In the order of Level.
    constexpr std::array hues{Hue::Native, Hue::LastGuestTier, Hue::FirstGuestTier, Hue::LastGuestTier,
                              Hue::Tier1,  Hue::Tier1,         Hue::Tier2,          Hue::Tier3,
                              Hue::Tier4,  Hue::Tier4,         Hue::Tier4};
    if (compilation.level != Level::None)
        return hues[toIndex(compilation.level)];
    return toId<Hue>(std::clamp<int>(compilation.tier, 0, TopTier));
}

std::string_view nameOfHue(const Compilation& compilation)
{
    constexpr std::array<std::string_view, LevelNames.size()> names{
        "",     "Truffle", "Truffle tier 1", "Truffle tier 2", "no-opt or AOT", "no-opt or AOT",
        "cold", "warm",    "hot or above",   "hot or above",   "hot or above"};
    return compilation.level == Level::None ? nameOfTier(hueOf(compilation)) : names[toIndex(compilation.level)];
}

std::string_view nameOfTier(Hue tier)
{
    constexpr std::array<std::string_view, TopTier + 1> names{"native wrapper", "tier 1", "tier 2", "tier 3", "tier 4"};
    return names.at(toIndex(tier));
}

Series Series::sumOf(std::string name, Hue hue, std::vector<std::pair<std::int64_t, std::int64_t>> changes)
{
    std::ranges::stable_sort(changes);
    Series series{std::move(name), hue};
    std::int64_t sum = 0;
    for (const auto& [x, change] : changes) {
        if (series.points.empty() || series.points.back().first != x)
            series.points.emplace_back(x, 0);
        series.points.back().second = sum += change;
    }
    return series;
}

std::optional<std::int64_t> Series::at(std::int64_t x) const
{
    const auto after = std::ranges::partition_point(points, [&](auto each) { return each.first <= x; });
    return after == points.begin() ? std::nullopt : std::optional(std::prev(after)->second);
}

std::int64_t Moment::total() const
{
    return std::accumulate(samples.begin(), samples.end(), std::int64_t{0});
}

void Track::sortSpans()
{
    std::ranges::stable_sort(spans, [](const Span& left, const Span& right) { return left.from < right.from; });
}

void Chart::addTiersToLegend()
{
    std::bitset<toIndex(Hue::Marker) + 1> used;
    for (const Track& track : tracks) {
        for (const Span& span : track.spans)
            used.set(toIndex(span.hue));
        for (const Series& series : track.series)
            used.set(toIndex(series.hue));
    }
    for (std::size_t tier = 0; tier <= TopTier; ++tier) {
        if (used[tier]
            && std::ranges::count(legend, toId<Hue>(tier), [](const auto& each) { return each.second; }) == 0)
            legend.emplace_back(nameOfTier(toId<Hue>(tier)), toId<Hue>(tier));
    }
}

} // namespace jitlens
