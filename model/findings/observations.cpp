#include "model/findings/observations.h"

#include "model/analysis/vm_flags.h"
#include "model/findings/users_site.h"
#include "model/log/method_history.h"

namespace jitlens {
namespace {

std::optional<Obstacle> obstacleOfReceivers(const JitLog& log, const ReceiverProfile* profile)
{
    if (!profile)
        return std::nullopt;
    const auto& [first, second] = profile->receivers;
    const double major = flagValue(log.vm(), "TypeProfileMajorReceiverPercent").value.value_or(90);
    const auto isMajor = [&](std::int64_t calls) {
        return 100.0 * static_cast<double>(calls) >= major * profile->calls;
    };
    if (second.count <= 0 || !profile->hasOtherReceivers() || isMajor(first.count))
        return std::nullopt;
    // With room for more classes, the two that the log names are the commonest of those.
    const bool mayHideMajor = isMajor(profile->calls - profile->namedCalls())
                              && log.vm().flag("TypeProfileWidth") != std::to_string(WidestTypeProfile);
    return mayHideMajor ? Obstacle::UnnamedReceivers : Obstacle::ManyReceivers;
}

bool isEven(const BranchDetail& branch)
{
    return std::min(branch.taken, branch.notTaken) >= LeastEvenShare * (double(branch.taken) + branch.notTaken);
}

bool isNeverCompiled(const JitLog& log, const CallDetail& call)
{
    return log.vm().isTooHuge(call.calleeBytes) && log.compilationsOf(call.callee).empty();
}

std::optional<Obstacle> obstacleOfRefusal(Cause cause)
{
    switch (cause) {
    case Cause::HotCalleeTooBig:
        return Obstacle::CalleeTooBig;
    case Cause::CalleeAlreadyBig:
        return Obstacle::CalleeAlreadyBig;
    case Cause::InliningForbidden:
        return Obstacle::InliningForbidden;
    case Cause::InliningTooDeep:
        return Obstacle::InliningTooDeep;
    case Cause::InliningBudgetSpent:
    case Cause::LateInliningBudgetSpent:
        return Obstacle::InliningBudgetSpent;
    case Cause::SignatureNotLoaded:
        return Obstacle::SignatureNotLoaded;
    default:
        return std::nullopt;
    }
}

std::optional<Obstacle> obstacleAt(const JitLog& log, const EventView& view)
{
    const Event& event = *view.event;
    if (const auto* branch = std::get_if<BranchDetail>(&event.detail))
        return isEven(*branch) ? std::optional(Obstacle::EvenBranch) : std::nullopt;
    if (event.kind == EventKind::VirtualCall)
        return obstacleOfReceivers(log, view.profile());
    const auto obstacle = obstacleOfRefusal(event.cause);
    // Recursion would stay a call at some depth anyway.
    if (!obstacle || event.call()->callee == view.site().method)
        return std::nullopt;
    return isNeverCompiled(log, *event.call()) ? Obstacle::CalleeNeverCompiled : obstacle;
}

bool isWorthReporting(const JitLog& log, const EventView& event)
{
    const auto obstacle = obstacleAt(log, event);
    // These two abound in any program's use of the JDK, and seldom matter there.
    if (obstacle == Obstacle::EvenBranch || obstacle == Obstacle::CalleeAlreadyBig)
        return !isJdkClass(log.text(log.method(event.site().method).holder));
    return obstacle.has_value();
}

Filter profiledDecisions()
{
    Filter filter{.kinds = kindsOf({EventKind::InlineFail, EventKind::VirtualCall, EventKind::Branch})};
    for (std::size_t i = 0; i < Compilers.size(); ++i)
        filter.compilers[i] = Compilers[i].logsProfiles;
    return filter;
}

// Those with a hundredth of the samples in their own instructions, and in the stubs and the runtime that they call.
std::set<Site> sampledSitesOf(const Heat* heat)
{
    constexpr double leastShare = 0.01;
    if (!heat)
        return {};
    const Profile& profile = heat->profile();
    std::map<Site, std::int64_t> samples;
    heat->forEachSpot([&](const Spot& spot, std::int64_t count) {
        if (const StackId top = profile.innermostJava(spot.stack); top != StackId::None)
            samples[{profile.methodAt(top).logged, profile.frame(top).bci}] += count;
    });
    std::set<Site> sites;
    for (const auto& [site, count] : samples) {
        if (count >= FewSamples && heat->shareOf(count) >= leastShare)
            sites.insert(site);
    }
    return sites;
}

} // namespace

Observations::Observations(RunPart& part)
    : m_part(part)
    , m_sampledSites(sampledSitesOf(part.heat().get()))
{
    SiteGroups sites;
    const auto addDecision = [&](const EventView& event) {
        // Text has no counts, but there C2's own word is enough.
        const bool isCalledHot = log().format().isText() && event.event->cause == Cause::HotCalleeTooBig;
        if ((isCalledHot || isHot(event.site(), countOf(event))) && isWorthReporting(log(), event)
            && isJudged(log(), *event.compilation)) {
            const Site shown = siteToReport(log(), event);
            sites.add(event, hashOf(shown.method, shown.bci));
        }
    };
    const auto addTrap = [&](const EventView& event) {
        (event.deopt->isForced() ? m_forcedDeopts : m_firedTraps).push_back(event);
    };
    const auto addThrow = [&](const EventView& event) {
        if (isJudged(log(), *event.compilation))
            m_compiledThrows.push_back(event);
    };
    Replay replay = part.replay();
    replay.attach(profiledDecisions(), {.event = addDecision});
    replay.attach({.kinds = kindsOf({EventKind::Deopt, EventKind::ForcedDeopt})}, {.event = addTrap});
    replay.attach({.kinds = kindsOf({EventKind::HotThrow})}, {.event = addThrow});
    replay.finish();
    for (const SiteGroup& site : sites.groups())
        m_hotSites[*obstacleAt(log(), site.outermost)].push_back(site);
}

const InstructionCounts* Observations::countsAt(Site site)
{
    if (!m_part.run().counts())
        return nullptr;
    const auto [counts, isNew] = m_counts.try_emplace(site.method);
    if (isNew)
        counts->second = m_part.run().listings().build(site.method).counts;
    return counts->second ? counts->second->at(site.bci) : nullptr;
}

std::span<const SiteGroup> Observations::hotSites(Obstacle obstacle) const
{
    const auto found = m_hotSites.find(obstacle);
    return found == m_hotSites.end() ? std::span<const SiteGroup>() : found->second;
}

} // namespace jitlens
