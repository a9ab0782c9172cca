#include "model/reports/code_cache.h"
#include "model/reports/report.h"
#include "model/reports/timeline.h"
#include "model/text/wording.h"

#include <algorithm>
#include <map>

namespace jitlens {
namespace {

template <typename Key, typename Total, typename Rank>
std::vector<Total> largestFirst(const std::map<Key, Total>& totals, Rank rank)
{
    std::vector<Total> rows;
    rows.reserve(totals.size());
    for (const auto& [key, total] : totals)
        rows.push_back(total);
    std::ranges::stable_sort(rows, [&](const Total& left, const Total& right) {
        return std::invoke(rank, left) > std::invoke(rank, right);
    });
    return rows;
}

Figures phases(RunPart& part)
{
    struct Total
    {
        StringId name{};
        const Compilation* slowest = nullptr;
        Millis sum = 0;
        Millis longest = 0;
        int nodes = 0;
    };
    const JitLog& log = part.log();
    std::map<std::pair<Compiler, StringId>, Total> totals;
    for (const Compilation* compilation : part.compilations()) {
        for (const Phase& phase : compilation->decisions.phases) {
            Total& total =
                totals.try_emplace({compilation->compiler, phase.name}, Total{phase.name, compilation}).first->second;
            total.sum += phase.milliseconds;
            total.nodes = std::max(total.nodes, phase.nodes);
            if (phase.milliseconds > total.longest) {
                total.longest = phase.milliseconds;
                total.slowest = compilation;
            }
        }
    }
    const bool logsPhases = part.log().vm().feature() < 25;
    return {TableOf(largestFirst(totals, &Total::sum))
                .bar("total_ms", "Total", &Total::sum, Unit::Duration)
                .column("compiler", "Compiler",
                        [](const Total& row) { return CompilerNames[toIndex(row.slowest->compiler)]; })
                .column("phase", "Phase", [&log](const Total& row) { return log.text(row.name); })
                .column(
                    "most_nodes", "Most nodes",
                    [](const Total& row) { return known(row.nodes > 0 ? row.nodes : Unknown); }, Unit::Count)
                .column("longest_ms", "Longest", &Total::longest, Unit::Duration)
                .column("method", "Longest in", [&log](const Total& row) { return log.name(row.slowest->method); })
                .locate([&log](const Total& row) { return locationOf(log, *row.slowest); })
                .table("A phase includes those inside it, and the log's clock counts whole milliseconds. Only JDK 8 "
                       "logs C2's phases and nodes.",
                       logsPhases ? part.whyNoDecision("phase that took a millisecond")
                                  : "This JDK logs no phases. JDK 8 does for both compilers, and 11 to 21 for C1.")};
}

Figures packages(RunPart& part)
{
    struct Total
    {
        std::string_view package;
        const Compilation* largest = nullptr;
        std::set<MethodId> methods;
        int compilations = 0;
        int topTier = 0;
        std::int64_t nativeBytes = 0;
        Millis time = 0;
        std::size_t deopts = 0;
    };
    const JitLog& log = part.log();
    std::map<std::string_view, Total> totals;
    for (const Compilation* each : part.compilations()) {
        if (each->outcome != Outcome::Succeeded)
            continue;
        const auto package = packageOf(log.text(log.method(each->method).holder));
        Total& total = totals.try_emplace(package, Total{package, each}).first->second;
        total.largest = each->nativeBytes > total.largest->nativeBytes ? each : total.largest;
        total.methods.insert(each->method);
        ++total.compilations;
        total.topTier += each->isTopTier();
        total.nativeBytes += std::max(each->nativeBytes, 0);
        total.time += std::max<Millis>(each->duration(), 0);
        total.deopts += log.deoptsOf(log.idOf(*each)).size();
    }
    return {
        TableOf(largestFirst(totals, &Total::compilations))
            .column("package", "Package",
                    [](const Total& row) { return row.package.empty() ? "(default package)" : row.package; })
            .bar("compilations", "Compilations", &Total::compilations)
            .column(
                "methods", "Methods", [](const Total& row) { return row.methods.size(); }, Unit::Count)
            .column(
                "top_tier", "At tier 4",
                [&log](const Total& row) {
                    return known(log.format().text == LogText::OpenJ9 ? Unknown
                                                                      : static_cast<std::int64_t>(row.topTier));
                },
                Unit::Count)
            .column(
                "native_bytes", "Native",
                [&log](const Total& row) {
                    return known(log.format().isExcerpt || log.format().isHotSpotText() ? Unknown : row.nativeBytes);
                },
                Unit::Bytes)
            .column(
                "compile_ms", "Compile time",
                [&log](const Total& row) {
                    return known(log.format().tellsTasks() && !log.format().isHotSpotText() ? row.time : NoTime);
                },
                Unit::Duration)
            .column(
                "deopts", "Deopts",
                [&log](const Total& row) {
                    return known(!log.format().tellsDeopts ? Unknown : static_cast<std::int64_t>(row.deopts));
                },
                Unit::Count)
            .locate([&log](const Total& row) { return locationOf(log, *row.largest); })
            .table("Inlined code counts for its caller's package. In the window, a row leads to its largest nmethod.",
                   part.whyNo("compilation"))};
}

// A time chart's series, at each moment at which one of them changes.
Figures withSamples(Chart chart)
{
    std::set<Millis> times;
    for (const Track& track : chart.tracks) {
        for (const Series& series : track.series) {
            for (const auto& point : series.points)
                times.insert(point.first);
        }
    }
    TableOf table(std::vector(times.begin(), times.end()));
    table.column("time", "Time", [](Millis time) { return time; }, Unit::Time);
    for (const Track& track : chart.tracks) {
        for (const Series& series : track.series) {
            const auto title = track.title + (series.name.empty() ? "" : ' ' + series.name);
            auto key = lowerCase(title);
            std::ranges::replace(key, ' ', '_');
            table.column(
                key, title, [series](Millis time) { return known(series.at(time).value_or(Unknown)); }, track.unit);
        }
    }
    return {table.table(chart.note, chart.whyEmpty), std::move(chart)};
}

Figures cacheMap(RunPart& part)
{
    const auto& times = part.selector().filter().times;
    const Millis time = std::min(times.empty() ? INT64_MAX : times.back().to, part.log().endTime());
    return codeCacheMap(part, time);
}

} // namespace

std::vector<Report> totalReports()
{
    return {
        {"phases", "Totals", "Phase times and nodes", phases},
        {"packages", "Totals", "Totals by package", packages},
        {"timeline", "Totals", "Timeline",
         [](RunPart& part) { return withSamples(timeline(part, TimelineDetail::Full)); }},
        {"code-cache", "Totals", "Code cache over time", [](RunPart& part) { return withSamples(codeCacheUse(part)); }},
        {"code-cache-map", "Totals", "Code cache map", cacheMap},
    };
}

} // namespace jitlens
