#pragma once

#include "model/run/run.h"
#include "parsers/classpath/class_path.h"
#include "views/jobs/background_job.h"

#include <QTimer>

namespace jitlens {

class RunReader;

// Opens runs off the UI thread, and keeps the open one up with its file. The newest log that is asked for wins.
class RunLoader : public QObject
{
    Q_OBJECT

public:
    struct Source
    {
        QString path;
        RunAdditions additions;
    };

    RunLoader();

    void open(const QString& path, const RunAdditions& additions);
    // Of the newest log.
    void changeClassPath(const RunAdditions& additions);
    const Source& shown() const { return m_open.source; }
    // The log that is being opened, else the one that is shown.
    const Source& newest() const { return isLoading() ? m_wanted : m_open.source; }

    bool isLoading() const { return m_loading.isRunning() || m_waitingWork; }
    void setFollowing(bool isFollowing) { m_isFollowing = isFollowing; }
    // For progress and cancelling.
    BackgroundJob& job() { return m_loading; }

signals:
    void loaded(const jitlens::SharedRun& run);
    void failed(const QString& message);
    // A later snapshot of the same run.
    void grew(const jitlens::SharedRun& run);
    // The file now holds another run, and is no longer followed.
    void replaced();

private:
    struct OpenRun
    {
        Source source;
        SharedRun run;
        std::shared_ptr<RunReader> reader; // null once it has nothing more to give
    };

    void whenNotPolling(std::function<void()> start);
    void startReading(const Source& source);
    void startChangingClassPath(OpenRun open);
    void take(const OpenRun& open);
    void poll();
    void finishPolling();

    OpenRun m_open;
    Source m_wanted;
    BackgroundJob m_loading;
    BackgroundJob m_polling;
    QTimer m_pollTimer;
    bool m_isFollowing = true;
    // Loading and polling take turns, since each builds on the other's result.
    std::function<void()> m_waitingWork;
};

} // namespace jitlens
