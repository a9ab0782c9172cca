// Exceptions that the code itself makes. The log does not tell of them, so only samples can.

#include "model/findings/rule.h"

#include <fmt/core.h>

namespace jitlens {
namespace {

// The samples below one instruction of the user's.
struct StackTraceCost
{
    std::int64_t samples = 0;
    // Of the stack with the most of them.
    std::int64_t most = 0;
    SampledMethodId maker{};
};

using SampledSite = std::pair<SampledMethodId, int>;

bool fillsInStackTrace(const MethodName& method)
{
    return method.holder == "java.lang.Throwable" && method.name == "fillInStackTrace";
}

// Where each trap throws, the storm's finding has these samples.
std::set<Site> sitesOfTrapStorms(const Observations& seen)
{
    std::map<Site, std::int64_t> traps;
    std::set<Site> storms;
    for (const EventView& trap : seen.firedTraps()) {
        if (++traps[trap.site()] == ManyTraps)
            storms.insert(trap.site());
    }
    return storms;
}

class StackTraceCosts
{
public:
    StackTraceCosts(const Observations& seen, const Heat& heat)
        : m_profile(heat.profile())
        , m_storms(sitesOfTrapStorms(seen))
    {
        for (std::size_t i = 0; i < m_profile.methods().size(); ++i) {
            if (!fillsInStackTrace(m_profile.methods()[i].name))
                continue;
            for (const StackId frame : m_profile.framesOf(toId<SampledMethodId>(i)))
                add(m_profile.frame(frame).caller, heat.of(frame).total);
        }
    }

    const std::map<SampledSite, StackTraceCost>& bySite() const { return m_bySite; }

private:
    const MethodName& nameAt(StackId frame) const { return m_profile.methodAt(frame).name; }

    void add(StackId frame, std::int64_t samples)
    {
        // Only the outer fillInStackTrace has Throwable's constructor for its caller.
        if (frame == StackId::None || nameAt(frame).name != "<init>")
            return;
        while (frame != StackId::None && nameAt(frame).name == "<init>")
            frame = m_profile.frame(frame).caller;
        const StackId maker = frame;
        for (; frame != StackId::None; frame = m_profile.frame(frame).caller) {
            if (m_storms.contains({m_profile.methodAt(frame).logged, m_profile.frame(frame).bci}))
                return;
            const std::string& holder = nameAt(frame).holder;
            if (!holder.empty() && !isJdkClass(holder) && !isGeneratedClass(holder))
                break;
        }
        if (frame == StackId::None)
            return;
        StackTraceCost& cost = m_bySite[{m_profile.frame(frame).method, m_profile.frame(frame).bci}];
        cost.samples += samples;
        if (samples > cost.most)
            cost = {cost.samples, samples, m_profile.frame(maker).method};
    }

    const Profile& m_profile;
    std::set<Site> m_storms;
    std::map<SampledSite, StackTraceCost> m_bySite;
};

Diagnoses costlyException(Observations& seen)
{
    constexpr double leastShare = 0.01;
    const Heat* heat = seen.part().heat().get();
    if (!heat || !heat->profile().info().hasBcis)
        return {};
    const auto nameOf = [&](SampledMethodId id) { return seen.log().named(heat->profile().method(id).name); };
    const StackTraceCosts costs(seen, *heat);
    Diagnoses found;
    for (const auto& [site, cost] : costs.bySite()) {
        const auto& [method, bci] = site;
        if (cost.samples < FewSamples || heat->shareOf(cost.samples) < leastShare
            || !seen.part().selector().admits(nameOf(method)))
            continue;
        found.push_back(
            {.sampledMethod = nameOf(method),
             .bci = bci,
             .evidence = {.count = cost.samples},
             .wording = {.title = "Hot code makes exceptions",
                         .evidence =
                             fmt::format("Each records the whole stack. In the hottest stack, they are made by {}.",
                                         nameOf(cost.maker).brief()),
                         .advice = "Test for the case instead of catching it. If the exception class is yours and "
                                   "nobody reads its stack trace, pass false for its superclass's writableStackTrace."},
             .footprint = {.kind = Footprint::Kind::StackTraces, .countedSamples = cost.samples}});
    }
    return found;
}

} // namespace

std::vector<Rule> exceptionRules()
{
    return {{"costly_exception", 68, Mark::Throw, costlyException}};
}

} // namespace jitlens
