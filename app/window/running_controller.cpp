#include "app/window/running_controller.h"

#include "app/recording/rerun.h"
#include "app/window/attach_dialog.h"
#include "app/window/run_dialog.h"
#include "app/window/settings.h"
#include "model/log/method_history.h"
#include "model/log/method_pattern.h"
#include "views/recording/output_pane.h"

#include <QFileInfo>

#include <utility>

namespace jitlens {

std::optional<Location> OwnRun::firstPlace(const JitLog& opened, const Location* before) const
{
    if (before && !previousLog.isEmpty() && opened.findMethod(before->method))
        return *before;
    if (!isFromSandbox)
        return std::nullopt;
    // Each example has its point in a method of this name.
    for (const MethodId method : matchingMethods(opened, "hot")) {
        if (const auto name = opened.name(method); !isJdkClass(name.holder) && bestFrame(opened, method))
            return Location{.method = name};
    }
    return std::nullopt;
}

RunningController::RunningController(Settings& settings, SandboxPage& sandboxPage, QWidget& window)
    : m_settings(settings)
    , m_window(window)
    , m_sandbox(sandboxPage)
{
    connect(&m_recording, &RecordingJob::finished, this, &RunningController::finishRecording);
    connect(&m_sandbox.run(), &SandboxRun::recorded, this,
            [this](const QString& log, const QString& previousLog, bool hasFailed) {
                announce({.log = log, .previousLog = previousLog, .isFromSandbox = true, .hasFailed = hasFailed});
            });
}

void RunningController::showRunDialog()
{
    if (!m_dialog)
        createRunDialog();
    // A trial that was not run must not pass for the user's last command.
    if (m_trial && !m_isRecording) {
        m_trial.reset();
        m_dialog->setRequest(m_settings.lastRun());
        m_dialog->output().clear();
    }
    raiseRunDialog();
}

void RunningController::proposeTrial(const Run& run, const QStringList& options)
{
    if (!m_dialog)
        createRunDialog();
    if (m_isRecording) {
        m_dialog->output().addRemark(tr("Stop this run before you try a finding's flags."), true);
        return raiseRunDialog();
    }
    const QFileInfo log(QString::fromStdString(run.path()));
    const Rerun rerun = rerunOf(run.log().vm(), log.absolutePath(), options);
    m_trial = {log.absoluteFilePath(), rerun.mainClass};
    const QString source = rerun.isRebuilt ? tr("This command is put together from the log, which keeps no quotes.")
                                           : tr("This command comes from the recording.");
    m_dialog->propose(rerun.request, source + tr(" Read it before you run it: it can do all that you can."));
    raiseRunDialog();
}

void RunningController::raiseRunDialog()
{
    m_dialog->show();
    m_dialog->raise();
    m_dialog->activateWindow();
}

void RunningController::showAttachDialog()
{
    if (!m_attachDialog) {
        m_attachDialog = new AttachDialog(&m_window);
        connect(m_attachDialog, &AttachDialog::attached, this, &RunningController::logChosen);
    }
    m_attachDialog->listJvms();
    m_attachDialog->show();
    m_attachDialog->raise();
    m_attachDialog->activateWindow();
}

const OwnRun* RunningController::asOwnRun(const Run& run) const
{
    return m_lastRun.log.toStdString() == run.path() ? &m_lastRun : nullptr;
}

void RunningController::createRunDialog()
{
    m_dialog = new RunDialog(&m_window);
    m_dialog->setRequest(m_settings.lastRun());
    connect(&m_recording, &RecordingJob::printed, &m_dialog->output(), &OutputPane::addOutput);
    connect(&m_recording, &RecordingJob::remarked, &m_dialog->output(), &OutputPane::addRemark);
    connect(m_dialog, &RunDialog::stopRequested, &m_recording, &RecordingJob::stop);
    connect(m_dialog, &RunDialog::logChosen, this, &RunningController::logChosen);
    connect(m_dialog, &RunDialog::runRequested, this, [this](const RecordRequest& request) {
        if (!m_trial)
            m_settings.setLastRun(request);
        m_isRecording = true;
        m_isCounting = request.counts;
        m_dialog->setRunning(true);
        m_recording.start(request);
    });
}

void RunningController::finishRecording(const QList<RecordedJvm>& jvms, bool hasFailed)
{
    m_isRecording = false;
    m_dialog->setRunning(false);
    m_dialog->showJvms(jvms);
    // Failed or not, the run is there to be read; but the user must see that it failed.
    if (hasFailed || jvms.size() != 1)
        m_dialog->show();
    if (jvms.isEmpty())
        return;
    // With no C2, it is neither side of a comparison.
    if (m_isCounting)
        return announce({.log = jvms.front().log});
    if (m_trial) {
        const auto same = std::ranges::find(jvms, m_trial->mainClass, &RecordedJvm::mainClass);
        m_lastRecordedLog = same == jvms.end() ? jvms.front().log : same->log;
        if (!hasFailed)
            m_dialog->hide();
        return announce({.log = m_lastRecordedLog, .previousLog = m_trial->baseline, .isTrial = true});
    }
    const auto log = jvms.front().log;
    const auto previous = std::exchange(m_lastRecordedLog, log);
    announce({.log = log, .previousLog = previous == log ? QString() : previous});
}

void RunningController::announce(const OwnRun& run)
{
    m_lastRun = run;
    emit recorded(run);
}

} // namespace jitlens
