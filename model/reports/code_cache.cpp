#include "model/reports/code_cache.h"

#include "model/reports/timeline.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace jitlens {
namespace {

bool isPlaced(const Compilation& code)
{
    return code.installed != NoTime && code.blobBytes > 0 && code.address != 0 && code.address < std::uint64_t{1} << 62;
}

bool isProfiled(const Compilation& code)
{
    return code.tier == 2 || code.tier == 3;
}

std::string whyNoNmethod(RunPart& part)
{
    const auto& all = part.log().compilations();
    return std::ranges::any_of(all, isPlaced) ? part.whyNo("nmethod at this time")
                                              : fmt::format("This file does not tell where each nmethod lay, how large "
                                                            "it was and when. The log of a run with {} does.",
                                                            LoggingFlags);
}

Track bytesInUse(RunPart& part)
{
    std::map<Hue, std::vector<std::pair<std::int64_t, std::int64_t>>> byTier;
    for (const Compilation* each : atAnyTime(part)) {
        if (!isPlaced(*each))
            continue;
        byTier[hueOf(*each)].emplace_back(each->installed, each->blobBytes);
        if (each->retired != NoTime)
            byTier[hueOf(*each)].emplace_back(std::max(each->retired, each->installed), -each->blobBytes);
    }
    Track track{"In use", Track::Kind::Plot, Unit::Bytes};
    for (auto& [tier, changes] : byTier)
        track.series.push_back(Series::sumOf(std::string(nameOfTier(tier)), tier, std::move(changes)));
    return track;
}

Series freeBytes(const JitLog& log)
{
    Series series{.hue = Hue::Marker};
    for (const Compilation& each : log.compilations()) {
        if (each.freeCodeCache >= 0 && each.finished != NoTime)
            series.points.emplace_back(each.finished, each.freeCodeCache);
    }
    for (const CodeCacheEvent& each : log.vmEvents().codeCache) {
        if (each.freeBytes >= 0 && each.time != NoTime)
            series.points.emplace_back(each.time, each.freeBytes);
    }
    std::ranges::stable_sort(series.points);
    return series;
}

Track eventLane(const JitLog& log, CodeCacheEvent::Kind kind)
{
    const bool isFull = kind == CodeCacheEvent::Kind::Full;
    const auto& events = log.vmEvents().codeCache;
    Track lane{isFull ? "Full" : "Sweeps"};
    for (std::size_t i = 0; i < events.size(); ++i) {
        if (events[i].kind == kind)
            lane.spans.push_back({events[i].time, events[i].time, isFull ? Hue::Trouble : Hue::Marker, i});
    }
    lane.sortSpans();
    lane.describe = [&events, isFull](std::size_t i) {
        return std::vector{(isFull ? "The code cache was full at " : "A sweep ended at ") + seconds(events[i].time),
                           events[i].freeBytes < 0 ? "" : byteSize(events[i].freeBytes) + " free"};
    };
    return lane;
}

// By address. From JDK 20 on the log does not say when memory is freed, so later code in its place tells.
std::map<std::uint64_t, const Compilation*> residentsAt(const JitLog& log, Millis time)
{
    std::vector<const Compilation*> installed;
    for (const Compilation& each : log.compilations()) {
        if (isPlaced(each) && each.installed <= time && each.run == 0)
            installed.push_back(&each);
    }
    std::ranges::stable_sort(installed,
                             [](const auto* left, const auto* right) { return left->installed < right->installed; });
    std::map<std::uint64_t, const Compilation*> residents;
    for (const Compilation* code : installed) {
        auto first = residents.lower_bound(code->address);
        if (first != residents.begin() && std::prev(first)->first + std::prev(first)->second->blobBytes > code->address)
            --first;
        const auto next = residents.erase(first, residents.lower_bound(code->address + code->blobBytes));
        if (code->reclaimed == NoTime || code->reclaimed > time)
            residents.emplace_hint(next, code->address, code);
    }
    return residents;
}

struct Heap
{
    std::string name;
    Range addresses{INT64_MAX, 0};
};

// The log does not name the heaps. They are apart if profiled and other code never mingle.
std::vector<Heap> heapsOf(const JitLog& log)
{
    std::vector<Heap> heaps{{"Profiled"}, {"Non-profiled"}};
    for (const Compilation& each : log.compilations()) {
        if (!isPlaced(each) || each.run != 0)
            continue;
        Range& range = heaps[isProfiled(each) ? 0 : 1].addresses;
        const auto address = static_cast<std::int64_t>(each.address);
        range = {std::min(range.from, address), std::max(range.to, address + each.blobBytes)};
    }
    const Range profiled = heaps[0].addresses;
    const Range other = heaps[1].addresses;
    constexpr std::int64_t leastGap = 1 << 16;
    if (profiled.to > 0 && other.to > 0 && (profiled.to + leastGap < other.from || other.to + leastGap < profiled.from))
        return heaps;
    return {{"Code cache", {std::min(profiled.from, other.from), std::max(profiled.to, other.to)}}};
}

} // namespace

