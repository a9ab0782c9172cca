#pragma once

#include "app/servers/served_log.h"
#include "model/findings/finding.h"

namespace jitlens {

struct WatchedJvm
{
    std::string title; // empty if its recording has no other
    SharedRun run;
    std::vector<Finding> findings;
};

struct WatchedRecording
{
    std::vector<WatchedJvm> jvms;
    // What was loaded, or why nothing was.
    std::string report;
};

// Finds the recording that an editor should show, and notices when there is a new one.
class RecordingWatch
{
public:
    // The path can be a folder, whose newest log is then taken.
    explicit RecordingWatch(ServedLog log);

    // The first call gives what is there. Later ones give a recording once it has stayed the same for two calls.
    std::optional<WatchedRecording> poll();

private:
    QString newestLog() const;
    WatchedRecording load(const QString& log) const;

    ServedLog m_log;
    std::optional<QString> m_loadedStamp;
    QString m_lastStamp;
};

} // namespace jitlens
