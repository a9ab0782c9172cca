#include "model/findings/costs.h"

#include "model/dataflow/inlined_code.h"

#include <set>

namespace jitlens {
namespace {

bool isSlowCode(Where where)
{
    return where == Where::Interpreter || where == Where::C1;
}

bool isStubOfTrapOrThrow(std::string_view name)
{
    return std::ranges::any_of(std::array{"Deopt", "UncommonTrap", "xception", "rethrow"},
                               [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
}

} // namespace

Costs::Costs(const JitLog& log, const Heat& heat)
    : m_log(log)
    , m_heat(heat)
    , m_profile(heat.profile())
{
    for (const SampledMethod& method : m_profile.methods()) {
        const std::string& holder = method.name.holder;
        Plumbing& plumbing = m_plumbing.emplace_back();
        if (holder.starts_with("java.lang.invoke.") || holder.starts_with("java.lang.reflect.")
            || holder.starts_with("jdk.internal.reflect."))
            plumbing = Plumbing::Handle;
        else if (holder.starts_with("jdk.internal.vm.vector."))
            plumbing = Plumbing::VectorFallback;
        else if (holder.starts_with("jdk.incubator.vector."))
            plumbing = Plumbing::Vector;
    }
    heat.forEachSpot([&](const Spot& spot, std::int64_t samples) { countSpot(spot, samples); });
    countSlowCode();
    countDeoptimising();
}

Site Costs::siteOf(StackId frame) const
{
    return {m_profile.methodAt(frame).logged, m_profile.frame(frame).bci};
}

Costs::SiteSamples Costs::at(Site site) const
{
    const auto found = m_sites.find(site);
    return found == m_sites.end() ? SiteSamples() : found->second;
}

StackId Costs::compiledFrameOf(StackId frame) const
{
    while (m_profile.frame(frame).isInlined && m_profile.frame(frame).caller != StackId::None)
        frame = m_profile.frame(frame).caller;
    return frame;
}

void Costs::countSpot(const Spot& spot, std::int64_t samples)
{
    const StackId top = m_profile.innermostJava(spot.stack);
    if (top == StackId::None || isSlowCode(spot.where))
        return;
    if (spot.isCallOverhead) {
        const StackId caller = m_profile.frame(compiledFrameOf(top)).caller;
        if (caller != StackId::None) {
            m_sites[siteOf(caller)].calleeFrame += samples;
            countPlumbing(caller, samples);
        }
        return;
    }
    SiteSamples& site = m_sites[siteOf(top)];
    if (spot.where == Where::Dispatch)
        site.dispatch += samples;
    else if (spot.where == Where::Runtime || isStubOfTrapOrThrow(m_profile.label(spot.stub)))
        site.runtime += samples;
    else if (isCompiledCode(spot.where) || spot.where == Where::Java)
        site.own += samples;
    countPlumbing(top, samples);
    countAllocatingCode(top, samples);
}

void Costs::countAllocatingCode(StackId frame, std::int64_t samples)
{
    constexpr int deepestPlumbing = 20;
    bool isInPlumbing = false;
    for (int depth = 0; frame != StackId::None && depth < deepestPlumbing; ++depth) {
        const MethodName& method = m_profile.methodAt(frame).name;
        if (isAllocationPlumbing(method)) {
            isInPlumbing = true;
        } else if (isInPlumbing) {
            m_sites[siteOf(frame)].allocatingCode += samples;
            return;
        } else if (method.name != "<init>") {
            return;
        }
        frame = m_profile.frame(frame).caller;
    }
}

void Costs::countPlumbing(StackId frame, std::int64_t samples)
{
    constexpr int deepestPlumbing = 100;
    bool isInHandle = false;
    bool isInFallback = false;
    for (int depth = 0; frame != StackId::None && depth < deepestPlumbing; ++depth) {
        const Plumbing plumbing = m_plumbing[toIndex(m_profile.frame(frame).method)];
        if (plumbing == Plumbing::None) {
            if (isInFallback)
                m_sites[siteOf(frame)].vectorCode += samples;
            else if (isInHandle)
                m_sites[siteOf(frame)].handleCode += samples;
            return;
        }
        isInHandle |= plumbing == Plumbing::Handle;
        // An intrinsic has no frame.
        isInFallback |= plumbing == Plumbing::VectorFallback;
        frame = m_profile.frame(frame).caller;
    }
}

void Costs::countSlowCode()
{
    const auto samples = m_profile.samples();
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const Spot& spot = m_profile.spot(samples[i].spot);
        if (!isSlowCode(spot.where) || !m_heat.counts(i))
            continue;
        m_slowCode[SampledMethodId::None].emplace_back(samples[i].time, samples[i].count);
        if (const StackId top = m_profile.innermostJava(spot.stack); top != StackId::None)
            m_slowCode[m_profile.frame(compiledFrameOf(top)).method].emplace_back(samples[i].time, samples[i].count);
    }
    for (auto& [method, totals] : m_slowCode) {
        std::ranges::sort(totals);
        for (std::size_t i = 1; i < totals.size(); ++i)
            totals[i].second += totals[i - 1].second;
    }
}

// These samples have no stack, so each goes to the deoptimisation that the log has nearest in time.
void Costs::countDeoptimising()
{
    constexpr Millis farthest = 10;
    std::map<Millis, std::vector<Site>> sitesByTime;
    for (const auto* deopts : {&m_log.deopts(), &m_log.forcedDeopts()}) {
        for (const Deopt& each : *deopts)
            sitesByTime[each.time].push_back(m_log.view(each).site());
    }
    const auto samples = m_profile.samples();
    for (std::size_t i = 0; i < samples.size() && !sitesByTime.empty(); ++i) {
        if (m_profile.label(m_profile.spot(samples[i].spot).stub) != DeoptimisationLabel || !m_heat.counts(i))
            continue;
        const Millis time = samples[i].time;
        auto nearest = sitesByTime.lower_bound(time);
        if (nearest == sitesByTime.end()
            || (nearest != sitesByTime.begin() && time - std::prev(nearest)->first < nearest->first - time))
            --nearest;
        // Those of one millisecond take turns.
        if (const auto& [when, sites] = *nearest; std::abs(when - time) <= farthest)
            m_sites[sites[i % sites.size()]].runtime += samples[i].count;
    }
}

std::int64_t Costs::inSlowCode(std::vector<SlowSpell> spells) const
{
    std::ranges::sort(spells, {}, [](const SlowSpell& each) { return each.times.from; });
    std::map<SampledMethodId, Millis> countedUntil;
    std::int64_t samples = 0;
    for (const SlowSpell& spell : spells) {
        const SampledMethodId method = spell.method ? m_profile.find(*spell.method) : SampledMethodId::None;
        const auto slow = m_slowCode.find(method);
        if (slow == m_slowCode.end() || (spell.method && method == SampledMethodId::None))
            continue;
        const auto until = [&totals = slow->second](Millis time) {
            const auto after = std::ranges::upper_bound(totals, time, {}, &RunningTotals::value_type::first);
            return after == totals.begin() ? 0 : std::prev(after)->second;
        };
        const Range times = m_profile.info().hasTimes ? spell.times : Range();
        Millis& counted = countedUntil.try_emplace(method, NoTime).first->second;
        if (times.to > counted) {
            samples += until(times.to) - until(std::max(counted, times.from - 1));
            counted = times.to;
        }
    }
    return samples;
}

std::vector<StackId> Costs::framesAt(Site site) const
{
    std::vector<StackId> frames;
    if (const SampledMethodId method = m_profile.find(m_log.name(site.method)); method != SampledMethodId::None) {
        std::ranges::copy_if(m_profile.framesOf(method), std::back_inserter(frames),
                             [&](StackId each) { return m_profile.frame(each).bci == site.bci; });
    }
    return frames;
}

std::int64_t Costs::inCalleesOf(Site site) const
{
    std::int64_t samples = 0;
    for (const StackId frame : framesAt(site))
        samples += m_heat.of(frame).total - m_heat.of(frame).self;
    return samples;
}

// An exception leaves each compiled frame through the runtime, at the call that it came up through.
std::int64_t Costs::inUnwinding(const std::vector<Site>& sites) const
{
    constexpr int mostCallers = 8;
    std::set<Site> all(sites.begin(), sites.end());
    for (const Site site : sites) {
        // The throw itself is quick, and may have no sample.
        const SampledMethodId method = m_profile.find(m_log.name(site.method));
        for (StackId frame :
             method == SampledMethodId::None ? std::span<const StackId>() : m_profile.framesOf(method)) {
            for (int i = 0; i < mostCallers && m_profile.frame(frame).caller != StackId::None; ++i) {
                frame = m_profile.frame(frame).caller;
                all.insert(siteOf(frame));
            }
        }
    }
    std::int64_t samples = 0;
    for (const Site site : all)
        samples += site.method == MethodId::None ? 0 : at(site).runtime;
    return samples;
}

std::int64_t Costs::inVectorFallbacksOf(MethodId method) const
{
    std::int64_t samples = 0;
    for (auto site = m_sites.lower_bound({method}); site != m_sites.end() && site->first.method == method; ++site)
        samples += site->second.vectorCode;
    return samples;
}

std::optional<std::int64_t> Costs::samplesIn(const Footprint& footprint) const
{
    using Kind = Footprint::Kind;
    const bool tellsTiers = m_heat.in(Where::Java) == 0;
    if (!footprint.spells.empty() && !tellsTiers)
        return std::nullopt;
    if (footprint.kind == Kind::Loop || footprint.kind == Kind::StackTraces || footprint.kind == Kind::Method)
        return footprint.countedSamples;
    if (footprint.kind == Kind::VectorFallback)
        return inVectorFallbacksOf(footprint.sites.front().method);
    if (footprint.kind != Kind::SlowCode && !m_profile.info().hasBcis)
        return std::nullopt;
    if (footprint.kind == Kind::Throws)
        return inUnwinding(footprint.sites);

    std::int64_t samples = inSlowCode(footprint.spells);
    for (const Site site : footprint.sites) {
        const SiteSamples here = at(site);
        if (footprint.kind == Kind::Call)
            samples += here.own + here.dispatch + here.calleeFrame;
        else if (footprint.kind == Kind::HandleCall)
            samples += here.own + here.dispatch + here.calleeFrame + here.handleCode;
        else if (footprint.kind == Kind::Branch)
            samples += here.own;
        else if (footprint.kind == Kind::Allocation)
            samples += here.own + here.runtime + here.allocatingCode;
        else if (footprint.kind == Kind::Trips)
            samples += here.runtime;
        else if (footprint.kind == Kind::ThrowingTrips)
            samples += here.runtime + inCalleesOf(site);
    }
    return std::min(samples, m_heat.javaSamples());
}

std::string_view footprintText(Footprint::Kind kind)
{
    constexpr std::array texts{"in making the call and in entering and leaving the callee",
                               "in the call and in the handle's own code",
                               "in the Vector API's Java code",
                               "on the branch itself; a misprediction may be sampled in the code after it",
                               "in the interpreter or in C1's code",
                               "in deoptimising, and in the interpreter or C1's code after it",
                               "in deoptimising, in the interpreter, and in making the exceptions",
                               "in the JVM's search for a handler",
                               "in the loop; vectorising would save only part of that",
                               "in allocating; the collector's work comes on top",
                               "in filling in stack traces; any throwing and catching come on top",
                               "in the method; a truer profile would save only part of that"};
    return texts[toIndex(kind)];
}

} // namespace jitlens
