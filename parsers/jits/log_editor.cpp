#include "parsers/jits/log_editor.h"

namespace jitlens {

LogEditor::LogEditor(const JitLog& log, Methods methods)
    : m_contents(log.contents())
{
    for (const std::string_view text : m_contents.strings)
        m_symbols.intern(text);
    for (std::size_t i = 0; methods == Methods::Kept && i < log.methodCount(); ++i)
        m_symbols.intern(m_contents.methods[i]);
}

CompilationId LogEditor::add(const Compilation& compilation)
{
    m_contents.compilations.emplace_back(compilation).inlinedBytes = Unknown;
    return toId<CompilationId>(m_contents.compilations.size() - 1);
}

MethodId LogEditor::intern(const MethodName& name, int bytes)
{
    return m_symbols.intern(Method{intern(name.holder), intern(name.name), intern(name.descriptor),
                                   static_cast<std::uint16_t>(std::clamp(bytes, 0, UINT16_MAX))});
}

MethodName LogEditor::name(MethodId id) const
{
    const Method& parts = method(id);
    return {std::string(text(parts.holder)), std::string(text(parts.name)), std::string(text(parts.descriptor))};
}

void LogEditor::setTree(CompilationId id, InlineTree tree)
{
    Compilation& owner = compilation(id);
    const auto chunk = std::make_shared<const DecisionChunk>(std::move(tree).finish(owner.outcome, m_symbols));
    owner.decisions.frames = chunk->frames;
    owner.decisions.events = chunk->events;
    owner.decisions.instructions = chunk->instructions;
    owner.decisions.profiles = chunk->profiles;
    m_contents.storage.push_back(chunk);
}

std::shared_ptr<const JitLog> LogEditor::finish() &&
{
    std::move(m_symbols).moveInto(m_contents);
    return std::make_shared<const JitLog>(std::move(m_contents));
}

} // namespace jitlens
