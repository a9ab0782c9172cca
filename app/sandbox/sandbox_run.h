#pragma once

#include "app/recording/recording_job.h"

#include <QTemporaryDir>

#include <deque>

namespace jitlens {

class SandboxPage;

// Compiles what the page shows and records it, each time in a temporary folder of its own.
class SandboxRun : public QObject
{
    Q_OBJECT

public:
    explicit SandboxRun(SandboxPage& page);

    void start();
    void stop();

signals:
    // The previous log is that of the same file's last run, if there is one.
    void recorded(const QString& log, const QString& previousLog, bool hasFailed);

private:
    struct Attempt
    {
        std::unique_ptr<QTemporaryDir> folder;
        QString file;
        QString log;
    };

    void fail(const QString& message);
    void record(int compilerStatus);
    void finish(const QList<RecordedJvm>& jvms, bool hasFailed);

    SandboxPage& m_page;
    // They outlive the programs that run in them.
    Attempt m_attempt;
    std::deque<Attempt> m_earlier;
    int m_runs = 0;
    // As they were when Run was pressed.
    QString m_jdkHome;
    QStringList m_flags;
    bool m_wantsAssembly = false;
    ProgramRun m_compiler;
    RecordingJob m_recording;
};

} // namespace jitlens
