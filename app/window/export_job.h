#pragma once

#include "views/common/session.h"
#include "views/dialogs/export_dialog.h"

#include <QFutureWatcher>

namespace jitlens {

// Writes an export off the UI thread. Cancelling it leaves an existing file as it was.
class ExportJob : public QObject
{
    Q_OBJECT

public:
    ExportJob();
    ~ExportJob() override;

    void start(const Session& session, const ExportRequest& request);
    QFutureWatcherBase& work() { return m_watcher; }

signals:
    void written(const QString& path);
    void failed(const QString& message);

private:
    QFutureWatcher<QString> m_watcher;
    QString m_path;
};

} // namespace jitlens
