#include "model/findings/ranking.h"

#include "model/findings/costs.h"
#include "model/log/jvm_options.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace jitlens {
namespace {

// Even if chance had hidden some of its samples.
bool isSurelyUnder(double share, std::int64_t samples, std::int64_t base)
{
    const auto count = static_cast<double>(samples);
    return count + 2 * std::sqrt(count) + 3 < share * static_cast<double>(base);
}

// Gives each finding's first of the same cause, which takes over its cost.
std::vector<std::size_t> groupByCause(std::vector<Finding>& findings)
{
    std::vector<std::size_t> firsts;
    std::map<std::pair<const Rule*, std::string>, std::size_t> firstByCause;
    for (Finding& each : findings) {
        std::size_t first = firsts.size();
        if (each.cost && !each.commonCause.empty())
            first = firstByCause.try_emplace({each.rule, each.commonCause}, first).first->second;
        if (std::optional<Cost>& shared = findings[first].cost; first != firsts.size() && shared && each.cost) {
            // The footprints of calls and allocations lie apart. Others of one cause are the same samples.
            if (each.cost->footprint == Footprint::Kind::Call || each.cost->footprint == Footprint::Kind::Allocation)
                shared->samples += each.cost->samples;
            each.cost->samples = 0;
        }
        firsts.push_back(first);
    }
    return firsts;
}

void rankByCost(std::vector<Finding>& findings)
{
    std::ranges::stable_sort(findings, std::greater(),
                             [](const Finding& each) { return each.cost.value_or(Cost()).samples; });
    const std::vector<std::size_t> firsts = groupByCause(findings);
    for (Finding& each : findings) {
        // The collector's work for an allocation is not in its cost.
        each.isNegligible = each.cost && each.cost->footprint != Footprint::Kind::Allocation
                            && isSurelyUnder(0.01, each.cost->samples, each.cost->base);
    }

    std::vector<std::size_t> order(findings.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) {
        return std::tuple(firsts[i] != i, findings[i].isNegligible, -findings[i].cost.value_or(Cost()).samples);
    });
    std::vector<std::size_t> positions(findings.size());
    std::vector<Finding> ranked;
    for (const std::size_t i : order) {
        positions[i] = ranked.size();
        ranked.push_back(std::move(findings[i]));
        if (firsts[i] != i) {
            ranked.back().groupedUnder = positions[firsts[i]];
            ranked.back().isNegligible = ranked[positions[firsts[i]]].isNegligible;
        }
    }
    findings = std::move(ranked);
}

} // namespace

void rankFindings(std::vector<Finding>& findings)
{
    std::ranges::stable_sort(findings, {},
                             [](const Finding& each) { return std::tuple(each.owner, each.rule->rank, -each.count); });
    const auto hasSamplesEnough = [](const Finding& each) { return each.cost && each.cost->base >= SamplesForRanking; };
    if (std::ranges::any_of(findings, hasSamplesEnough))
        rankByCost(findings);
}

std::string costText(const Finding& finding)
{
    if (!finding.cost)
        return {};
    const Cost& cost = *finding.cost;
    const std::int64_t samples = std::max(cost.samples, cost.ownSamples);
    if (samples == 0)
        return fmt::format("None of the run's {} samples. JITLens counts those {}.", grouped(cost.base),
                           footprintText(cost.footprint));
    return fmt::format("{}, {}.", shareAndCountText(samples, cost.base), footprintText(cost.footprint));
}

std::string paragraphOf(const Finding& finding)
{
    const auto& [title, evidence, advice] = finding.wording;
    // The finding that stands for its cause has its cost.
    const bool showsCost = finding.cost && !finding.groupedUnder;
    return fmt::format("{}.{} {} Try: {}{}", title, showsCost ? " Cost: " + costText(finding) : "", evidence, advice,
                       finding.flags.empty() ? "" : " Flags: " + shellWords(finding.flags));
}

std::string verdictOn(const std::vector<Finding>& findings, RunPart& part)
{
    const Heat* heat = part.heat().get();
    if (!heat || part.log().format().isExcerpt)
        return {};
    const std::int64_t base = heat->javaSamples();
    if (base < SamplesForRanking) {
        return fmt::format("The Java threads have only {}, too few to rank findings by. Record a longer run.",
                           counted(base, "sample"));
    }
    const ProfileInfo& info = heat->profile().info();
    if (part.whySilentOn("finding", Needs::Tasks))
        return {};
    if (!info.hasBcis || !std::ranges::all_of(findings, [](const Finding& each) { return each.cost.has_value(); }))
        return "Most findings get no cost, since this profile does not say which instruction or tier a sample was in. "
               "\"jitlens record\" has them.";

    const std::int64_t slow = heat->in(Where::Interpreter) + heat->in(Where::C1);
    std::int64_t inSlowCode = 0;
    std::int64_t samples = 0;
    for (const Finding& each : findings) {
        const Cost cost = each.cost.value_or(Cost());
        (cost.footprint == Footprint::Kind::SlowCode ? inSlowCode : samples) += cost.samples;
    }
    // Several findings can claim the same time in slow code.
    samples += std::min(inSlowCode, slow);
    const auto shareOf = [&](std::int64_t some) {
        return percent(static_cast<double>(std::min(some, base)), static_cast<double>(base));
    };
    const auto accounted = fmt::format("findings account for {} of the Java threads' {}", shareOf(samples),
                                       info.event.empty() ? "time" : info.event);
    if (!info.isOfSameRun || !info.showsCallOverhead)
        return fmt::format("The {}, as far as this profile shows. It misses most of what calls cost.", accounted);
    constexpr double littleShare = 0.05;
    constexpr double largeShare = 0.2;
    if (heat->shareOf(samples) >= littleShare || part.isNarrowed() || !info.event.empty())
        return fmt::format("The {}.", accounted);
    if (heat->shareOf(slow) >= largeShare) {
        return fmt::format("The {}, but {} went to the interpreter and to C1's code: the run was still warming up.",
                           accounted, shareOf(slow));
    }
    if (const auto inJvm = heat->in(Where::Runtime) + heat->in(Where::Dispatch); heat->shareOf(inJvm) >= largeShare) {
        return fmt::format(
            "The {}, but {} went to the JVM's runtime and to dispatch stubs. The Profile shows from which lines.",
            accounted, shareOf(inJvm));
    }
    const auto inGc = static_cast<double>(heat->in(Where::Gc));
    if (const auto all = static_cast<double>(heat->allSamples()); inGc >= largeShare * all)
        return fmt::format("The {}, but the collector took {} of all samples. Look at what is allocated.", accounted,
                           percent(inGc, all));
    return fmt::format("The JIT is not the problem, as far as JITLens can see: the {}. Look at what the hot lines do.",
                       accounted);
}

} // namespace jitlens
