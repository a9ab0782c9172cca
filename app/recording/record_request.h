#pragma once

#include "parsers/recording/benchmark.h"

#include <QStringList>

#include <optional>

namespace jitlens {

struct RecordRequest
{
    QStringList command;
    QString workingFolder;
    // The first JVM's. A relative path starts in the working folder, and an empty one is chosen.
    QString log;
    // Whose machine code to print.
    QStringList assemblyPatterns;
    bool overwrites = false;
    bool loadsAgent = true;
    // For each JVM, after its own.
    QStringList addedOptions;
    // Between the agent's samples, in place of its default.
    std::optional<int> intervalMillis;
    // How often each instruction runs.
    bool counts = false;
};

struct RecordedJvm
{
    QString log;
    QString mainClass;
    // A launcher may choose another than the user expects.
    int jdk = 0;
    Benchmark benchmark;

    QString description() const
    {
        const auto program = benchmark.name.isEmpty() ? mainClass : benchmark.text();
        return (program.isEmpty() ? "no program" : program) + " on JDK " + QString::number(jdk);
    }
};

struct RecordResult
{
    QList<RecordedJvm> jvms; // in the order in which they started
    QStringList warnings;
};

} // namespace jitlens
