#include "model/compare/inspection_changes.h"

#include "model/inspection/allocation_text.h"
#include "model/inspection/loop_text.h"

namespace jitlens {
namespace {

// For each count of the profile, beside 4 for a call.
constexpr double LoopWeight = 8;
constexpr double AllocationWeight = 2;
// With fewer, a path that only one run compiled may be one that both took while they started.
constexpr std::int64_t SamplesOfNewPath = 30;

class InspectionComparer
{
public:
    InspectionComparer(const Both<RunDecisions*>& runs, Both<FrameRef> frames, const SiteMap& sites,
                       std::vector<Change>& changes)
        : m_runs(runs)
        , m_frames(frames)
        , m_sites(sites)
        , m_changes(changes)
        , m_inspections{runs[Old]->inspector().inspect(frames[Old].compilation),
                        runs[New]->inspector().inspect(frames[New].compilation)}
    {
    }

    void compareLoops()
    {
        Both<std::vector<const LoopVerdict*>> unpaired{innermostLoops(Old), innermostLoops(New)};
        std::erase_if(unpaired[Old], [&](const LoopVerdict* before) {
            const auto after = std::ranges::find_if(
                unpaired[New], [&](const LoopVerdict* each) { return isSameLoop({before, each}); });
            if (after == unpaired[New].end())
                return false;
            compareLoop({before, *after});
            unpaired[New].erase(after);
            return true;
        });
        for (const int side : {Old, New})
            std::erase_if(unpaired[side],
                          [&](const LoopVerdict* each) { return each->head.frame != m_frames[side].frame; });
        // An edit can leave no trace of a loop's head.
        if (m_sites.isEdited() && unpaired[Old].size() == unpaired[New].size()) {
            for (std::size_t i = 0; i < unpaired[Old].size(); ++i)
                compareLoop({unpaired[Old][i], unpaired[New][i]});
        }
    }

    void compareAllocations()
    {
        if (!m_inspections[Old]->settlesAllocations || !m_inspections[New]->settlesAllocations)
            return;
        for (const int side : {Old, New}) {
            for (const Allocation& each : m_inspections[side]->allocations) {
                const auto bci = bciInFrame(side, each.site);
                if (!bci)
                    continue;
                const auto otherBci = m_sites.counterpart(side, *bci);
                const bool isOwn = each.site.frame == m_frames[side].frame;
                if (const Allocation* twin = isOwn ? allocationAt(opposite(side), otherBci) : nullptr)
                    compareTwins(side, each, *twin);
                else if (each.state == Allocation::State::Allocated && isNews(side, each, otherBci))
                    addAllocation(side, each, *bci, otherBci);
            }
        }
    }

private:
    const JitLog& log(int side) const { return m_runs[side]->log(); }

    // Its own, or one of the JDK's that it inlined, as a stream's.
    bool answersFor(int side, FrameId frame) const
    {
        while (frame != FrameId::None && frame != m_frames[side].frame) {
            const Frame inlined = log(side).frame({m_frames[side].compilation, frame});
            if (!isJdkClass(log(side).name(inlined.method).holder))
                return false;
            frame = inlined.parent;
        }
        return frame != FrameId::None;
    }

    bool isSameLoop(Both<const LoopVerdict*> loops) const
    {
        const auto inCallee = [&](int side) {
            const InlinedSite head = loops[side]->head;
            const MethodId method = log(side).frame({m_frames[side].compilation, head.frame}).method;
            return head.frame == m_frames[side].frame ? "" : log(side).name(method).exact() + std::to_string(head.bci);
        };
        return m_sites.counterpart(Old, bciInFrame(Old, loops[Old]->head).value_or(EntryBci))
                   == bciInFrame(New, loops[New]->head)
               && inCallee(Old) == inCallee(New);
    }

    std::vector<const LoopVerdict*> innermostLoops(int side) const
    {
        std::vector<const LoopVerdict*> loops;
        for (const LoopVerdict& each : m_inspections[side]->loops) {
            if (each.hasMachineLoop() && !each.holdsLoops && answersFor(side, each.head.frame))
                loops.push_back(&each);
        }
        std::ranges::sort(loops, {}, [](const LoopVerdict* each) { return each->head.bci; });
        return loops;
    }

    Change& add(ChangeKind kind, std::string subject, std::int64_t count, double weight)
    {
        return m_changes.emplace_back(Change{.kind = kind,
                                             .method = log(New).name(log(New).frame(m_frames[New]).method),
                                             .subject = std::move(subject),
                                             .count = count,
                                             .weight = weight * static_cast<double>(count),
                                             .frames = {m_frames[Old], m_frames[New]}});
    }

