#pragma once

#include <QString>

namespace jitlens {

// What tells a recording's logs apart, from their first lines.
struct LogHead
{
    // False until the JVM has written them.
    bool isWhole = false;
    qint64 startTime = 0;
    QString recordingId;
    // Launchers ask "java -version" before they start the program.
    bool runsNoProgram = false;
};

LogHead readLogHead(const QString& path);

} // namespace jitlens
