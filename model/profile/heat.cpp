#include "model/profile/heat.h"

#include "model/text/wording.h"

#include <fmt/format.h>

namespace jitlens {

Heat::Heat(std::shared_ptr<const Profile> profile, const SampleChoice& choice)
    : m_profile(std::move(profile))
    , m_bySpot(m_profile->spots().size())
    , m_byStack(m_profile->frames().size())
{
    m_isInBase.reserve(m_profile->samples().size());
    for (const Sample& sample : m_profile->samples()) {
        m_isInBase.push_back(!choice.isInBase || choice.isInBase(sample));
        if (m_isInBase.back())
            m_bySpot[toIndex(sample.spot)] += sample.count;
    }
    for (std::size_t i = 0; i < m_bySpot.size(); ++i) {
        const Spot& spot = m_profile->spots()[i];
        std::int64_t& samples = m_bySpot[i];
        m_allSamples += samples;
        m_javaSamples += isOnJavaThread(spot.where) ? samples : 0;
        if (samples > 0 && choice.isChosen && !choice.isChosen(spot))
            samples = 0;
        m_byWhere[toIndex(spot.where)] += samples;
        if (spot.compilation != CompilationId::None) {
            m_byCompilation.resize(std::max(m_byCompilation.size(), toIndex(spot.compilation) + 1));
            m_byCompilation[toIndex(spot.compilation)] += samples;
        }
    }
    countStacks();
    m_byMethod = sumBy([&](StackId id) { return static_cast<int>(m_profile->frame(id).method); });
}

void Heat::countStacks()
{
    forEachSpot([&](const Spot& spot, std::int64_t samples) {
        if (spot.stack == StackId::None)
            return;
        m_byStack[toIndex(spot.stack)].total += samples;
        m_byStack[toIndex(m_profile->innermostJava(spot.stack))].self += samples;
    });
    for (std::size_t i = m_byStack.size(); i-- > 0;) {
        if (const StackId caller = m_profile->frames()[i].caller; caller != StackId::None)
            m_byStack[toIndex(caller)].total += m_byStack[i].total;
    }
}

double Heat::shareOf(std::int64_t samples) const
{
    return m_javaSamples == 0 ? 0 : static_cast<double>(samples) / static_cast<double>(m_javaSamples);
}

bool Heat::counts(std::size_t sampleIndex) const
{
    return m_isInBase[sampleIndex] && at(m_profile->samples()[sampleIndex].spot) > 0;
}

void Heat::forEachSpot(const std::function<void(const Spot&, std::int64_t)>& visit) const
{
    for (std::size_t i = 0; i < m_bySpot.size(); ++i) {
        if (m_bySpot[i] > 0)
            visit(m_profile->spots()[i], m_bySpot[i]);
    }
}

std::int64_t Heat::in(CompilationId compilation) const
{
    return toIndex(compilation) < m_byCompilation.size() ? m_byCompilation[toIndex(compilation)] : 0;
}

SampleCount Heat::of(SampledMethodId method) const
{
    return toIndex(method) < m_byMethod.size() ? m_byMethod[toIndex(method)] : SampleCount();
}

std::vector<SampleCount> Heat::sumBy(const std::function<int(StackId)>& keyOf) const
{
    struct Level
    {
        std::span<const StackId> calleesLeft;
        int key = Unknown;
    };

    std::vector<SampleCount> sums;
    std::vector<int> timesOnStack;
    std::vector<Level> levels{{m_profile->calleesOf(StackId::None)}};
    while (!levels.empty()) {
        Level& level = levels.back();
        if (level.calleesLeft.empty()) {
            if (level.key != Unknown)
                --timesOnStack[level.key];
            levels.pop_back();
            continue;
        }
        const StackId id = level.calleesLeft.front();
        level.calleesLeft = level.calleesLeft.subspan(1);
        if (of(id).total == 0)
            continue;
        const int key = keyOf(id);
        if (key >= std::ssize(sums)) {
            sums.resize(key + 1);
            timesOnStack.resize(key + 1);
        }
        if (key != Unknown) {
            sums[key].self += of(id).self;
            if (timesOnStack[key]++ == 0)
                sums[key].total += of(id).total;
        }
        levels.push_back({m_profile->calleesOf(id), key});
    }
    return sums;
}

std::string shareText(std::int64_t samples, std::int64_t base)
{
    if (samples <= 0)
        return {};
    if (samples < FewSamples || base <= 0)
        return counted(samples, "sample");
    const double share = 100.0 * static_cast<double>(samples) / static_cast<double>(base);
    if (share < 0.05)
        return "<0.1%";
    return share < 0.95 ? fmt::format("{:.1f}%", share)
                        : percent(static_cast<double>(samples), static_cast<double>(base));
}

std::string shareAndCountText(std::int64_t samples, std::int64_t base)
{
    if (samples < FewSamples || base <= 0)
        return counted(samples, "sample");
    return fmt::format("{} ({})", shareText(samples, base), counted(samples, "sample"));
}

} // namespace jitlens
