#pragma once

#include "views/export/output_file.h"

#include <QFutureWatcher>
#include <QtConcurrentRun>

namespace jitlens {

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