Chart codeCacheUse(RunPart& part)
{
    const JitLog& log = part.log();
    Chart chart{.title = "Code cache over time", .xRange = {0, log.endTime() + 1}, .storage = part.sharedLog()};
    chart.tracks.push_back(bytesInUse(part));
    if (chart.tracks.back().series.empty())
        return {.title = chart.title, .whyEmpty = whyNoNmethod(part)};
    if (Series series = freeBytes(log); !series.points.empty())
        chart.tracks.push_back({"Free", Track::Kind::Plot, Unit::Bytes, {std::move(series)}});
    for (const auto kind : {CodeCacheEvent::Kind::Sweep, CodeCacheEvent::Kind::Full}) {
        if (Track lane = eventLane(log, kind); !lane.spans.empty())
            chart.tracks.push_back(std::move(lane));
    }
    chart.addTiersToLegend();
    chart.note = "Retired code and the JVM's stubs are not counted as in use, but take room.";
    if (log.vm().feature() >= 20)
        chart.note += " This JDK frees code during garbage collections, and logs no sweeps.";
    return chart;
}

Figures codeCacheMap(RunPart& part, Millis time)
{
    struct Row
    {
        const Compilation* code = nullptr;
        std::string heap;
    };
    const JitLog& log = part.log();
    const auto isRetired = [time](const Compilation& code) { return code.retired != NoTime && code.retired <= time; };
    std::vector<bool> passes(log.compilations().size());
    for (const Compilation* each : atAnyTime(part))
        passes[toIndex(log.idOf(*each))] = true;

    Chart chart{.title = "Code cache map", .xUnit = Unit::Bytes, .storage = part.sharedLog()};
    std::vector<Row> rows;
    const auto residents = residentsAt(log, time);
    for (const Heap& heap : heapsOf(log)) {
        Track band = compilationTrack(log, heap.name, Track::Kind::Band);
        for (const auto& [address, code] : residents) {
            const auto id = toIndex(log.idOf(*code));
            if (!heap.addresses.contains(static_cast<std::int64_t>(address)) || !passes[id])
                continue;
            const auto offset = static_cast<std::int64_t>(address) - heap.addresses.from;
            band.spans.push_back(
                {offset, offset + code->blobBytes, isRetired(*code) ? Hue::Retired : hueOf(*code), id});
            rows.push_back({code, heap.name});
        }
        chart.xRange.to = std::max(chart.xRange.to, heap.addresses.to - heap.addresses.from);
        chart.tracks.push_back(std::move(band));
    }
    chart.addTiersToLegend();
    chart.legend.emplace_back("retired", Hue::Retired);
    chart.note = fmt::format("{} at {}, by their offset from the heap's first.", counted(std::ssize(rows), "nmethod"),
                             seconds(time));
    chart.whyEmpty = whyNoNmethod(part);
    if (rows.empty())
        chart.tracks.clear();
    return {TableOf(std::move(rows))
                .column("heap", "Heap", &Row::heap)
                .column("address", "Address", [](const Row& row) { return fmt::format("{:#x}", row.code->address); })
                .column(
                    "bytes", "Size", [](const Row& row) { return row.code->blobBytes; }, Unit::Bytes)
                .column("method", "Method", [&log](const Row& row) { return log.name(row.code->method); })
                .column("compile_id", "Id", [](const Row& row) { return row.code->compileId; })
                .column("tier", "Tier", [](const Row& row) { return row.code->tier; })
                .column("state", "State",
                        [isRetired](const Row& row) { return isRetired(*row.code) ? "retired" : "in use"; })
                .locate([&log](const Row& row) { return locationOf(log, *row.code); })
                .table(fmt::format("At {}.", seconds(time)), chart.whyEmpty),
            chart};
}

} // namespace jitlens
