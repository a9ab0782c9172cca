#pragma once

#include "model/log/jit_log.h"

#include <QStringList>

#include <map>

namespace jitlens {

// What a fork of JMH ran.
struct Benchmark
{
    QString name;           // "acme.Sums.plain"; empty for any other JVM
    QString mode;           // "avgt"
    QStringList parameters; // "size=100"

    bool operator==(const Benchmark&) const = default;

    // "Sums.plain size=100"
    QString text() const { return (QStringList{name.section(u'.', -2)} + parameters).join(u' '); }
    // As a recording keeps it: the name, the mode and each parameter on a line.
    QByteArray toLines() const;
    static Benchmark fromLines(const QByteArray& lines);
};

// From the properties in the agent's file. Without those, the names of JMH's generated methods tell all but the
// parameters.
Benchmark benchmarkOf(const JitLog& log, const std::map<std::string, std::string, std::less<>>& agentProperties);

} // namespace jitlens
