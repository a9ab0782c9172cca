#include "app/window/session_loader.h"

#include "parsers/input_error.h"
#include "parsers/log/log_reader.h"
#include "parsers/source/source_path.h"

#include <QDateTime>
#include <QFileInfo>
#include <QtConcurrentRun>

#include <utility>

namespace jitlens {
namespace {

constexpr int PollMilliseconds = 500;

void take(Session& session, const LoadedLog& loaded)
{
    session.log = loaded.log;
    session.journals = loaded.journals;
    session.openText = loaded.openText;
    constexpr int longestSilenceSeconds = 60;
    const QFileInfo file(session.path);
    session.isLive = !loaded.log->isClosed() && file.isFile()
                     && file.lastModified().secsTo(QDateTime::currentDateTime()) < longestSilenceSeconds;
    session.machineCode = loaded.machineCode;
    session.assemblies = std::make_shared<AssemblyBuilder>(loaded.log, loaded.machineCode);
    session.methods = std::make_shared<const MethodIndex>(*loaded.log);
}

} // namespace

SessionLoader::SessionLoader()
{
    connect(&m_request, &QFutureWatcherBase::finished, this, &SessionLoader::finishRequest);
    connect(&m_poll, &QFutureWatcherBase::finished, this, &SessionLoader::finishPoll);
    connect(&m_pollTimer, &QTimer::timeout, this, &SessionLoader::poll);
    m_pollTimer.start(PollMilliseconds);
}

SessionLoader::~SessionLoader()
{
    m_request.cancel();
}

QFuture<SessionLoader::Result> SessionLoader::run(const Job& job) const
{
    return QtConcurrent::run([job, open = m_open](QPromise<Result>& promise) {
        try {
            promise.addResult(job(open, promise));
        } catch (const InputError& error) {
            promise.addResult(Result(QString::fromUtf8(error.what())));
        } catch (const std::bad_alloc&) {
            promise.addResult(Result(tr("The log does not fit into this machine's memory. Record a shorter run.")));
        } catch (const Cancelled&) {
            return;
        }
    });
}

SessionLoader::OpenLog SessionLoader::withClassPath(OpenLog open)
{
    const auto folder = QFileInfo(open.session.path).absolutePath();
    const auto openClasses = [log = open.session.log, folder, additions = open.additions] {
        return std::make_shared<ClassPath>(*log, folder, additions);
    };
    open.session.openClasses = openClasses;
    open.session.openSources = [folder, paths = open.additions.sourcePaths] {
        return std::make_shared<SourcePath>(paths, folder);
    };
    if (!open.classPath) {
        open.classPath = openClasses();
        open.session.classPathWarnings = open.classPath->warnings();
        open.session.sources = open.session.openSources();
        // The JDK's src.zip takes a moment to open, which the UI thread should not spend.
        for (const ClassCandidate& object : open.classPath->find("java.lang.Object"))
            open.session.sources->find("java.lang.Object", "Object.java", object.origin);
    }
    open.session.listings = std::make_shared<ListingBuilder>(open.session.log, open.classPath);
    return open;
}

void SessionLoader::open(const QString& path, const ClassPathAdditions& additions)
{
    request([path, additions](const OpenLog& /*before*/, QPromise<Result>& promise) {
        constexpr int steps = 1000;
        promise.setProgressRange(0, steps);
        // Progress can only rise, so unpacking and reading each get a half.
        const auto optionsFrom = [&](int first) {
            return ReadOptions{.progress = [&promise, first](std::uint64_t done, std::uint64_t total) {
                promise.setProgressValue(
                    first + static_cast<int>(total == 0 ? 0 : (steps / 2) * std::min(done, total) / total));
                return !promise.isCanceled();
            }};
        };
        OpenLog open{.session = {.path = path}, .additions = additions};
        // Not in the braces: if this throws there, GCC 12 destroys the nested session twice.
        open.reader = std::make_shared<LogReader>(path, optionsFrom(0));
        take(open.session, open.reader->read(optionsFrom(steps / 2)));
        return withClassPath(std::move(open));
    });
}

void SessionLoader::changeClassPath(const ClassPathAdditions& additions)
{
    request([additions](OpenLog open, QPromise<Result>& /*promise*/) {
        open.additions = additions;
        open.classPath.reset();
        return withClassPath(std::move(open));
    });
}

void SessionLoader::request(const Job& job)
{
    if (m_isPolling) {
        m_waitingRequest = job;
        return;
    }
    m_isRequesting = true;
    m_request.cancel();
    m_request.setFuture(run(job));
}

void SessionLoader::finishRequest()
{
    m_isRequesting = false;
    if (m_request.isCanceled())
        return;
    Result result = m_request.result();
    if (auto* open = std::get_if<OpenLog>(&result)) {
        m_open = std::move(*open);
        emit loaded(m_open.session);
    } else {
        emit failed(std::get<QString>(result));
    }
}

void SessionLoader::poll()
{
    if (!m_open.reader || m_isPolling || m_isRequesting)
        return;
    m_isPolling = true;
    m_poll.setFuture(run([isFollowing = m_isFollowing](OpenLog open, QPromise<Result>& /*promise*/) -> Result {
        const auto change = open.reader->change();
        if (change == LogReader::Change::Replaced)
            return Replaced();
        if (change == LogReader::Change::None || !isFollowing)
            return Unchanged();
        const auto before = open.session.log;
        take(open.session, open.reader->read());
        // A rerun that began during the read has mixed its text in.
        if (open.reader->change() == LogReader::Change::Replaced)
            return Replaced();
        const JitLog& log = *open.session.log;
        if (log.vm().properties != before->vm().properties
            || log.classOrigins().size() != before->classOrigins().size())
            open.classPath.reset();
        return withClassPath(std::move(open));
    }));
}

void SessionLoader::finishPoll()
{
    m_isPolling = false;
    m_pollTimer.start();
    Result result = m_poll.result();
    if (auto* open = std::get_if<OpenLog>(&result)) {
        m_open = std::move(*open);
        emit grew(m_open.session);
    } else if (const auto* message = std::get_if<QString>(&result)) {
        m_open.reader.reset();
        emit failed(tr("%1 The log is no longer followed: reload it to go on.").arg(*message));
    } else if (std::holds_alternative<Replaced>(result)) {
        m_open.reader.reset();
        emit replaced();
    }
    if (const auto job = std::exchange(m_waitingRequest, std::nullopt))
        request(*job);
}

} // namespace jitlens
