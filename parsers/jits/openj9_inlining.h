#pragma once

#include "parsers/jits/log_editor.h"
#include "parsers/jits/method_bodies.h"

namespace jitlens {

// "java/lang/String.equals(Ljava/lang/Object;)Z". OpenJ9 cuts a long one, which then has "(…)" for a descriptor.
MethodName openJ9MethodName(std::string_view signature);

// The #INL lines of one compilation, which come before its own last line.
class OpenJ9Inlining
{
public:
    // How many inlined calls its first line announces.
    OpenJ9Inlining(std::string rootHash, int announced);

    // What follows "#INL: ".
    void add(std::string_view line) { m_lines.emplace_back(line); }
    // Another compilation of the same method prints its lines meanwhile.
    void markAsMixed() { m_isMixed = true; }
    void writeTo(LogEditor& editor, CompilationId id, MethodBodies& bodies) const;

private:
    std::string m_rootHash;
    int m_announced;
    std::vector<std::string> m_lines;
    bool m_isMixed = false;
};

} // namespace jitlens
