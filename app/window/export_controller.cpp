#include "app/window/export_controller.h"

#include "app/window/settings.h"
#include "model/base/input_error.h"
#include "views/common/progress_strip.h"
#include "views/export/output_file.h"
#include "views/export/run_export.h"

#include <QFileDialog>
#include <QFileInfo>

namespace jitlens {

ExportController::ExportController(Settings& settings, QWidget& window)
    : m_settings(settings)
    , m_window(window)
    , m_writing(tr("The export does not fit into this machine's memory. Export fewer methods."))
    , m_progress(new ProgressStrip(m_writing))
{
    m_progress->setText(tr("Exporting"));
    connect(&m_writing, &BackgroundJob::failed, this, &ExportController::failed);
}

ExportController::~ExportController()
{
    // Closing the window should not lose an export that the user asked for.
    m_writing.waitForWork();
}

void ExportController::ask(const SharedRun& run, const Listing& shown, const PaneChoice& panes)
{
    auto* dialog = new ExportDialog(run->sharedLog(), shown, panes, QString::fromStdString(run->path()),
                                    m_settings.exportFolder(), &m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog, run] { start(run, dialog->request()); });
    dialog->open();
}

void ExportController::start(const SharedRun& run, const ExportRequest& request)
{
    write(request.path, request.choices.size(), [run, request](std::ostream& out, const ExportProgress& goOn) {
        exportListings(out, request.format, *run, request.choices, request.panes, goOn);
    });
}

void ExportController::askForRun(const SharedRun& run, const Listing* shown)
{
    RunExportRequest request;
    if (shown)
        request.chosen.push_back({.method = shown->method, .frame = shown->frame});
    const QFileInfo log(QString::fromStdString(run->path()));
    const QString withSource = tr("HTML with source (*.html)");
    auto* dialog = new QFileDialog(&m_window, tr("Export the Whole Run"), m_settings.exportFolder());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters({withSource, tr("HTML without source (*.html)")});
    dialog->setDefaultSuffix("html");
    dialog->selectFile(log.completeBaseName() + ".html");
    connect(dialog, &QFileDialog::fileSelected, this, [=, this](const QString& path) mutable {
        if (QFileInfo(path) == log)
            return emit failed(tr("That would replace the log itself. Choose another file."));
        request.hasSource = dialog->selectedNameFilter() == withSource;
        write(path, request.mostHotMethods,
              [run, request](std::ostream& out, const ExportProgress& goOn) { exportRun(out, *run, request, goOn); });
    });
    dialog->open();
}

void ExportController::write(const QString& path, std::size_t steps,
                             const std::function<void(std::ostream&, const ExportProgress&)>& writeFile)
{
    if (m_writing.isRunning())
        return emit failed(tr("%1 is still being written. Export again when it is done, or cancel it.").arg(m_path));
    m_path = path;
    m_writing.start([this, path, steps, writeFile](BackgroundJob::Progress& progress) {
        const auto goOn = [&](std::size_t done) { return progress.report(std::min(done, steps), steps); };
        const auto failure = writeWholeFile(path, [&](std::ostream& out) { writeFile(out, goOn); });
        if (!failure.isEmpty())
            throw InputError(failure.toStdString());
        return [this] {
            m_settings.setExportFolder(QFileInfo(m_path).absolutePath());
            emit written(m_path);
        };
    });
}

} // namespace jitlens
