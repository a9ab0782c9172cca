#include "app/recording/java_trial.h"

#include "model/log/vm_info.h"

#include <QDir>
#include <QProcess>

namespace jitlens {

JavaTrial tryJava(const QString& java, const QStringList& flags, const QString& scratchFolder)
{
    constexpr int patienceMilliseconds = 30'000;
    // The user's options could start a debugger, or write over a file.
    auto environment = QProcessEnvironment::systemEnvironment();
    for (const char* variable : {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"})
        environment.remove(variable);
    QProcess trial;
    trial.setProcessEnvironment(environment);
    trial.setProcessChannelMode(QProcess::MergedChannels);
    trial.setStandardInputFile(QProcess::nullDevice());
    trial.setWorkingDirectory(scratchFolder);
    trial.start(java, flags + QStringList{"-Xmx32m", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-version"});
    const bool hasEnded = trial.waitForFinished(patienceMilliseconds);
    JavaTrial result{hasEnded && trial.exitStatus() == QProcess::NormalExit && trial.exitCode() == 0,
                     hasEnded ? QString::fromLocal8Bit(trial.readAll()) : trial.errorString()};
    trial.kill();
    trial.waitForFinished();
    return result;
}

QStringList optimizationLogFlagsFor(const QString& java, const QString& folder)
{
    const QDir home(QFileInfo(java).path() + "/..");
    if (QDir(home.filePath("lib")).entryList({"*jvmcicompiler*"}).isEmpty() && !home.exists("bin/jvmcicompiler.dll"))
        return {};
    const QStringList compileLittle{"-Xcomp", "-XX:-TieredCompilation",
                                    "-XX:CompileCommand=compileonly,java.lang.Shutdown::*"};
    for (const QString prefix : {"-Djdk.graal.", "-Dgraal."}) {
        QStringList flags = QString::fromUtf8(QByteArrayView(OptimizationLogFlags)).split(u' ');
        flags.replaceInStrings("-Djdk.graal.", prefix).replaceInStrings("=DIR", u'=' + folder);
        const bool hasSucceeded = tryJava(java, flags + compileLittle, QFileInfo(folder).path()).hasSucceeded;
        const bool hasWritten = !QDir(folder).isEmpty();
        QDir(folder).removeRecursively();
        if (hasSucceeded && hasWritten)
            return flags;
    }
    return {};
}

} // namespace jitlens
