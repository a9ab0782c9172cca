#include "model/reports/warm_up.h"

#include "model/log/method_history.h"
#include "model/reports/time_split.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <numeric>
#include <utility>

namespace jitlens {
namespace {

constexpr std::int64_t FewestToJudgeWarmth = 100;
constexpr Millis NoEnd = INT64_MAX;

// Samples in Java code, without stubs and the runtime.
struct CodeSamples
{
    std::int64_t all = 0;
    std::int64_t cold = 0;

    void add(CodeSamples more)
    {
        all += more.all;
        cold += more.cold;
    }
    // Positive if less than a tenth are cold.
    std::int64_t warmth() const { return all - 10 * cold; }
    std::string coldShare() const { return percent(static_cast<double>(cold), static_cast<double>(all)); }
};

struct WarmStretch
{
    Millis from = 0;
    Millis to = 0;
    CodeSamples before;
    CodeSamples within;
    CodeSamples after;
};

struct ColdMethod
{
    SampledMethodId method{};
    Moment counts;
    StackId hottest = StackId::None;
};

std::string roughSeconds(Millis time)
{
    return fmt::format("{:.{}f} s", static_cast<double>(time) / 1000, time < 1000 ? 2 : 1);
}

class WarmUpJudge
{
public:
    explicit WarmUpJudge(RunPart& part)
        : m_log(part.log())
        , m_code(part)
        , m_profile(m_code.profile())
    {
    }

    WarmUp judge() const
    {
        const WarmStretch warm = warmestStretch();
        CodeSamples whole = warm.before;
        whole.add(warm.within);
        whole.add(warm.after);
        if (m_code.heat().in(Where::Java) > whole.all)
            return {.summary = "This profile does not tell tiers apart, so it cannot tell when the run was warm."};
        if (whole.all < FewestToJudgeWarmth)
            return {.summary = fmt::format("With {} in Java code, there are too few to tell when the run was warm.",
                                           counted(whole.all, "sample"))};

        // By chance alone, a long cold run has short stretches that look warm.
        const bool lastsToTheEnd = warm.after.cold < FewSamples;
        if (warm.within.all < FewestToJudgeWarmth / 2 || (!lastsToTheEnd && warm.within.all < whole.all / 10)) {
            WarmUp result{.summary =
                              fmt::format("The run was never warm for long: {} of its Java code's samples are in {}.",
                                          whole.coldShare(), coldCode())};
            addDelays(result, NoEnd);
            return result;
        }
        const bool startsWarm = warm.before.all < FewSamples;
        WarmUp result{warm.from, startsWarm ? "The run was warm from its first samples"
                                            : "The run was warm after about " + roughSeconds(warm.from)};
        if (lastsToTheEnd) {
            CodeSamples rest = warm.within;
            rest.add(warm.after);
            result.summary +=
                fmt::format(". From then on, {} of the time in Java code is in {}.", rest.coldShare(), coldCode());
        } else {
            result.summary += fmt::format(", until about {}. After that, {} of its Java code's samples are in {}.",
                                          roughSeconds(warm.to), warm.after.coldShare(), coldCode());
        }
        if (!startsWarm)
            addDelays(result, warm.from);
        return result;
    }

private:
    bool isCold(const Spot& spot) const
    {
        // Tier 1 is a method's last code.
        const bool isTier1 = spot.compilation != CompilationId::None && m_log.compilation(spot.compilation).tier == 1;
        return spot.where == Where::Interpreter || (spot.where == Where::C1 && !isTier1);
    }

    std::string_view coldCode() const
    {
        const bool namesCompilers = m_code.heat().in(Where::Compiled) <= m_code.heat().javaSamples() / 10;
        return namesCompilers ? "the interpreter or C1's profiling code"
                              : "the interpreter (this profile does not tell C1's code from C2's)";
    }

    template <typename Visit>
    void forEachSample(Visit visit) const
    {
        for (std::size_t i = 0; i < m_profile.samples().size(); ++i) {
            if (const Sample& sample = m_profile.samples()[i]; m_code.heat().counts(i))
                visit(sample, m_profile.spot(sample.spot));
        }
    }

