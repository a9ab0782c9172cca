#include "model/log/method_pattern.h"

#include "model/base/npos.h"
#include "model/log/guest_names.h"
#include "model/log/method_history.h"
#include "model/log/synthetic_names.h"
#include "model/text/wording.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstring>
#include <numeric>

namespace jitlens {
namespace {

// The package is optional, and so are the outer classes of a nested one, whose $ a shell would eat.
bool matchesClass(std::string_view pattern, std::string_view className)
{
    if (matchesGlob(pattern, className) || matchesGlob(pattern, withoutPackage(className)))
        return true;
    if (className.find('$') == npos || pattern.find('*') != npos)
        return false;
    std::string dotted(className);
    std::ranges::replace(dotted, '$', '.');
    const auto nested = std::string_view(dotted).substr(packageOf(className).size());
    return dotted == pattern || nested == pattern || nested.ends_with('.' + std::string(pattern));
}

std::string withoutSpaces(std::string text)
{
    std::erase(text, ' ');
    return text;
}

// The longest part that the JVM can match, with stars for the rest.
std::string widened(std::string_view name)
{
    const auto isPlain = [](char each) {
        return std::isalnum(static_cast<unsigned char>(each)) || std::strchr("_$/", each);
    };
    std::string_view longest;
    for (const auto* start = name.begin(); start != name.end();) {
        const auto* end = std::find_if_not(start, name.end(), isPlain);
        if (end - start > std::ssize(longest))
            longest = {start, end};
        start = end + (end == name.end() ? 0 : 1);
    }
    if (longest.empty())
        return "*";
    return (longest.begin() == name.begin() ? "" : "*") + std::string(longest)
           + (longest.end() == name.end() ? "" : "*");
}

std::size_t editDistance(std::string_view from, std::string_view to)
{
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            const auto replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

// "Mod.java:20", also at the end of a lambda's name.
std::optional<SourcePlace> placeNamedBy(std::string_view pattern)
{
    const auto colon = pattern.rfind(':');
    const auto start = pattern.starts_with("lambda ") ? pattern.find(" at ") + 4 : 0;
    if (colon == npos || colon <= start || pattern[colon - 1] == ':')
        return std::nullopt;
    SourcePlace place{std::string(pattern.substr(start, colon - start))};
    const auto [end, error] = std::from_chars(pattern.begin() + colon + 1, pattern.end(), place.line);
    return error == std::errc() && end == pattern.end() ? std::optional(place) : std::nullopt;
}

bool isAtPlace(const MethodName& method, std::string_view pattern, const SourcePlace& place)
{
    if (isGuestFile(method.holder))
        return placeOfGuest(method).text() == place.text() || method.brief() == pattern;
    // Reading all of the JDK's classes would take seconds, and nearly all are named after their file.
    const auto names = method.sourceNames.lock();
    if (!names
        || (isJdkClass(method.holder)
            && !withoutPackage(method.holder).starts_with(place.file.substr(0, place.file.find('.')))))
        return false;
    return pattern.starts_with("lambda ") ? !isLambdaAdapter(method.holder, method.name) && method.brief() == pattern
                                          : names->hasCodeAt(method, place);
}

} // namespace

MethodPattern::MethodPattern(std::string_view text)
    : m_text(text)
    , m_place(placeNamedBy(text))
{
    // A Kotlin name can hold parentheses, so the whole text stays a reading too (see matches).
    if (const auto open = text.rfind('('); open != npos) {
        m_signature = text.substr(open);
        text = text.substr(0, open);
    }
    std::string dotted(text);
    dotClassName(dotted);
    if (const auto colons = dotted.find("::"); colons != npos) {
        const auto name = dotted.substr(colons + 2);
        m_readings.push_back({colons == 0 ? "*" : dotted.substr(0, colons), name.empty() ? "*" : name});
        return;
    }
    m_readings.push_back({dotted, "*"});
    if (const auto dot = dotted.rfind('.'); dot != npos)
        m_readings.push_back({dotted.substr(0, dot), dotted.substr(dot + 1)});
    else
        m_readings.push_back({"*", dotted});
}

bool MethodPattern::matches(const MethodName& method) const
{
    if (m_place)
        return isAtPlace(method, m_text, *m_place);
    const auto matchesSignature = [&] {
        return m_signature.empty() || matchesGlob(m_signature, method.descriptor)
               || (m_signature.ends_with(')') && method.descriptor.starts_with(m_signature))
               || withoutSpaces(m_signature) == withoutSpaces('(' + javaParameters(method.descriptor) + ')');
    };
    return std::ranges::any_of(m_readings, [&](const Reading& reading) {
        return matchesClass(reading.holder, method.holder)
               && ((matchesGlob(reading.name, method.name) && matchesSignature())
                   || matchesGlob(reading.name + m_signature, method.name));
    });
}

bool MethodPattern::namesMember(const MethodName& method) const
{
    return std::ranges::any_of(m_readings,
                               [&](const Reading& reading) { return matchesGlob(reading.name, method.name); });
}

bool MethodPattern::namesClass(std::string_view className) const
{
    return std::ranges::any_of(m_readings, [&](const Reading& reading) {
        // A lone word is more likely this class's name than a method's in any class.
        return (reading.holder != "*" || &reading == m_readings.data()) && matchesClass(reading.holder, className);
    });
}

bool MethodPattern::matchesAllIn(std::string_view className) const
{
    return m_signature.empty() && std::ranges::any_of(m_readings, [&](const Reading& reading) {
               return reading.name == "*" && matchesClass(reading.holder, className);
           });
}

std::vector<std::string> MethodPattern::typedClasses() const
{
    std::vector<std::string> classes;
    for (const Reading& reading : m_readings) {
        if (reading.holder.find('*') == npos)
            classes.push_back(reading.holder);
    }
    return classes;
}

std::vector<std::string> MethodPattern::forCompileCommand() const
{
    std::vector<std::string> patterns;
    for (const Reading& reading : m_readings) {
        std::string holder = '*' + reading.holder;
        // A dot after a capital leads to a nested class.
        for (std::size_t start = 1, dot = 0; (dot = holder.find('.', start)) != npos; start = dot + 1)
            holder[dot] = std::isupper(static_cast<unsigned char>(holder[start])) ? '$' : '/';
        const bool isSpecial = reading.name == "<init>" || reading.name == "<clinit>";
        patterns.push_back(widened(holder) + '.' + (isSpecial ? reading.name : widened(reading.name)));
    }
    return patterns;
}

std::vector<MethodId> matchingMethods(const JitLog& log, std::string_view pattern)
{
    const MethodPattern matcher(pattern);
    std::vector<std::pair<MethodName, MethodId>> compiled;
    std::vector<std::pair<MethodName, MethodId>> onlyCalled;
    for (std::size_t i = 0; i < log.methodCount(); ++i) {
        const auto id = toId<MethodId>(i);
        if (auto name = log.name(id); matcher.matches(name))
            (historyOf(log, id).isListed() ? compiled : onlyCalled).emplace_back(std::move(name), id);
    }
    auto& matches = compiled.empty() ? onlyCalled : compiled;
    std::ranges::sort(matches);
    std::vector<MethodId> ids(matches.size());
    std::ranges::transform(matches, ids.begin(), [](const auto& match) { return match.second; });
    return ids;
}

std::vector<MethodName> nearestMethods(const JitLog& log, std::string_view pattern, std::size_t count)
{
    constexpr std::size_t longestUsefulPattern = 200;
    auto wanted = lowerCase(std::string(pattern.substr(0, std::min(pattern.find('('), longestUsefulPattern))));
    dotClassName(wanted);
    std::erase(wanted, '*');
    if (const auto colons = wanted.find("::"); colons != npos)
        wanted.replace(colons, 2, ".");
    const auto dots = std::ranges::count(wanted, '.');

    std::vector<std::pair<std::size_t, MethodName>> candidates;
    for (const MethodId id : matchingMethods(log, "*")) {
        auto name = log.name(id);
        const auto member =
            dots == 0 ? name.name : (dots == 1 ? javaClassName(name.holder) : name.holder) + '.' + name.name;
        const auto holder = dots == 0 ? javaClassName(name.holder) : name.holder;
        const auto distance =
            std::min(editDistance(wanted, lowerCase(member)), editDistance(wanted, lowerCase(holder)));
        candidates.emplace_back(distance, std::move(name));
    }
    count = std::min(count, candidates.size());
    std::partial_sort(candidates.begin(), candidates.begin() + static_cast<std::ptrdiff_t>(count), candidates.end());
    std::vector<MethodName> nearest(count);
    for (std::size_t i = 0; i < count; ++i)
        nearest[i] = std::move(candidates[i].second);
    return nearest;
}

} // namespace jitlens
