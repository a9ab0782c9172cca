#include "app/recording/recording_job.h"

#include "parsers/input_error.h"
#include "views/recording/output_pane.h"

#include <QRegularExpression>
#include <QtConcurrentRun>

#include <utility>

namespace jitlens {

RecordingJob::RecordingJob(OutputPane& output)
    : m_output(output)
{
    connect(&m_run, &ProgramRun::printed, this, [this](QString text) {
        static const QRegularExpression ourFlags(QStringLiteral(R"(^(NOTE: )?Picked up \w+: .*\.jitlens.*\n)"),
                                                 QRegularExpression::MultilineOption);
        m_output.addOutput(text.remove(ourFlags));
    });
    connect(&m_run, &ProgramRun::ended, this, &RecordingJob::complete);
    connect(&m_poll, &QTimer::timeout, this, [this] { m_recorder->linkNewLogs(); });
    connect(&m_completion, &QFutureWatcherBase::finished, this, [this] {
        const RecordResult result = m_completion.result();
        for (const auto& warning : result.warnings)
            m_output.addRemark(warning, true);
        emit finished(result.jvms, m_hasFailed);
    });
}

RecordingJob::~RecordingJob()
{
    // Closing the window must leave neither a program running nor a recording half made.
    m_run.stopAndWait();
    if (m_recorder)
        m_recorder->finish();
    m_completion.waitForFinished();
}

void RecordingJob::start(const RecordRequest& request)
{
    constexpr int pollMilliseconds = 200;
    try {
        m_recorder = std::make_shared<Recorder>(request);
    } catch (const InputError& error) {
        m_output.addRemark(QString::fromUtf8(error.what()), true);
        return emit finished({}, true);
    }
    for (const auto& warning : m_recorder->warnings())
        m_output.addRemark(warning, true);
    m_recorder->setUp(m_run.process());
    m_poll.start(pollMilliseconds);
    m_run.start();
}

void RecordingJob::complete(int status)
{
    m_poll.stop();
    m_hasFailed = status != 0 && !m_run.wasStopped();
    m_output.addRemark(m_run.wasStopped() ? tr("Stopped.") : tr("It ended with status %1.").arg(status), m_hasFailed);
    m_completion.setFuture(
        QtConcurrent::run([recorder = std::exchange(m_recorder, {})] { return recorder->finish(); }));
}

} // namespace jitlens
