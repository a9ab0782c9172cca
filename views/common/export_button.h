#pragma once

#include "views/export/output_file.h"

#include <QFutureWatcher>
#include <QtConcurrentRun>

class QToolButton;
class QWidget;

namespace jitlens {

// Asks for a file in one of the formats, such as "CSV (*.csv);;JSON (*.json)".
QToolButton* exportButton(const QString& formats, std::function<void(const QString& path)> write);
// The one in sight that is nearest to the focus, or null.
QToolButton* nearestExportButton(const QWidget& page);

// Writes a file off the UI thread. The view's problemFound tells of a failure.
template <typename View>
void writeInBackground(View* view, const QString& path, const std::function<void(std::ostream&)>& write)
{
    auto* watcher = new QFutureWatcher<QString>(view);
    QObject::connect(watcher, &QFutureWatcherBase::finished, view, [view, watcher] {
        if (const auto failure = watcher->result(); !failure.isEmpty())
            emit view->problemFound(failure);
        watcher->deleteLater();
    });
    watcher->setFuture(QtConcurrent::run(writeWholeFile, path, write));
}

} // namespace jitlens
