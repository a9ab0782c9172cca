#include "model/log/jvm_options.h"

#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {
namespace {

std::string shellWord(const std::string& word)
{
    const auto isPlain = [](unsigned char c) {
        return std::isalnum(c) || std::string_view("-+_=,.:").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (std::ranges::all_of(word, isPlain))
        return word;
    std::string quoted = "'";
    for (const char c : printable(word))
        quoted += c == '\'' ? "'\\''" : std::string(1, c);
    return quoted + '\'';
}

} // namespace

std::string compileCommand(std::string_view command, MethodName method)
{
    // A generated class has another suffix in every run.
    if (const auto suffix = std::min(method.holder.find('/'), method.holder.find("$$Lambda"));
        suffix != std::string::npos)
        method.holder = method.holder.substr(0, suffix) + '*';
    for (std::string* part : {&method.holder, &method.name}) {
        if (const auto separator = part->find_first_of(" ,("); separator != std::string::npos)
            *part = part->substr(0, separator) + '*';
    }
    return fmt::format("-XX:CompileCommand={},{}::{}", command, method.holder, method.name);
}

std::string shellWords(std::span<const std::string> options)
{
    std::string text;
    for (const std::string& option : options)
        text += (text.empty() ? "" : " ") + shellWord(option);
    return text;
}

} // namespace jitlens
