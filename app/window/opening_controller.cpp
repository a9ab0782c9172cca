#include "app/window/opening_controller.h"

#include "app/window/settings.h"
#include "views/common/progress_strip.h"
#include "views/dialogs/class_path_dialog.h"
#include "views/text/display_text.h"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMessageBox>

#include <utility>

namespace jitlens {
namespace {

QString folderOfLog(const QString& path)
{
    return QFileInfo(path).absolutePath();
}

QStringList withoutDuplicates(QStringList paths)
{
    paths.removeDuplicates();
    return paths;
}

} // namespace

OpeningController::OpeningController(Settings& settings, QWidget& window)
    : m_settings(settings)
    , m_window(window)
    , m_progress(new ProgressStrip(m_loader.job()))
{
    connect(&m_loader, &RunLoader::loaded, this,
            [this](const SharedRun& run) { emit opened(run, std::exchange(m_methodPattern, {})); });
}

void OpeningController::open(const QString& path, const QString& methodPattern, const RunAdditions& additions)
{
    const QFileInfo file(path);
    const RunAdditions stored = m_settings.classPath(file.absolutePath());
    m_methodPattern = methodPattern;
    m_progress->setText(tr("Reading %1").arg(displayLines(file.fileName())));
    m_loader.open(path == u"-" ? path : file.absoluteFilePath(),
                  {.paths = withoutDuplicates(additions.paths + stored.paths),
                   .classLoadLogs = withoutDuplicates(stored.classLoadLogs + additions.classLoadLogs),
                   .sourcePaths = withoutDuplicates(additions.sourcePaths + stored.sourcePaths),
                   .profile = additions.profile,
                   .counts = additions.counts,
                   .optimizationLog = additions.optimizationLog,
                   .truffleTrace = additions.truffleTrace,
                   .appPatterns = additions.appPatterns.isEmpty() ? stored.appPatterns : additions.appPatterns,
                   .skipsWarmUp = additions.skipsWarmUp});
}

void OpeningController::chooseLog()
{
    const auto start = hasOrAwaitsLog() ? folderOfLog(m_loader.newest().path) : QString();
    if (const auto path = QFileDialog::getOpenFileName(&m_window, tr("Open a Compilation Log"), start); !path.isEmpty())
        open(path);
}

void OpeningController::reload()
{
    open(m_loader.shown().path, {}, m_loader.shown().additions);
}

void OpeningController::switchJvm(const QString& log, bool skipsWarmUp)
{
    const RunAdditions& shown = m_loader.shown().additions;
    RunAdditions additions = log == m_loader.shown().path ? shown : shown.withoutMeasurements();
    additions.skipsWarmUp = skipsWarmUp;
    open(log, {}, additions);
}

void OpeningController::chooseProfile()
{
    const auto path = QFileDialog::getOpenFileName(&m_window, tr("Add a JFR File, perf's Text or Collapsed Stacks"),
                                                   folderOfLog(m_loader.newest().path));
    if (!path.isEmpty())
        addProfile(path);
}

void OpeningController::addProfile(const QString& path)
{
    addMeasurements(&RunAdditions::profile, path);
}

void OpeningController::chooseCounts()
{
    const auto path = QFileDialog::getOpenFileName(&m_window, tr("Add the Log of a Counted Run"),
                                                   folderOfLog(m_loader.newest().path));
    if (!path.isEmpty())
        addMeasurements(&RunAdditions::counts, path);
}

void OpeningController::chooseOptimizationLog()
{
    const auto path = QFileDialog::getExistingDirectory(&m_window, tr("Add the Folder of Graal's Optimization Log"),
                                                        folderOfLog(m_loader.newest().path));
    if (!path.isEmpty())
        addMeasurements(&RunAdditions::optimizationLog, path);
}

void OpeningController::chooseTruffleTrace()
{
    const auto path = QFileDialog::getOpenFileName(&m_window, tr("Add the Truffle Trace of This Run"),
                                                   folderOfLog(m_loader.newest().path));
    if (!path.isEmpty())
        addMeasurements(&RunAdditions::truffleTrace, path);
}

void OpeningController::openClipboard()
{
    if (!m_pasted)
        m_pasted.emplace();
    QFile file(m_pasted->filePath(tr("Pasted text %1").arg(++m_pastes)));
    // A web page keeps its blanks with spaces that do not break.
    const QByteArray text = QGuiApplication::clipboard()->text().replace(QChar::Nbsp, u' ').toUtf8().append('\n');
    if (!m_pasted->isValid() || !file.open(QIODevice::WriteOnly) || file.write(text) != text.size() || !file.flush()) {
        QMessageBox::warning(
            &m_window, tr("Open Pasted Text"),
            tr("The text cannot be saved in %1. Make room there, or set TMPDIR.").arg(QDir::tempPath()));
        return;
    }
    open(file.fileName());
}

void OpeningController::addMeasurements(QString RunAdditions::* file, const QString& path)
{
    RunAdditions additions = m_loader.newest().additions;
    // The same file may hold others by now.
    if (std::exchange(additions.*file, path) == path)
        return open(m_loader.newest().path, {}, additions);
    if (!m_loader.isLoading()) {
        m_methodPattern.clear();
        m_progress->setText(tr("Reading %1").arg(displayLines(QFileInfo(path).fileName())));
    }
    m_loader.changeClassPath(additions);
}

void OpeningController::editClassPath()
{
    const RunAdditions& additions = m_loader.shown().additions;
    auto* dialog = new ClassPathDialog(folderOfLog(m_loader.shown().path), &m_window);
    dialog->add(ClassPathDialog::Classes, additions.paths);
    dialog->add(ClassPathDialog::ClassLoadLog, additions.classLoadLogs);
    dialog->add(ClassPathDialog::Sources, additions.sourcePaths);
    dialog->add(ClassPathDialog::AppPattern, additions.appPatterns);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog, log = m_loader.shown().path] {
        useClassPath(log, {.paths = dialog->entries(ClassPathDialog::Classes),
                           .classLoadLogs = dialog->entries(ClassPathDialog::ClassLoadLog),
                           .sourcePaths = dialog->entries(ClassPathDialog::Sources),
                           .appPatterns = dialog->entries(ClassPathDialog::AppPattern)});
    });
    dialog->open();
}

