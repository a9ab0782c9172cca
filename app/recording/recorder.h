#pragma once

#include "app/recording/jvm_launch.h"
#include "app/recording/lambda_dump.h"
#include "views/recording/record_request.h"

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
    // Gives the logs their names while their JVMs run, so that they can be followed. Call it now and then.
    void collectLogs() { collectLogs(false); }
    const QStringList& logs() const { return m_logs; }
    // When the command has ended.
    RecordResult finish();

private:
    void collectLogs(bool isLastTime);
    void collectLambdas();
    RecordedJvm keepWhatRan(const QString& log, QStringList& warnings);

    JvmLaunch m_launch;
    QString m_firstLog;
    RecordingFolder m_folder;
    std::optional<LambdaDump> m_lambdas;
    QStringList m_warnings;
    QStringList m_logs;
    bool m_lacksMachineCode = false;
};

// The first of jit-1.log, jit-2.log and so on that the folder does not have.
QString freeLogName(const QString& folder);

} // namespace jitlens
