#include "model/compare/change_costs.h"

#include "model/instrument/run_part.h"

#include <cmath>

namespace jitlens {
namespace {

// In standard deviations. A diff has dozens of changes, so two would often be chance.
constexpr double ClearShareChange = 3;
constexpr double ClearCountChange = 2;
// Runs that warm up at another pace differ by more than the chance of sampling.
constexpr double LeastClearRatio = 1.05;
constexpr double CostlyShareChange = 5;
constexpr double CostlyRatio = 2;

double deviationsOfShare(const ChangeCost& cost)
{
    const auto oldBase = static_cast<double>(cost.base[Old]);
    const auto newBase = static_cast<double>(cost.base[New]);
    const double pooled = static_cast<double>(cost.samples[Old] + cost.samples[New]) / (oldBase + newBase);
    const double deviation = std::sqrt(pooled * (1 - pooled) * (1 / oldBase + 1 / newBase));
    return deviation > 0 ? cost.shareChange() / deviation : 0;
}

double deviationsOfCount(const ChangeCost& cost)
{
    const auto all = static_cast<double>(cost.samples[Old] + cost.samples[New]);
    return all > 0 ? static_cast<double>(cost.samples[New] - cost.samples[Old]) / std::sqrt(all) : 0;
}

// A share also moves when other code gets faster or slower, so the count has to move with it.
bool costsMore(const ChangeCost& cost, int side, double deviations, double ratio)
{
    const double sign = side == New ? 1 : -1;
    return cost.samples[side] >= FewSamples && sign * deviationsOfShare(cost) >= deviations
           && sign * deviationsOfCount(cost) >= ClearCountChange
           && cost.share(side) >= ratio * cost.share(opposite(side));
}

// One run's samples, by method and by call.
class SamplesByCall
{
public:
    explicit SamplesByCall(std::shared_ptr<const Heat> heat)
        : m_heat(std::move(heat))
    {
        const Profile& profile = m_heat->profile();
        m_bySite = m_heat->sumBy([&](StackId id) {
            const StackFrame& frame = profile.frame(id);
            return m_sites.try_emplace({frame.method, frame.bci}, static_cast<int>(m_sites.size())).first->second;
        });
    }

    const Heat& heat() const { return *m_heat; }

    std::int64_t at(const MethodName& method, int bci) const
    {
        const auto site = m_sites.find({m_heat->profile().find(method), bci});
        return site == m_sites.end() ? 0 : m_bySite[site->second].total;
    }

private:
    std::shared_ptr<const Heat> m_heat;
    std::map<std::pair<SampledMethodId, int>, int> m_sites;
    std::vector<SampleCount> m_bySite;
};

ChangeCost costOfChange(const Change& change, const Both<const Run*>& runs, const Both<SamplesByCall>& code)
{
    // Where one run has no such call, it did that work elsewhere in the method.
    const auto hasCall = [&](int side) {
        return change.callee && change.events[side] && change.bci[side] && code[side].heat().profile().info().hasBcis;
    };
    ChangeCost cost{.isOfMethod = !hasCall(Old) || !hasCall(New)};
    for (const int side : {Old, New}) {
        const JitLog& log = runs[side]->log();
        const auto& frame = change.frames[side];
        const MethodName method = frame ? log.name(log.frame(*frame).method) : change.method;
        cost.samples[side] =
            cost.isOfMethod ? code[side].heat().of(method).total : code[side].at(method, *change.bci[side]);
        cost.base[side] = code[side].heat().javaSamples();
    }
    cost.isClear = costsMore(cost, Old, ClearShareChange, LeastClearRatio)
                   || costsMore(cost, New, ClearShareChange, LeastClearRatio);
    return cost;
}

} // namespace

void addCosts(Diff& diff, const Both<const Run*>& runs, const Filter& filter)
{
    if (!runs[Old]->heat() || !runs[New]->heat())
        return;
    const Filter samples{.times = filter.times, .threads = filter.threads};
    const Both<SamplesByCall> code{SamplesByCall(RunPart(*runs[Old], samples).heat()),
                                   SamplesByCall(RunPart(*runs[New], samples).heat())};
    const auto eventOf = [&](int side) { return code[side].heat().profile().info().event; };
    if (code[Old].heat().javaSamples() == 0 || code[New].heat().javaSamples() == 0 || eventOf(Old) != eventOf(New))
        return;
    diff.javaSamples = {code[Old].heat().javaSamples(), code[New].heat().javaSamples()};
    for (Change& change : diff.changes) {
        change.cost = costOfChange(change, runs, code);
        const int worse = effectOf(change.kind) == Effect::Better ? Old : New;
        // A method's cost says little about one of its traps, or about the size of its code.
        const bool isCause = !change.cost->isOfMethod || change.setApart == SetApart::TierNotReached;
        if (isCause && costsMore(*change.cost, worse, CostlyShareChange, CostlyRatio))
            change.setApart = SetApart::No;
    }
    rankChanges(diff.changes);
}

} // namespace jitlens
