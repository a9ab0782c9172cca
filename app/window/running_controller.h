#pragma once

#include "app/window/sandbox_controller.h"
#include "model/log/location.h"
#include "model/run/run.h"

namespace jitlens {

class AttachDialog;
class RunDialog;
class Settings;

// A run that was made in this window.
struct OwnRun
{
    QString log;
    QString previousLog;
    bool isFromSandbox = false;
    bool hasFailed = false;
    // It tries a finding's flags, so it opens on its comparison with the previous log.
    bool isTrial = false;

    // Where to start reading it: where the user was in the run before, or at the sandbox example's point.
    std::optional<Location> firstPlace(const JitLog& opened, const Location* before) const;
};

// Makes runs, with Run and Record, by attaching, or in the sandbox.
class RunningController : public QObject
{
    Q_OBJECT

public:
    RunningController(Settings& settings, SandboxPage& sandboxPage, QWidget& window);

    void showRunDialog();
    // Offers to make the run again with these JVM options.
    void proposeTrial(const Run& run, const QStringList& options);
    void showAttachDialog();
    // Null unless it is the last that was made here.
    const OwnRun* asOwnRun(const Run& run) const;

signals:
    void recorded(const jitlens::OwnRun& run);
    // Another JVM of the recording, or what attaching wrote.
    void logChosen(const QString& path);

private:
    // The run that the dialog's command is to be compared with.
    struct Trial
    {
        QString baseline;
        QString mainClass;
    };

    void createRunDialog();
    void raiseRunDialog();
    void finishRecording(const QList<RecordedJvm>& jvms, bool hasFailed);
    void announce(const OwnRun& run);

    Settings& m_settings;
    QWidget& m_window;
    SandboxController m_sandbox;
    RecordingJob m_recording;
    RunDialog* m_dialog = nullptr;
    AttachDialog* m_attachDialog = nullptr;
    bool m_isRecording = false;
    bool m_isCounting = false;
    std::optional<Trial> m_trial;
    OwnRun m_lastRun;
    QString m_lastRecordedLog;
};

} // namespace jitlens
