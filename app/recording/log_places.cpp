#include "app/recording/log_places.h"

#include "app/recording/log_head.h"
#include "parsers/input_error.h"

#include <QDirIterator>
#include <QTemporaryFile>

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

bool moveFile(const QString& from, const QString& to)
{
    return QDir().mkpath(QFileInfo(to).path()) && QFile::rename(from, to);
}

} // namespace

QString freeLogName(const QString& folder)
{
    for (int number = 1;; ++number) {
        auto path = QDir(folder).filePath(QStringLiteral("jit-%1.log").arg(number));
        if (!isTaken(path) && !isTaken(path + RecordingFolder::Ending))
            return path;
    }
}

LogPlaces::LogPlaces(const QString& firstLog, bool overwrites)
    : m_firstLog(firstLog)
    , m_overwrites(overwrites)
{
    const auto refuse = [&](const QString& message) { throw InputError(message.arg(firstLog).toStdString()); };
    const QFileInfo log(firstLog);
    if (log.fileName() == u"-" || (log.exists() && !log.isFile()))
        refuse("Cannot record to %1. Name a plain file.");
    if (isTaken(firstLog) && !overwrites)
        refuse("%1 exists already. Choose another log, or replace it with --force.");
    auto folder = log.path();
    while (!QFileInfo::exists(folder))
        folder = QFileInfo(folder).path();
    if (!QTemporaryFile(folder + u'/').open())
        refuse("Cannot write %1. Choose a log in a folder that you can write to.");
}

void LogPlaces::add(const QString& liveLog)
{
    const QFileInfo first(m_firstLog);
    // Only now, so that a command that does not start costs no recording.
    if (m_logs.isEmpty() && m_overwrites && isTaken(m_firstLog))
        removeRecording(first);
    const auto process = QFileInfo(liveLog).completeBaseName().section("pid", -1);
    const auto place =
        m_logs.isEmpty() && !isTaken(m_firstLog) ? m_firstLog : freeName(stemOf(first) + "-pid" + process, ".log");
    QDir().mkpath(first.path());
    QFile::link(liveLog, place);
    m_logs += {liveLog, place};
}

void LogPlaces::collect(const RecordingFolder& live, bool isLastTime)
{
    std::multimap<qint64, QString> programs;
    QStringList others;
    for (const auto& file : QDir(live.path).entryInfoList({"jvm-*.log"}, QDir::Files)) {
        const auto path = file.filePath();
        if (std::any_of(m_logs.cbegin(), m_logs.cend(), [&](const Log& each) { return each.live == path; }))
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
    for (const auto& path : isLastTime ? others : QStringList())
        QFile::remove(path);
}

QStringList LogPlaces::moveIntoPlace(RecordingFolder& live)
{
    collect(live, true);
    QStringList logs;
    bool isAllMoved = true;
    for (const Log& log : std::as_const(m_logs)) {
        if (QFileInfo(log.place).symLinkTarget() == log.live)
            QFile::remove(log.place);
        isAllMoved = isAllMoved && moveFile(log.live, log.place);
        logs += isAllMoved ? log.place : log.live;
    }
    if (!isAllMoved)
        return logs;
    // An earlier log that was renamed still needs its folder.
    const auto folder = freeName(logs.value(0), RecordingFolder::Ending);
    for (QDirIterator each(live.path, QDir::Files, QDirIterator::Subdirectories); !logs.isEmpty() && each.hasNext();) {
        const auto path = each.next();
        if (!moveFile(path, folder + path.mid(live.path.size())))
            return logs;
    }
    QDir(live.path).removeRecursively();
    live.path = folder;
    return logs;
}

} // namespace jitlens
