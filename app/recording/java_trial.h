#pragma once

#include <QStringList>

// A JVM dies of an option that it does not know, so each doubtful one is first tried in a "java -version".
namespace jitlens {

struct JavaTrial
{
    bool hasSucceeded = false;
    QString output;
};

JavaTrial tryJava(const QString& java, const QStringList& flags, const QString& scratchFolder);
// Those that make this JVM's Graal write its decisions into the folder. Empty if it has no Graal, or one that cannot.
QStringList optimizationLogFlagsFor(const QString& java, const QString& folder);

} // namespace jitlens
