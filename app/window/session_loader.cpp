#include "app/window/session_loader.h"

#include "parsers/input_error.h"
#include "parsers/log/log_reader.h"

#include <QFileInfo>
#include <QtConcurrentRun>

namespace jitlens {

std::shared_ptr<ClassPath> classPathFor(const Session& session, const ClassPathAdditions& additions)
{
    return std::make_shared<ClassPath>(*session.log, QFileInfo(session.path).absolutePath(), additions);
}

SessionLoader::SessionLoader()
{
    connect(&m_watcher, &QFutureWatcherBase::finished, this, [this] {
        if (m_watcher.isCanceled())
            return;
        const Result result = m_watcher.future().takeResult();
        if (const auto* session = std::get_if<Session>(&result))
            emit loaded(*session);
        else
            emit failed(std::get<QString>(result));
    });
}

SessionLoader::~SessionLoader()
{
    m_watcher.cancel();
}

void SessionLoader::open(const QString& path, const ClassPathAdditions& additions)
{
    start({.path = path}, additions);
}

void SessionLoader::changeClassPath(const Session& session, const ClassPathAdditions& additions)
{
    start({.path = session.path, .log = session.log, .journals = session.journals, .methods = session.methods},
          additions);
}

void SessionLoader::start(const Session& base, const ClassPathAdditions& additions)
{
    m_watcher.cancel();
    m_watcher.setFuture(QtConcurrent::run([base, additions](QPromise<Result>& promise) {
        constexpr int steps = 1000;
        promise.setProgressRange(0, steps);
        const auto progress = [&](std::uint64_t done, std::uint64_t total) {
            promise.setProgressValue(static_cast<int>(steps * done / std::max<std::uint64_t>(total, 1)));
            return !promise.isCanceled();
        };
        try {
            Session session = base;
            if (!session.log) {
                const auto [log, journals] = loadLog(session.path, {.progress = progress});
                session.log = log;
                session.journals = journals;
                session.methods = std::make_shared<const MethodIndex>(*log);
            }
            const auto classPath = classPathFor(session, additions);
            session.classPathWarnings = classPath->warnings();
            session.listings = std::make_shared<ListingBuilder>(session.log, classPath);
            promise.addResult(Result(std::move(session)));
        } catch (const InputError& error) {
            promise.addResult(Result(QString::fromUtf8(error.what())));
        } catch (const std::bad_alloc&) {
            promise.addResult(Result(tr("%1 does not fit into this machine's memory.").arg(base.path)));
        } catch (const Cancelled&) {
            return;
        }
    }));
}

} // namespace jitlens
