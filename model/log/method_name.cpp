#include "model/log/method_name.h"

#include "model/log/guest_names.h"

#include <algorithm>
#include <array>

namespace jitlens {
namespace {

std::string_view primitiveName(char code)
{
    constexpr std::string_view codes = "BCDFIJSZV";
    constexpr std::array<std::string_view, 9> names{"byte", "char",  "double",  "float", "int",
                                                    "long", "short", "boolean", "void"};
    const auto index = codes.find(code);
    return index == std::string_view::npos ? std::string_view() : names[index];
}

// The length of the type that starts the text, or 0 if none does.
std::size_t typeLength(std::string_view text)
{
    const auto element = text.find_first_not_of('[');
    if (element == std::string_view::npos)
        return 0;
    if (text[element] != 'L')
        return primitiveName(text[element]).empty() ? 0 : element + 1;
    const auto end = text.find(';', element);
    return end == std::string_view::npos ? 0 : end + 1;
}

} // namespace

std::string MethodName::exact() const
{
    return holder + "::" + name + descriptor;
}

std::optional<MethodName> methodNameOfExact(const std::string& text)
{
    const auto colons = text.find("::");
    const auto descriptor = text.rfind('(');
    if (colons == std::string::npos || descriptor == std::string::npos || descriptor < colons + 2)
        return std::nullopt;
    return MethodName{text.substr(0, colons), text.substr(colons + 2, descriptor - colons - 2),
                      text.substr(descriptor)};
}

std::string MethodName::jvm() const
{
    return javaClassName(holder) + '.' + javaMember();
}

std::string MethodName::javaMember() const
{
    return name + '(' + javaParameters(descriptor) + ')';
}

void dotClassName(std::string& name)
{
    for (auto slash = name.find('/'); slash != std::string::npos; slash = name.find('/', slash + 1)) {
        if (name[slash + 1] < '0' || name[slash + 1] > '9')
            name[slash] = '.';
    }
}

std::string_view packageOf(std::string_view className)
{
    const auto dot = isGuestFile(className) ? std::string_view::npos : className.rfind('.');
    return dot == std::string_view::npos ? std::string_view() : className.substr(0, dot);
}

std::string_view withoutPackage(std::string_view className)
{
    return className.substr(isGuestFile(className) ? GuestPrefix.size() : className.rfind('.') + 1);
}

std::string javaClassName(std::string_view className)
{
    return className.starts_with('[') ? javaTypeName(className) : std::string(withoutPackage(className));
}

std::string qualifiedJavaName(std::string_view className)
{
    const auto dimensions = className.find_first_not_of('[');
    if (dimensions == 0)
        return std::string(className);
    if (!className.ends_with(';'))
        return javaClassName(className);
    std::string name(className.substr(dimensions + 1, className.size() - dimensions - 2));
    for (std::size_t i = 0; i < dimensions; ++i)
        name += "[]";
    return name;
}

std::string javaTypeName(std::string_view descriptor)
{
    if (descriptor.empty() || typeLength(descriptor) != descriptor.size())
        return std::string(descriptor);
    const auto dimensions = descriptor.find_first_not_of('[');
    std::string name(primitiveName(descriptor[dimensions]));
    if (name.empty()) {
        name = descriptor.substr(dimensions + 1, descriptor.size() - dimensions - 2);
        dotClassName(name);
        name = std::string(withoutPackage(name));
    }
    for (std::size_t i = 0; i < dimensions; ++i)
        name += "[]";
    return name;
}

std::string javaParameters(std::string_view methodDescriptor)
{
    if (!methodDescriptor.starts_with('('))
        return "…";
    // It stands in for one that the log does not give.
    if (methodDescriptor.ends_with(')'))
        return std::string(methodDescriptor.substr(1, methodDescriptor.size() - 2));
    std::string parameters;
    auto rest = methodDescriptor.substr(1);
    while (const auto length = typeLength(rest)) {
        if (!parameters.empty())
            parameters += ", ";
        parameters += javaTypeName(rest.substr(0, length));
        rest.remove_prefix(length);
    }
    return parameters;
}

bool isMethodDescriptor(std::string_view text)
{
    if (!text.starts_with('('))
        return false;
    text.remove_prefix(1);
    while (const auto length = typeLength(text))
        text.remove_prefix(length);
    return text.size() > 1 && text.front() == ')' && typeLength(text.substr(1)) == text.size() - 1;
}

std::string sizeAsDescriptor(int bytes)
{
    return '(' + std::to_string(bytes) + " bytes)";
}

bool isSizeAsDescriptor(std::string_view text)
{
    return text.starts_with('(') && text.ends_with(" bytes)");
}

bool isJdkClass(std::string_view className)
{
    const auto isIn = [&](std::string_view parent, std::initializer_list<std::string_view> packages) {
        return className.starts_with(parent) && std::ranges::any_of(packages, [&](std::string_view package) {
                   return className.substr(parent.size()).starts_with(package);
               });
    };
    // Libraries live under javax and com.sun too.
    return isIn("", {"java.", "jdk.", "sun.", "org.w3c.dom.", "org.xml.sax.", "org.jcp.xml.", "org.ietf.jgss.",
                     "org.graalvm.compiler."})
           || isIn("javax.", {"accessibility.", "annotation.processing.", "crypto.", "imageio.", "lang.model.",
                              "management.", "naming.", "net.", "print.", "rmi.", "script.", "security.",
                              "smartcardio.", "sound.", "sql.", "swing.", "tools.", "xml."})
           || isIn("com.sun.", {"beans.", "crypto.", "imageio.", "java.", "jdi.", "jmx.", "jndi.", "management.",
                                "media.", "naming.", "net.", "nio.", "org.", "proxy.", "rowset.", "security.",
                                "source.", "tools.", "xml.internal."});
}

bool mayBeSameClass(std::string_view reported, std::string_view logged)
{
    const auto slash = reported.find('/');
    if (reported == logged || slash == std::string_view::npos)
        return reported == logged;
    const auto stem = reported.substr(0, slash);
    const bool endsInAddress = reported.substr(slash).starts_with("/0x");
    return stem == logged || (!endsInAddress && logged.starts_with(stem) && logged.substr(slash).starts_with("/0x"));
}

bool isLambdaClass(std::string_view className)
{
    return className.find("$$Lambda") != std::string_view::npos;
}

bool isGeneratedClass(std::string_view className)
{
    constexpr std::array markers{"/",
                                 "$$Lambda",
                                 ".$Proxy",
                                 "reflect.GeneratedMethodAccessor",
                                 "reflect.GeneratedConstructorAccessor",
                                 "reflect.GeneratedSerializationConstructorAccessor",
                                 "invoke.BoundMethodHandle$Species_"};
    constexpr std::string_view form = "java.lang.invoke.LambdaForm$";
    if (className.starts_with(form)) {
        const auto kind = className.substr(form.size());
        if (kind.ends_with("MH") || kind == "NFI" || kind == "VH" || kind.starts_with("reinvoker"))
            return true;
    }
    return className.starts_with("$Proxy") || std::ranges::any_of(markers, [&](auto marker) {
               return className.find(marker) != std::string_view::npos;
           });
}

} // namespace jitlens
