#pragma once

#include "model/instrument/run_part.h"
#include "model/instrument/site_groups.h"

#include <map>
#include <set>

namespace jitlens {

// Of the rarer side of a branch that goes both ways equally often.
constexpr double LeastEvenShare = 0.45;

// Half the calls that earn a method its C2 compilation.
constexpr std::int64_t HotCount = 2500;

// While a program warms up, a method can lose its code a few times, and the JDK's, which all code shares, more often.
constexpr std::int64_t ManyLosses = 5;
constexpr std::int64_t ManyLossesInTheJdk = 10;
constexpr std::int64_t ManyTraps = 100;

// The most that -XX:TypeProfileWidth takes.
constexpr int WidestTypeProfile = 8;

// What is amiss at a hot call or branch.
enum class Obstacle : std::uint8_t {
    CalleeTooBig,
    CalleeNeverCompiled,
    CalleeAlreadyBig,
    InliningForbidden,
    InliningTooDeep,
    InliningBudgetSpent,
    SignatureNotLoaded,
    ManyReceivers,
    UnnamedReceivers,
    EvenBranch,
};

// What several rules judge, gathered in one replay. A rule that needs something else asks the part itself.
class Observations
{
public:
    explicit Observations(RunPart& part);

    RunPart& part() const { return m_part; }
    const JitLog& log() const { return m_part.log(); }

    // By the profile's count, or by samples: counting stops when C2's code takes over, which can be early.
    bool isHot(Site site, std::int64_t count) const { return count >= HotCount || m_sampledSites.contains(site); }
    // In the best compilations. A site has one obstacle: that of its outermost copy.
    std::span<const SiteGroup> hotSites(Obstacle obstacle) const;
    // In the order of time, with those of frames whose code was lost already.
    const std::vector<EventView>& firedTraps() const { return m_firedTraps; }
    const std::vector<EventView>& forcedDeopts() const { return m_forcedDeopts; }
    // In the best compilations, in the order of time.
    const std::vector<EventView>& compiledThrows() const { return m_compiledThrows; }
    // Null unless a counted run had the same bytecode there.
    const InstructionCounts* countsAt(Site site);

private:
    RunPart& m_part;
    std::set<Site> m_sampledSites;
    std::map<Obstacle, std::vector<SiteGroup>> m_hotSites;
    std::vector<EventView> m_firedTraps;
    std::vector<EventView> m_forcedDeopts;
    std::vector<EventView> m_compiledThrows;
    std::map<MethodId, std::shared_ptr<const MethodCounts>> m_counts;
};

} // namespace jitlens
