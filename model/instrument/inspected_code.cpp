#include "model/instrument/inspected_code.h"

#include "model/log/method_history.h"

namespace jitlens {
namespace {

bool admitsSomeOfPath(Selector& selector, const Compilation& compilation, InlinedSite site)
{
    while (site.frame != FrameId::None) {
        const Frame frame = compilation.frame(site.frame);
        if (selector.admits(Site{frame.method, site.bci}))
            return true;
        site = {frame.parent, frame.callerBci};
    }
    return false;
}

const Heat* heatByAddress(RunPart& part)
{
    const Heat* heat = part.heat().get();
    return heat && heat->profile().hasAddresses() ? heat : nullptr;
}

std::int64_t samplesInLoop(const Heat& heat, CompilationId compilation, const LoopVerdict& loop)
{
    std::int64_t samples = 0;
    for (const SpotId spot : heat.profile().spotsIn(compilation)) {
        const auto holdsIt = [&](const LoopPart& part) {
            return std::ranges::binary_search(part.addresses, heat.profile().spot(spot).address);
        };
        samples += std::ranges::any_of(loop.parts, holdsIt) ? heat.at(spot) : 0;
    }
    return samples;
}

} // namespace

std::vector<const Compilation*> compilationsToInspect(RunPart& part)
{
    const JitLog& log = part.log();
    const Heat* heat = heatByAddress(part);
    Selector& selector = part.selector();
    const auto isAdmitted = [&](const Frame& frame) { return selector.admits(frame.method); };
    std::vector<const Compilation*> compilations;
    for (const Compilation& each : log.compilations()) {
        if (!isInspectable(log, each) || !isJudged(log, each) || !selector.admits(each)
            || !selector.admitsTime(each.time()) || std::ranges::none_of(each.decisions.frames, isAdmitted))
            continue;
        if (!isOutgrown(log, each) || (heat && heat->in(log.idOf(each)) > heat->in(*bestCompilation(log, each.method))))
            compilations.push_back(&each);
    }
    return compilations;
}

std::vector<Inspected<LoopVerdict>> loopsIn(RunPart& part, std::span<const Compilation* const> compilations)
{
    const Heat* heat = heatByAddress(part);
    std::vector<Inspected<LoopVerdict>> loops;
    for (const Compilation* compilation : compilations) {
        const CompilationId id = part.log().idOf(*compilation);
        const auto inspection = part.run().inspector()->inspect(id);
        for (const LoopVerdict& each : inspection->loops) {
            if (!admitsSomeOfPath(part.selector(), *compilation, each.head))
                continue;
            loops.push_back({compilation, {inspection, &each}, each.head});
            if (heat && each.state != LoopVerdict::State::NotAnalysed)
                loops.back().samples = samplesInLoop(*heat, id, each);
        }
    }
    return loops;
}

std::vector<Inspected<Allocation>> allocationsIn(RunPart& part, std::span<const Compilation* const> compilations)
{
    std::vector<Inspected<Allocation>> allocations;
    for (const Compilation* compilation : compilations) {
        const auto inspection = part.run().inspector()->inspect(part.log().idOf(*compilation));
        for (const Allocation& each : inspection->allocations) {
            if (admitsSomeOfPath(part.selector(), *compilation, each.site))
                allocations.push_back({compilation, {inspection, &each}, each.site});
        }
    }
    return allocations;
}

Location locationOf(const JitLog& log, const Compilation& compilation, InlinedSite site)
{
    Location location = locationOf(log, compilation);
    location.rowFrame = site.frame;
    location.rowBci = site.bci;
    return location;
}

} // namespace jitlens
