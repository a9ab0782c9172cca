#include "app/platform/platform.h"

#include <QDir>
#include <QProcess>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>

#ifdef Q_OS_WIN
#include <fcntl.h>
#include <io.h>
#include <qt_windows.h>
#include <shellapi.h>
#else
#include <array>
#include <cstring>
#include <sys/resource.h>
#include <unistd.h>
#endif
#ifdef Q_OS_LINUX
#include <sys/prctl.h>
#endif

namespace jitlens {
namespace {

std::atomic<int> endRequest; // the signal
std::atomic<SecondRequest> secondRequest;

void noteEndRequest(int number)
{
    endRequest = number;
    std::signal(number, secondRequest == SecondRequest::EndsAtOnce ? SIG_DFL : SIG_IGN);
}

} // namespace

bool isTerminal(int descriptor)
{
    return isatty(descriptor) != 0;
}

void listenForEndRequests(SecondRequest second)
{
    secondRequest = second;
    for (const int number : {SIGINT, SIGTERM})
        std::signal(number, noteEndRequest);
}

bool isAskedToEnd()
{
    return endRequest != 0;
}

std::optional<bool> isInherited(const QByteArray& text, const QString& processFolder)
{
    const QDir processes(processFolder);
    const auto ids = processes.entryList({"[0-9]*"}, QDir::Dirs);
    if (ids.isEmpty())
        return std::nullopt;
    return std::ranges::any_of(ids, [&](const QString& id) {
        QFile environment(processes.filePath(id + "/environ"));
        return environment.open(QIODevice::ReadOnly) && environment.readAll().contains(text);
    });
}

#ifdef Q_OS_WIN

// The bytes that main gets lack all characters outside the system's code page.
QStringList programArguments(int /*count*/, char** /*arguments*/)
{
    int count = 0;
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    QStringList words;
    for (int i = 0; i < count; ++i)
        words += QString::fromWCharArray(wide[i]);
    LocalFree(wide);
    return words;
}

QString ownProgramPath()
{
    std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
    return QDir::fromNativeSeparators(QString::fromStdWString(path));
}

void makeStandardStreamsBinary()
{
    _setmode(0, _O_BINARY);
    _setmode(1, _O_BINARY);
}

// A console sends its Ctrl+C to the child by itself.
SignalRelay::SignalRelay() = default;
SignalRelay::~SignalRelay() = default;
void SignalRelay::passTo(qint64 /*process*/) {}
void passEndRequestTo(const QProcess& /*process*/) {}

std::int64_t peakMemory()
{
    return 0;
}

void forgoCoreDumps() {}
void surviveFileSizeLimit() {}

bool isChildOf(qint64 /*process*/)
{
    return true;
}

QString causeOfDeath(const QProcess& process)
{
    return QStringLiteral("exception 0x%1").arg(static_cast<unsigned>(process.exitCode()), 0, 16);
}

void shareEndFromOutside(const QProcess& /*process*/) {}

int shellStatusOf(const QProcess& process)
{
    return process.exitCode();
}

bool mayBeRunning(qint64 /*process*/)
{
    return true;
}

void giveOwnFamily(QProcess& /*process*/) {}

// Windows has no gentle way to end a program without a window, so its log stays cut off.
void stopFamily(QProcess& process, bool /*isGentle*/)
{
    if (process.processId() > 0)
        QProcess::execute("taskkill", {"/T", "/F", "/PID", QString::number(process.processId())});
}

#else

namespace {

constexpr std::array Relayed{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
std::array<struct sigaction, Relayed.size()> actionsBefore;
std::atomic<pid_t> child;
std::atomic<int> heldSignal;

void relay(int number, siginfo_t* info, void* /*context*/)
{
    // What a terminal's keys send has no sender, and reaches the child by itself.
    if (const pid_t target = child; target == 0)
        heldSignal = number;
    else if (info->si_code == SI_USER || (number != SIGINT && number != SIGQUIT))
        kill(target, number);
}

} // namespace

QStringList programArguments(int count, char** arguments)
{
    QStringList words;
    for (int i = 0; i < count; ++i)
        words += QString::fromLocal8Bit(arguments[i]);
    return words;
}

QString ownProgramPath()
{
    return QFile::symLinkTarget("/proc/self/exe");
}

void makeStandardStreamsBinary() {}

SignalRelay::SignalRelay()
{
    struct sigaction action = {};
    action.sa_sigaction = relay;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    for (std::size_t i = 0; i < Relayed.size(); ++i) {
        sigaction(Relayed[i], nullptr, &actionsBefore[i]);
        // The child must inherit what nohup ignores.
        if (actionsBefore[i].sa_handler != SIG_IGN)
            sigaction(Relayed[i], &action, nullptr);
    }
}

SignalRelay::~SignalRelay()
{
    for (std::size_t i = 0; i < Relayed.size(); ++i)
        sigaction(Relayed[i], &actionsBefore[i], nullptr);
}

void SignalRelay::passTo(qint64 process)
{
    child = static_cast<pid_t>(process);
    if (const int held = heldSignal.exchange(0); held != 0 && process != 0)
        kill(child, held);
}

void passEndRequestTo(const QProcess& process)
{
    if (process.processId() > 0)
        kill(static_cast<pid_t>(process.processId()), endRequest);
}

std::int64_t peakMemory()
{
    rusage usage = {};
    getrusage(RUSAGE_SELF, &usage);
#ifdef Q_OS_MACOS
    return usage.ru_maxrss;
#else
    return std::int64_t{usage.ru_maxrss} * 1024;
#endif
}

void forgoCoreDumps()
{
    const rlimit none = {};
    setrlimit(RLIMIT_CORE, &none);
}

void surviveFileSizeLimit()
{
    std::signal(SIGXFSZ, SIG_IGN);
}

bool isChildOf(qint64 process)
{
    return getppid() == process;
}

QString causeOfDeath(const QProcess& process)
{
    return QString::fromLocal8Bit(strsignal(process.exitCode()));
}

void shareEndFromOutside(const QProcess& process)
{
    const int number = process.exitCode();
    const bool isFromOutside = number == SIGPIPE || std::ranges::find(Relayed, number) != Relayed.end();
    if (process.exitStatus() == QProcess::CrashExit && isFromOutside) {
        std::signal(number, SIG_DFL);
        std::raise(number);
    }
}

int shellStatusOf(const QProcess& process)
{
    constexpr int firstSignalStatus = 128;
    return process.exitCode() + (process.exitStatus() == QProcess::CrashExit ? firstSignalStatus : 0);
}

bool mayBeRunning(qint64 process)
{
    return kill(static_cast<pid_t>(process), 0) == 0 || errno == EPERM;
}

void giveOwnFamily(QProcess& process)
{
    process.setChildProcessModifier([] {
        setsid();
#ifdef Q_OS_LINUX
        // Should this program crash, an endless one must not run on.
        prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
    });
}

void stopFamily(QProcess& process, bool isGentle)
{
    if (process.state() == QProcess::Starting)
        process.waitForStarted();
    if (process.processId() > 0)
        kill(-static_cast<pid_t>(process.processId()), isGentle ? SIGTERM : SIGKILL);
}

#endif

} // namespace jitlens
