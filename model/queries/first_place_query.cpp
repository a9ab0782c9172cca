#include "model/queries/first_place_query.h"

#include <algorithm>
#include <map>

namespace jitlens {
namespace {

// For each frame, the innermost frame of its stack that is in a wanted method; None if there is none.
std::vector<StackId> innermostFramesIn(const Profile& profile, const std::vector<bool>& isWanted)
{
    std::vector<StackId> innermost;
    for (const StackFrame& frame : profile.frames()) {
        if (isWanted[toIndex(frame.method)])
            innermost.push_back(toId<StackId>(innermost.size()));
        else
            innermost.push_back(frame.caller == StackId::None ? StackId::None : innermost[toIndex(frame.caller)]);
    }
    return innermost;
}

std::vector<StackId> innermostOwnFrames(const Run& run, const Profile& profile)
{
    std::vector<bool> isOwnMethod;
    for (const SampledMethod& method : profile.methods())
        isOwnMethod.push_back(run.ownerOfLines(method) == Owner::App);
    return innermostFramesIn(profile, isOwnMethod);
}

// A line's samples are spread over its instructions, so the hottest of all can be on a cooler line.
std::optional<int> bciOfHottestLine(const MethodName& method, const std::map<int, std::int64_t>& byInstruction)
{
    std::map<std::string, std::int64_t> byLine;
    for (const auto& [bci, samples] : byInstruction)
        byLine[method.lineAt(bci)] += samples;
    const auto hottest = std::ranges::max_element(
        byInstruction, {}, [&](const auto& each) { return std::pair(byLine[method.lineAt(each.first)], each.second); });
    return hottest == byInstruction.end() ? std::nullopt : std::optional(hottest->first);
}

std::optional<Location> hottestOwnPlace(const Run& run, const Heat& heat)
{
    const Profile& profile = heat.profile();
    const std::vector<StackId> ownFrames = innermostOwnFrames(run, profile);
    std::map<SampledMethodId, std::int64_t> byMethod;
    std::map<SampledMethodId, std::map<int, std::int64_t>> byInstruction;
    heat.forEachSpot([&](const Spot& spot, std::int64_t samples) {
        const StackId own = spot.stack == StackId::None ? StackId::None : ownFrames[toIndex(spot.stack)];
        if (own == StackId::None)
            return;
        const StackFrame& frame = profile.frame(own);
        byMethod[frame.method] += samples;
        if (frame.bci != EntryBci)
            byInstruction[frame.method][frame.bci] += samples;
    });

    const auto samplesOf = [](const auto& entry) { return entry.second; };
    const auto hottest = std::ranges::max_element(byMethod, {}, samplesOf);
    if (hottest == byMethod.end() || hottest->second < FewSamples)
        return std::nullopt;
    const MethodName& method = profile.method(hottest->first).name;
    return Location{.method = method,
                    .rowBci = bciOfHottestLine(run.log().named(method), byInstruction[hottest->first])};
}

} // namespace

std::optional<Location> queryFirstPlace(const Run& run)
{
    if (auto hottest = run.heat() ? hottestOwnPlace(run, *run.heat()) : std::nullopt)
        return hottest;
    const auto isOwn = [&](const std::string& name) {
        return !isGeneratedClass(name) && run.ownerOf(name) == Owner::App;
    };
    if (const auto busiest = run.counts() ? run.counts()->busiestMethod(isOwn) : std::nullopt)
        return Location{.method = run.log().named(*busiest)};
    if (const auto method = run.methods().firstToShow())
        return Location{.method = run.log().name(*method)};
    return std::nullopt;
}

Location queryHottestPlace(const Run& run, const MethodName& method)
{
    const SampledMethodId id = run.heat() ? run.heat()->profile().find(method) : SampledMethodId::None;
    if (id == SampledMethodId::None)
        return {.method = method};
    const Profile& profile = run.heat()->profile();
    std::vector<bool> isWanted(profile.methods().size());
    isWanted[toIndex(id)] = true;
    const std::vector<StackId> frames = innermostFramesIn(profile, isWanted);
    std::map<int, std::int64_t> byInstruction;
    run.heat()->forEachSpot([&](const Spot& spot, std::int64_t samples) {
        const StackId own = spot.stack == StackId::None ? StackId::None : frames[toIndex(spot.stack)];
        if (own != StackId::None && profile.frame(own).bci != EntryBci)
            byInstruction[profile.frame(own).bci] += samples;
    });
    return {.method = method, .rowBci = bciOfHottestLine(run.log().named(method), byInstruction)};
}

} // namespace jitlens
