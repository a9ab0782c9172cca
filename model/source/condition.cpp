#include "model/source/condition.h"

#include "model/base/npos.h"
#include "model/text/wording.h"

#include <algorithm>

namespace jitlens {
namespace {

struct Stretch
{
    std::size_t start = 0;
    std::size_t end = 0;

    std::string_view in(std::string_view text) const { return text.substr(start, end - start); }
};

// Of the same length, with zeros for literals and blanks for comments.
std::string bareCodeOf(const SourceFile& file, int line)
{
    std::string code = file.lines[line - 1];
    for (const Token& token : file.tokens[line - 1]) {
        if (token.kind == TokenKind::Literal || token.kind == TokenKind::Comment)
            std::fill(code.begin() + token.start, code.begin() + token.end,
                      token.kind == TokenKind::Literal ? '0' : ' ');
    }
    return code;
}

bool hasAnyOf(std::string_view code, std::initializer_list<std::string_view> parts)
{
    return std::ranges::any_of(parts, [&](std::string_view part) { return code.find(part) != npos; });
}

// For !(x instanceof T t), javac jumps to what the condition guards, and not over it.
bool hasNegatedPattern(std::string_view code)
{
    return hasAnyOf(code, {"instanceof"}) && hasAnyOf(code, {"!(", "! ("});
}

// Within the parentheses that start at or after the position, if they close on this line.
std::optional<Stretch> parenthesesFrom(std::string_view code, std::size_t position)
{
    const auto open = code.find_first_not_of(" \t", position);
    if (open == npos || code[open] != '(')
        return std::nullopt;
    int depth = 0;
    for (auto i = open; i < code.size(); ++i) {
        depth += code[i] == '(' ? 1 : 0;
        depth -= code[i] == ')' ? 1 : 0;
        if (depth == 0)
            return Stretch{open + 1, i};
    }
    return std::nullopt;
}

// The code that follows, as far as the first statement's first word.
std::string codeAfter(const SourceFile& file, int line, std::size_t position)
{
    constexpr int mostLines = 4;
    std::string rest = bareCodeOf(file, line).substr(position);
    for (int next = line + 1; next <= std::min<int>(line + mostLines, static_cast<int>(file.lines.size())); ++next)
        rest += bareCodeOf(file, next);
    std::erase_if(rest, [](char each) { return each == ' ' || each == '\t' || each == '{'; });
    return rest;
}

// Nothing if && and || mix, or one of them stands in parentheses.
std::optional<Condition> splitIntoOperands(std::string_view text, std::string_view code, Stretch whole)
{
    const auto inside = whole.in(code);
    if (hasAnyOf(inside, {"?", "->"}) || (hasAnyOf(inside, {"&&"}) && hasAnyOf(inside, {"||"})))
        return std::nullopt;
    if (hasNegatedPattern(inside))
        return std::nullopt;
    Condition condition{.isDisjunction = hasAnyOf(inside, {"||"})};
    const std::string_view joiner = condition.isDisjunction ? "||" : "&&";
    for (auto start = whole.start; start <= whole.end;) {
        const Stretch operand{start, std::min(code.find(joiner, start), whole.end)};
        if (std::ranges::count(operand.in(code), '(') != std::ranges::count(operand.in(code), ')'))
            return std::nullopt;
        condition.operands.emplace_back(trimmed(operand.in(text)));
        start = operand.end + joiner.size();
    }
    return condition;
}

std::optional<Condition> conditionOfStatement(const SourceFile& file, int line, const Token& keyword)
{
    const std::string& text = file.lines[line - 1];
    const auto code = bareCodeOf(file, line);
    auto whole = parenthesesFrom(code, keyword.end);
    // What follows could have a branch of its own, while a constant condition has none.
    if (!whole || hasAnyOf(code.substr(whole->end), {"?", " < ", " > ", "<=", ">=", "==", "!", "&&", "||"}))
        return std::nullopt;
    const auto rest = codeAfter(file, line, whole->end + 1);
    const auto word = Stretch{keyword.start, keyword.end}.in(text);
    if (word == "for") {
        const auto first = code.find(';', whole->start);
        const auto second = code.find(';', first + 1);
        if (first >= whole->end || second >= whole->end)
            return std::nullopt;
        whole = Stretch{first + 1, second};
    } else if (word == "if" && (rest.empty() || rest.starts_with('}') || rest.starts_with(';'))) {
        return std::nullopt;
    }
    auto condition = splitIntoOperands(text, code, *whole);
    if (condition) {
        condition->isOfLoop = word != "if";
        condition->guardsJump = word == "if" && (rest.starts_with("break") || rest.starts_with("continue"));
    }
    return condition;
}

// "int sign = x < 0 ? -1 : 1;"
std::optional<Condition> conditionOfChoice(const SourceFile& file, int line)
{
    const auto code = bareCodeOf(file, line);
    const auto mark = code.find('?');
    const bool isWholeOnLine =
        trimmed(code).ends_with(';') && std::ranges::count(code, '(') == std::ranges::count(code, ')');
    if (mark == npos || !isWholeOnLine || code.find(':', mark) == npos || code.find('?', mark + 1) != npos
        || hasAnyOf(code, {"&&", "||", "->", "<?"}) || hasNegatedPattern(code))
        return std::nullopt;
    return Condition{.operands = {""}};
}

} // namespace

std::optional<Condition> conditionOn(const SourceFile& file, int line, bool skipsLoop)
{
    std::vector<Token> keywords;
    for (const Token& token : file.tokens[line - 1]) {
        const auto word =
            token.kind == TokenKind::Keyword ? Stretch{token.start, token.end}.in(file.lines[line - 1]) : "";
        if (word == "switch" || word == "case" || word == "assert" || word == "try")
            return std::nullopt;
        if (word == "if" || (!skipsLoop && (word == "while" || word == "for")))
            keywords.push_back(token);
    }
    if (keywords.empty())
        return conditionOfChoice(file, line);
    return keywords.size() == 1 ? conditionOfStatement(file, line, keywords.front()) : std::nullopt;
}

bool isLoopHeadOn(const SourceFile& file, int line)
{
    const auto isLoopKeyword = [&](const Token& token) {
        const auto word = Stretch{token.start, token.end}.in(file.lines[line - 1]);
        return token.kind == TokenKind::Keyword && (word == "for" || word == "while");
    };
    return std::ranges::any_of(file.tokens[line - 1], isLoopKeyword)
           && !hasAnyOf(bareCodeOf(file, line), {"&&", "||", ";;"}) && !hasAnyOf(file.lines[line - 1], {"(true)"});
}

} // namespace jitlens
