#pragma once

#include "model/findings/footprint.h"
#include "model/log/jit_log.h"
#include "model/profile/heat.h"

#include <map>

namespace jitlens {

// Counts the samples in findings' footprints.
class Costs
{
public:
    Costs(const JitLog& log, const Heat& heat);

    // Nothing where this kind of profile cannot show the footprint.
    std::optional<std::int64_t> samplesIn(const Footprint& footprint) const;

private:
    // The samples that one bytecode answers for.
    struct SiteSamples
    {
        std::int64_t own = 0; // in optimised code
        std::int64_t dispatch = 0;
        std::int64_t calleeFrame = 0; // entering and leaving what it calls
        std::int64_t handleCode = 0;
        std::int64_t vectorCode = 0;
        std::int64_t runtime = 0;
        std::int64_t allocatingCode = 0; // in the valueOf or the method handles that make its object
    };
    // Sorted by time.
    using RunningTotals = std::vector<std::pair<Millis, std::int64_t>>;
    enum class Plumbing : std::uint8_t { None, Handle, Vector, VectorFallback };

    Site siteOf(StackId frame) const;
    SiteSamples at(Site site) const;
    StackId compiledFrameOf(StackId frame) const;
    void countSpot(const Spot& spot, std::int64_t samples);
    void countPlumbing(StackId frame, std::int64_t samples);
    void countAllocatingCode(StackId frame, std::int64_t samples);
    void countSlowCode();
    void countDeoptimising();
    std::int64_t inSlowCode(std::vector<SlowSpell> spells) const;
    std::vector<StackId> framesAt(Site site) const;
    std::int64_t inCalleesOf(Site site) const;
    std::int64_t inUnwinding(const std::vector<Site>& sites) const;
    std::int64_t inVectorFallbacksOf(MethodId method) const;

    const JitLog& m_log;
    const Heat& m_heat;
    const Profile& m_profile;
    std::vector<Plumbing> m_plumbing; // by sampled method
    std::map<Site, SiteSamples> m_sites;
    std::map<SampledMethodId, RunningTotals> m_slowCode; // None has all
};

// "in the call itself", to follow a share.
std::string_view footprintText(Footprint::Kind kind);

} // namespace jitlens
