#include "parsers/jits/graal_names.h"

#include "model/base/npos.h"

namespace jitlens {
namespace {

bool hasGraalParameters(std::string_view descriptor, const MethodName& parts)
{
    return javaParameters(descriptor) == javaParameters(parts.descriptor);
}

} // namespace

MethodName partsOfGraalName(std::string_view text)
{
    const auto open = std::min(text.rfind('('), text.size());
    const auto dot = text.substr(0, open).rfind('.');
    MethodName parts{std::string(text.substr(0, dot == npos ? 0 : dot)),
                     std::string(text.substr(dot + 1, open - dot - 1)),
                     text.ends_with(')') && open < text.size() ? std::string(text.substr(open)) : "()"};
    // Before the address of a hidden class, some releases write a dot.
    if (const auto address = parts.holder.rfind(".0x"); address != npos)
        parts.holder[address] = '/';
    return parts;
}

GraalNames::GraalNames(LogEditor& editor, MethodBodies& bodies)
    : m_editor(editor)
    , m_bodies(bodies)
{
    const auto& methods = editor.symbols().methods();
    for (std::size_t i = 0; i < methods.size(); ++i)
        m_logged.emplace(std::pair(methods[i].holder, methods[i].name), toId<MethodId>(i));
}

bool GraalNames::spells(std::string_view text, MethodId method) const
{
    const MethodName parts = partsOfGraalName(text);
    const MethodName name = m_editor.name(method);
    return parts.holder == name.holder && parts.name == name.name && hasGraalParameters(name.descriptor, parts);
}

MethodId GraalNames::resolve(const MethodName& parts, const Instruction* invoke)
{
    std::set<std::string> descriptors;
    const auto consider = [&](std::string_view descriptor) {
        if (hasGraalParameters(descriptor, parts))
            descriptors.emplace(descriptor);
    };
    if (invoke && invoke->callee && invoke->callee->name == parts.name)
        consider(invoke->callee->descriptor);
    if (descriptors.empty()) {
        for (const MethodBody* body : m_bodies.overloads(parts.holder, parts.name))
            consider(body->method.descriptor);
        for (auto [each, end] = m_logged.equal_range({m_editor.intern(parts.holder), m_editor.intern(parts.name)});
             each != end; ++each)
            consider(m_editor.text(m_editor.method(each->second).descriptor));
    }
    return m_editor.intern(
        {parts.holder, parts.name, descriptors.size() == 1 ? *descriptors.begin() : parts.descriptor}, 0);
}

} // namespace jitlens
