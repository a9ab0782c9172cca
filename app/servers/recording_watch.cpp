#include "app/servers/recording_watch.h"

#include "app/platform/links.h"
#include "app/recording/jvm_choice.h"
#include "app/recording/log_head.h"
#include "model/base/failure.h"
#include "model/queries/findings_query.h"
#include "model/text/wording.h"
#include "parsers/recording/recording_folder.h"
#include "parsers/run/run_reader.h"

#include <fmt/ranges.h>

#include <QDateTime>
#include <QDir>

#include <algorithm>
#include <utility>

namespace jitlens {
namespace {

// Deep enough for MODULE/build/jit, and few enough to look at every second.
QFileInfoList logsBelow(const QString& root)
{
    constexpr int mostLevels = 3;
    constexpr qsizetype mostFolders = 500;
    QList<std::pair<QString, int>> folders{{root, 0}};
    QFileInfoList logs;
    for (qsizetype i = 0; i < std::min(folders.size(), mostFolders); ++i) {
        const auto [path, level] = folders[i];
        for (const auto& entry :
             QDir(path).entryInfoList({"*.log"}, QDir::Files | QDir::AllDirs | QDir::NoDotAndDotDot)) {
            const bool holdsNoLogs = QStringList{"src", "classes", "node_modules"}.contains(entry.fileName())
                                     || entry.fileName().endsWith(RecordingFolder::Ending);
            if (entry.isFile())
                logs += entry;
            else if (level < mostLevels && !holdsNoLogs && !entry.isSymLink())
                folders.emplaceBack(entry.filePath(), level + 1);
        }
    }
    return logs;
}

bool isBeingRecorded(const QString& log)
{
    return QFileInfo(targetOfLink(log)).path().endsWith(RecordingFolder::Ending);
}

// The agent's file and the sources arrive after the log.
QString stampOfRecording(const QString& log)
{
    const auto folder = recordingIn(QFileInfo(log).absolutePath(), readLogHead(log).recordingId);
    return stampOf(log) + (folder ? stampOf(folder->path) : QString());
}

} // namespace

RecordingWatch::RecordingWatch(ServedLog log)
    : m_log(std::move(log))
{
}

QString RecordingWatch::newestLog() const
{
    if (const QFileInfo given(m_log.path); !given.isDir())
        return given.isFile() ? given.absoluteFilePath() : QString();
    auto logs = logsBelow(QFileInfo(m_log.path).absoluteFilePath());
    std::ranges::sort(logs, std::greater(), [](const QFileInfo& log) { return log.lastModified(); });
    const auto newest =
        std::ranges::find_if(logs, [](const QFileInfo& log) { return readLogHead(log.filePath()).startTime > 0; });
    return newest == logs.end() ? QString() : newest->filePath();
}

std::optional<WatchedRecording> RecordingWatch::poll()
{
    const QString log = newestLog();
    const bool isThere = !log.isEmpty() && !isBeingRecorded(log);
    const QString stamp = isThere ? stampOfRecording(log) : QString();
    const bool hasSettled = std::exchange(m_lastStamp, stamp) == stamp;
    if (m_loadedStamp && (!isThere || !hasSettled || stamp == m_loadedStamp))
        return std::nullopt;
    m_loadedStamp = stamp;
    if (isThere)
        return load(log);
    return WatchedRecording{
        .report = fmt::format("{} has no finished recording yet. \"jitlens record -- COMMAND\" makes one.",
                              m_log.path.toStdString())};
}

WatchedRecording RecordingWatch::load(const QString& log) const
try {
    constexpr qsizetype mostJvms = 16;
    const bool isOneJvm = !m_log.jvm.isEmpty() || m_log.additions != m_log.additions.withoutMeasurements();
    auto jvms = isOneJvm ? QList<LoggedJvm>() : jvmsBeside(log);
    if (jvms.isEmpty())
        jvms = {{.log = logOfJvm(log, m_log.jvm.isEmpty() ? QStringList() : QStringList{m_log.jvm})}};
    jvms.removeIf([all = jvms](const LoggedJvm& jvm) {
        return jvm.isBenchmark() && std::ranges::any_of(all, [&](const LoggedJvm& other) {
                   return other.benchmark == jvm.benchmark && other.fork > jvm.fork;
               });
    });
    WatchedRecording recording{.report = "Showing " + log.toStdString() + '.'};
    if (jvms.size() > mostJvms)
        recording.report +=
            fmt::format(" Of its {} JVMs, only the last {} are read; --jvm picks one.", jvms.size(), mostJvms);
    for (const LoggedJvm& jvm : jvms.last(std::min(jvms.size(), mostJvms))) {
        RunAdditions additions = m_log.additions;
        additions.skipsWarmUp &= isOneJvm || jvm.isBenchmark();
        const SharedRun run = openRun(jvm.log, additions);
        recording.jvms.push_back(
            {jvms.size() > 1 ? jvm.title.toStdString() : "", run, queryFindings(*run, {}).findings});
        for (const auto& warning : run->log().warnings())
            recording.report += ' ' + warning;
    }
    return recording;
} catch (const JvmChoiceError& error) {
    return {.report = fmt::format("{}{}", error.what(), fmt::join(error.jvms(), ";"))};
} catch (const std::exception& error) {
    return {.report = failureText(error, "The recording does not fit into memory. Pick one JVM with --jvm.")};
}

} // namespace jitlens
