#pragma once

#include "parsers/classpath/jdk.h"
#include "parsers/recording/recording_folder.h"

#include <QProcessEnvironment>

namespace jitlens {

// Before it, the agent cannot read the classes of lambdas.
constexpr int FirstJdkWithHiddenClasses = 15;
constexpr int FirstJdkThatDumpsHere = 21;

// A command, with what makes each JVM that it starts write into a recording.
class JvmLaunch
{
public:
    // Throws InputError for a command that cannot be run or recorded.
    JvmLaunch(const QStringList& command, const QString& workingFolder);

    // Before the others. Throws InputError, and changes nothing, if a JVM would die of it.
    void loadAgent(const RecordingFolder& folder, std::optional<int> intervalMillis, bool watchesExceptions);
    bool loadsAgent() const { return !m_agentFlag.isEmpty(); }
    void recordInto(const RecordingFolder& folder);
    void printMachineCode(const QStringList& methodPatterns);
    // After those: puts their flags where every JVM finds them. Gives a warning if some will not.
    QStringList passFlagsOn();
    // They win over the command's own.
    void addLastOptions(const QStringList& options);
    // Throws InputError for a JDK that cannot count.
    QStringList flagsToCount() const;
    // From JDK 21 on, a JVM dumps its lambdas only into its working folder. We know that folder only for a JVM that we
    // start ourselves. False if the agent keeps them.
    bool shouldDumpLambdasHere() const;
    void dumpLambdasHere();

    void setUp(QProcess& process) const;

private:
    QStringList foreseenJavas() const;
    bool agentKeepsLambdas() const;
    // False if only the command itself, and the java of JDK 9 or later, will find them.
    bool addForAll(const QStringList& flags);
    void addFromJdk9(const QString& flag);
    void addToCommand(const QString& flag);
    void addToVariable(const QString& name, const QStringList& flags);

    QString m_program;
    QStringList m_arguments;
    QStringList m_flagsForAll;
    QString m_agentFlag;
    QString m_workingFolder;
    QProcessEnvironment m_environment = QProcessEnvironment::systemEnvironment();
    // Only if the program is its java or javac.
    std::optional<Jdk> m_jdk;
    bool m_isJavac = false;
};

} // namespace jitlens