    // The one whose warmth sums highest, so that a few cold samples do not end it.
    WarmStretch warmestStretch() const
    {
        constexpr Millis mostSteps = 10'000;
        const auto [first, last] = std::ranges::minmax(m_profile.samples(), {}, &Sample::time);
        const Millis start = first.time;
        const Millis length = (last.time - start) / mostSteps + 1;
        std::vector<CodeSamples> steps((last.time - start) / length + 1);
        forEachSample([&](const Sample& sample, const Spot& spot) {
            if (spot.where == Where::Interpreter || isCompiledCode(spot.where))
                steps[(sample.time - start) / length].add({sample.count, isCold(spot) ? sample.count : 0});
        });

        WarmStretch best;
        WarmStretch current;
        for (std::size_t i = 0; i < steps.size(); ++i) {
            const Millis time = start + static_cast<Millis>(i) * length;
            if (current.within.warmth() <= 0) {
                current.before.add(std::exchange(current.within, {}));
                current.from = time;
            }
            current.within.add(steps[i]);
            current.to = time + length;
            if (current.within.warmth() > best.within.warmth())
                best = current;
            else
                best.after.add(steps[i]);
        }
        return best;
    }

    // What the log tells of the method's way to the top tier.
    std::string historyInWords(MethodId method, Millis until) const
    {
        const Compilation* top = nullptr;
        int deoptimisations = 0;
        for (const CompilationId id : m_log.compilationsOf(method)) {
            const Compilation& each = m_log.compilation(id);
            if (each.isTopTier() && each.installed != NoTime && (!top || each.installed <= until))
                top = &each;
            deoptimisations += deoptimisationsBefore(id, until);
        }
        std::string text;
        if (deoptimisations > 0)
            text += fmt::format(" Deoptimised {}.", counted(deoptimisations, "time"));
        if (top) {
            text += fmt::format(" {} code at {}", top->compilerTraits().label, seconds(top->installed));
            if (top->wait() != NoTime && top->duration() != NoTime)
                text += fmt::format(", after {} ms in the queue and {} ms of compiling", grouped(top->wait()),
                                    grouped(top->duration()));
            text += '.';
        }
        if (const auto ban = banOn(m_log, method); !ban.empty())
            text += fmt::format(" The JVM gave up compiling it: {}.", ban);
        return text;
    }

    int deoptimisationsBefore(CompilationId id, Millis until) const
    {
        if (m_log.wasLostWithNoFrame(id))
            return m_log.compilation(id).retired < until ? m_log.deoptimisationsOf(id) : 0;
        return static_cast<int>(std::ranges::count_if(
            m_log.allDeoptsOf(id), [&](const Deopt* each) { return each->counts() && each->time < until; }));
    }

    std::string logInWords(Millis until) const
    {
        Millis longestWait = 0;
        std::int64_t deoptimisations = 0;
        for (const Compilation& each : m_log.compilations()) {
            if (each.outcome == Outcome::Succeeded && each.queued < until)
                longestWait = std::max(longestWait, each.wait());
            deoptimisations += deoptimisationsBefore(m_log.idOf(each), until);
        }
        std::string text;
        if (longestWait > 0)
            text += fmt::format(" Compilations waited up to {} ms in the queue.", grouped(longestWait));
        if (deoptimisations > 0)
            text += fmt::format(" The JVM had {}.", counted(deoptimisations, "deoptimisation"));
        return text;
    }

