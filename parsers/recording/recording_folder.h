#pragma once

#include "model/log/vm_info.h"

#include <QStringList>

#include <optional>

namespace jitlens {

// What is kept beside the logs of one recorded command. docs/recording.md describes it: later releases must go on
// reading it.
struct RecordingFolder
{
    static constexpr auto Ending = ".jitlens";

    QString path;
    // Each log holds it in its LogFile flag, and so finds this folder under any name.
    QString id;
    QString workingFolder;
    // Recordings of the first release lack it.
    QStringList command;
    QStringList addedOptions;

    // Where a JVM writes. The process can be a wildcard, or the JVM's %p.
    QString logFile(const QString& process) const { return path + "/jvm-" + id + u'-' + process + ".log"; }
    QString classLoadLog(const QString& process) const { return path + u'/' + process + "-class-load.txt"; }
    // Only if a JVM had Graal. A JVM with the agent writes into a folder in it, which is named by its process.
    QString optimizationLog() const { return path + "/optimization-log"; }
    QString lambdas() const { return path + "/lambdas"; }
    QString classes(std::int64_t process) const { return path + u'/' + QString::number(process) + "/classes"; }
    QString sources(std::int64_t process) const { return path + u'/' + QString::number(process) + "/src"; }
    // In the form of a class-load log, for the classes whose files the JVM did not name. Not every recording has it.
    QString classOrigins(std::int64_t process) const
    {
        return path + u'/' + QString::number(process) + "/class-origins.txt";
    }
    // A jar that named it can be gone. Recordings of the first release lack the file.
    QString mainClassFile(std::int64_t process) const
    {
        return path + u'/' + QString::number(process) + "/main-class.txt";
    }
    // Only a fork of JMH has one.
    QString benchmarkFile(std::int64_t process) const
    {
        return path + u'/' + QString::number(process) + "/benchmark.txt";
    }

    // Makes the folder. Throws InputError.
    void create() const;
};

// Empty unless the flags are those of a recording.
QString recordingIdIn(const QString& jvmFlags);
std::optional<RecordingFolder> recordingIn(const QString& parentFolder, const QString& id);
// Beside the log, or where it is being recorded.
std::optional<RecordingFolder> recordingOf(const VmInfo& vm, const QString& logFolder);

// The file that the JVM dumps a lambda's class into; empty for other classes.
QString lambdaFileOf(const std::string& className);

} // namespace jitlens
