#include "model/listing/call_tree.h"

#include "model/log/synthetic_names.h"

#include <set>
#include <utility>

namespace jitlens {
namespace {

// C2 parses a loop's head twice. Both copies of a call there share one frame, and so count once.
std::vector<const Event*> distinctByBci(std::vector<const Event*> calls)
{
    std::set<std::tuple<int, EventKind, MethodId, FrameId, StringId>> seen;
    std::erase_if(calls, [&](const Event* each) {
        return !seen.emplace(each->bci, each->kind, each->call()->callee, each->call()->inlined, each->reason).second;
    });
    // A virtual call stands for its refusal too.
    std::set<int> virtualCalls;
    for (const Event* each : calls) {
        if (each->kind == EventKind::VirtualCall)
            virtualCalls.insert(each->bci);
    }
    std::erase_if(calls, [&](const Event* each) {
        return each->cause == Cause::NoDominantReceiver && virtualCalls.contains(each->bci);
    });
    std::ranges::stable_sort(calls, {}, &Event::bci);
    return calls;
}

// For a call that plumbing makes.
bool deservesNode(const JitLog& log, MethodId caller, const Event& call)
{
    if (call.kind != EventKind::InlineSuccess && call.kind != EventKind::Intrinsic)
        return true;
    if (continuesPlumbing(log, caller, call.call()->callee))
        return false;
    // The call of an adapter has its target's name already.
    const MethodName adapter = log.name(caller);
    return !isLambdaAdapter(adapter.holder, adapter.name) || boxesOrUnboxesOnly(log.name(call.call()->callee));
}

} // namespace

CallTree::CallTree(const ListingBuilder& builder, const Listing& listing, const ListingHeat* heat)
    : m_builder(&builder)
    , m_heat(heat)
    , m_remarks(listing.remarks)
{
    if (!listing.frame)
        return;
    const JitLog& log = builder.log();
    const Compilation& compilation = log.compilation(listing.frame->compilation);
    const auto isPlumbing = plumbingFrames(log, compilation);
    std::map<FrameId, std::vector<const Event*>> callsByFrame;
    for (const Event& event : compilation.decisions.events) {
        if (event.call() && event.isFinal())
            callsByFrame[event.frame].push_back(&event);
    }
    std::vector<std::pair<FrameId, int>> pending{{listing.frame->frame, Unknown}};
    while (!pending.empty()) {
        const auto [caller, parent] = pending.back();
        pending.pop_back();
        for (const Event* call : distinctByBci(std::exchange(callsByFrame[caller], {}))) {
            const bool isFolded = caller != listing.frame->frame && isPlumbing[toIndex(caller)]
                                  && !deservesNode(log, compilation.frame(caller).method, *call);
            if (call->call()->inlined != FrameId::None)
                pending.emplace_back(call->call()->inlined, isFolded ? parent : static_cast<int>(m_calls.size()));
            if (!isFolded) {
                m_calls.push_back({&compilation, call});
                m_parents.push_back(parent);
            }
        }
    }
}

Annotation CallTree::annotationOf(int node) const
{
    const EventView& call = m_calls[node];
    const JitLog& log = m_builder->log();
    const auto [caller, isNew] = m_callers.try_emplace(call.event->frame);
    if (isNew) {
        caller->second = m_builder->build(FrameRef{log.idOf(*call.compilation), call.event->frame});
        caller->second.addRemarks(m_remarks);
        if (m_heat)
            m_heat->correctColdCalls(caller->second);
    }
    const auto& lines = caller->second.lines;
    const auto line = std::ranges::find(lines, call.event->bci, [](const auto& each) { return each.instruction.bci; });
    for (Annotation& each : line == lines.end() ? std::vector<Annotation>() : annotate(log, *line, false)) {
        if (std::ranges::count(each.events, call.event, &EventView::event) > 0)
            return std::move(each);
    }
    return annotate(log, call);
}

} // namespace jitlens
