#include "model/queries/first_place_query.h"

#include <algorithm>
#include <map>

namespace jitlens {
namespace {

// For each frame, the innermost frame of its stack that is in code that the user wrote; None if there is none.
std::vector<StackId> innermostOwnFrames(const Run& run, const Profile& profile)
{
    std::vector<bool> isOwnMethod;
    for (const SampledMethod& method : profile.methods()) {
        const std::string& holder = method.name.holder;
        isOwnMethod.push_back(method.isJava() && !isGeneratedClass(holder) && run.ownerOf(holder) == Owner::App);
    }
    std::vector<StackId> ownFrames;
    for (const StackFrame& frame : profile.frames()) {
        if (isOwnMethod[toIndex(frame.method)])
            ownFrames.push_back(toId<StackId>(ownFrames.size()));
        else
            ownFrames.push_back(frame.caller == StackId::None ? StackId::None : ownFrames[toIndex(frame.caller)]);
    }
    return ownFrames;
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
    Location place{.method = profile.method(hottest->first).name};
    if (const auto& instructions = byInstruction[hottest->first]; !instructions.empty())
        place.rowBci = std::ranges::max_element(instructions, {}, samplesOf)->first;
    return place;
}

} // namespace

std::optional<Location> queryFirstPlace(const Run& run)
{
    if (auto hottest = run.heat() ? hottestOwnPlace(run, *run.heat()) : std::nullopt)
        return hottest;
    if (const auto method = run.methods().firstToShow())
        return Location{.method = run.log().name(*method)};
    return std::nullopt;
}

} // namespace jitlens
