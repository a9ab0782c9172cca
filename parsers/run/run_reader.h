#pragma once

#include "model/run/run.h"
#include "parsers/classpath/class_path.h"
#include "parsers/log/log_reader.h"

// The one place where a run is put together from its readers. All of it throws InputError and Cancelled.
namespace jitlens {

SharedRun openRun(const QString& path, const RunAdditions& additions = {}, const ReadOptions& options = {});
// The same log with other classes and sources, and with the profile that the additions name, if they name one.
SharedRun withClassPath(const Run& run, const RunAdditions& additions, const ReadOptions& options = {});

// Opens a run, and then follows what its JVM adds. One thread uses it at a time.
class RunReader
{
public:
    explicit RunReader(const QString& path, const ReadOptions& options = {});

    SharedRun read(const RunAdditions& additions, const ReadOptions& options = {});
    LogReader::Change change() { return m_reader.change(); }
    // When change() says Grown. It keeps the earlier run's classes, unless more may have been loaded from new places.
    SharedRun readOn(const Run& earlier, const RunAdditions& additions);

private:
    QString m_path;
    LogReader m_reader;
};

} // namespace jitlens
