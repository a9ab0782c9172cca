#include "app/recording/recorder.h"

#include "app/recording/application_copy.h"
#include "app/recording/log_head.h"
#include "app/recording/source_launch.h"
#include "model/assembly/assembly_builder.h"
#include "model/bytecode/byte_reader.h"
#include "parsers/classpath/zip_archive.h"
#include "parsers/input_error.h"
#include "parsers/log/log_reader.h"

#include <QDir>
#include <QRandomGenerator>

#include <map>

namespace jitlens {
namespace {

QString freeName(const QString& stem, const QString& ending)
{
    auto name = stem + ending;
    for (int number = 2; QFileInfo::exists(name); ++number)
        name = stem + u'.' + QString::number(number) + ending;
    return name;
}

QString forkStem(const QFileInfo& firstLog)
{
    return firstLog.path() + u'/' + firstLog.completeBaseName() + "-pid";
}

// Only what carries the log's id goes with it.
void removeRecording(const QFileInfo& log)
{
    const auto id = readLogHead(log.filePath()).recordingId;
    if (!QFile::remove(log.filePath()))
        throw InputError(QStringLiteral("Cannot replace %1. Choose another log.").arg(log.filePath()).toStdString());
    for (const auto& file : log.dir().entryInfoList(QDir::Files)) {
        if (!id.isEmpty() && file.filePath().startsWith(forkStem(log))
            && readLogHead(file.filePath()).recordingId == id)
            QFile::remove(file.filePath());
    }
    if (const auto folder = recordingIn(log.path(), id))
        QDir(folder->path).removeRecursively();
}

QString mainClassOf(const VmInfo& vm, const QString& workingFolder)
try {
    const auto command = QString::fromStdString(vm.command);
    const auto jar = QString::fromUtf8(QByteArrayView(vm.property("java.class.path")));
    if (!jar.isEmpty() && (command + u' ').startsWith(jar + u' ')) {
        if (const QFileInfo file(QDir(workingFolder), jar); file.isFile())
            return ZipArchive::fromFile(file.filePath()).manifestValue(QStringLiteral("Main-Class"));
    }
    return command.section(u' ', 0, 0);
} catch (const FormatError&) {
    return QString::fromStdString(vm.command);
}

} // namespace

QString freeLogName(const QString& folder)
{
    for (int number = 1;; ++number) {
        auto name = QStringLiteral("jit-%1.log").arg(number);
        if (!QDir(folder).exists(name) && !QDir(folder).exists(name + RecordingFolder::Ending))
            return name;
    }
}

Recorder::Recorder(const RecordRequest& request)
    : m_launch(request.command, request.workingFolder)
    , m_lacksMachineCode(!request.assemblyPatterns.isEmpty())
{
    const auto here = QFileInfo(request.workingFolder).canonicalFilePath();
    m_firstLog = QDir::cleanPath(QDir(here).absoluteFilePath(request.log.isEmpty() ? freeLogName(here) : request.log));
    const QFileInfo log(m_firstLog);
    if (request.log == u"-" || (log.exists() && !log.isFile()))
        throw InputError(QStringLiteral("Cannot record to \"%1\". Name a plain file.").arg(request.log).toStdString());
    if (log.exists() && !request.overwrites) {
        throw InputError(QStringLiteral("%1 exists already. Choose another log, or replace it with --force.")
                             .arg(request.log)
                             .toStdString());
    }
    if (log.exists())
        removeRecording(log);
    // A log that was renamed still needs its folder.
    m_folder = {freeName(m_firstLog, RecordingFolder::Ending),
                QString::number(QRandomGenerator::system()->generate(), 16), here};
    m_folder.create();

    m_launch.recordInto(m_folder);
    if (!request.assemblyPatterns.isEmpty())
        m_launch.printMachineCode(request.assemblyPatterns);
    if (!m_launch.canDumpLambdasHere())
        return;
    if (m_lambdas.emplace(here).isWritable()) {
        m_launch.dumpLambdasHere();
    } else {
        m_lambdas.reset();
        m_warnings +=
            QStringLiteral("This JDK can dump lambdas' classes only into %1/DUMP_LAMBDA_PROXY_CLASS_FILES, which "
                           "cannot be written. They will have no bytecode; run in another folder to get it.")
                .arg(here);
    }
}

void Recorder::collectLogs(bool isLastTime)
{
    std::multimap<qint64, QFileInfo> programs;
    QFileInfoList others;
    for (const auto& file : QDir(m_folder.path).entryInfoList({"jvm-*.log"}, QDir::Files)) {
        const LogHead head = readLogHead(file.filePath());
        // It may be the first.
        if (!head.isWhole && !isLastTime && m_logs.isEmpty())
            return;
        if (head.isWhole && !head.runsNoProgram)
            programs.emplace(head.startTime, file);
        else
            others += file;
    }
    if (isLastTime && m_logs.isEmpty() && programs.empty() && !others.isEmpty())
        programs.emplace(0, others.takeFirst());
    for (const auto& [start, file] : programs) {
        const auto process = file.completeBaseName().section("pid", -1);
        const auto name = m_logs.isEmpty() ? m_firstLog : freeName(forkStem(QFileInfo(m_firstLog)) + process, ".log");
        // The JVM goes on writing under the new name. Where an open file cannot be renamed, it waits until the end.
        if (QDir().rename(file.filePath(), name))
            m_logs += name;
        else if (isLastTime)
            m_logs += file.filePath();
        else
            return;
    }
    for (const auto& file : isLastTime ? others : QFileInfoList())
        QFile::remove(file.filePath());
}

void Recorder::collectLambdas()
{
    QSet<QString> ours;
    for (const auto& file : QDir(m_folder.path).entryList({QFileInfo(m_folder.classLoadLog("*")).fileName()})) {
        for (const auto& [className, location] : m_folder.loadedClasses(file.section(u'-', 0, 0).toLongLong()))
            ours += lambdaFileOf(className);
    }
    m_lambdas->moveTo(m_folder.lambdas(), ours);
}

RecordedJvm Recorder::keepWhatRan(const QString& path, QStringList& warnings)
{
    RecordedJvm jvm{path, {}};
    try {
        const auto log = loadLog(path).log;
        const auto source = launchedSource(log->vm(), m_folder.workingFolder);
        jvm.mainClass =
            source.isEmpty() ? mainClassOf(log->vm(), m_folder.workingFolder) : QFileInfo(source).fileName();
        jvm.jdk = log->vm().feature();
        m_lacksMachineCode &= !hasMachineCode(*log);
        if (!log->isClosed()) {
            warnings +=
                QStringLiteral("%1 is not complete: its JVM was killed or still runs. It can be opened all the same.")
                    .arg(QFileInfo(path).fileName());
        }
        if (!source.isEmpty())
            compileLaunchedSource(source, log->vm(), m_folder);
        copyApplication(*log, m_folder);
    } catch (const InputError& error) {
        warnings += QString::fromUtf8(error.what());
    }
    return jvm;
}

RecordResult Recorder::finish()
{
    if (m_lambdas)
        collectLambdas();
    collectLogs(true);
    RecordResult result;
    for (const auto& log : std::as_const(m_logs))
        result.jvms += keepWhatRan(log, result.warnings);
    if (m_logs.isEmpty()) {
        QDir(m_folder.path).removeRecursively();
        result.warnings += QStringLiteral(
            "Nothing was recorded. No HotSpot JVM started, or the command handed its work to one that ran already "
            "(give Gradle --no-daemon), or it sets its own -XX:LogFile or JAVA_TOOL_OPTIONS.");
    } else if (m_lacksMachineCode) {
        result.warnings += QStringLiteral("No machine code was recorded: no matching method was compiled on its own. "
                                          "For one that is only inlined, name its caller.");
    }
    return result;
}

} // namespace jitlens
