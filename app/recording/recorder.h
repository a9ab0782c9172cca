#pragma once

#include "app/recording/jvm_launch.h"
#include "app/recording/lambda_dump.h"
#include "app/recording/log_places.h"
#include "app/recording/record_request.h"

namespace jitlens {

// One recording, from the command's flags to the files that stay. The caller runs the process.
class Recorder
{
public:
    // Throws InputError.
    explicit Recorder(const RecordRequest& request);

    void setUp(QProcess& process) const { m_launch.setUp(process); }
    // What the user should know before the command runs.
    const QStringList& warnings() const { return m_warnings; }
    // Call it now and then while the command runs.
    void linkNewLogs() { m_places.linkNewLogs(m_folder); }
    // When the command has ended. The folder tells what it has left running, on systems that have one.
    RecordResult finish(const QString& processFolder = "/proc");

private:
    void loadAgent(const RecordRequest& request);
    void collectLambdas();
    RecordedJvm keepWhatRan(const QString& log, QStringList& warnings);

    JvmLaunch m_launch;
    // Empty unless the run counts.
    QStringList m_countingFlags;
    LogPlaces m_places;
    RecordingFolder m_folder;
    std::optional<LambdaDump> m_lambdas;
    QStringList m_warnings;
    bool m_wantsMachineCode;
    bool m_shouldExplainNoCode;
    bool m_needsLambdaDump = false;
};

} // namespace jitlens
