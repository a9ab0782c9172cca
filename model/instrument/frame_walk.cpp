#include "model/instrument/frame_walk.h"

#include "model/instrument/allocation_sites.h"

#include <algorithm>

namespace jitlens {

FrameWalk::FrameWalk(Probes& probes)
    : m_probes(probes)
{
}

void FrameWalk::deliver(const Compilation& compilation, std::span<Binding* const> bindings)
{
    m_compilation = &compilation;
    m_deopt = nullptr;
    const Frame root = compilation.frame(FrameId::Root);
    const Decisions& decisions = compilation.decisions;
    walk(decisions.frames.empty() ? std::span(&root, 1) : decisions.frames, decisions.events, bindings);
}

void FrameWalk::deliver(const Deopt& deopt, std::span<Binding* const> bindings)
{
    m_compilation = &m_probes.log().compilation(deopt.compilation);
    m_deopt = &deopt;
    walk(deopt.frames, {&deopt.event, 1}, bindings);
}

// So that a binding costs nothing for what it does not hear.
void FrameWalk::sortOut(std::span<Binding* const> bindings)
{
    const auto choose = [&](std::vector<Binding*>& chosen, auto hears) {
        chosen.clear();
        std::copy_if(bindings.begin(), bindings.end(), std::back_inserter(chosen), hears);
    };
    m_forEvents.clear();
    for (Binding* each : bindings) {
        const EventKinds& kinds = each->selector().filter().kinds;
        if (each->isFactory() || each->listener().event)
            m_forEvents.emplace_back(kinds.none() ? ~kinds : kinds, each);
    }
    choose(m_forFrames, [](Binding* each) {
        const Selector& selector = each->selector();
        return each->isFactory() ? selector.filter().tags[toIndex(Tag::Root)] && !selector.asksAboutEvents()
                                 : each->listener().hearsFrames();
    });
    choose(m_forAllocations, [](Binding* each) { return each->listener().allocation != nullptr; });
}

void FrameWalk::arrange(std::span<const Frame> frames, std::span<const Event> events)
{
    m_nodes.assign(frames.size() + 1, {});
    for (const Event& event : events)
        m_nodes[toIndex(event.frame)].firstEvent += event.isFinal() ? 1 : 0;
    for (auto i = frames.size() - 1; i > 0; --i) {
        Node& node = m_nodes[i];
        node.isDue = frames[i].inlined || node.firstEvent > 0 || node.firstChild != FrameId::None;
        if (node.isDue)
            node.nextSibling = std::exchange(m_nodes[toIndex(frames[i].parent)].firstChild, toId<FrameId>(i));
    }
    // The counts become ends, and then starts as the events are filled in from the back.
    for (std::size_t i = 1; i < m_nodes.size(); ++i)
        m_nodes[i].firstEvent += m_nodes[i - 1].firstEvent;
    m_events.resize(m_nodes.back().firstEvent);
    for (auto left = events.size(); left > 0; --left) {
        if (const Event& event = events[left - 1]; event.isFinal())
            m_events[--m_nodes[toIndex(event.frame)].firstEvent] = &event;
    }
}

std::span<const Event* const> FrameWalk::eventsOf(FrameId frame) const
{
    return {m_events.data() + m_nodes[toIndex(frame)].firstEvent,
            m_events.data() + m_nodes[toIndex(frame) + 1].firstEvent};
}

void FrameWalk::walk(std::span<const Frame> frames, std::span<const Event> events, std::span<Binding* const> bindings)
{
    if (bindings.empty())
        return;
    sortOut(bindings);
    arrange(frames, events);
    enter(FrameId::Root);
    while (!m_open.empty()) {
        OpenFrame& open = m_open.back();
        FrameId child = FrameId::None;
        if (const auto own = eventsOf(open.id); open.nextEvent < own.size()) {
            const Event& event = *own[open.nextEvent++];
            deliver(event);
            child = event.call() ? event.call()->inlined : FrameId::None;
        } else if (open.nextChild != FrameId::None) {
            // A fired trap's frames have no verdict that leads to them.
            child = std::exchange(open.nextChild, m_nodes[toIndex(open.nextChild)].nextSibling);
        } else {
            deliverAllocations(open.id);
            leave();
        }
        if (child != FrameId::None && m_nodes[toIndex(child)].isDue)
            enter(child);
    }
}

void FrameWalk::enter(FrameId frame)
{
    m_nodes[toIndex(frame)].isDue = false;
    m_open.push_back({frame, 0, m_nodes[toIndex(frame)].firstChild, m_hearers.size()});
    const Site root{FrameView{m_compilation, frame, m_deopt}.frame().method};
    const auto events = eventsOf(frame);
    for (Binding* binding : m_forFrames) {
        Selector& selector = binding->selector();
        if (binding->isFactory()) {
            if (const Listener* listener = selector.admits(root) ? binding->listenerAt(root) : nullptr)
                hear(*binding, *listener);
        } else {
            const auto passes = [&](const Event* event) {
                return selector.admitsWithin({m_compilation, event, m_deopt});
            };
            if ((!selector.asksAboutEvents() && selector.admits(root)) || std::ranges::any_of(events, passes))
                hear(*binding, binding->listener());
        }
    }
}

void FrameWalk::hear(Binding& binding, const Listener& listener)
{
    const OpenFrame& open = m_open.back();
    const auto hearers = std::span(m_hearers).subspan(open.firstHearer);
    const auto isThis = [&](const Hearer& each) { return each.binding == &binding && each.listener == &listener; };
    if (!listener.hearsFrames() || std::ranges::any_of(hearers, isThis))
        return;
    m_hearers.push_back({&binding, &listener});
    binding.call(listener.enter, FrameView{m_compilation, open.id, m_deopt});
}

void FrameWalk::deliver(const Event& event)
{
    const EventView view{m_compilation, &event, m_deopt};
    for (const auto& [kinds, binding] : m_forEvents) {
        if (!kinds[toIndex(event.kind)] || !binding->selector().admitsWithin(view))
            continue;
        if (!binding->isFactory()) {
            binding->call(binding->listener().event, view);
        } else if (const Listener* listener = binding->listenerAt(view.site())) {
            hear(*binding, *listener);
            binding->call(listener->event, view);
        }
    }
}

void FrameWalk::deliverAllocations(FrameId frame)
{
    if (m_forAllocations.empty() || m_deopt || m_compilation->outcome != Outcome::Succeeded)
        return;
    // With no eliminations in the log, each site would pass for allocated.
    if (m_probes.log().format().isText())
        return;
    const MethodId method = m_compilation->frame(frame).method;
    std::optional<std::vector<AllocationSite>> sites;
    for (Binding* binding : m_forAllocations) {
        if (binding->isDisposed() || !binding->selector().admits(method))
            continue;
        if (!sites)
            sites = allocationSites(m_probes, {m_compilation, frame}, eventsOf(frame));
        for (const AllocationSite& site : *sites) {
            if (binding->selector().admits(Site{method, site.bci}))
                binding->call(binding->listener().allocation, site);
        }
    }
}

void FrameWalk::leave()
{
    const OpenFrame open = m_open.back();
    m_open.pop_back();
    const FrameView frame{m_compilation, open.id, m_deopt};
    const bool hasFailed = open.id == FrameId::Root && !m_deopt && m_compilation->outcome != Outcome::Succeeded;
    for (const auto& [binding, listener] : std::span(m_hearers).subspan(open.firstHearer)) {
        if (!hasFailed)
            binding->call(listener->leave, frame);
        else if (m_compilation->failure != StringId::Empty)
            binding->call(listener->fail, frame, m_probes.log().text(m_compilation->failure));
        else
            binding->call(listener->fail, frame, OutcomeNames[toIndex(m_compilation->outcome)]);
    }
    m_hearers.resize(open.firstHearer);
}

} // namespace jitlens
