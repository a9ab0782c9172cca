#include "parsers/log/inline_tree.h"

#include "parsers/log/classification.h"

namespace jitlens {

InlineTree::InlineTree(MethodId root, std::uint16_t bytes, SecondVerdict second)
    : m_tree{.frames = {{.method = root, .bytes = bytes}}}
    , m_second(second)
{
}

std::size_t InlineTree::addCall(const Event& event)
{
    const EventKind variant = m_second == SecondVerdict::Overrules ? EventKind() : event.kind;
    const auto [last, isNew] =
        m_lastEvents.try_emplace({event.frame, event.bci, event.call()->callee, variant}, m_tree.events.size());
    if (m_second == SecondVerdict::IsOfAnotherCall) {
        last->second = m_tree.events.size();
    } else if (!isNew) {
        Event& earlier = m_tree.events[last->second];
        if (earlier.kind == event.kind)
            return last->second;
        earlier.overruled = event.kind == EventKind::InlineSuccess ? Overruled::LateInlining
                            : event.kind == EventKind::Intrinsic   ? Overruled::Intrinsic
                                                                   : Overruled::Retry;
        last->second = m_tree.events.size();
    }
    auto& call = std::get<CallDetail>(m_tree.events.emplace_back(event).detail);
    if (event.kind == EventKind::InlineSuccess) {
        call.inlined = toId<FrameId>(m_tree.frames.size());
        m_tree.frames.push_back({call.callee, event.frame, event.bci, call.calleeBytes});
    }
    return last->second;
}

DecisionChunk InlineTree::finish(Outcome outcome, const Symbols& symbols) &&
{
    for (Event& event : m_tree.events) {
        const bool isInVoidFrame = event.frame != FrameId::Root && !m_tree.frames[toIndex(event.frame)].inlined;
        if (outcome == Outcome::Failed)
            event.overruled = Overruled::FailedTask;
        else if (isInVoidFrame && event.isFinal())
            event.overruled = Overruled::Retry;
        if (event.call() && event.call()->inlined != FrameId::None)
            m_tree.frames[toIndex(event.call()->inlined)].inlined = event.isFinal();
    }
    classifyEvents(m_tree.events, symbols);
    return std::move(m_tree);
}

} // namespace jitlens
