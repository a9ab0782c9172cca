// Where a counted run tells another story than the profile that C2 compiled on.

#include "model/findings/count_rules.h"

#include "model/analysis/call_text.h"
#include "model/analysis/compilation_text.h"
#include "model/analysis/vm_flags.h"
#include "model/bytecode/count_text.h"
#include "model/log/method_history.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <cmath>

namespace jitlens {
namespace {

struct BranchSides
{
    std::int64_t taken = 0;
    std::int64_t notTaken = 0;

    std::int64_t all() const { return taken + notTaken; }
    double takenShare() const { return static_cast<double>(taken) / static_cast<double>(all()); }
    std::string text() const
    {
        return fmt::format("taken {} of {}", percent(static_cast<double>(taken), static_cast<double>(all())),
                           counted(all(), "time"));
    }
};

BranchSides profiledSidesOf(const EventView& branch)
{
    const auto& detail = std::get<BranchDetail>(branch.event->detail);
    return {detail.taken, detail.notTaken};
}

// One branch in C2's first compilation of it, and in the last of those that stayed.
struct ProfiledBranch
{
    EventView first;
    std::optional<EventView> last;
};

std::map<Site, ProfiledBranch> profiledBranches(Observations& seen)
{
    // With fewer, chance alone moves a share by several points.
    constexpr std::int64_t leastProfiled = 500;
    std::map<Site, ProfiledBranch> branches;
    // A counted run has no intrinsics, so the JDK's code does other work there.
    seen.part().forEachEvent({.isMineOnly = true, .kinds = kindsOf({EventKind::Branch})}, [&](const EventView& event) {
        if (profiledSidesOf(event).all() < leastProfiled)
            return;
        ProfiledBranch& branch = branches.try_emplace(event.site(), event).first->second;
        if (isJudged(seen.log(), *event.compilation))
            branch.last = event;
    });
    return branches;
}

// Nothing where the counts do not tell their proportion.
std::optional<BranchSides> countedSidesAt(Observations& seen, Site site)
{
    const InstructionCounts* counts = seen.countsAt(site);
    if (!counts || counts->sides.size() != 2 || counts->sides.front().target == counts->sides.back().target)
        return std::nullopt;
    // Wrapped counters no longer have the true proportion. Racing threads lose from both sides.
    if (const Inexact why = counts->sides.front().count.why; why == Inexact::Saturated || why == Inexact::NoCounters)
        return std::nullopt;
    return BranchSides{counts->sides.front().count.least, counts->sides.back().count.least};
}

std::optional<Diagnosis> contradictionAt(Observations& seen, const EventView& first, const EventView& last)
{
    const auto whole = countedSidesAt(seen, last.site());
    if (!whole)
        return std::nullopt;
    const BranchSides profile = profiledSidesOf(last);
    const BranchSides rest{std::max<std::int64_t>(whole->taken - profile.taken, 0),
                           std::max<std::int64_t>(whole->notTaken - profile.notTaken, 0)};
    if (rest.all() < std::max(2 * profile.all(), HotCount))
        return std::nullopt;
    // After a trap, the JVM adds to the old profile, so a branch that flipped is still off in the new code.
    const auto errorOf = [&](const EventView& copy) {
        return std::abs(profiledSidesOf(copy).takenShare() - rest.takenShare());
    };
    const bool hasFlipped = errorOf(first) >= 0.8 && errorOf(last) >= 0.1;
    // The passes through earlier code are in no profile, so they may be all that the rest consists of.
    const bool restMayBeEarlier = errorOf(first) + 0.1 < errorOf(last);
    if ((errorOf(last) < 0.3 && !hasFlipped) || restMayBeEarlier)
        return std::nullopt;

    const JitLog& log = seen.log();
    auto evidence = fmt::format("In the profile for {} it was {}. In the rest of the counted run it was {}.",
                                placeText(log, {log.idOf(*last.compilation)}), profile.text(), rest.text());
    if (errorOf(first) - errorOf(last) >= 0.1)
        evidence +=
            fmt::format(" Earlier, for #{}, it was {}.", first.compilation->compileId, profiledSidesOf(first).text());
    Diagnosis diagnosis = diagnosisAt(
        last, rest.all(),
        {.title = "C2 compiled a branch on a profile that the rest of the run contradicts",
         .evidence = std::move(evidence),
         .advice =
             "C2 lays out code and chooses what to inline by its profile, and its own code counts no further. Warm up "
             "with data like the later data, or give the early phase its own copy of the method. Then measure."},
        Footprint::Kind::Method);
    const MethodName method = log.name(last.site().method);
    diagnosis.commonCause = method.exact();
    if (const auto& heat = seen.part().heat())
        diagnosis.footprint.countedSamples = heat->of(method).self;
    return diagnosis;
}

Diagnoses contradictedProfile(Observations& seen)
{
    if (!seen.part().run().counts())
        return {};
    Diagnoses found;
    for (const auto& [site, branch] : profiledBranches(seen)) {
        if (auto diagnosis = branch.last ? contradictionAt(seen, branch.first, *branch.last) : std::nullopt)
            found.push_back(std::move(*diagnosis));
    }
    return found;
}

Diagnosis hiddenReceiverDiagnosis(Observations& seen, const EventView& call)
{
    const JitLog& log = seen.log();
    const InstructionCounts& counts = *seen.countsAt(call.site());
    const CountedReceiver& hidden = counts.receivers.front();
    const auto* ownCall = isLambdaClass(hidden.className) ? "keep it in a static final field, and test for it first"
                                                          : "test for it first with instanceof";
    const ReceiverProfile& profile = *call.profile();
    const auto unnamedCalls = static_cast<double>(profile.calls - profile.namedCalls());
    const auto hiddenCalls = static_cast<double>(hidden.count.least);
    const auto allCalls = static_cast<double>(profiledCalls(counts));
    // A wider profile helps only if the class had its share while the JVM was still profiling.
    const double major = flagValue(log.vm(), "TypeProfileMajorReceiverPercent").value.value_or(90) / 100;
    const bool flagHelps = unnamedCalls >= major * profile.calls && hiddenCalls >= major * allCalls
                           && log.vm().flag("TypeProfileWidth") != std::to_string(WidestTypeProfile);
    const bool cameLater = unnamedCalls / profile.calls + 0.1 < hiddenCalls / allCalls;
    const auto cause = cameLater ? fmt::format("{} then had at most {} of the calls, so it became common only later.",
                                               hidden.plainName, percent(unnamedCalls, profile.calls))
                                 : "The JVM records only the first classes that a call meets.";
    const auto* otherCure = flagHelps ? "Let the profile hold more classes, and C2 inlines it. Or give" : "Give";
    Diagnosis diagnosis = diagnosisAt(
        call, profiledCalls(counts),
        {.title = fmt::format("C2's profile of a hot call to {} missed its commonest class, {}",
                              log.name(call.event->call()->callee).brief(), hidden.plainName),
         .evidence = fmt::format("In the counted run, its {} went to {}. C2 saw {}, and left a virtual call in {}. {}",
                                 counted(profiledCalls(counts), "call"), receiverShares(counts),
                                 receiversText(log, profile), placeText(log, {log.idOf(*call.compilation)}), cause),
         .advice = fmt::format("{} {} a call of its own: {}.", otherCure, hidden.plainName, ownCall)},
        Footprint::Kind::Call);
    const Site shown = siteToReport(log, call);
    diagnosis.method = shown.method;
    diagnosis.bci = shown.bci;
    if (flagHelps)
        diagnosis.flags = {fmt::format("-XX:TypeProfileWidth={}", WidestTypeProfile)};
    return diagnosis;
}

Diagnoses hiddenReceiver(Observations& seen)
{
    if (!seen.part().run().counts())
        return {};
    SiteGroups sites;
    seen.part().forEachEvent({.kinds = kindsOf({EventKind::VirtualCall})}, [&](const EventView& call) {
        if (isJudged(seen.log(), *call.compilation) && hiddenReceiverAt(seen, call))
            sites.add(call);
    });
    Diagnoses found;
    for (const SiteGroup& site : sites.groups())
        found.push_back(hiddenReceiverDiagnosis(seen, site.outermost));
    return found;
}

} // namespace

bool isUnevenInCountedRun(Observations& seen, Site branch)
{
    const auto whole = countedSidesAt(seen, branch);
    return whole && whole->all() >= HotCount && std::min(whole->takenShare(), 1 - whole->takenShare()) < LeastEvenShare;
}

const CountedReceiver* hiddenReceiverAt(Observations& seen, const EventView& call)
{
    const ReceiverProfile* profile = call.profile();
    if (!profile || !profile->hasOtherReceivers() || profile->receivers[1].count <= 0)
        return nullptr;
    const InstructionCounts* counts = seen.countsAt(call.site());
    if (!counts || counts->receivers.empty() || counts->executions.why == Inexact::Saturated)
        return nullptr;
    const CountedReceiver& commonest = counts->receivers.front();
    if (commonest.count.least < HotCount || 2 * commonest.count.least < counts->executions.least)
        return nullptr;
    const auto isNamed = [&](const Receiver& each) {
        // A lambda's class has another name in each run, and only its place in the source tells which it is.
        if (!isGeneratedClass(commonest.className))
            return seen.log().text(each.className) == commonest.className;
        return seen.log().plainClassName(each.className) == commonest.plainName;
    };
    return std::ranges::any_of(profile->receivers, isNamed) ? nullptr : &commonest;
}

std::vector<Rule> countRules()
{
    return {
        {"hidden_receiver", 37, Mark::Call, hiddenReceiver},
        {"contradicted_profile", 45, Mark::Branch, contradictedProfile},
    };
}

} // namespace jitlens
