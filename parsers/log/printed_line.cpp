#include "parsers/log/printed_line.h"

#include "model/base/npos.h"
#include "parsers/log/code_header.h"

#include <QRegularExpression>

namespace jitlens {
namespace {

// The uptime among -Xlog's decorations: [0.123s] or [123ms].
Millis decoratedTime(const QString& line)
{
    static const QRegularExpression uptime(QStringLiteral(R"(\[(?:(\d{1,9})[.,](\d{3})s|(\d{1,10})ms) *\])"));
    const auto match = uptime.match(line);
    return match.hasMatch() ? (match.captured(1) + match.captured(2) + match.captured(3)).toLongLong() : NoTime;
}

} // namespace

std::size_t cutPrintedLines(std::string_view text, bool isEnd, std::vector<Record>& records)
{
    const auto done = isEnd ? text.size() : endOfWholeLines(text);
    for (std::size_t start = 0; start < done;) {
        const auto line = text.substr(start, std::min(text.find('\n', start), done) - start);
        if (line.find("::") != npos && (line.find(" bytes)") != npos || line.find("(native)") != npos))
            records.push_back({RecordKind::PrintedLine, line});
        else if (line.find(" is full. Compiler has been disabled") != npos)
            records.push_back({RecordKind::FullCacheLine, line});
        if (line.starts_with(HeaderWithId))
            records.push_back({RecordKind::CodeHeader, line});
        start += line.size() + 1;
    }
    return done;
}

std::size_t cutVmOutput(std::string_view text, bool isEnd, std::vector<Record>& records)
{
    const auto done = cutRecords(text, isEnd, records);
    // The events that other flags add name their methods otherwise than the text does.
    std::erase_if(records, [](const Record& each) {
        return each.kind == RecordKind::CodeHeader
               || (each.kind >= RecordKind::Queued && each.kind <= RecordKind::GivenUp);
    });
    std::vector<Record> lines;
    cutPrintedLines(text.substr(0, done), true, lines);
    for (Record& line : lines) {
        line.kind = line.kind == RecordKind::PrintedLine ? RecordKind::EscapedLine : line.kind;
        if (line.kind != RecordKind::FullCacheLine)
            records.push_back(line);
    }
    std::ranges::stable_sort(records, {}, [](const Record& each) { return each.text.data(); });
    return done;
}

std::size_t endOfDecorations(std::string_view line)
{
    const auto end = line.starts_with('[') ? line.find("] ") : npos;
    return end == npos ? 0 : end + 2;
}

std::size_t columnOfVerdict(std::string_view text)
{
    const auto at = text.find_first_not_of(" \ts!m");
    const bool isVerdict =
        at != npos && text.substr(at).starts_with("@ ") && text.find_first_of("0123456789", at) == at + 2;
    return isVerdict && text.find("::", at) != npos ? at : npos;
}

std::size_t widthBeforeVerdict(std::string_view text)
{
    if (columnOfVerdict(text) != npos)
        return 0;
    const auto at = text.find("  @ ");
    const auto blanks = text.substr(0, at).find("    ");
    const bool hasPrefix =
        at != npos && blanks != npos && text.find("::") > at && columnOfVerdict(text.substr(blanks)) != npos;
    return hasPrefix ? blanks : npos;
}

std::vector<PrintedCompilation> readPrintedLine(std::string_view line)
{
    // Only the widths of the columns tell the time from the id, and the id from the tier.
    static const QRegularExpression entry(QStringLiteral(
        R"((?<!\d)(?:(?<time>\d{1,12}) {1,4})?(?<id>\d{1,9}) (?:(?<osr>%)| )[s ][! ](?<blocking>[b ])(?<native>[n ]) (?:(?<tier>[0-4-]) )? {4,6})"
        R"((?<holder>[^ :][^:]{0,1000}+)::(?<name>(?:(?!::| {5}).){1,1000}?)(?(osr) @ (?<bci>-?\d+)) \((?:(?<bytes>\d+) bytes|native)\))"
        R"((?: +\(static\))? *(?:(?<retired>made not entrant)(?:: (?<why>[\w ]*\w))?|(?<zombie>made zombie))"
        R"(|(?<failed>COMPILE SKIPPED)(?:: (?<cause>[^\r]*))?)?)"));
    line = line.substr(line.size() - std::min(line.size(), LongestLine));
    const auto text = QString::fromUtf8(QByteArrayView(line));
    std::vector<PrintedCompilation> found;
    for (const auto& match : entry.globalMatch(text)) {
        const auto has = [&](QStringView group) { return match.capturedLength(group) > 0; };
        const auto number = [&](QStringView group, int absent) {
            return has(group) ? match.captured(group).toInt() : absent;
        };
        if (has(u"zombie"))
            continue;
        using enum PrintedCompilation::News;
        found.push_back({.news = has(u"retired")                  ? Retired
                                 : has(u"failed")                 ? Failed
                                 : line.starts_with(HeaderWithId) ? Code
                                                                  : Started,
                         .isFromXlog = !has(u"time"),
                         .isBlocking = match.captured(u"blocking") == u"b",
                         .time = has(u"time") ? match.captured(u"time").toLongLong() : decoratedTime(text),
                         .compileId = number(u"id", 0),
                         .kind = has(u"osr")                         ? CompileKind::Osr
                                 : match.captured(u"native") == u"n" ? CompileKind::NativeWrapper
                                                                     : CompileKind::Normal,
                         .tier = match.captured(u"tier") == u"-" ? Unknown : number(u"tier", Unknown),
                         .osrBci = has(u"retired") ? Unknown : number(u"bci", Unknown),
                         .bytes = number(u"bytes", 0),
                         .holder = match.captured(u"holder").toStdString(),
                         .name = match.captured(u"name").toStdString(),
                         .reason = (match.captured(u"why") + match.captured(u"cause")).trimmed().toStdString()});
    }
    return found;
}

} // namespace jitlens
