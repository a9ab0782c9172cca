#pragma once

#include "model/log/vm_info.h"
#include "parsers/recording/benchmark.h"

#include <QList>
#include <QString>

#include <optional>
#include <vector>

// The JVMs that one recorded command started, as the first lines of their logs tell.
namespace jitlens {

struct LoggedJvm
{
    QString log;
    // Or the file of a source launch, or a main jar that is gone.
    QString mainClass;
    QString command;
    std::int64_t process = 0;
    qint64 startTime = 0;
    Benchmark benchmark;
    // Counts from 1 among the forks of the same benchmark.
    int fork = 0;
    // The main class, or the benchmark with all that sets this fork apart: "Sums.plain size=100 fork=2".
    QString title;

    bool isBenchmark() const { return !benchmark.name.isEmpty(); }
};

QString mainClassOf(const VmInfo& vm, const QString& workingFolder);
// The log's JVM and those of its recording whose logs lie beside it, in the order in which they started. Empty for
// what is no file, or has no header.
QList<LoggedJvm> jvmsBeside(const QString& log);

// For each JVM of a run, the index of the one that did the same work in an earlier run, if there is one.
std::vector<std::optional<qsizetype>> counterpartsIn(const QList<LoggedJvm>& earlier, const QList<LoggedJvm>& jvms);

} // namespace jitlens