void OpeningController::addToClassPath(const QStringList& paths)
{
    RunAdditions additions = m_loader.newest().additions;
    for (const auto& path : paths) {
        QStringList& list = path.endsWith("-sources.jar") ? additions.sourcePaths : additions.paths;
        if (!list.contains(path))
            list += path;
    }
    useClassPath(m_loader.newest().path, additions);
}

void OpeningController::correctOwner(const QString& pattern, bool isApp)
{
    RunAdditions additions = m_loader.newest().additions;
    additions.appPatterns.removeIf(
        [&](const QString& each) { return each == u'+' + pattern || each == u'-' + pattern; });
    additions.appPatterns += (isApp ? u'+' : u'-') + pattern;
    useClassPath(m_loader.newest().path, additions);
}

void OpeningController::useClassPath(const QString& log, const RunAdditions& additions)
{
    RunAdditions used = additions.withoutMeasurements();
    m_settings.setClassPath(folderOfLog(log), used);
    // Another log can be on its way, or have opened behind the dialog.
    if (!hasOrAwaitsLog() || folderOfLog(log) != folderOfLog(m_loader.newest().path))
        return;
    if (!m_loader.isLoading()) {
        m_methodPattern.clear();
        m_progress->setText(tr("Opening the class path"));
    }
    used.profile = m_loader.newest().additions.profile;
    used.counts = m_loader.newest().additions.counts;
    used.optimizationLog = m_loader.newest().additions.optimizationLog;
    used.truffleTrace = m_loader.newest().additions.truffleTrace;
    used.skipsWarmUp = m_loader.newest().additions.skipsWarmUp;
    m_loader.changeClassPath(used);
}

} // namespace jitlens
