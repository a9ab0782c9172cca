#include "model/inspection/inspector.h"

#include "model/escape/allocation_analysis.h"
#include "model/escape/unseen_allocations.h"
#include "model/inspection/allocation_text.h"
#include "model/inspection/loop_text.h"
#include "model/loops/check_fates.h"
#include "model/loops/loop_analysis.h"

namespace jitlens {
namespace {

void countAllocations(Inspection& inspection, const InlinedCode& code, const MachineCode& machine)
{
    auto frames = canTellWhatIsAbsent(machine) ? std::vector<FrameId>() : framesOfUnseenAllocations(code);
    for (const Allocation& each : inspection.allocations) {
        if (each.state != Allocation::State::Eliminated)
            frames.push_back(each.site.frame);
    }
    for (FrameId frame : frames) {
        for (; frame != FrameId::None; frame = code.callOf(frame).frame)
            ++inspection.remarks.allocationsWithin[frame];
    }
    inspection.remarks.areAllocationsSeen = inspection.settlesAllocations;
}

} // namespace

bool isInspectable(const JitLog& log, const Compilation& compilation)
{
    return log.format().tellsTasks() && compilation.compilerTraits().logsProfiles
           && compilation.outcome == Outcome::Succeeded && compilation.taskState == TaskState::Whole
           && !compilation.decisions.frames.empty();
}

Inspector::Inspector(std::shared_ptr<const ListingBuilder> listings, std::shared_ptr<const AssemblyBuilder> assemblies,
                     std::shared_ptr<const ProfileSource> profile)
    : m_listings(std::move(listings))
    , m_assemblies(std::move(assemblies))
    , m_profile(std::move(profile))
{
}

const SampledBytes& Inspector::sampledBytes() const
{
    std::call_once(m_indexing, [this] { m_sampledBytes.emplace(m_profile ? m_profile->profile() : nullptr); });
    return *m_sampledBytes;
}

std::shared_ptr<const Inspection> Inspector::inspect(CompilationId id) const
{
    {
        const std::lock_guard lock(m_mutex);
        if (const auto known = m_inspected.find(id); known != m_inspected.end())
            return known->second;
    }
    auto inspection = std::make_shared<const Inspection>(read(id));
    const std::lock_guard lock(m_mutex);
    return m_inspected.try_emplace(id, std::move(inspection)).first->second;
}

bool Inspector::isQuickToInspect(CompilationId id) const
{
    constexpr std::size_t fewFrames = 30;
    constexpr int fewBytes = 4000;
    const Compilation& compilation = m_listings->log().compilation(id);
    const std::lock_guard lock(m_mutex);
    return !isInspectable(m_listings->log(), compilation) || m_inspected.contains(id)
           || (compilation.decisions.frames.size() <= fewFrames && compilation.nativeBytes <= fewBytes);
}

Inspection Inspector::read(CompilationId id) const
{
    if (!isInspectable(m_listings->log(), m_listings->log().compilation(id)))
        return {};
    const InlinedCode code(*m_listings, id);
    const DataFlow flow(code);
    const LoopNest nest(code);
    const auto machine = m_assemblies->build(id);
    Inspection inspection{loopVerdictsOf(flow, nest, *machine), allocationsOf(flow, *machine, sampledBytes())};
    inspection.remarks.checks = checkFatesOf(code, nest, inspection.loops, *machine);
    inspection.settlesAllocations =
        canTellWhatIsAbsent(*machine)
        && std::ranges::count(inspection.allocations, Allocation::State::Unknown, &Allocation::state) == 0;
    for (int i = 0; i < code.frameCount(); ++i) {
        const auto frame = toId<FrameId>(i);
        if (!code.bodyOf(frame) && (frame == FrameId::Root || code.compilation().frame(frame).inlined))
            inspection.unseenFrames.push_back(frame);
    }
    // From a plain log, each loop would only say that it is not analysed.
    if (!machine->instructions.empty())
        addLoopRemarks(inspection.loops, code, inspection.remarks);
    addAllocationRemarks(inspection.allocations, code, inspection.remarks);
    countAllocations(inspection, code, *machine);
    return inspection;
}

} // namespace jitlens
