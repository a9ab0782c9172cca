#include "app/window/run_loader.h"

#include "parsers/run/run_reader.h"

#include <utility>

namespace jitlens {
namespace {

constexpr int PollMilliseconds = 500;

QString logTooLargeText()
{
    return RunLoader::tr("The log does not fit into this machine's memory. Record a shorter run.");
}

// Does what the window will need at once, and what would take the UI thread too long.
SharedRun warmedUp(SharedRun run)
{
    run->methods();
    run->heat();
    // This opens the class path, and the JDK's src.zip.
    for (const ClassCandidate& object : run->classes().find("java.lang.Object"))
        run->sources().find("java.lang.Object", "Object.java", object.origin);
    return run;
}

} // namespace

// A pipe can stall for ever, and the next log must not wait for it.
RunLoader::RunLoader()
    : m_loading(logTooLargeText(), BackgroundJob::Overlap::Starts)
    , m_polling(logTooLargeText())
{
    connect(&m_loading, &BackgroundJob::failed, this, &RunLoader::failed);
    connect(&m_polling, &BackgroundJob::failed, this, [this](const QString& message) {
        m_open.reader.reset();
        emit failed(tr("%1 The log is no longer followed: reload it to go on.").arg(message));
    });
    connect(&m_polling, &BackgroundJob::ended, this, &RunLoader::finishPolling);
    connect(&m_pollTimer, &QTimer::timeout, this, &RunLoader::poll);
    m_pollTimer.start(PollMilliseconds);
}

void RunLoader::open(const QString& path, const RunAdditions& additions)
{
    m_wanted = {path, additions};
    whenNotPolling([this] { startReading(m_wanted); });
}

void RunLoader::changeClassPath(const RunAdditions& additions)
{
    m_wanted = {newest().path, additions};
    // A load in progress goes on, and gets them when it is done.
    if (!isLoading())
        whenNotPolling([this] { startChangingClassPath(m_open); });
}

void RunLoader::whenNotPolling(std::function<void()> start)
{
    if (m_polling.isRunning()) {
        m_waitingWork = std::move(start);
    } else {
        m_waitingWork = nullptr;
        start();
    }
}

void RunLoader::startReading(const Source& source)
{
    m_loading.start([this, source](BackgroundJob::Progress& progress) {
        // Unpacking and reading each get a half of the bar.
        const auto optionsOfHalf = [&](int half) {
            return ReadOptions{.progress = [&progress, half](std::uint64_t done, std::uint64_t total) {
                const double share = total == 0 ? 0 : static_cast<double>(std::min(done, total)) / total;
                return progress.report(half + share, 2);
            }};
        };
        const auto reader = std::make_shared<RunReader>(source.path, optionsOfHalf(0));
        const SharedRun run = warmedUp(reader->read(source.additions, optionsOfHalf(1)));
        return [this, source, run, reader] { take({source, run, reader}); };
    });
}

void RunLoader::startChangingClassPath(OpenRun open)
{
    open.source.additions = m_wanted.additions;
    m_loading.start([this, open](BackgroundJob::Progress& progress) {
        const ReadOptions options{.progress = [&progress](std::uint64_t done, std::uint64_t total) {
            return progress.report(static_cast<double>(std::min(done, total)),
                                   static_cast<double>(std::max<std::uint64_t>(total, 1)));
        }};
        const SharedRun run = warmedUp(withClassPath(*open.run, open.source.additions, options));
        return [this, open, run] { take({open.source, run, open.reader}); };
    });
}

void RunLoader::take(const OpenRun& open)
{
    if (open.source.additions != m_wanted.additions)
        return startChangingClassPath(open);
    m_open = open;
    emit loaded(open.run);
}

void RunLoader::poll()
{
    if (!m_open.reader || m_polling.isRunning() || isLoading())
        return;
    m_polling.start([this, open = m_open,
                     isFollowing = m_isFollowing](BackgroundJob::Progress& /*progress*/) -> BackgroundJob::Finish {
        using Change = LogReader::Change;
        const Change change = open.reader->change();
        SharedRun grown;
        if (change == Change::Grown && isFollowing)
            grown = warmedUp(open.reader->readOn(*open.run, open.source.additions));
        // A rerun that began during the read has mixed its text in.
        if (change == Change::Replaced || (grown && open.reader->change() == Change::Replaced)) {
            return [this] {
                m_open.reader.reset();
                emit replaced();
            };
        }
        if (!grown)
            return {};
        return [this, grown] {
            m_open.run = grown;
            emit grew(grown);
        };
    });
}

void RunLoader::finishPolling()
{
    m_pollTimer.start();
    if (const auto start = std::exchange(m_waitingWork, nullptr))
        start();
}

} // namespace jitlens
