#include "parsers/jfr/jfr_stack.h"

#include "parsers/java_text.h"

#include <algorithm>
#include <array>

namespace jitlens {

JfrFrameType JfrStacks::typeOf(const JfrValue& type)
{
    // In the order of JfrFrameType.
    constexpr std::array<std::string_view, 8> names{"",       "Interpreted", "JIT compiled", "Inlined",
                                                    "Native", "C1 compiled", "C++",          "Kernel"};
    if (const auto known = m_types.find(type.number()); known != m_types.end())
        return known->second;
    const auto* name = std::ranges::find(names, type.text());
    const auto result = name == names.end() ? JfrFrameType::Unknown : toId<JfrFrameType>(name - names.begin());
    return m_types[type.number()] = result;
}

const std::vector<JfrFrame>& JfrStacks::framesOf(const JfrValue& stackTrace)
{
    m_frames.clear();
    stackTrace["frames"].forEach([&](const JfrValue& frame) {
        const auto bci = frame["bytecodeIndex"].number();
        const auto line = frame["lineNumber"].number();
        m_frames.push_back({.method = frame["method"],
                            .bci = bci >= 0 && bci <= UINT16_MAX ? static_cast<int>(bci) : EntryBci,
                            .line = line > 0 && line <= UINT16_MAX ? static_cast<int>(line) : Unknown,
                            .type = typeOf(frame["type"])});
    });
    std::ranges::reverse(m_frames);
    return m_frames;
}

MethodName jfrMethodName(const JfrValue& method)
{
    MethodName name{profiledClassName(method["type"]["name"].text()), method["name"].text(),
                    method["descriptor"].text()};
    // async-profiler gives native code these descriptors, and its library as the class.
    if (name.holder.empty() || name.descriptor == "()L;" || name.descriptor == "(Lk;)L;")
        return {.name = name.name.empty() ? "unknown" : name.name};
    return name;
}

} // namespace jitlens
