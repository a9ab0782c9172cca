#pragma once

#include "parsers/classpath/class_path.h"
#include "views/common/session.h"

#include <QFutureWatcher>

namespace jitlens {

// Makes sessions off the UI thread. The newest request wins.
class SessionLoader : public QObject
{
    Q_OBJECT

public:
    SessionLoader();
    ~SessionLoader() override;

    void open(const QString& path, const ClassPathAdditions& additions);
    // The same log with other classes.
    void changeClassPath(const Session& session, const ClassPathAdditions& additions);

    // For progress and cancelling.
    QFutureWatcherBase& work() { return m_watcher; }

signals:
    void loaded(const jitlens::Session& session);
    void failed(const QString& message);

private:
    using Result = std::variant<Session, QString>;

    void start(const Session& base, const ClassPathAdditions& additions);

    QFutureWatcher<Result> m_watcher;
};

std::shared_ptr<ClassPath> classPathFor(const Session& session, const ClassPathAdditions& additions);

} // namespace jitlens
