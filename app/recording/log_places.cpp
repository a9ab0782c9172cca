#include "app/recording/log_places.h"

#include "app/platform/links.h"
#include "app/platform/platform.h"
#include "app/recording/agent_contents.h"
#include "app/recording/log_head.h"
#include "model/base/input_error.h"

#include <QDirIterator>
#include <QTemporaryFile>

#include <algorithm>
#include <filesystem>
#include <map>

namespace jitlens {
namespace {

bool isTaken(const QString& path)
{
    return QFileInfo::exists(path) || QFileInfo(path).isSymLink();
}

QString freeName(const QString& stem, const QString& ending)
{
    auto name = stem + ending;
    for (int number = 2; isTaken(name); ++number)
        name = stem + u'.' + QString::number(number) + ending;
    return name;
}

QString stemOf(const QFileInfo& log)
{
    return log.path() + u'/' + log.completeBaseName();
}

// Only what carries the log's id goes with it.
void removeRecording(const QFileInfo& log)
{
    const auto id = readLogHead(log.filePath()).recordingId;
    QFile::remove(log.filePath());
    for (const auto& file : log.dir().entryInfoList(QDir::Files)) {
        if (!id.isEmpty() && file.filePath().startsWith(stemOf(log) + "-pid")
            && readLogHead(file.filePath()).recordingId == id)
            QFile::remove(file.filePath());
    }
    if (const auto folder = recordingIn(log.path(), id))
        QDir(folder->path).removeRecursively();
}

QString freeLogName(const QString& folder)
{
    for (int number = 1;; ++number) {
        auto path = QDir(folder).filePath(QStringLiteral("jit-%1.log").arg(number));
        if (!isTaken(path) && !isTaken(path + RecordingFolder::Ending))
            return path;
    }
}

bool moveLog(const QString& from, const QString& to, bool mayBeOpen)
{
    QDir().mkpath(QFileInfo(to).path());
    if (!mayBeOpen)
        return QFile::rename(from, to);
    // Qt would copy it to another file system, and its JVM would go on writing to the deleted original.
    std::error_code error;
    std::filesystem::rename(QFile(from).filesystemFileName(), QFile(to).filesystemFileName(), error);
    return !error;
}

// A second name costs no room, and goes on growing if a JVM still writes.
bool linkOrCopy(const QString& from, const QString& to)
{
    QDir().mkpath(QFileInfo(to).path());
    std::error_code error;
    std::filesystem::create_hard_link(QFile(from).filesystemFileName(), QFile(to).filesystemFileName(), error);
    return !error || QFile::copy(from, to);
}

QString processOfLog(const QFileInfo& liveLog)
{
    return liveLog.completeBaseName().section("pid", -1);
}

bool isClosedLog(const QString& path)
{
    constexpr qint64 tailBytes = 64;
    QFile file(path);
    return file.open(QIODevice::ReadOnly) && file.seek(std::max<qint64>(file.size() - tailBytes, 0))
           && file.readAll().contains("</hotspot_log>");
}

} // namespace

LogPlaces::LogPlaces(const RecordRequest& request)
    : m_isNamedByUser(!request.log.isEmpty())
    , m_overwrites(request.overwrites && m_isNamedByUser)
{
    const QDir here(QFileInfo(request.workingFolder).canonicalFilePath());
    m_firstLog = m_isNamedByUser ? QDir::cleanPath(here.absoluteFilePath(request.log)) : freeLogName(here.path());
    const auto refuse = [&](const QString& message) { throw InputError(message.arg(m_firstLog).toStdString()); };
    const QFileInfo log(m_firstLog);
    if (log.fileName() == u"-" || (log.exists() && !log.isFile()))
        refuse("Cannot record to %1. Name a plain file.");
    if (isTaken(m_firstLog) && !m_overwrites)
        refuse("%1 exists already. Choose another log, or replace it with --force.");
    auto folder = log.path();
    while (!QFileInfo::exists(folder))
        folder = QFileInfo(folder).path();
    if (!QTemporaryFile(folder + u'/').open())
        refuse("Cannot write %1. Choose a log in a folder that you can write to.");
}

void LogPlaces::add(const QString& liveLog)
{
    // Only now, so that a command that starts no JVM costs no recording.
    if (m_logs.isEmpty() && m_overwrites && isTaken(m_firstLog))
        removeRecording(QFileInfo(m_firstLog));
    // Another recording can have taken the name since.
    if (m_logs.isEmpty() && isTaken(m_firstLog))
        m_firstLog = m_isNamedByUser ? freeName(stemOf(QFileInfo(m_firstLog)), ".log")
                                     : freeLogName(QFileInfo(m_firstLog).path());
    const auto process = processOfLog(QFileInfo(liveLog));
    const auto place =
        m_logs.isEmpty() ? m_firstLog : freeName(stemOf(QFileInfo(m_firstLog)) + "-pid" + process, ".log");
    QDir().mkpath(QFileInfo(place).path());
    // It is about to leave the folder that only its owner can enter.
    QFile::setPermissions(liveLog, QFile::ReadOwner | QFile::WriteOwner);
    makeLink(liveLog, place);
    m_logs += {liveLog, place};
}

void LogPlaces::collect(const RecordingFolder& live, bool isLastTime)
{
    std::multimap<qint64, QString> programs;
    QStringList others;
    for (const auto& file : QDir(live.path).entryInfoList({"jvm-*.log"}, QDir::Files)) {
        const auto path = file.filePath();
        if (std::ranges::any_of(m_logs, [&](const Log& each) { return each.live == path; }))
            continue;
        const LogHead head = readLogHead(path);
        // It may be the first.
        if (!head.isWhole && !isLastTime && m_logs.isEmpty())
            return;
        if (head.isWhole && !head.runsNoProgram)
            programs.emplace(head.startTime, path);
        else
            others += path;
    }
    if (isLastTime && m_logs.isEmpty() && programs.empty() && !others.isEmpty())
        programs.emplace(0, others.takeFirst());
    for (const auto& [start, path] : programs)
        add(path);
    for (const auto& path : isLastTime ? others : QStringList()) {
        QFile::remove(path);
        QFile::remove(agentFileIn(live.path, processOfLog(QFileInfo(path)).toLongLong()));
    }
}

bool LogPlaces::hasRunningJvm(const RecordingFolder& live)
{
    return std::ranges::any_of(QDir(live.path).entryInfoList({"jvm-*.log"}, QDir::Files), [](const QFileInfo& log) {
        const qint64 process = processOfLog(log).toLongLong();
        return process > 0 && !isClosedLog(log.filePath()) && mayBeRunning(process);
    });
}

QStringList LogPlaces::moveIntoPlace(RecordingFolder& live, bool isInUse)
{
    collect(live, !isInUse);
    QStringList logs;
    bool isAllMoved = true;
    for (const Log& log : std::as_const(m_logs)) {
        if (isLinkTo(log.live, log.place))
            QFile::remove(log.place);
        const auto place = isTaken(log.place) ? freeName(stemOf(QFileInfo(log.place)), ".log") : log.place;
        const bool isMoved = moveLog(log.live, place, isInUse && !isClosedLog(log.live));
        logs += isMoved || makeLink(log.live, place) ? place : log.live;
        isAllMoved &= isMoved;
    }
    // An earlier log that was renamed still needs its folder.
    const auto folder = logs.isEmpty() ? live.path : freeName(logs.front(), RecordingFolder::Ending);
    if (!logs.isEmpty() && QDir().mkpath(folder))
        QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    // A link there is to the agent's library.
    QDirIterator each(live.path, QDir::Files | QDir::NoSymLinks, QDirIterator::Subdirectories);
    while (!logs.isEmpty() && each.hasNext()) {
        const auto path = each.next();
        const auto copy = folder + path.mid(live.path.size());
        if (!path.endsWith(".log") && !linkOrCopy(path, copy))
            return logs;
    }
    if (isAllMoved && !isInUse)
        QDir(live.path).removeRecursively();
    live.path = folder;
    return logs;
}

} // namespace jitlens
