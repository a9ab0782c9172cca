#pragma once

#include "model/instrument/binding.h"

namespace jitlens {

// Delivers one inline tree: each frame's entry, its final events with the frames that they inline, and its end.
class FrameWalk
{
public:
    explicit FrameWalk(Probes& probes);

    // To bindings that admit the compilation and the time.
    void deliver(const Compilation& compilation, std::span<Binding* const> bindings);
    void deliver(const Deopt& deopt, std::span<Binding* const> bindings);

private:
    struct OpenFrame
    {
        FrameId id{};
        std::uint32_t nextEvent = 0;
        FrameId nextChild = FrameId::None;
        std::size_t firstHearer = 0;
    };
    struct Node
    {
        std::uint32_t firstEvent = 0;
        FrameId firstChild = FrameId::None;
        FrameId nextSibling = FrameId::None;
        bool isDue = false;
    };
    struct Hearer
    {
        Binding* binding;
        const Listener* listener;
    };

    void walk(std::span<const Frame> frames, std::span<const Event> events, std::span<Binding* const> bindings);
    void sortOut(std::span<Binding* const> bindings);
    void arrange(std::span<const Frame> frames, std::span<const Event> events);
    std::span<const Event* const> eventsOf(FrameId frame) const;
    void enter(FrameId frame);
    void deliver(const Event& event);
    void deliverAllocations(FrameId frame);
    void hear(Binding& binding, const Listener& listener);
    void leave();

    Probes& m_probes;
    const Compilation* m_compilation = nullptr;
    const Deopt* m_deopt = nullptr;
    // Members, so that their memory serves all compilations.
    std::vector<std::pair<EventKinds, Binding*>> m_forEvents;
    std::vector<Binding*> m_forFrames;
    std::vector<Binding*> m_forAllocations;
    std::vector<Node> m_nodes;
    std::vector<const Event*> m_events; // by frame
    std::vector<OpenFrame> m_open;      // not recursion: a damaged log can nest deep
    std::vector<Hearer> m_hearers;      // who has entered the open frames
};

} // namespace jitlens
