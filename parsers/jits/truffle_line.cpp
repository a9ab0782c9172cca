#include "parsers/jits/truffle_line.h"

#include "model/base/npos.h"
#include "model/text/wording.h"

#include <QDateTime>
#include <QRegularExpression>

#include <charconv>

namespace jitlens {
namespace {

std::size_t firstOfLabels(std::string_view text, std::initializer_list<std::string_view> labels)
{
    std::size_t first = text.size();
    for (const std::string_view label : labels)
        first = std::min(first, text.find(label));
    return first;
}

std::optional<std::int64_t> leadingNumberInTrace(std::string_view text, int base)
{
    text.remove_prefix(text.starts_with("0x") ? 2 : 0);
    std::int64_t number = 0;
    const bool isRead = std::from_chars(text.data(), text.data() + text.size(), number, base).ec == std::errc();
    return isRead && number >= 0 ? std::optional(number) : std::nullopt;
}

} // namespace

TruffleFields::TruffleFields(std::string_view text)
{
    const std::string_view whole = trimmed(text);
    text = whole;
    for (const std::string_view id : {"engine=", "id="}) {
        if (text.starts_with(id))
            text = trimmed(text.substr(std::min(text.find(' '), text.size())));
    }
    m_ids = trimmed(whole.substr(0, whole.size() - text.size()));
    const auto end = firstOfLabels(text, {"|Tier ", "|AST", "|Invalidated", "|Timestamp", "|UTC", "|Reason", "|Source",
                                          "|Src ", "|Recursion Depth", "|call diff", "|     "});
    m_name = trimmed(text.substr(0, end));
    m_fields = text.substr(end);
}

std::optional<std::string_view> TruffleFields::text(std::string_view label) const
{
    const auto start = m_fields.find('|' + std::string(label) + ' ');
    if (start == npos)
        return std::nullopt;
    const auto rest = m_fields.substr(start + 1 + label.size());
    return trimmed(rest.substr(0, rest.find('|')));
}

std::optional<std::int64_t> TruffleFields::number(std::string_view label, int base) const
{
    const auto value = text(label);
    return value ? leadingNumberInTrace(*value, base) : std::nullopt;
}

std::string TruffleFields::reason() const
{
    constexpr std::string_view label = "|Reason";
    const auto start = m_fields.find(label);
    auto rest = start == npos ? "" : m_fields.substr(start + label.size());
    rest.remove_prefix(rest.starts_with(':') ? 1 : 0);
    return std::string(trimmed(rest.substr(0, firstOfLabels(rest, {"|Timestamp ", "|UTC ", "|Src "}))));
}

Millis TruffleFields::time() const
{
    constexpr std::int64_t nanosInMilli = 1'000'000;
    if (const auto utc = text("UTC")) {
        const auto time = QDateTime::fromString(QString::fromUtf8(QByteArrayView(*utc)) + u'Z', Qt::ISODateWithMs);
        return time.isValid() ? std::max<Millis>(time.toMSecsSinceEpoch(), 0) : NoTime;
    }
    // In 2021, the lines about the queue had their clock under this label.
    const auto nanos = text("QueueSize") ? number("Time") : number("Timestamp");
    return nanos ? *nanos / nanosInMilli : NoTime;
}

SourcePlace TruffleFields::source() const
{
    const auto place = text("Src") ? text("Src") : text("Source");
    return place ? placeInTrace(place->substr(0, place->rfind(" 0x"))) : SourcePlace();
}

SourcePlace placeInTrace(std::string_view text)
{
    const auto colon = text.rfind(':');
    if (colon == npos)
        return {};
    const auto line = leadingNumberInTrace(text.substr(colon + 1), 10);
    const auto path = text.substr(0, colon);
    const auto file = path.substr(path.find_last_of("/\\") + 1);
    return line && *line <= INT32_MAX && !file.empty() ? SourcePlace{std::string(file), static_cast<int>(*line)}
                                                       : SourcePlace();
}

TargetName partsOfTargetName(std::string_view name)
{
    static const QRegularExpression marks(QStringLiteral(R"( ?<(?:opt|split-\w+|OSR(?:@(-?\d{1,9}))?)>)"));
    static const QRegularExpression hashed(
        QStringLiteral(R"(^<(?:bytecode|builtin function) (.+) at [0-9a-f]+>$|^(.+)@[0-9a-f]{5,8}$)"));
    constexpr std::size_t longestName = 1000;
    auto text = QString::fromUtf8(QByteArrayView(name.substr(0, longestName)));
    TargetName parts;
    for (const auto& mark : marks.globalMatch(text)) {
        parts.isOsr = parts.isOsr || mark.captured().contains("<OSR");
        parts.osrBci = mark.capturedLength(1) > 0 ? std::max(mark.captured(1).toInt(), Unknown) : parts.osrBci;
    }
    text.remove(marks);
    const auto match = hashed.match(text);
    parts.identity = text.toStdString();
    parts.function = (match.hasMatch() ? match.captured(match.lastCapturedIndex()) : text).toStdString();
    return parts;
}

} // namespace jitlens
