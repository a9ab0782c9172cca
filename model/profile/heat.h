#pragma once

#include "model/profile/profile.h"

#include <functional>

namespace jitlens {

struct SampleCount
{
    // In its own instructions, and in the stubs, runtime and native code that they called.
    std::int64_t self = 0;
    // With the Java methods that it called, inlined or not. Recursion counts a sample once.
    std::int64_t total = 0;
};

// Which samples count. One that is left empty lets all pass.
struct SampleChoice
{
    // By time and thread. Shares are of the samples that pass this.
    std::function<bool(const Sample&)> isInBase;
    std::function<bool(const Spot&)> isChosen;
};

// A profile's samples, counted. Immutable.
class Heat
{
public:
    explicit Heat(std::shared_ptr<const Profile> profile, const SampleChoice& choice = {});

    const Profile& profile() const { return *m_profile; }
    const std::shared_ptr<const Profile>& sharedProfile() const { return m_profile; }

    // The base: of all threads, and of those that run Java code.
    std::int64_t allSamples() const { return m_allSamples; }
    std::int64_t javaSamples() const { return m_javaSamples; }
    // Of the Java threads' samples, from 0 to 1.
    double shareOf(std::int64_t samples) const;

    // From here on, only the chosen samples.
    bool counts(std::size_t sampleIndex) const;
    std::int64_t at(SpotId spot) const { return m_bySpot[toIndex(spot)]; }
    void forEachSpot(const std::function<void(const Spot&, std::int64_t samples)>& visit) const;
    std::int64_t in(Where where) const { return m_byWhere[toIndex(where)]; }
    // In its own code, without what it called.
    std::int64_t in(CompilationId compilation) const;
    SampleCount of(StackId stack) const { return m_byStack[toIndex(stack)]; }
    SampleCount of(SampledMethodId method) const;
    SampleCount of(const MethodName& name) const { return of(m_profile->find(name)); }

    // Sums the frames that keyOf gives one number, such as those of a source line. Unknown leaves a frame out. It is
    // asked once for each frame that has samples.
    std::vector<SampleCount> sumBy(const std::function<int(StackId)>& keyOf) const;

private:
    void countStacks();

    std::shared_ptr<const Profile> m_profile;
    std::int64_t m_allSamples = 0;
    std::int64_t m_javaSamples = 0;
    std::vector<bool> m_isInBase;
    std::vector<std::int64_t> m_bySpot;
    std::array<std::int64_t, WhereNames.size()> m_byWhere{};
    std::vector<std::int64_t> m_byCompilation;
    std::vector<SampleCount> m_byStack;
    std::vector<SampleCount> m_byMethod;
};

// With fewer, a share is not shown: chance alone moves it by a third.
constexpr std::int64_t FewSamples = 10;

// "38%", "0.4%", or "3 samples" where they are few. Empty for none.
std::string shareText(std::int64_t samples, std::int64_t base);
// "38% (412 samples)", or "3 samples".
std::string shareAndCountText(std::int64_t samples, std::int64_t base);

} // namespace jitlens
