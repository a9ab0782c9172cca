#include "model/bytecode/constant_pool.h"

#include "model/bytecode/format_error.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace jitlens {
namespace {

Spelling same(const std::string& text)
{
    return {text, text};
}

template <typename Real>
std::string spellReal(Real value, std::string_view suffix)
{
    if (std::isnan(value))
        return "NaN";
    if (std::isinf(value))
        return value > 0 ? "Infinity" : "-Infinity";
    const auto digits = fmt::format("{}", value);
    return fmt::format("{}{}{}", digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "", suffix);
}

std::string quoted(std::string_view text)
{
    constexpr std::string_view special = "\"\\\n\r\t";
    constexpr std::string_view letters = "\"\\nrt";
    std::string escaped = "\"";
    for (const char c : text) {
        if (const auto index = special.find(c); index != std::string_view::npos)
            (escaped += '\\') += letters[index];
        else
            escaped += c;
    }
    return printable(escaped + '"');
}

[[noreturn]] void wrongKind(int index)
{
    throw FormatError(fmt::format("constant #{} is missing or of the wrong kind", index));
}

} // namespace

const Constant& ConstantPool::at(int index) const
{
    if (index <= 0 || index >= static_cast<int>(constants.size()))
        wrongKind(index);
    return constants[index];
}

const Constant& ConstantPool::at(int index, ConstantTag tag) const
{
    if (at(index).tag != tag)
        wrongKind(index);
    return constants[index];
}

const std::string& ConstantPool::utf8(int index) const
{
    return at(index, ConstantTag::Utf8).text;
}

std::string ConstantPool::className(int index) const
{
    auto name = utf8(at(index, ConstantTag::Class).first);
    dotClassName(name);
    return name;
}

MethodName ConstantPool::member(int index) const
{
    using enum ConstantTag;
    const Constant& reference = at(index);
    const bool isDynamic = reference.tag == Dynamic || reference.tag == InvokeDynamic;
    if (!isDynamic && reference.tag != Field && reference.tag != Method && reference.tag != InterfaceMethod)
        wrongKind(index);
    const Constant& nameAndType = at(reference.second, NameAndType);
    return {isDynamic ? "" : className(reference.first), utf8(nameAndType.first), utf8(nameAndType.second)};
}

Spelling ConstantPool::spellMember(int index) const
{
    const auto name = member(index);
    if (at(index).tag == ConstantTag::Field)
        return {name.holder + "::" + name.name + ':' + name.descriptor, javaClassName(name.holder) + '.' + name.name};
    return {name.exact(), name.jvm()};
}

Spelling ConstantPool::spellDynamic(int index) const
{
    const auto name = member(index);
    const bool isCall = at(index).tag == ConstantTag::InvokeDynamic;
    if (lacksBootstrapMethods)
        return {name.name + (isCall ? "" : ":") + name.descriptor, isCall ? name.javaMember() : name.name};
    if (at(index).first >= bootstrapMethods.size())
        throw FormatError(fmt::format("constant #{} has no bootstrap method", index));
    const BootstrapMethod& bootstrap = bootstrapMethods[at(index).first];
    const auto factory = member(at(bootstrap.handle, ConstantTag::MethodHandle).second);

    // What the call site stands for: a lambda's body or a concatenation's recipe.
    Spelling subject{factory.holder + "::" + factory.name, factory.brief()};
    if (factory.holder == "java.lang.invoke.LambdaMetafactory" && bootstrap.arguments.size() > 1)
        subject = spellMember(at(bootstrap.arguments[1], ConstantTag::MethodHandle).second);
    else if (factory.name == "makeConcatWithConstants" && !bootstrap.arguments.empty()
             && at(bootstrap.arguments[0]).tag == ConstantTag::String)
        subject = spell(bootstrap.arguments[0]);

    return {fmt::format("{}{}{} -> {}", name.name, isCall ? "" : ":", name.descriptor, subject.exact),
            fmt::format("{} -> {}", isCall ? name.javaMember() : name.name, subject.brief)};
}

DynamicCall ConstantPool::dynamicCall(int index) const
{
    using Kind = DynamicCall::Kind;
    if (lacksBootstrapMethods || at(index).first >= bootstrapMethods.size())
        return {};
    const BootstrapMethod& bootstrap = bootstrapMethods[at(index).first];
    const auto factory = member(at(bootstrap.handle, ConstantTag::MethodHandle).second).holder;
    if (factory == "java.lang.invoke.LambdaMetafactory" && bootstrap.arguments.size() > 1)
        return {Kind::Lambda, member(at(bootstrap.arguments[1], ConstantTag::MethodHandle).second)};
    if (factory == "java.lang.invoke.StringConcatFactory")
        return {Kind::Concatenation};
    if (factory == "java.lang.runtime.ObjectMethods")
        return {Kind::RecordMethod};
    return {factory == "java.lang.runtime.SwitchBootstraps" ? Kind::PatternSwitch : Kind::Other};
}

Spelling ConstantPool::spell(int index) const
{
    const Constant& constant = at(index);
    switch (constant.tag) {
    case ConstantTag::Integer:
        return same(std::to_string(static_cast<std::int32_t>(constant.bits)));
    case ConstantTag::Long:
        return same(std::to_string(static_cast<std::int64_t>(constant.bits)) + 'L');
    case ConstantTag::Float:
        return same(spellReal(std::bit_cast<float>(static_cast<std::uint32_t>(constant.bits)), "f"));
    case ConstantTag::Double:
        return same(spellReal(std::bit_cast<double>(constant.bits), ""));
    case ConstantTag::String:
        return same(quoted(utf8(constant.first)));
    case ConstantTag::Class:
        return {className(index), javaClassName(className(index))};
    case ConstantTag::MethodType:
        return same(utf8(constant.first));
    case ConstantTag::MethodHandle:
        return spellMember(constant.second);
    case ConstantTag::Dynamic:
    case ConstantTag::InvokeDynamic:
        return spellDynamic(index);
    default:
        return spellMember(index);
    }
}

} // namespace jitlens
