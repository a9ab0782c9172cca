#pragma once

#include "views/dialogs/export_dialog.h"
#include "views/jobs/background_job.h"

namespace jitlens {

class ProgressStrip;
class Settings;

// Asks which listings to export, and writes them off the UI thread. Cancelling leaves an existing file as it was.
class ExportController : public QObject
{
    Q_OBJECT

public:
    ExportController(Settings& settings, QWidget& window);
    ~ExportController() override;

    // For the window to place.
    ProgressStrip* progressStrip() const { return m_progress; }
    void ask(const SharedRun& run, const Listing& shown, const PaneChoice& panes);
    void start(const SharedRun& run, const ExportRequest& request);
    // For the file in which to explore the whole run. The listing that is shown, if there is one, is part of it.
    void askForRun(const SharedRun& run, const Listing* shown);

signals:
    void written(const QString& path);
    void failed(const QString& message);

private:
    void write(const QString& path, std::size_t steps,
               const std::function<void(std::ostream&, const ExportProgress&)>& writeFile);

    Settings& m_settings;
    QWidget& m_window;
    BackgroundJob m_writing;
    ProgressStrip* m_progress;
    QString m_path;
};

} // namespace jitlens
