#include "model/reports/timeline.h"

#include "model/analysis/annotation.h"
#include "model/analysis/compilation_text.h"
#include "model/reports/time_split.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <map>

namespace jitlens {
namespace {

using Changes = std::vector<std::pair<std::int64_t, std::int64_t>>;
using Compilations = std::vector<const Compilation*>;

// Items count the compilations first, then the deopts.
std::optional<EventView> deoptOf(const JitLog& log, std::size_t item)
{
    if (item < log.compilations().size())
        return std::nullopt;
    return log.view(log.deopts()[item - log.compilations().size()]);
}

Span spanOf(const JitLog& log, const Deopt& deopt)
{
    return {deopt.time, deopt.time, Hue::Deopt, log.compilations().size() + (&deopt - log.deopts().data())};
}

Span spanOf(const JitLog& log, const Compilation& code)
{
    return {code.started == NoTime ? code.time() : code.started, std::max(code.time(), code.finished),
            code.outcome == Outcome::Failed ? Hue::Trouble : hueOf(code), toIndex(log.idOf(code))};
}

Filter withoutTimes(RunPart& part)
{
    Filter filter = part.selector().filter();
    filter.times.clear();
    return filter;
}

Track compiledByTier(const Compilations& compilations)
{
    std::map<std::pair<Hue, std::string_view>, Changes> byTier;
    for (const Compilation* each : compilations) {
        if (each->outcome == Outcome::Succeeded && each->time() != NoTime && hueOf(*each) != Hue::Native)
            byTier[{hueOf(*each), nameOfHue(*each)}].emplace_back(each->time(), 1);
    }
    Track track{"Compiled", Track::Kind::Plot};
    for (auto& [tier, changes] : byTier)
        track.series.push_back(Series::sumOf(std::string(tier.second), tier.first, std::move(changes)));
    return track;
}

Track queues(const Compilations& compilations)
{
    std::map<bool, Changes> byIsTop;
    for (const Compilation* each : compilations) {
        if (each->queued == NoTime)
            continue;
        Changes& changes = byIsTop[each->isTopTier()];
        changes.emplace_back(each->queued, 1);
        if (each->dequeued() != NoTime)
            changes.emplace_back(std::max(each->dequeued(), each->queued), -1);
    }
    Track track{"Queued", Track::Kind::Plot};
    for (auto& [isTop, changes] : byIsTop)
        track.series.push_back(
            Series::sumOf(isTop ? "tier 4" : "tiers 1 to 3", isTop ? Hue::Tier4 : Hue::Tier3, std::move(changes)));
    return track;
}

// A thread that the JVM stops and starts again keeps its name, and its lane.
std::vector<Track> threadLanes(const JitLog& log, const Compilations& compilations)
{
    std::unordered_map<std::uint64_t, std::string> names;
    for (const CompilerThread& each : log.vmEvents().threads) {
        std::string name(log.text(each.name));
        if (const auto at = name.find("CompilerThread"); at != std::string::npos)
            name.replace(at, std::string_view("CompilerThread").size(), "thread ");
        names[each.thread] = name;
    }
    std::map<std::string, Track> lanes;
    for (const Compilation* each : compilations) {
        const auto name = names.find(each->thread);
        if (name == names.end() || each->started == NoTime)
            continue;
        auto lane = lanes.find(name->second);
        if (lane == lanes.end())
            lane = lanes.emplace(name->second, compilationTrack(log, name->second, Track::Kind::Lane)).first;
        lane->second.spans.push_back(spanOf(log, *each));
    }
    std::vector<Track> tracks;
    for (auto& [name, lane] : lanes)
        tracks.emplace_back(std::move(lane)).sortSpans();
    return tracks;
}

Track deoptLane(RunPart& part)
{
    const JitLog& log = part.log();
    Selector selector(withoutTimes(part), part.probes());
    Track lane = compilationTrack(log, "Deopts", Track::Kind::Lane);
    for (const Deopt& each : log.deopts()) {
        if (each.time != NoTime && selector.passes(log.view(each)))
            lane.spans.push_back(spanOf(log, each));
    }
    for (const Compilation& each : log.compilations()) {
        if ((each.brokenDependency != Unknown || (log.wasLostWithNoFrame(log.idOf(each)) && each.retired != NoTime))
            && selector.passes(each))
            lane.spans.push_back({each.retired, each.retired, Hue::Deopt, toIndex(log.idOf(each))});
    }
    lane.sortSpans();
    return lane;
}

} // namespace

Track compilationTrack(const JitLog& log, std::string title, Track::Kind kind)
{
    Track track{std::move(title), kind};
    track.describe = [&log](std::size_t item) {
        if (const auto deopt = deoptOf(log, item)) {
            return std::vector{
                log.name(deopt->compilation->method).java(),
                fmt::format("{} deoptimised at {}", compilationLabel(*deopt->compilation), seconds(deopt->time())),
                pathText(log, {deopt->site()}) + " met " + annotate(log, *deopt).detail};
        }
        const Compilation& code = log.compilations()[item];
        std::vector lines{log.name(code.method).java(), compilationLabel(code), compilationLife(log, code)};
        if (code.brokenDependency != Unknown || log.wasLostWithNoFrame(log.idOf(code)))
            lines.push_back(fmt::format("Retired: {}.", whyRetired(log, code)));
        return lines;
    };
    track.locate = [&log](std::size_t item) {
        const auto deopt = deoptOf(log, item);
        return deopt ? locationOf(log, *deopt) : locationOf(log, log.compilations()[item]);
    };
    return track;
}

Compilations atAnyTime(RunPart& part)
{
    Selector selector(withoutTimes(part), part.probes());
    Compilations passing;
    for (const Compilation& each : part.log().compilations()) {
        if (selector.passes(each))
            passing.push_back(&each);
    }
    return passing;
}

Chart timeline(RunPart& part, TimelineDetail detail)
{
    const JitLog& log = part.log();
    const auto compilations = atAnyTime(part);
    Chart chart{.title = "Timeline", .xRange = {0, log.endTime() + 1}, .storage = part.sharedLog()};
    if (Track compiled = compiledByTier(compilations); !compiled.series.empty())
        chart.tracks.push_back(std::move(compiled));
    const bool hasCompilations = !chart.tracks.empty();
    if (Track split = splitTrack(part); !split.moments.empty()) {
        chart.xRange.to = std::max(chart.xRange.to, split.moments.back().to);
        chart.tracks.push_back(std::move(split));
    }
    if (chart.tracks.empty())
        return {.title = chart.title, .whyEmpty = part.whyNo("finished compilation with a time")};
    if (!hasCompilations) {
        if (Track deopts = deoptLane(part); !deopts.spans.empty())
            chart.tracks.push_back(std::move(deopts));
        return chart;
    }
    if (detail == TimelineDetail::Full) {
        if (Track waiting = queues(compilations); !waiting.series.empty())
            chart.tracks.push_back(std::move(waiting));
        const auto lanes = threadLanes(log, compilations);
        chart.tracks.insert(chart.tracks.end(), lanes.begin(), lanes.end());
        if (lanes.empty())
            chart.note = part.whyNoDecision("compiler thread");
    }
    for (const Series& series : chart.tracks.front().series)
        chart.legend.emplace_back(series.name, series.hue);
    if (log.format().tellsLosses())
        chart.tracks.push_back(deoptLane(part));
    chart.addTiersToLegend();
    if (log.format().tellsLosses())
        chart.legend.emplace_back("deoptimised", Hue::Deopt);
    if (detail == TimelineDetail::Full)
        chart.legend.emplace_back("stale or failed", Hue::Trouble);
    return chart;
}

Track methodLane(const JitLog& log, MethodId method)
{
    std::set<CompilationId> holders(log.compilationsOf(method).begin(), log.compilationsOf(method).end());
    for (const FrameRef copy : log.framesOf(method)) {
        if (log.frame(copy).inlined)
            holders.insert(copy.compilation);
    }
    const auto sourceWords = log.name(method).inSourceWords();
    Track lane =
        compilationTrack(log, sourceWords.empty() ? log.name(method).name + "()" : sourceWords, Track::Kind::Lane);
    for (const CompilationId id : holders) {
        const Compilation& code = log.compilation(id);
        if (code.time() == NoTime || code.outcome == Outcome::Queued)
            continue;
        Span& span = lane.spans.emplace_back(spanOf(log, code));
        span.hue = code.method == method ? span.hue : Hue::Retired;
        for (const Deopt* deopt : log.deoptsOf(id)) {
            if (code.method == method || deopt->frames.back().method == method)
                lane.spans.push_back(spanOf(log, *deopt));
        }
    }
    lane.sortSpans();
    return lane;
}

} // namespace jitlens