    void addDelays(WarmUp& result, Millis until) const
    {
        constexpr std::size_t mostDelays = 3;
        Moment split;
        std::vector<ColdMethod> methods(m_profile.methods().size());
        forEachSample([&](const Sample& sample, const Spot& spot) {
            if (sample.time >= until || !isOnJavaThread(spot.where))
                return;
            split.samples[toIndex(spot.where)] += sample.count;
            if (!isCold(spot) || spot.stack == StackId::None)
                return;
            // It is the compiled method that waits for better code, and not what is inlined into it.
            StackId frame = m_profile.innermostJava(spot.stack);
            while (m_profile.frame(frame).isInlined && m_profile.frame(frame).caller != StackId::None)
                frame = m_profile.frame(frame).caller;
            ColdMethod& cold = methods[toIndex(m_profile.frame(frame).method)];
            cold.method = m_profile.frame(frame).method;
            cold.counts.samples[toIndex(spot.where)] += sample.count;
            cold.hottest = m_code.hotter(cold.hottest, frame);
        });
        if (until != NoEnd)
            result.summary += fmt::format(" Before it was warm, the Java threads had {}: {}.",
                                          counted(split.total(), "sample"), splitInWords(split.samples, 4));
        result.summary += logInWords(until);

        std::erase_if(methods, [](const ColdMethod& each) { return each.counts.total() < FewSamples; });
        std::ranges::stable_sort(methods, std::greater(), [](const ColdMethod& each) { return each.counts.total(); });
        methods.resize(std::min(methods.size(), mostDelays));
        for (const ColdMethod& each : methods) {
            const SampledMethod& method = m_profile.method(each.method);
            std::string detail = "Ran in: " + splitInWords(each.counts.samples, 2) + '.';
            if (method.logged != MethodId::None)
                detail += historyInWords(method.logged, until);
            result.delays.push_back({counted(each.counts.total(), "sample"), m_code.nameOf(each.method).brief(), detail,
                                     m_code.locate(each.hottest)});
        }
    }

    const JitLog& m_log;
    SampledCode m_code;
    const Profile& m_profile;
};

constexpr std::string_view WhyNoWarmUp =
    "These samples have no times on the log's clock, so they cannot tell when the run was warm.";

std::int64_t javaSamplesIn(const Moment& moment)
{
    return std::accumulate(moment.samples.begin(), moment.samples.begin() + toIndex(Where::Compiler), std::int64_t{0});
}

} // namespace

WarmUp warmUpOf(RunPart& part)
{
    if (!hasTimedSamples(part.run()))
        return {.summary = std::string(WhyNoWarmUp)};
    Filter filter = part.selector().filter();
    filter.times.clear();
    filter.compileIds.clear();
    filter.compilers.reset();
    filter.tiers.reset();
    if (filter == part.selector().filter())
        return WarmUpJudge(part).judge();
    RunPart wider(part.run(), filter);
    return WarmUpJudge(wider).judge();
}

Figures warmUpFigures(RunPart& part)
{
    Chart chart{.whyEmpty =
                    part.heat() && !hasTimedSamples(part.run()) ? std::string(WhyNoWarmUp) : part.whyNoSamples()};
    std::vector<Moment> rows;
    if (Track track = splitTrack(part); !track.moments.empty()) {
        const WarmUp warmUp = warmUpOf(part);
        chart.note = warmUp.summary;
        for (const CostlyPlace& delay : warmUp.delays)
            chart.note += fmt::format(" {} has {}. {}", delay.place, delay.share, delay.detail);
        if (warmUp.warmAt)
            chart.markers.push_back({static_cast<double>(*warmUp.warmAt), "warm"});
        chart.xRange = {track.moments.front().from, track.moments.back().to};
        rows = track.moments;
        chart.tracks.push_back(std::move(track));
    }
    const auto& times = part.selector().filter().times;
    std::erase_if(rows, [&](const Moment& row) {
        const auto overlaps = [&](Range range) { return range.from < row.to && row.from <= range.to; };
        return javaSamplesIn(row) == 0 || (!times.empty() && std::ranges::none_of(times, overlaps));
    });

    TableOf table(std::move(rows));
    table.column("time", "From", &Moment::from, Unit::Time)
        .column("samples", "Java samples", javaSamplesIn, Unit::Count);
    for (const SplitPart each : part.heat() ? timeSplitOf(part).parts : std::vector<SplitPart>()) {
        const std::size_t index = toIndex(each.where);
        const auto shareIn = [index](const Moment& row) {
            return static_cast<double>(row.samples[index]) / static_cast<double>(javaSamplesIn(row));
        };
        if (isOnJavaThread(each.where))
            table.column(std::string(WhereNames[index]), std::string(WhereLabels[index]), shareIn, Unit::Share);
    }
    return {table.table(chart.note, chart.whyEmpty), std::move(chart)};
}

} // namespace jitlens
