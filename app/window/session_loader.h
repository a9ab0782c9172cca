#pragma once

#include "parsers/classpath/class_path.h"
#include "views/common/session.h"

#include <QFutureWatcher>
#include <QTimer>

namespace jitlens {

class LogReader;

// Makes sessions off the UI thread, and keeps the open one up with its file. The newest request wins.
class SessionLoader : public QObject
{
    Q_OBJECT

public:
    SessionLoader();
    ~SessionLoader() override;

    void open(const QString& path, const ClassPathAdditions& additions);
    // The open log with other classes.
    void changeClassPath(const ClassPathAdditions& additions);
    void setFollowing(bool isFollowing) { m_isFollowing = isFollowing; }

    // For progress and cancelling.
    QFutureWatcherBase& work() { return m_request; }

signals:
    void loaded(const jitlens::Session& session);
    void failed(const QString& message);
    // A later snapshot of the same run.
    void grew(const jitlens::Session& session);
    // The file now holds another run, and is no longer followed.
    void replaced();

private:
    struct OpenLog
    {
        Session session;
        std::shared_ptr<LogReader> reader; // null once it has nothing more to give
        ClassPathAdditions additions;
        std::shared_ptr<ClassPath> classPath;
    };
    struct Unchanged
    {
    };
    struct Replaced
    {
    };
    using Result = std::variant<Unchanged, Replaced, OpenLog, QString>;
    using Job = std::function<Result(OpenLog open, QPromise<Result>&)>;

    QFuture<Result> run(const Job& job) const;
    static OpenLog withClassPath(OpenLog open);
    void request(const Job& job);
    void finishRequest();
    void poll();
    void finishPoll();

    OpenLog m_open;
    QFutureWatcher<Result> m_request;
    QFutureWatcher<Result> m_poll;
    QTimer m_pollTimer;
    bool m_isFollowing = true;
    // Requests and polls take turns, since each builds on the other's result.
    std::optional<Job> m_waitingRequest;
    bool m_isPolling = false;
    bool m_isRequesting = false;
};

} // namespace jitlens
