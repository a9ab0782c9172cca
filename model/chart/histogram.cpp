#include "model/chart/histogram.h"

#include "model/text/wording.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

namespace jitlens {
namespace {

struct Bucket
{
    std::int64_t from = 0;
    std::int64_t to = 0;
    std::int64_t count = 0;
    double shareUpTo = 0;
    std::size_t largest = 0;
    std::string percentiles;
};

// 0, 1, 2 to 3, 4 to 7 and so on.
std::size_t bucketOf(std::int64_t value)
{
    return std::bit_width(static_cast<std::uint64_t>(value));
}

std::vector<Bucket> bucketsOf(const std::vector<Measurement>& sorted)
{
    std::vector<Bucket> buckets;
    for (auto sample = sorted.begin(); sample != sorted.end();) {
        const std::int64_t end = std::int64_t{1} << buckets.size();
        Bucket& bucket = buckets.emplace_back(Bucket{end / 2, end - 1});
        for (; sample != sorted.end() && sample->value < end; ++sample) {
            ++bucket.count;
            bucket.largest = sample->item;
        }
        bucket.shareUpTo = static_cast<double>(sample - sorted.begin()) / static_cast<double>(sorted.size());
    }
    return buckets;
}

} // namespace

Figures histogram(std::vector<Measurement> measurements, Unit unit, const std::string& noun,
                  const std::function<Location(std::size_t item)>& locate, const std::string& whyEmpty)
{
    std::erase_if(measurements, [](Measurement each) { return each.value < 0; });
    std::ranges::stable_sort(measurements,
                             [](Measurement left, Measurement right) { return left.value < right.value; });
    auto buckets = bucketsOf(measurements);
    Chart chart{.whyEmpty = whyEmpty, .xUnit = Unit::None};
    if (measurements.empty())
        return {TableOf(buckets).table({}, whyEmpty), chart};

    std::vector<std::string> percentiles;
    for (const auto& [name, rank] : {std::pair{"median", 50}, {"90%", 90}, {"99%", 99}, {"largest", 100}}) {
        const auto value = measurements[(measurements.size() * rank + 99) / 100 - 1].value;
        Bucket& bucket = buckets[bucketOf(value)];
        percentiles.push_back(fmt::format("{}: {}", name, cellText(value, unit)));
        bucket.percentiles += (bucket.percentiles.empty() ? "" : ", ") + percentiles.back();
        const auto within =
            (static_cast<double>(value - bucket.from) + 0.5) / static_cast<double>(bucket.to - bucket.from + 1);
        chart.markers.push_back({static_cast<double>(bucketOf(value)) + within, percentiles.back()});
    }
    Track& track = chart.tracks.emplace_back(Track{.title = noun + 's', .kind = Track::Kind::Plot});
    for (std::int64_t i = 0; i < std::ssize(buckets); ++i) {
        chart.xLabels.push_back(unit == Unit::Bytes ? byteSize(buckets[i].from) : cellText(buckets[i].from, unit));
        if (buckets[i].count > 0)
            track.spans.push_back({i, i + 1, Hue::Plain, static_cast<std::size_t>(i), buckets[i].count});
    }
    chart.xRange = {static_cast<std::int64_t>(bucketOf(measurements.front().value)), std::ssize(buckets)};
    track.describe = [=](std::size_t i) {
        return std::vector{counted(buckets[i].count, noun),
                           fmt::format("{} to {}", grouped(buckets[i].from), cellText(buckets[i].to, unit))};
    };
    track.locate = [=](std::size_t i) { return locate(buckets[i].largest); };

    buckets.erase(buckets.begin(), buckets.begin() + chart.xRange.from);
    return {
        TableOf(buckets)
            .column("from", "From", &Bucket::from, unit)
            .column("to", "To", &Bucket::to, unit)
            .bar("count", "Count", &Bucket::count)
            .column("share_up_to", "Up to here", &Bucket::shareUpTo, Unit::Share)
            .column("percentiles", "Percentiles", &Bucket::percentiles)
            .locate([=](const Bucket& each) { return each.count ? std::optional(locate(each.largest)) : std::nullopt; })
            .table(fmt::format("{}; {}.", counted(std::ssize(measurements), noun), fmt::join(percentiles, ", "))),
        chart};
}

} // namespace jitlens
