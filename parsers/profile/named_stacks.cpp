#include "parsers/profile/named_stacks.h"

#include "parsers/profile/frame_names.h"

namespace jitlens {

NamedStacks::NamedStacks(ProfileBuilder& builder, const JitLog& log, bool marksC1)
    : m_builder(builder)
{
    const bool hasGraal = log.vm().javaVersion.find("jvmci") != std::string::npos
                          || std::ranges::count(log.compilations(), Compiler::Jvmci, &Compilation::compiler) > 0;
    if (marksC1 && !hasGraal)
        m_compiled = Where::C2;
}

NamedStacks::Symbol NamedStacks::symbolOf(SampledMethodId method)
{
    while (m_symbols.size() <= toIndex(method)) {
        const SampledMethod& next = m_builder.contents().methods[m_symbols.size()];
        m_symbols.push_back(next.isJava()
                                ? Symbol{.isJava = true}
                                : Symbol{false, whereOfSymbol(next.name.name), threadKindOfSymbol(next.name.name)});
    }
    return m_symbols[toIndex(method)];
}

Where NamedStacks::tierOf(FrameMark mark, Where callersTier) const
{
    switch (mark) {
    case FrameMark::Interpreted:
        return Where::Interpreter;
    case FrameMark::C1:
        return Where::C1;
    case FrameMark::Compiled:
        return m_compiled;
    case FrameMark::Inlined:
        return isCompiledCode(callersTier) ? callersTier : Where::Compiled;
    case FrameMark::Native:
    case FrameMark::Kernel:
        return Where::Native;
    case FrameMark::None:
        break;
    }
    return Where::Java;
}

Where NamedStacks::whereWithoutJava(std::span<const NamedFrame> frames)
{
    for (const NamedFrame& frame : frames) {
        const Symbol symbol = symbolOf(frame.method);
        if (symbol.threadKind)
            return *symbol.threadKind;
        if (symbol.where == Where::Java || symbol.where == Where::Dispatch)
            return symbol.where;
    }
    return Where::Other;
}

// What the JVM calls in libc or the kernel is the JVM's work.
Where NamedStacks::whereOfCalled(std::span<const NamedFrame> called)
{
    const auto isRuntime = [&](const NamedFrame& frame) { return symbolOf(frame.method).where == Where::Runtime; };
    if (std::ranges::any_of(called, isRuntime))
        return Where::Runtime;
    return called.back().mark == FrameMark::Kernel ? Where::Native : symbolOf(called.back().method).where;
}

Spot NamedStacks::spotOf(std::span<const NamedFrame> frames)
{
    const auto isJava = [&](const NamedFrame& frame) { return symbolOf(frame.method).isJava; };
    const auto outermost = std::ranges::find_if(frames, isJava);
    if (outermost == frames.end())
        return {.where = whereWithoutJava(frames)};

    // Before that, all threads have the same functions, which start them.
    frames = {outermost, frames.end()};
    m_frames.clear();
    std::size_t javaEnd = 0;
    Where tier = Where::Java;
    for (const NamedFrame& frame : frames) {
        if (isJava(frame)) {
            tier = tierOf(frame.mark, tier);
            m_frames.push_back({.method = frame.method,
                                .bci = tier == Where::Native ? EntryBci : frame.bci,
                                .line = frame.line,
                                .tier = tier,
                                .isInlined = frame.mark == FrameMark::Inlined});
            javaEnd = m_frames.size();
        } else {
            m_frames.push_back({.method = frame.method, .tier = symbolOf(frame.method).where});
        }
    }
    Spot spot{.stack = m_builder.stack(m_frames), .where = tier};
    if (javaEnd < frames.size())
        spot.where = whereOfCalled(frames.subspan(javaEnd));
    if (spot.where == Where::Dispatch || spot.where == Where::Stubs)
        spot.stub = m_builder.label(m_builder.contents().methods[toIndex(frames.back().method)].name.name);
    return spot;
}

} // namespace jitlens
