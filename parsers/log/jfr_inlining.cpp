#include "parsers/log/jfr_inlining.h"

#include "parsers/input_limits.h"

namespace jitlens {
namespace {

class JfrTreeBuilder
{
public:
    JfrTreeBuilder(Compilation& compilation, const Symbols& symbols)
        : m_compilation(compilation)
        , m_symbols(symbols)
    {
        m_tree.frames.push_back({.method = compilation.method});
        m_copies[compilation.method].push_back(FrameId::Root);
    }

    void add(const JfrVerdict& verdict)
    {
        const FrameId frame = frameOf(verdict.site.method);
        if (frame == FrameId::None || inlineDepth(m_tree.frames, frame) >= Limits::TagDepth) {
            ++m_compilation.unplaced;
            // Its callee's verdicts follow, and belong to no frame either.
            if (verdict.isInlined)
                m_copies[verdict.callee].push_back(FrameId::None);
            m_current = FrameId::None;
            return;
        }
        const Event event = eventOf(verdict, frame);
        const auto [last, isNew] = m_lastEvents.try_emplace({frame, event.bci, verdict.callee}, m_tree.events.size());
        // C2 parses a loop's head twice, and a whole method again when it retries.
        if (isNew || m_tree.events[last->second].kind != event.kind) {
            if (!isNew)
                overrule(m_tree.events[last->second], event);
            last->second = m_tree.events.size();
            append(event);
        }
        const FrameId inlined = m_tree.events[last->second].call()->inlined;
        m_current = inlined == FrameId::None ? frame : inlined;
    }

    DecisionChunk finish() &&
    {
        for (Event& event : m_tree.events) {
            const bool isInVoidFrame = event.frame != FrameId::Root && !m_tree.frames[toIndex(event.frame)].inlined;
            if (m_compilation.outcome == Outcome::Failed)
                event.overruled = Overruled::FailedTask;
            else if (isInVoidFrame && event.isFinal())
                event.overruled = Overruled::Retry;
            if (const FrameId callee = event.call()->inlined; callee != FrameId::None)
                m_tree.frames[toIndex(callee)].inlined = event.isFinal();
        }
        return std::move(m_tree);
    }

private:
    std::string_view text(StringId id) const { return m_symbols.strings()[toIndex(id)]; }

    // The compilers parse a callee right after its verdict, so of several copies it is the one that is being parsed.
    FrameId frameOf(MethodId caller)
    {
        const auto& copies = m_copies[caller];
        if (copies.size() == 1)
            return copies.front();
        // But C2 parses these later.
        if (m_compilation.compiler != Compiler::C1
            && text(m_symbols.methods()[toIndex(caller)].holder).starts_with("java.lang.invoke."))
            return FrameId::None;
        FrameId found = FrameId::None;
        for (FrameId id = m_current; id != FrameId::None; id = m_tree.frames[toIndex(id)].parent) {
            if (m_tree.frames[toIndex(id)].method != caller)
                continue;
            if (found != FrameId::None)
                return FrameId::None;
            found = id;
        }
        return found;
    }

    Event eventOf(const JfrVerdict& verdict, FrameId frame) const
    {
        Event event{.frame = frame,
                    .bci = verdict.site.bci,
                    .reason = verdict.message,
                    .kind = verdict.isInlined ? EventKind::InlineSuccess : EventKind::InlineFail,
                    .detail = CallDetail{.callee = verdict.callee}};
        if (verdict.isInlined && text(verdict.message) == "intrinsic")
            event.kind = EventKind::Intrinsic;
        return event;
    }

    static void overrule(Event& earlier, const Event& later)
    {
        earlier.overruled = later.kind == EventKind::InlineSuccess ? Overruled::LateInlining : Overruled::Retry;
    }

    void append(Event event)
    {
        if (event.kind == EventKind::InlineSuccess) {
            auto& call = std::get<CallDetail>(event.detail);
            call.inlined = toId<FrameId>(m_tree.frames.size());
            m_tree.frames.push_back({.method = call.callee, .parent = event.frame, .callerBci = event.bci});
            m_copies[call.callee].push_back(call.inlined);
        }
        m_tree.events.push_back(event);
    }

    Compilation& m_compilation;
    const Symbols& m_symbols;
    DecisionChunk m_tree;
    FrameId m_current = FrameId::Root;
    std::map<MethodId, std::vector<FrameId>> m_copies;
    std::map<std::tuple<FrameId, int, MethodId>, std::size_t> m_lastEvents;
};

} // namespace

DecisionChunk inlineTreeOf(Compilation& compilation, std::span<const JfrVerdict> verdicts, const Symbols& symbols)
{
    JfrTreeBuilder builder(compilation, symbols);
    for (const JfrVerdict& verdict : verdicts)
        builder.add(verdict);
    return std::move(builder).finish();
}

} // namespace jitlens