    void compareLoop(Both<const LoopVerdict*> loops)
    {
        if (loops[Old]->state == loops[New]->state)
            return;
        const int better = loops[Old]->state == LoopVerdict::State::Vectorised ? Old : New;
        Change& change = add(lossOrGain(ChangeKind::VectorisationLost, better), "the loop",
                             std::max(loops[Old]->count, loops[New]->count), LoopWeight);
        change.bci = {bciInFrame(Old, loops[Old]->head), bciInFrame(New, loops[New]->head)};
        change.state = {verdictText(*loops[Old]), verdictText(*loops[New])};
    }

    // Its own bci, or that of the call through which the frame inlined it. Nothing if it lies elsewhere.
    std::optional<int> bciInFrame(int side, InlinedSite site) const
    {
        while (site.frame != FrameId::None && site.frame != m_frames[side].frame) {
            const Frame frame = log(side).frame({m_frames[side].compilation, site.frame});
            site = {frame.parent, frame.callerBci};
        }
        return site.frame == FrameId::None ? std::nullopt : std::optional(site.bci);
    }

    const Allocation* allocationAt(int side, std::optional<int> bci) const
    {
        const auto& all = m_inspections[side]->allocations;
        const auto found =
            bci ? std::ranges::find(all, InlinedSite{m_frames[side].frame, *bci}, &Allocation::site) : all.end();
        return found == all.end() ? nullptr : &*found;
    }

    // The log is silent about some eliminations, so its changes can be missing or false.
    void compareTwins(int side, const Allocation& own, const Allocation& other)
    {
        if (own.state != Allocation::State::Eliminated)
            return;
        const ChangeKind kind = lossOrGain(ChangeKind::EliminationLost, side);
        const auto logged = std::ranges::find_if(m_changes, [&](const Change& each) {
            return each.kind == kind && each.bci[side] == own.site.bci && each.events[side]
                   && std::holds_alternative<AllocationDetail>(each.events[side]->event->detail);
        });
        if (other.state == Allocation::State::Eliminated) {
            if (logged != m_changes.end())
                m_changes.erase(logged);
            return;
        }
        Change& change = logged != m_changes.end()
                             ? *logged
                             : add(kind, allocatedText(own), std::max(own.count, other.count), AllocationWeight);
        change.bci = paired<std::optional<int>>(side, own.site.bci, other.site.bci);
        change.state = paired(side, verdictText(own), verdictText(other));
    }

    std::int64_t survivorsLike(int side, const Allocation& allocation) const
    {
        return std::ranges::count_if(m_inspections[side]->allocations, [&](const Allocation& each) {
            return each.state == Allocation::State::Allocated && allocatedText(each) == allocatedText(allocation)
                   && bciInFrame(side, each.site);
        });
    }

    // An edit has brought it, or the run takes a path on which the other never allocated.
    bool isNews(int side, const Allocation& allocation, std::optional<int> otherBci) const
    {
        const int other = opposite(side);
        if (survivorsLike(side, allocation) <= survivorsLike(other, allocation))
            return false;
        if (!otherBci)
            return m_sites.isFromClassFiles();
        const SampledBytes& others = m_runs[other]->inspector().sampledBytes();
        return allocation.site.frame == m_frames[side].frame && allocation.samples >= SamplesOfNewPath
               && others.hasProfile() && !others.hasSamplesAt({log(other).frame(m_frames[other]).method, *otherBci});
    }

    void addAllocation(int side, const Allocation& allocation, int bci, std::optional<int> otherBci)
    {
        Change& change = add(lossOrGain(ChangeKind::AllocationAdded, opposite(side)), allocatedText(allocation),
                             allocation.count, AllocationWeight);
        change.bci = paired<std::optional<int>>(side, bci, otherBci);
        change.state = paired<std::string>(side, verdictText(allocation), "no such allocation");
    }

    const Both<RunDecisions*>& m_runs;
    Both<FrameRef> m_frames;
    const SiteMap& m_sites;
    std::vector<Change>& m_changes;
    Both<std::shared_ptr<const Inspection>> m_inspections;
};

} // namespace

void compareInspections(const Both<RunDecisions*>& runs, Both<FrameRef> frames, const SiteMap& sites,
                        std::vector<Change>& changes)
{
    for (const int side : {Old, New}) {
        const JitLog& log = runs[side]->log();
        if (isJdkClass(log.name(log.frame(frames[side]).method).holder)
            || !runs[side]->inspector().hasMachineCode(log.compilation(frames[side].compilation)))
            return;
    }
    InspectionComparer comparer(runs, frames, sites, changes);
    comparer.compareLoops();
    comparer.compareAllocations();
}

} // namespace jitlens
