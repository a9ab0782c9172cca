#pragma once

#include "parsers/jits/log_editor.h"
#include "parsers/jits/method_bodies.h"

namespace jitlens {

// "a.B$C.m(int, String[])" gives its parts, with the parameters in place of a descriptor.
MethodName partsOfGraalName(std::string_view text);

// Graal names a method with no return type, and its parameters with no package. Class files or the log have the rest.
class GraalNames
{
public:
    GraalNames(LogEditor& editor, MethodBodies& bodies);

    bool spells(std::string_view text, MethodId method) const;
    // The invoke is the instruction that calls it, if that is known.
    MethodId resolve(const MethodName& parts, const Instruction* invoke);

private:
    LogEditor& m_editor;
    MethodBodies& m_bodies;
    std::multimap<std::pair<StringId, StringId>, MethodId> m_logged; // by class and name
};

} // namespace jitlens
