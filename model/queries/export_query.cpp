#include "model/queries/export_query.h"

#include "model/queries/heat_query.h"

#include <algorithm>

namespace jitlens {
namespace {

struct WeighedListing
{
    std::int64_t weight = 0;
    ListingChoice choice;
};

std::vector<WeighedListing> sampledListings(const Run& run)
{
    const JitLog& log = run.log();
    const Heat& heat = *run.heat();
    std::vector<WeighedListing> listings;
    for (const CompilationId id : sampledCompilations(run)) {
        const Compilation& compilation = log.compilation(id);
        // Code that a better one replaced tells of the warm-up.
        if (isJudged(log, compilation))
            listings.push_back({heat.in(id), {.method = log.name(compilation.method), .frame = FrameRef{id}}});
    }
    for (const SampledMethod& method : heat.profile().methods()) {
        const auto owner = run.ownerOfLines(method);
        const SampleCount samples = heat.of(method.name);
        // The user's own method is of interest also for what it calls.
        const std::int64_t weight = owner == Owner::App ? std::max(samples.self, samples.total / 10) : samples.self;
        if (owner && (weight > 0 || (owner == Owner::App && samples.total > 0))) {
            const bool isLogged = method.logged != MethodId::None;
            listings.push_back({weight,
                                {.method = isLogged ? log.name(method.logged) : withDescriptor(run, method.name),
                                 .frame = isLogged ? bestFrame(log, method.logged) : std::nullopt}});
        }
    }
    return listings;
}

std::vector<WeighedListing> optimisedListings(const Run& run)
{
    const JitLog& log = run.log();
    std::vector<WeighedListing> listings;
    for (const MethodIndex::Entry& entry : run.methods().entries()) {
        if (!entry.history.reachedTopTier || entry.isPlumbing || entry.owner == Owner::Jdk)
            continue;
        constexpr std::int64_t largestMethod = 1 << 16;
        const std::int64_t weight = log.method(entry.method).bytes + (entry.owner == Owner::App ? largestMethod : 0);
        listings.push_back({weight, {.method = log.name(entry.method), .id = entry.method}});
    }
    return listings;
}

} // namespace

std::vector<ListingChoice> chooseHotListings(const Run& run, std::size_t most)
{
    auto listings = run.heat() ? sampledListings(run) : std::vector<WeighedListing>();
    // A short run has few samples, and they miss most of its methods.
    const auto sampled = std::ssize(listings);
    std::ranges::move(optimisedListings(run), std::back_inserter(listings));
    const auto byWeight = [](const WeighedListing& left, const WeighedListing& right) {
        return left.weight > right.weight;
    };
    std::stable_sort(listings.begin(), listings.begin() + sampled, byWeight);
    std::stable_sort(listings.begin() + sampled, listings.end(), byWeight);
    std::vector<ListingChoice> choices;
    std::set<MethodName> methods;
    for (WeighedListing& each : listings) {
        if (choices.size() < most && methods.insert(each.choice.method).second)
            choices.push_back(std::move(each.choice));
    }
    return choices;
}

} // namespace jitlens
