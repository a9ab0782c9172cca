#include "model/compare/method_keys.h"

#include "model/log/method_history.h"

#include <unordered_map>

namespace jitlens {
namespace {

constexpr std::string_view Digits = "0123456789";

std::string lastingName(std::string_view className)
{
    if (!isGeneratedClass(className))
        return std::string(className);
    className = className.substr(0, className.find('/'));
    return std::string(className.substr(0, className.find_last_not_of("0123456789$") + 1));
}

bool boxesOrUnboxes(const MethodName& callee)
{
    return packageOf(callee.holder) == "java.lang" && (callee.name == "valueOf" || callee.name.ends_with("Value"));
}

// Empty if no compiler parsed the lambda. A virtual target's class is left out, since the log may name an override.
std::string targetOf(const JitLog& log, StringId lambdaClass)
{
    std::string boxing;
    for (const MethodId method : log.methodsOfClass(lambdaClass)) {
        if (const auto name = log.text(log.method(method).name); name == "<init>" || name == "get$Lambda")
            continue;
        for (const FrameRef copy : log.framesOf(method)) {
            for (const LoggedInstruction& each : log.compilation(copy.compilation).decisions.instructions) {
                if (each.frame != copy.frame || each.callee == MethodId::None)
                    continue;
                const auto callee = log.name(each.callee);
                auto target = (callee.name == "<init>" ? callee.holder : "") + callee.name + callee.descriptor;
                if (!boxesOrUnboxes(callee))
                    return target;
                boxing = std::move(target);
            }
        }
    }
    return boxing;
}

} // namespace

MethodKeys::MethodKeys(const JitLog& log)
{
    const auto tierOf = [&](MethodId method) {
        const auto best = bestCompilation(log, method);
        return best ? log.compilation(*best).tier : Unknown;
    };
    std::unordered_map<StringId, std::string> targets;
    for (std::size_t i = 0; i < log.methodCount(); ++i) {
        const auto method = toId<MethodId>(i);
        const auto name = log.name(method);
        const auto [target, isNewClass] = targets.try_emplace(log.method(method).holder);
        if (isNewClass && isLambdaClass(name.holder))
            target->second = targetOf(log, target->first);
        m_keys.push_back(lastingName(name.holder) + "::" + name.name + name.descriptor + target->second);
        if (isGeneratedClass(name.holder) && target->second.empty())
            continue;
        // Two references to one method make two equal lambdas.
        if (const auto [known, isNew] = m_methods.try_emplace(m_keys.back(), method);
            !isNew && tierOf(method) > tierOf(known->second))
            known->second = method;
    }
}

std::optional<MethodId> MethodKeys::find(const std::string& key) const
{
    const auto found = m_methods.find(key);
    return found == m_methods.end() ? std::nullopt : std::optional(found->second);
}

std::vector<MethodId> MethodKeys::withAnyParameters(const std::string& key) const
{
    const auto start = key.substr(0, key.rfind('(') + 1);
    std::vector<MethodId> methods;
    for (auto each = m_methods.lower_bound(start); each != m_methods.end() && each->first.starts_with(start); ++each)
        methods.push_back(each->second);
    return methods;
}

std::string withoutLambdaNumber(std::string_view text)
{
    std::string result(text);
    if (const auto start = result.rfind("lambda$"); start != std::string::npos) {
        const auto end = std::min(result.find('(', start), result.size());
        const auto number = result.find_last_not_of(Digits, end - 1) + 1;
        result.erase(number, end - number);
    }
    return result;
}

std::string withoutParameters(std::string_view key)
{
    return withoutLambdaNumber(key.substr(0, key.rfind('(')));
}

} // namespace jitlens
