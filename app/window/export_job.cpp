#include "app/window/export_job.h"

#include "views/export/output_file.h"

#include <QFileInfo>
#include <QtConcurrentRun>

namespace jitlens {

ExportJob::ExportJob()
{
    connect(&m_watcher, &QFutureWatcherBase::finished, this, [this] {
        if (m_watcher.isCanceled())
            return;
        if (const auto failure = m_watcher.result(); failure.isEmpty())
            emit written(m_path);
        else
            emit failed(failure);
    });
}

ExportJob::~ExportJob()
{
    // Closing the window should not lose an export that the user asked for.
    m_watcher.waitForFinished();
}

void ExportJob::start(const Session& session, const ExportRequest& request)
{
    if (m_watcher.isRunning())
        return emit failed(tr("%1 is still being written. Export again when it is done, or cancel it.").arg(m_path));
    m_path = request.path;
    m_watcher.setFuture(QtConcurrent::run([session, request](QPromise<QString>& promise) {
        promise.setProgressRange(0, static_cast<int>(request.choices.size()));
        // The session's own builders belong to the UI thread.
        ListingBuilder builder(session.log, session.openClasses());
        AssemblyBuilder assembly(session.log, session.machineCode);
        assembly.setSyntax(request.panes.syntax);
        const auto sources = session.openSources();
        const ExportPanes panes{builder, request.panes.source ? sources.get() : nullptr,
                                request.panes.assembly ? &assembly : nullptr};
        promise.addResult(writeWholeFile(request.path, [&](std::ostream& out) {
            exportListings(out, request.format, panes, request.choices,
                           QFileInfo(session.path).fileName().toStdString(), [&](std::size_t done) {
                               promise.setProgressValue(static_cast<int>(done));
                               return !promise.isCanceled();
                           });
        }));
    }));
}

} // namespace jitlens
