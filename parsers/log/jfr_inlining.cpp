#include "parsers/log/jfr_inlining.h"

#include "parsers/input_limits.h"
#include "parsers/log/inline_tree.h"

namespace jitlens {
namespace {

class JfrTreeBuilder
{
public:
    JfrTreeBuilder(Compilation& compilation, const Symbols& symbols)
        : m_compilation(compilation)
        , m_symbols(symbols)
        , m_tree(compilation.method, 0, InlineTree::SecondVerdict::Overrules)
    {
        m_copies[compilation.method].push_back(FrameId::Root);
    }

    void add(const JfrVerdict& verdict)
    {
        const FrameId frame = frameOf(verdict.site.method);
        if (frame == FrameId::None || inlineDepth(frames(), frame) >= Limits::TagDepth) {
            ++m_compilation.unplaced;
            // Its callee's verdicts follow, and belong to no frame either.
            if (verdict.isInlined)
                m_copies[verdict.callee].push_back(FrameId::None);
            m_current = FrameId::None;
            return;
        }
        const auto known = frames().size();
        const FrameId inlined = m_tree.inlinedBy(m_tree.addCall(eventOf(verdict, frame)));
        if (frames().size() > known)
            m_copies[verdict.callee].push_back(inlined);
        m_current = inlined == FrameId::None ? frame : inlined;
    }

    DecisionChunk finish() && { return std::move(m_tree).finish(m_compilation.outcome, m_symbols); }

private:
    const std::vector<Frame>& frames() const { return m_tree.decisions().frames; }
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
        for (FrameId id = m_current; id != FrameId::None; id = frames()[toIndex(id)].parent) {
            if (frames()[toIndex(id)].method != caller)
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

    Compilation& m_compilation;
    const Symbols& m_symbols;
    InlineTree m_tree;
    FrameId m_current = FrameId::Root;
    std::map<MethodId, std::vector<FrameId>> m_copies;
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
