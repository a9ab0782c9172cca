#include "model/reports/time_split.h"

#include "model/reports/sampled_code.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

// Whether no sample there means that no time went there.
bool canTellOf(const Heat& whole, Where where)
{
    const ProfileInfo& info = whole.profile().info();
    if (!isOnJavaThread(where))
        return info.hasAllThreads;
    if (where == Where::Compiled || where == Where::Java)
        return false;
    const bool placesAddresses = info.format == "perf" && info.isOfSameRun && whole.in(Where::Java) == 0;
    if (info.format == "agent" || placesAddresses)
        return true;
    const bool namesCompilers = whole.in(Where::C1) > 0 && whole.in(Where::Compiled) == 0;
    if (where == Where::Interpreter)
        return whole.in(Where::Java) == 0;
    return namesCompilers && isCompiledCode(where);
}

// Round, and long enough for a few dozen samples.
Millis momentLength(Millis duration, std::int64_t samples)
{
    constexpr std::int64_t samplesInMoment = 25;
    constexpr std::int64_t mostMoments = 200;
    const Millis least = duration / std::clamp<std::int64_t>(samples / samplesInMoment, 1, mostMoments);
    for (Millis power = 10;; power *= 10) {
        for (const Millis length : {power, 2 * power, 5 * power}) {
            if (length >= least)
                return length;
        }
    }
}

struct ThreadRow
{
    std::string name;
    Moment counts;
};

} // namespace

TimeSplit timeSplitOf(RunPart& part)
{
    const Heat& heat = *part.heat();
    const Heat& whole = *part.run().heat();
    TimeSplit split{.base = heat.allSamples()};
    bool lacksSomeCode = false;
    for (std::size_t i = 0; i < WhereNames.size(); ++i) {
        const auto where = toId<Where>(i);
        const bool isStandIn = where == Where::Compiled || where == Where::Java;
        if (heat.in(where) > 0 || (!isStandIn && (whole.in(where) > 0 || canTellOf(whole, where))))
            split.parts.push_back({where, heat.in(where)});
        else if (isOnJavaThread(where) && !isStandIn)
            lacksSomeCode = true;
    }
    if (lacksSomeCode)
        split.note = "This profile does not tell all tiers and stubs apart, so what is not listed may still have run. ";
    if (!heat.profile().info().hasAllThreads)
        split.note += "It is not known what the compilers and the GC took: this profile does not sample their threads.";
    split.note = std::string(trimmed(split.note));
    return split;
}

std::string splitInWords(std::span<const std::int64_t> samplesByWhere, std::size_t mostParts)
{
    std::vector<SplitPart> parts;
    std::int64_t total = 0;
    for (std::size_t i = 0; i < samplesByWhere.size(); ++i) {
        total += samplesByWhere[i];
        if (samplesByWhere[i] > 0)
            parts.push_back({toId<Where>(i), samplesByWhere[i]});
    }
    if (parts.size() == 1)
        return std::string(WhereLabels[toIndex(parts.front().where)]);
    std::ranges::stable_sort(parts, std::greater(), &SplitPart::samples);
    parts.resize(std::min(parts.size(), mostParts));
    std::string text;
    for (const SplitPart& each : parts)
        text +=
            fmt::format("{}{} {}", text.empty() ? "" : ", ", WhereLabels[toIndex(each.where)],
                        each.samples < FewSamples ? '(' + grouped(each.samples) + ')' : shareText(each.samples, total));
    return text;
}

Table timeSplitTable(RunPart& part)
{
    const TimeSplit split = part.heat() ? timeSplitOf(part) : TimeSplit();
    const std::int64_t javaSamples = part.heat() ? part.heat()->javaSamples() : 0;
    return TableOf(split.parts)
        .column("where", "Where", [](SplitPart row) { return WhereNames[toIndex(row.where)]; })
        .bar("samples", "Samples", &SplitPart::samples)
        .column(
            "share", "Of all threads", [base = split.base](SplitPart row) { return shareCell(row.samples, base); },
            Unit::Share)
        .column(
            "java_share", "Of Java threads",
            [javaSamples](SplitPart row) {
                return isOnJavaThread(row.where) ? shareCell(row.samples, javaSamples) : Value();
            },
            Unit::Share)
        .table(split.note, part.whyNoSamples());
}

Table threadTable(RunPart& part)
{
    std::vector<ThreadRow> rows;
    const auto& heat = part.heat();
    if (heat) {
        const Profile& profile = heat->profile();
        for (const std::string& name : profile.threads())
            rows.push_back({name});
        for (std::size_t i = 0; i < profile.samples().size(); ++i) {
            const Sample& sample = profile.samples()[i];
            if (heat->counts(i))
                rows[toIndex(sample.thread)].counts.samples[toIndex(profile.spot(sample.spot).where)] += sample.count;
        }
    }
    const auto samplesOf = [](const ThreadRow& row) { return row.counts.total(); };
    std::erase_if(rows, [&](const ThreadRow& row) { return samplesOf(row) == 0; });
    std::ranges::stable_sort(rows, std::greater(), samplesOf);
    return TableOf(std::move(rows))
        .column("thread", "Thread", &ThreadRow::name)
        .bar("samples", "Samples", samplesOf)
        .column(
            "share", "Of all threads",
            [base = heat ? heat->allSamples() : 0](const ThreadRow& row) {
                return shareCell(row.counts.total(), base);
            },
            Unit::Share)
        .column("ran_in", "Ran in", [](const ThreadRow& row) { return splitInWords(row.counts.samples, 3); })
        .table("Threads of one name are one row. The filter's term \"thread\" picks some.", part.whyNoSamples());
}

bool hasTimedSamples(const Run& run)
{
    return run.heat() && run.heat()->profile().info().hasTimes && run.heat()->profile().info().isOfSameRun;
}

Track splitTrack(RunPart& part)
{
    if (!hasTimedSamples(part.run()))
        return {};
    Filter atAllTimes = part.selector().filter();
    atAllTimes.times.clear();
    const auto heat = part.selector().filter().times.empty() ? part.heat() : RunPart(part.run(), atAllTimes).heat();
    const auto samples = heat->profile().samples();
    const auto [first, last] = std::ranges::minmax(samples, {}, &Sample::time);
    const Millis length = momentLength(last.time - first.time, part.run().heat()->allSamples());
    const Millis start = first.time / length * length;

    Track track{"Samples in " + (length < 1000 ? fmt::format("{} ms", length) : fmt::format("{} s", length / 1000)),
                Track::Kind::Plot};
    for (Millis from = start; from <= last.time; from += length)
        track.moments.push_back({from, std::min(from + length, Millis{last.time} + 1)});
    for (std::size_t i = 0; i < samples.size(); ++i) {
        if (heat->counts(i)) {
            const Where where = heat->profile().spot(samples[i].spot).where;
            track.moments[(samples[i].time - start) / length].samples[toIndex(where)] += samples[i].count;
        }
    }
    return track;
}

} // namespace jitlens
