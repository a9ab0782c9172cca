#include "parsers/profile/profile_file.h"

#include "model/base/input_error.h"
#include "model/base/npos.h"
#include "model/text/wording.h"
#include "parsers/jfr/jfr_file.h"
#include "parsers/profile/perf_text.h"
#include "parsers/profile/profile_readers.h"

#include <fmt/format.h>

#include <QFileInfo>

namespace jitlens {
namespace {

// Most of its lines have to fit, since a program's output can have one that does.
ProfileKind kindOfProfileText(std::string_view head)
{
    if (head.starts_with(ByteOrderMark))
        head.remove_prefix(ByteOrderMark.size());
    // On a machine with many CPUs, the header alone can be longer than the head.
    if (head.starts_with("# ========") && head.find("# captured on") != npos)
        return ProfileKind::PerfText;
    const bool hasStack = head.find(';') != npos || head.find('.') != npos;
    const bool isOneDeepStack = head.find('\n') == npos && head.size() >= HeadBytes - ByteOrderMark.size();
    if (isOneDeepStack && head.find(';') != npos)
        return ProfileKind::Collapsed;
    int lines = 0;
    int headings = 0;
    int stacks = 0;
    while (!head.empty()) {
        const auto line = head.substr(0, head.find('\n'));
        head.remove_prefix(std::min(line.size() + 1, head.size()));
        if (trimmed(line).empty() || line.starts_with('#') || line.starts_with('\t'))
            continue;
        ++lines;
        headings += readPerfHeading(line) ? 1 : 0;
        stacks += hasStack && isCollapsedLine(line) ? 1 : 0;
    }
    if (headings > 0 && 2 * headings >= lines)
        return ProfileKind::PerfText;
    return stacks > 0 && 2 * stacks >= lines ? ProfileKind::Collapsed : ProfileKind::None;
}

ProfileKind kindOfProfile(std::string_view head)
{
    if (head.starts_with(JfrMagic))
        return ProfileKind::Jfr;
    if (head.starts_with("PERFILE2") || head.starts_with("2ELIFREP"))
        return ProfileKind::PerfData;
    const LogKind asLog = kindOfLog(head);
    const bool mayBeText = asLog == LogKind::OtherText || asLog == LogKind::GcLog || asLog == LogKind::Binary;
    return mayBeText ? kindOfProfileText(head) : ProfileKind::None;
}

bool isReadableProfile(std::string_view head)
{
    const ProfileKind kind = kindOfProfile(head);
    return kind != ProfileKind::None && kind != ProfileKind::PerfData;
}

[[noreturn]] void refuseProfile(const std::string& name, std::string_view whatItIs)
{
    throw InputError(fmt::format("{} {}. A profile is a JFR file, the text of \"{}\", or collapsed stacks.", name,
                                 whatItIs, PerfScriptCommand));
}

[[noreturn]] void refuseProfileWithHead(const std::string& name, std::string_view head)
{
    if (kindOfProfile(head) == ProfileKind::PerfData) {
        throw InputError(
            fmt::format("{0} is perf's binary file. Give its text: {1} -i {0} > perf.txt", name, PerfScriptCommand));
    }
    if (head.empty())
        refuseProfile(name, "is empty");
    if (kindOfLog(head) == LogKind::AgentFile)
        refuseProfile(name, "is the agent's file, which a log finds by itself");
    refuseProfile(name, hasTags(kindOfLog(head)) ? "is a compilation log" : "is not a profile");
}

void refuseMissingProfile(const QString& path)
{
    if (const QFileInfo file(path); path != u"-" && (!file.exists() || file.isDir()))
        refuseProfile(path.toStdString(), file.isDir() ? "is a folder" : "does not exist");
}

} // namespace

ProfileKind kindOfProfileFile(const QString& path)
try {
    const auto head = headOfInput(path);
    return head ? kindOfProfile(*head) : ProfileKind::None;
} catch (const InputError&) {
    return ProfileKind::None;
}

void checkProfileFile(const QString& path)
{
    refuseMissingProfile(path);
    if (const auto head = headOfInput(path); head && !isReadableProfile(*head))
        refuseProfileWithHead(path.toStdString(), *head);
}

LogInput openProfileInput(const QString& path, const ReadOptions& options)
{
    refuseMissingProfile(path);
    return openOtherInput(path, options, {isReadableProfile, refuseProfileWithHead});
}

FileProfile::FileProfile(Source source, std::shared_ptr<const JitLog> log, std::shared_ptr<const AgentCodeReader> code,
                         const ReadOptions& options)
    : m_source(std::move(source))
{
    const LogInput& input = m_source.input;
    ProfileBuilder builder(*log);
    builder.info().path = input.name;
    for (const auto& warning : input.warnings)
        builder.info().warnings.push_back(input.name + ": " + warning);
    const ProfileReading reading{input, options, std::move(log), std::move(code), builder, m_source.path.isEmpty()};
    const auto head = input.file->read(0, HeadBytes);
    switch (kindOfProfile(head)) {
    case ProfileKind::Jfr:
        readJfrProfile(reading);
        break;
    case ProfileKind::PerfText:
        readPerfProfile(reading);
        break;
    case ProfileKind::Collapsed:
        readCollapsedProfile(reading);
        break;
    default:
        refuseProfileWithHead(input.name, head);
    }
    m_profile = std::move(builder).finish();
}

} // namespace jitlens
