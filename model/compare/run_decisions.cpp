#include "model/compare/run_decisions.h"

#include "model/log/method_history.h"

#include <algorithm>

namespace jitlens {
namespace {

std::pair<FrameId, int> placeOf(const Event* event)
{
    return {event->frame, event->bci};
}

std::span<const Event* const> between(std::span<const Event* const> events, FrameId frame, int firstBci, int lastBci)
{
    const auto first = std::ranges::partition_point(
        events, [&](const Event* each) { return placeOf(each) < std::pair(frame, firstBci); });
    return {first, std::partition_point(first, events.end(),
                                        [&](const Event* each) { return placeOf(each) <= std::pair(frame, lastBci); })};
}

} // namespace

RunDecisions::RunDecisions(const Run& run)
    : m_log(run.sharedLog())
    , m_classes(run.inputs().classes)
    , m_inspector(run.inspector())
    , m_keys(*m_log)
    , m_probes(m_log, m_classes)
{
}

std::span<const Event* const> RunDecisions::eventsIn(FrameRef frame)
{
    const auto [slot, isNew] = m_events.try_emplace(frame.compilation);
    auto& events = slot->second;
    if (isNew) {
        for (const Event& event : m_log->compilation(frame.compilation).decisions.events) {
            if (event.isFinal())
                events.push_back(&event);
        }
        std::ranges::stable_sort(events,
                                 [](const Event* left, const Event* right) { return placeOf(left) < placeOf(right); });
    }
    return between(events, frame.frame, EntryBci, INT32_MAX);
}

std::span<const Event* const> RunDecisions::eventsAt(FrameRef frame, int bci)
{
    return between(eventsIn(frame), frame.frame, bci, bci);
}

bool RunDecisions::lacks(const MethodName& method)
{
    const ClassFile* file = classes()->likeliestFile(method.holder);
    return file && !file->findMethod(method.name, method.descriptor);
}

std::vector<FrameRef> RunDecisions::judgedFrames(MethodId method) const
{
    const auto best = bestFrame(*m_log, method);
    if (!best || m_log->compilation(best->compilation).outcome != Outcome::Succeeded)
        return {};
    if (best->frame != FrameId::Root) {
        const auto copies = topTierCopies(*m_log, method);
        return copies.empty() ? std::vector{*best} : copies;
    }
    std::vector frames{*best};
    for (const CompilationId id : m_log->compilationsOf(method)) {
        // An OSR entry that stayed below that tier served only while the method warmed up.
        const Compilation& each = m_log->compilation(id);
        if (id != best->compilation && each.tier == m_log->compilation(best->compilation).tier
            && isJudged(*m_log, each))
            frames.push_back({id});
    }
    return frames;
}

bool isAbsorbedCall(const Event& event)
{
    return event.kind == EventKind::InlineSuccess || event.kind == EventKind::Intrinsic;
}

bool isRemainingCall(const Event& event)
{
    return event.call() && !isAbsorbedCall(event) && event.cause != Cause::CallNeverRan;
}

bool isElimination(const Event& event)
{
    return event.kind == EventKind::EliminatedAllocation || event.kind == EventKind::EliminatedBoxing
           || event.kind == EventKind::EliminatedLock || event.kind == EventKind::StringConcat;
}

} // namespace jitlens
