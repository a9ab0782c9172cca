#include "model/instrument/filter.h"

#include "model/base/npos.h"
#include "model/text/wording.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace jitlens {
namespace {

constexpr FilterTerm Terms[]{
    {"method", "METHOD", "Only code in a matching method."},
    {"exclude", "METHOD", "No code in a matching method."},
    {"mine", "", "Only code outside the JDK."},
    {"owner", "OWNERS", "Only the code of these: app, library or jdk."},
    {"file", "NAME", "Only code from this source file: Reader.java, acme/*.kt."},
    {"lines", "FROM-TO", "Only code on these source lines: 40-55,70."},
    {"tag", "TAGS", "Only instructions with one of these tags: call,allocation."},
    {"kind", "KINDS", "Only these kinds of event: inline_fail,deopt."},
    {"reason", "WORDS", "Only events with this reason, in the JVM's words; * is any text."},
    {"compiler", "NAMES", "Only these compilers: c1, c2, jvmci or openj9."},
    {"tier", "TIERS", "Only these tiers: 3,4."},
    {"compile-id", "IDS", "Only these compilations."},
    {"time", "FROM-TO", "Only these seconds of the run: 1.5-20, or 30- for all after."},
    {"thread", "NAME", "Only samples of the threads with this name; * is any text."},
    {"heat", "SHARE", "Only instructions with at least this share of the samples, with their callees': 1%."},
    {"executions", "N", "Only instructions that ran at least this often in the counted run."},
};

std::vector<std::string_view> commaSeparated(std::string_view text)
{
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const auto end = std::min(text.find(',', start), text.size());
        parts.push_back(trimmed(text.substr(start, end - start)));
        start = end + 1;
    }
    return parts;
}

// Case and separators do not count, so fieldRead, field-read and field_read are one name.
std::string canonical(std::string_view name)
{
    std::string letters;
    for (const unsigned char letter : name) {
        if (letter != '_' && letter != '-')
            letters += static_cast<char>(std::tolower(letter));
    }
    return letters;
}

template <std::size_t Count>
void choose(std::bitset<Count>& chosen, const std::array<std::string_view, Count>& names, std::string_view term,
            std::string_view values)
{
    for (const auto value : commaSeparated(values)) {
        const auto found =
            std::ranges::find_if(names, [&](std::string_view name) { return canonical(name) == canonical(value); });
        if (found == names.end() || found->empty()) {
            throw OptionError(fmt::format("There is no {} \"{}\". Choose from {}.", term, value,
                                          fmt::join(names.begin() + (names[0].empty() ? 1 : 0), names.end(), ", ")));
        }
        chosen.set(found - names.begin());
    }
}

template <typename Number>
Number numberOf(std::string_view term, std::string_view text)
{
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || !(number >= 0 && number <= INT32_MAX))
        throw OptionError(fmt::format("{} takes a number, not \"{}\".", term, text));
    return number;
}

Range rangeOf(std::string_view term, std::string_view text, double scale)
{
    const auto bound = [&](std::string_view part) {
        return std::llround(numberOf<double>(term, trimmed(part)) * scale);
    };
    const auto dash = text.find('-');
    if (dash == npos)
        return {bound(text), bound(text)};
    const Range range{dash == 0 ? 0 : bound(text.substr(0, dash)),
                      dash + 1 == text.size() ? INT64_MAX : bound(text.substr(dash + 1))};
    if (range.from > range.to)
        throw OptionError(fmt::format("The {} \"{}\" ends before it starts. Give the lower end first.", term, text));
    return range;
}

double heatShareOf(std::string_view text)
{
    const bool isPercent = text.ends_with('%');
    const double share =
        numberOf<double>("heat", text.substr(0, text.size() - (isPercent ? 1 : 0))) / (isPercent ? 100 : 1);
    if (share > 1)
        throw OptionError(fmt::format("heat takes a share, such as 5% or 0.05, not \"{}\".", text));
    return share;
}

std::string_view termNamed(std::string_view given)
{
    const auto wanted = canonical(given);
    std::vector<std::string_view> names;
    for (const FilterTerm& term : Terms) {
        if (const auto name = canonical(term.name); name == wanted || name + 's' == wanted || name == wanted + 's')
            return term.name;
        names.push_back(term.name);
    }
    throw OptionError(fmt::format("A filter has no term \"{}\". Choose from {}.", given, fmt::join(names, ", ")));
}

std::vector<std::string> wordsOf(std::string_view text)
{
    std::vector<std::string> words(1);
    bool isQuoted = false;
    for (const char letter : text) {
        if (letter == '"')
            isQuoted = !isQuoted;
        else if (letter == ' ' && !isQuoted)
            words.emplace_back();
        else
            words.back() += letter;
    }
    std::erase(words, "");
    return words;
}

} // namespace

EventKinds kindsOf(std::initializer_list<EventKind> kinds)
{
    EventKinds set;
    for (const EventKind kind : kinds)
        set.set(toIndex(kind));
    return set;
}

std::span<const FilterTerm> filterTerms()
{
    return Terms;
}

void Filter::add(std::string_view term, std::string_view value)
{
    const auto name = termNamed(term);
    if (value.empty())
        throw OptionError(fmt::format("{} needs a value.", term));
    if (name == "method") {
        methods.emplace_back(value);
    } else if (name == "exclude") {
        excluded.emplace_back(value);
    } else if (name == "mine") {
        if (value != "true" && value != "false")
            throw OptionError(fmt::format("mine is true or false, not \"{}\".", value));
        isMineOnly = value == "true";
    } else if (name == "owner") {
        choose(owners, OwnerNames, name, value);
    } else if (name == "thread") {
        threads.emplace_back(value);
    } else if (name == "heat") {
        leastHeat = std::min(leastHeat.value_or(1), heatShareOf(value));
    } else if (name == "executions") {
        leastExecutions = std::min<std::int64_t>(leastExecutions.value_or(INT64_MAX), numberOf<int>(term, value));
    } else if (name == "file") {
        files.emplace_back(value);
    } else if (name == "lines") {
        for (const auto part : commaSeparated(value))
            lines.push_back(rangeOf("line range", part, 1));
    } else if (name == "tag") {
        choose(tags, TagNames, name, value);
    } else if (name == "kind") {
        choose(kinds, EventKindNames, name, value);
    } else if (name == "reason") {
        // A failure's reason can hold a comma itself.
        reasons.emplace_back(value);
        for (const auto part : commaSeparated(value))
            reasons.emplace_back(part);
    } else if (name == "compiler") {
        choose(compilers, CompilerNames, name, value);
    } else if (name == "tier") {
        choose(tiers, {"0", "1", "2", "3", "4"}, name, value);
    } else if (name == "compile-id") {
        for (const auto part : commaSeparated(value))
            compileIds.push_back(numberOf<int>(term, part));
    } else {
        times.push_back(rangeOf("time range", value, 1000));
    }
}

Filter parseFilter(std::string_view text)
{
    Filter filter;
    for (const std::string& word : wordsOf(text)) {
        const auto colon = word.find(':');
        if (word == "mine")
            filter.isMineOnly = true;
        else if (colon != npos && word.compare(colon, 2, "::") != 0)
            filter.add(word.substr(0, colon), word.substr(colon + 1));
        else
            filter.add("method", word.find_first_of("*:(") == npos ? '*' + word + '*' : word);
    }
    return filter;
}

} // namespace jitlens
