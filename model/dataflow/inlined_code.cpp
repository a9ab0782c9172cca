#include "model/dataflow/inlined_code.h"

#include <fmt/format.h>

namespace jitlens {

InlinedCode::InlinedCode(const ListingBuilder& listings, CompilationId compilation)
    : m_log(listings.log())
    , m_compilation(m_log.compilation(compilation))
    , m_bodies(std::max<std::size_t>(m_compilation.decisions.frames.size(), 1))
    , m_callees(m_bodies.size())
    , m_events(m_bodies.size())
{
    std::map<const ClassMethod*, std::shared_ptr<const Body>> decoded;
    for (std::size_t i = 0; i < m_bodies.size(); ++i) {
        const auto id = toId<FrameId>(i);
        const Frame frame = m_compilation.frame(id);
        if (id != FrameId::Root && !frame.inlined)
            continue;
        if (id != FrameId::Root)
            m_callees[toIndex(frame.parent)].push_back(id);
        const FoundCode& found = listings.codeOf({compilation, id});
        if (!found.method || found.method->code.empty())
            continue;
        auto& body = decoded[found.method];
        if (!body) {
            const ClassFile& file = *found.candidate->file;
            body = std::make_shared<const Body>(
                Body{decodeInstructions(file, *found.method), found.method->handlers, file.sourceFile});
        }
        m_bodies[i] = body;
    }
    for (const Event& event : m_compilation.decisions.events) {
        if (event.isFinal())
            m_events[toIndex(event.frame)].push_back(&event);
        if (event.call() && event.overruled != Overruled::Retry)
            m_parsedCalls.push_back({event.frame, event.bci});
    }
    for (auto& events : m_events)
        std::ranges::stable_sort(events, {}, &Event::bci);
    std::ranges::sort(m_parsedCalls);
}

const Instruction* InlinedCode::instructionAt(InlinedSite site) const
{
    const Body* body = site.frame == FrameId::None ? nullptr : bodyOf(site.frame);
    return body ? jitlens::instructionAt(body->instructions, site.bci) : nullptr;
}

InlinedSite InlinedCode::callOf(FrameId frame) const
{
    const Frame callee = m_compilation.frame(frame);
    return {callee.parent, callee.callerBci};
}

std::span<const Event* const> InlinedCode::eventsAt(InlinedSite site) const
{
    if (site.frame == FrameId::None)
        return {};
    const auto found = std::ranges::equal_range(eventsIn(site.frame), site.bci, {}, &Event::bci);
    return {found.begin(), found.end()};
}

const Event* InlinedCode::eventAt(InlinedSite site, EventKind kind) const
{
    const auto events = eventsAt(site);
    const auto found = std::ranges::find(events, kind, &Event::kind);
    return found == events.end() ? nullptr : *found;
}

bool InlinedCode::hasParsedCall(InlinedSite site) const
{
    return std::ranges::binary_search(m_parsedCalls, site);
}

std::int64_t InlinedCode::countNear(InlinedSite site) const
{
    // A loop that starts after the site runs more often than the site does.
    std::vector<std::pair<int, int>> laterLoops;
    if (const Body* body = bodyOf(site.frame)) {
        for (const Instruction& each : body->instructions) {
            for (const int head : each.jumpTargets) {
                if (head > site.bci && head <= each.bci)
                    laterLoops.emplace_back(head, each.bci);
            }
        }
    }
    for (const Event* event : eventsIn(site.frame)) {
        const auto holdsEvent = [&](auto loop) { return loop.first <= event->bci && event->bci <= loop.second; };
        if (event->bci < site.bci || std::ranges::any_of(laterLoops, holdsEvent))
            continue;
        if (const auto* branch = std::get_if<BranchDetail>(&event->detail))
            return std::int64_t{branch->taken} + branch->notTaken;
        if (event->call() && event->call()->count >= 0)
            return event->call()->count;
    }
    return site.frame == FrameId::Root ? m_compilation.invocations : countNear(callOf(site.frame));
}

std::string InlinedCode::placeText(InlinedSite site, FrameId seenFrom) const
{
    const Instruction* instruction = instructionAt(site);
    if (!instruction || instruction->line == Unknown) {
        return site.frame == seenFrom ? fmt::format("bci {}", site.bci) : methodOf(site.frame).placeAt(site.bci);
    }
    return site.frame == seenFrom ? fmt::format("line {}", instruction->line)
                                  : fmt::format("{}:{}", bodyOf(site.frame)->sourceFile, instruction->line);
}

bool isBoxing(const MethodName& method)
{
    constexpr std::array boxes{"java.lang.Integer",   "java.lang.Long",  "java.lang.Short",
                               "java.lang.Character", "java.lang.Float", "java.lang.Double"};
    return method.name == "valueOf" && method.descriptor.find(')') == 2 && std::ranges::count(boxes, method.holder) > 0;
}

bool isCachedBoxing(const Instruction* instruction)
{
    return instruction && instruction->callee && isBoxing(*instruction->callee)
           && instruction->callee->holder != "java.lang.Float" && instruction->callee->holder != "java.lang.Double";
}

bool isAllocationPlumbing(const MethodName& method)
{
    return isBoxing(method) || method.holder.starts_with("java.lang.invoke.") || method.name == "get$Lambda"
           || method.name == "allocateInstance";
}

} // namespace jitlens
