#pragma once

#include "model/log/vm_info.h"

#include <QStringList>

namespace jitlens {

// The places that a log's header names, as the JVM's machine spelled them.
struct LoggedPaths
{
    QStringList beforeJdk; // patched modules and the boot class path
    QStringList modulePath;
    QStringList classPath;
    // Jars among the program's arguments, which a launcher with a class loader of its own may load.
    QStringList arguments;
};

LoggedPaths loggedPaths(const VmInfo& vm);
// Where a logged path is on this machine. Only a recording says where the JVM ran, so a relative path is also tried
// in the log's folder and in the current one. A jar that has moved is looked for beside the log.
QStringList locateHere(const QString& loggedPath, const QString& logFolder, const QString& workingFolder);

} // namespace jitlens
