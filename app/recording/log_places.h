#pragma once

#include "parsers/recording/recording_folder.h"

#include <QStringList>

namespace jitlens {

// Takes a recording from the temporary folder in which its JVMs write to the place that the user chose. A command
// such as "mvn clean test" can delete that place, and a JVM that cannot open its files does not start.
class LogPlaces
{
public:
    // Throws InputError.
    LogPlaces(const QString& firstLog, bool overwrites);

    // Links each new log into its place, so that it can be followed.
    void linkNewLogs(const RecordingFolder& live) { collect(live, false); }
    // Gives the logs, the first JVM's first. The folder's path changes, unless its files cannot be moved.
    QStringList moveIntoPlace(RecordingFolder& live);

private:
    struct Log
    {
        QString live;
        QString place;
    };

    void collect(const RecordingFolder& live, bool isLastTime);
    void add(const QString& liveLog);

    QString m_firstLog;
    bool m_overwrites;
    QList<Log> m_logs;
};

// The first of jit-1.log, jit-2.log and so on that the folder does not have.
QString freeLogName(const QString& folder);

} // namespace jitlens
