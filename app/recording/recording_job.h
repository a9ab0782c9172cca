#pragma once

#include "app/recording/program_run.h"
#include "app/recording/recorder.h"

#include <QFutureWatcher>

namespace jitlens {

class OutputPane;

// Records a command for the window, and tells in an output pane how that goes.
class RecordingJob : public QObject
{
    Q_OBJECT

public:
    explicit RecordingJob(OutputPane& output);
    ~RecordingJob() override;

    void start(const RecordRequest& request);
    void stop() { m_run.stop(); }

signals:
    // Follows every start. A program that was stopped has not failed.
    void finished(const QList<jitlens::RecordedJvm>& jvms, bool hasFailed);

private:
    void complete(int status);

    OutputPane& m_output;
    std::shared_ptr<Recorder> m_recorder;
    ProgramRun m_run;
    QTimer m_poll;
    QFutureWatcher<RecordResult> m_completion;
    bool m_hasFailed = false;
};

} // namespace jitlens
