#include "model/log/synthetic_names.h"

#include "model/base/ids.h"
#include "model/base/npos.h"
#include "model/log/guest_names.h"
#include "model/log/source_names.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

std::string_view withoutAddress(std::string_view className)
{
    return className.substr(0, className.find('/'));
}

// Kotlin, and Scala before 2.12, can compile a lambda to a class. Only its class file tells it from others.
bool mayBeCompiledLambda(std::string_view className)
{
    const auto lastOther = className.find_last_not_of("0123456789");
    return lastOther != npos && lastOther + 1 < className.size() && className[lastOther] == '$';
}

bool isPartOfCompiledLambda(std::string_view methodName)
{
    return methodName == "<init>" || methodName == "invoke" || methodName == "invokeSuspend" || methodName == "apply"
           || methodName.starts_with("apply$mc");
}

// "lambda$total$0", "total$lambda$0" and "$anonfun$total$1" give "total". Empty if the name does not say.
std::string_view methodAroundLambda(std::string_view name)
{
    for (const std::string_view prefix : {"lambda$", "$anonfun$"}) {
        if (name.starts_with(prefix))
            name.remove_prefix(prefix.size());
    }
    const auto end = name.find('$');
    const auto around = name.substr(0, end);
    return end == npos || around == "null" || around == "static" || around == "new" ? "" : around;
}

std::string lambdaBodyName(const MethodName& method, const SourceNames* names)
{
    if (auto named = names ? names->ofLambdaBody(method) : ""; !named.empty())
        return named;
    const auto around = methodAroundLambda(method.name);
    return fmt::format("lambda in {}{}{}", javaClassName(method.holder), around.empty() ? "" : ".", around);
}

std::string lambdaAdapterName(const MethodName& method, const SourceNames* names)
{
    const auto lambda =
        isLambdaClass(method.holder) ? plainClassName(method.holder, names) : lambdaBodyName(method, names);
    if (method.name == "<init>" || method.name == "get$Lambda")
        return "constructor of " + lambda;
    return lambda.find("::") == npos ? AdapterPrefix + lambda : lambda;
}

} // namespace

bool isLambdaBody(std::string_view methodName)
{
    return methodName.starts_with("lambda$") || methodName.find("$anonfun$") != npos
           || methodName.find("$lambda$") != npos || methodName.find("$lambda-") != npos;
}

bool isLambdaAdapter(std::string_view holder, std::string_view methodName)
{
    return isLambdaClass(holder) || (methodName.find("$anonfun$") != npos && methodName.find("$adapted") != npos);
}

bool isLambdaForm(std::string_view holder, std::string_view methodName)
{
    constexpr std::string_view package = "java.lang.invoke.";
    if (!holder.starts_with(package))
        return false;
    holder.remove_prefix(package.size());
    if (holder == "MethodHandle")
        return methodName == "invokeBasic" || methodName.starts_with("linkTo");
    return holder.starts_with("LambdaForm$") ? holder == "LambdaForm$Holder" || holder.find('/') != npos
                                                   || holder.ends_with("MH") || holder.ends_with("VH")
                                             : holder.ends_with("$Holder") || holder == "VarHandleGuards";
}

bool isPlumbingOnly(const MethodName& method)
{
    if (isLambdaAdapter(method.holder, method.name))
        return method.name == "<init>" || method.name == "get$Lambda" || method.brief().find("::") == npos;
    return method.holder.starts_with("java.lang.invoke.");
}

bool boxesOrUnboxesOnly(const MethodName& method)
{
    return packageOf(method.holder) == "java.lang" && method.holder != "java.lang.String"
           && (method.name == "valueOf" || method.name.ends_with("Value"));
}

std::string_view hostClassOf(std::string_view className)
{
    return isGeneratedClass(className) ? withoutAddress(className.substr(0, className.find("$$"))) : className;
}

std::string plainClassName(const std::string& className, const SourceNames* names)
{
    if (className.starts_with('['))
        return javaClassName(className);
    if (isLambdaClass(className) || mayBeCompiledLambda(className)) {
        if (auto named = names ? names->ofLambdaClass(className) : ""; !named.empty())
            return named;
    }
    if (isLambdaClass(className))
        return "lambda in " + javaClassName(hostClassOf(className));
    return javaClassName(withoutAddress(className));
}

std::string MethodName::inSourceWords() const
{
    if (isGuestFile(holder))
        return guestInWords(*this);
    if (isLambdaForm(holder, name))
        return "method-handle plumbing";
    if (holder.find('$') == npos && name.find('$') == npos)
        return {};
    const auto names = sourceNames.lock();
    if (isLambdaAdapter(holder, name))
        return lambdaAdapterName(*this, names.get());
    if (isLambdaBody(name))
        return lambdaBodyName(*this, names.get());
    if (holder.find("$$TypeSwitch") != npos)
        return "pattern switch in " + javaClassName(hostClassOf(holder));
    if (holder.find("$$StringConcat") != npos)
        return "string concatenation";
    return names && mayBeCompiledLambda(holder) && isPartOfCompiledLambda(name) ? names->ofLambdaBody(*this) : "";
}

std::string MethodName::brief() const
{
    const auto words = inSourceWords();
    return words.empty() ? javaClassName(withoutAddress(holder)) + '.' + name : words;
}

std::string MethodName::java() const
{
    const auto words = inSourceWords();
    return words.empty() ? javaClassName(withoutAddress(holder)) + '.' + javaMember() : words;
}

std::string MethodName::qualified() const
{
    const auto words = inSourceWords();
    return words.empty() ? fmt::format("{}.{}", withoutAddress(holder), javaMember()) : words;
}

std::string MethodName::lineAt(int bci) const
{
    if (isGuestFile(holder))
        return placeOfGuest(*this).text();
    const auto names = sourceNames.lock();
    return names ? names->placeOf(*this, bci).text() : "";
}

std::string MethodName::shortPlaceAt(int bci) const
{
    const auto line = lineAt(bci);
    return fmt::format("{}{}bci {}", line, line.empty() ? "" : ", ", bci);
}

std::string MethodName::placeAt(int bci) const
{
    if (isGuestFile(holder))
        return brief();
    const auto line = lineAt(bci);
    const auto method = brief();
    const bool saysLine = line.empty() || method.ends_with(line);
    return fmt::format("{}{}{}, {}", saysLine ? "" : line, saysLine ? "" : " in ", method,
                       bci == EntryBci ? "at its entry" : fmt::format("bci {}", bci));
}

} // namespace jitlens
