#include "parsers/profile/frame_names.h"

#include "model/base/npos.h"
#include "model/text/wording.h"
#include "parsers/java_text.h"

#include <algorithm>
#include <map>

namespace jitlens {
namespace {

bool symbolHoldsAny(std::string_view symbol, std::initializer_list<std::string_view> parts)
{
    return std::ranges::any_of(parts, [&](std::string_view part) { return symbol.find(part) != npos; });
}

// "long[]" gives "[J".
std::string descriptorOfJavaType(std::string_view type)
{
    static const std::map<std::string_view, char> primitives{{"boolean", 'Z'}, {"byte", 'B'},   {"char", 'C'},
                                                             {"short", 'S'},   {"int", 'I'},    {"long", 'J'},
                                                             {"float", 'F'},   {"double", 'D'}, {"void", 'V'}};
    std::string descriptor;
    for (; type.ends_with("[]"); type.remove_suffix(2))
        descriptor += '[';
    if (const auto primitive = primitives.find(type); primitive != primitives.end())
        return descriptor + primitive->second;
    descriptor.append("L").append(type).append(";");
    std::ranges::replace(descriptor, '.', '/');
    return descriptor;
}

std::string descriptorOfJavaTypes(std::string_view parameters, std::string_view result)
{
    std::string descriptor = "(";
    while (!parameters.empty()) {
        const auto comma = std::min(parameters.find(','), parameters.size());
        descriptor += descriptorOfJavaType(trimmed(parameters.substr(0, comma)));
        parameters.remove_prefix(std::min(comma + 1, parameters.size()));
    }
    return descriptor + ')' + descriptorOfJavaType(result);
}

// Libraries have dots too, and so have the copies that a C compiler makes of a function.
bool mayBeJavaMember(std::string_view holder, std::string_view name)
{
    constexpr std::array<std::string_view, 6> endings{"so", "dylib", "dll", "cold", "localalias", "map"};
    if (holder.empty() || name.empty() || holder.starts_with('/') || holder.starts_with('[')
        || (name.front() >= '0' && name.front() <= '9') || symbolHoldsAny(holder, {"::", " ", "<"}))
        return false;
    const auto simpleName = holder.substr(holder.find_last_of("./") + 1);
    const bool looksLikeClass =
        std::ranges::any_of(simpleName.substr(0, 1), [](char first) { return first >= 'A' && first <= 'Z'; });
    return looksLikeClass || std::ranges::count(endings, name) == 0;
}

MethodName javaMethodOfSymbol(std::string_view symbol)
{
    // perf-map-agent's form. In collapsed stacks its semicolon is a colon.
    for (const std::string_view separator : {";::", ":::"}) {
        if (const auto at = symbol.find(separator); at != npos) {
            const bool hasPrefix = symbol.starts_with('L') && (separator == ";::" || symbol.find('/') < at);
            const auto holder = symbol.substr(0, at).substr(hasPrefix && at > 0 ? 1 : 0);
            return {profiledClassName(holder), std::string(symbol.substr(at + separator.size()))};
        }
    }
    const auto open = std::min(symbol.find('('), symbol.size());
    auto member = symbol.substr(0, open);
    std::string descriptor(symbol.substr(open));
    if (const auto blank = member.find(' '); blank != npos && descriptor.ends_with(')')) {
        // The JVM's own perf map.
        descriptor = descriptorOfJavaTypes(symbol.substr(open + 1, descriptor.size() - 2), member.substr(0, blank));
        member.remove_prefix(blank + 1);
    }
    // async-profiler's stand-in for a semicolon.
    std::ranges::replace(descriptor, '|', ';');
    const auto dot = member.rfind('.');
    if (dot == npos || !mayBeJavaMember(member.substr(0, dot), member.substr(dot + 1)))
        return {};
    return {profiledClassName(member.substr(0, dot)), std::string(member.substr(dot + 1)),
            isMethodDescriptor(descriptor) ? descriptor : ""};
}

} // namespace

MethodName methodOfSymbol(std::string_view symbol)
{
    const std::string text = fromModifiedUtf8(symbol);
    MethodName method = javaMethodOfSymbol(text);
    return method.holder.empty() ? MethodName{.name = text} : method;
}

Where whereOfSymbol(std::string_view symbol)
{
    if (symbol == "vtable stub" || symbol == "itable stub" || symbol == "vtable chunks")
        return Where::Dispatch;
    if (symbolHoldsAny(symbol, {"unknown_Java", "not_walkable_Java"}))
        return Where::Java;
    if (symbolHoldsAny(symbol, {"::", "libjvm."}) || symbol.starts_with("JVM_") || symbol.starts_with("Unsafe_"))
        return Where::Runtime;
    if (symbolHoldsAny(symbol, {"stub", "Stub", "arraycopy", "Blob", "adapters"}) || symbol.ends_with("_Java"))
        return Where::Stubs;
    return Where::Native;
}

std::optional<Where> threadKindOfSymbol(std::string_view symbol)
{
    if (symbolHoldsAny(symbol, {"CompileBroker::compiler_thread_loop", "NMethodSweeper::sweeper_loop"}))
        return Where::Compiler;
    if (symbolHoldsAny(symbol, {"WorkerThread::run", "GangWorker::", "GCTaskThread::run", "ConcurrentGCThread::run",
                                "VMThread::run"}))
        return Where::Gc;
    return std::nullopt;
}

} // namespace jitlens
