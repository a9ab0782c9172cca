// Making runs from the window, and comparing them.

#include "app/window/main_window.h"

#include "app/sandbox/sandbox.h"
#include "model/log/method_history.h"
#include "model/log/method_pattern.h"
#include "views/common/widgets.h"
#include "views/compare/compare_page.h"
#include "views/pages/page_tabs.h"
#include "views/recording/run_dialog.h"
#include "views/sandbox/sandbox_page.h"

#include <QAction>
#include <QFileInfo>

#include <utility>

namespace jitlens {

void MainWindow::createRunPages()
{
    m_compare = new ComparePage;
    m_sandboxPage = new SandboxPage;
    m_sandbox = std::make_unique<Sandbox>(*m_sandboxPage);
    m_tabs->add(m_compare, "compare", tr("Compare"));
    m_tabs->add(m_sandboxPage, "sandbox", tr("Sandbox"), false);
    m_otherLoader.setFollowing(false);
    m_compareWithPrevious = createAction("compareWithPrevious", tr("Compare with the &Previous Run"),
                                         {tr("Ctrl+Shift+D")}, [this] { compareWith(m_ownRun.previousLog); });
    m_compareWithPrevious->setEnabled(false);

    connect(m_compare, &ComparePage::otherLogChosen, this, &MainWindow::compareWith);
    connect(&m_otherLoader, &SessionLoader::failed, this, &MainWindow::showProblem);
    connect(&m_otherLoader, &SessionLoader::loaded, this, [this](const Session& other) {
        m_compare->setOther(other);
        m_tabs->showPage(m_compare);
    });
    connect(&m_sandbox->run(), &SandboxRun::recorded, this,
            [this](const QString& log, const QString& previous, bool hasFailed) {
                openRun({log, previous, true, hasFailed});
            });
}

void MainWindow::compareWith(const QString& path)
{
    const QFileInfo file(path);
    m_otherLoader.open(file.absoluteFilePath(), m_settings.classPath(file.absolutePath()));
}

void MainWindow::showRunDialog()
{
    if (!m_runDialog) {
        m_runDialog = new RunDialog(this);
        m_runDialog->setRequest(m_settings.lastRun());
        m_recording = std::make_unique<RecordingJob>(m_runDialog->output());
        connect(m_runDialog, &RunDialog::stopRequested, m_recording.get(), &RecordingJob::stop);
        connect(m_runDialog, &RunDialog::runRequested, this, [this](const RecordRequest& request) {
            m_settings.setLastRun(request);
            m_runDialog->setRunning(true);
            m_recording->start(request);
        });
        connect(m_runDialog, &RunDialog::logChosen, this, [this](const QString& log) { openLog(log); });
        connect(m_recording.get(), &RecordingJob::finished, this,
                [this](const QList<RecordedJvm>& jvms, bool hasFailed) {
                    m_runDialog->setRunning(false);
                    m_runDialog->showJvms(jvms);
                    // Failed or not, the run is there to be read; but the user must see that it failed.
                    if (hasFailed || jvms.size() != 1)
                        m_runDialog->show();
                    if (jvms.isEmpty())
                        return;
                    const auto log = jvms.front().log;
                    const auto previous = std::exchange(m_lastRecorded, log);
                    openRun({log, previous == log ? QString() : previous});
                });
    }
    m_runDialog->show();
    m_runDialog->raise();
    m_runDialog->activateWindow();
}

void MainWindow::openRun(const OwnRun& run)
{
    m_ownRun = run;
    // Its runs are of another file, or no longer the last two.
    if (run.isFromSandbox)
        m_compare->setOther({});
    openLog(run.log);
}

std::optional<Location> MainWindow::placeInOwnRun(const Session& session) const
{
    const Location* here = m_navigation.current();
    if (here && !m_ownRun.previousLog.isEmpty() && session.log->findMethod(here->method))
        return *here;
    // Each example has its point in a method of this name.
    for (const MethodId method : matchingMethods(*session.log, "hot")) {
        if (const auto name = session.log->name(method);
            m_ownRun.isFromSandbox && !isJdkClass(name.holder) && bestFrame(*session.log, method))
            return Location{.method = name};
    }
    return std::nullopt;
}

void MainWindow::offerComparison()
{
    m_compareWithPrevious->setEnabled(m_session.path == m_ownRun.log && !m_ownRun.previousLog.isEmpty());
    if (m_compareWithPrevious->isEnabled()) {
        m_banners->add({tr("This is %1. The run before it was %2.")
                            .arg(QFileInfo(m_session.path).fileName(), QFileInfo(m_ownRun.previousLog).fileName()),
                        false, m_compareWithPrevious, true});
    }
}

} // namespace jitlens
