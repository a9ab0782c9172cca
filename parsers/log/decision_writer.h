#pragma once

#include "parsers/log/definitions.h"

namespace jitlens {

// An instruction of an inline frame.
struct Place
{
    FrameId frame = FrameId::None; // None: the log does not say
    int bci = EntryBci;

    bool isKnown() const { return frame != FrameId::None; }
    auto operator<=>(const Place&) const = default;
};

// Collects the frames and events of one task.
class DecisionWriter
{
public:
    void startTask(MethodId root, std::uint16_t bytes);
    // Overrules what never took effect, and marks the frames that were inlined after all.
    void finishTask(bool failed);

    // The frame of a method inlined at this place. Every mention of one inline path gives the same frame.
    FrameId frameAt(Place call, const DefinedMethod& callee);
    int add(Place place, EventKind kind, StringId reason, const decltype(Event::detail)& detail);
    void overruleAll(Overruled cause);

    Event& event(int index) { return m_decisions.events[index]; }
    CallDetail& call(int index) { return std::get<CallDetail>(event(index).detail); }
    DecisionChunk& decisions() { return m_decisions; }

private:
    struct FrameKey
    {
        Place call;
        MethodId callee;

        bool operator==(const FrameKey&) const = default;
    };
    struct FrameKeyHash
    {
        std::size_t operator()(const FrameKey& key) const;
    };

    DecisionChunk m_decisions;
    tsl::robin_map<FrameKey, FrameId, FrameKeyHash> m_frameIds;
    std::size_t m_firstLiveEvent = 0;
};

} // namespace jitlens
