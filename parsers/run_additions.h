#pragma once

#include <QStringList>

namespace jitlens {

// What the user adds to what the log names.
struct RunAdditions
{
    QStringList paths; // folders, jars, class files or JDKs
    QStringList classLoadLogs;
    QStringList sourcePaths; // folders, projects or archives
    // A file with samples, in place of the agent's.
    QString profile;
    // The log of a counted run of the same program.
    QString counts;
    // Graal's decisions: a folder, or a file of it.
    QString optimizationLog;
    QString truffleTrace;
    // The classes that are the application's, in place of the guess.
    QStringList appPatterns;
    // In a fork of JMH, only the samples of the measurement count.
    bool skipsWarmUp = false;

    // What holds for another log too: the other files of a run belong to one.
    RunAdditions withoutMeasurements() const
    {
        RunAdditions rest = *this;
        rest.profile.clear();
        rest.counts.clear();
        rest.optimizationLog.clear();
        rest.truffleTrace.clear();
        return rest;
    }

    bool operator==(const RunAdditions&) const = default;
};

} // namespace jitlens
