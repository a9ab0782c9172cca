#pragma once

#include "parsers/log/inline_tree.h"

namespace jitlens {

// Makes a new log from one that was read, with what another reader adds. Ids stay as they are.
class LogEditor
{
public:
    // Without its methods, the caller names each compilation's anew.
    enum class Methods : std::uint8_t { Kept, Dropped };

    explicit LogEditor(const JitLog& log, Methods methods = Methods::Kept);

    LogContents& contents() { return m_contents; }
    Compilation& compilation(CompilationId id) { return m_contents.compilations[toIndex(id)]; }
    CompilationId add(const Compilation& compilation);

    StringId intern(std::string_view text) { return m_symbols.intern(text); }
    MethodId intern(const MethodName& name, int bytes);
    std::string_view text(StringId id) const { return m_symbols.strings()[toIndex(id)]; }
    const Method& method(MethodId id) const { return m_symbols.methods()[toIndex(id)]; }
    MethodName name(MethodId id) const;
    const Symbols& symbols() const { return m_symbols; }

    void setTree(CompilationId id, InlineTree tree);
    std::shared_ptr<const JitLog> finish() &&;

private:
    LogContents m_contents;
    Symbols m_symbols;
};

} // namespace jitlens
