#pragma once

#include <QStringList>

#include <cstdint>
#include <optional>

class QProcess;

// What differs between operating systems.
namespace jitlens {

// In Unicode, and with no application object.
QStringList programArguments(int count, char** arguments);
// The same. Empty where the system does not tell.
QString ownProgramPath();
// From then on, standard input and output translate no line ends.
void makeStandardStreamsBinary();

// 1 is standard output, 2 standard error.
bool isTerminal(int descriptor);

// While it lives, the signals that would end this program go to a child instead.
class SignalRelay
{
public:
    SignalRelay();
    ~SignalRelay();
    Q_DISABLE_COPY_MOVE(SignalRelay)

    // 0 holds them back.
    void passTo(qint64 process);
};

enum class SecondRequest : std::uint8_t { EndsAtOnce, IsIgnored };

// From then on, Ctrl+C or SIGTERM only asks this program to end.
void listenForEndRequests(SecondRequest second = SecondRequest::EndsAtOnce);
bool isAskedToEnd();
void passEndRequestTo(const QProcess& process);

// In bytes: the most that this process has had in memory. 0 where the system does not tell.
std::int64_t peakMemory();
void forgoCoreDumps();
// A write beyond the limit on file size then fails, and does not end this program.
void surviveFileSizeLimit();
bool isChildOf(qint64 process);
// Of one that did not exit by itself: "Segmentation fault".
QString causeOfDeath(const QProcess& process);
// If a signal such as SIGPIPE or SIGTERM ended the process, and no fault of its own, the same one ends this program.
void shareEndFromOutside(const QProcess& process);

// Of one that has ended: 128 plus the signal, if one ended it.
int shellStatusOf(const QProcess& process);

// Whether a process runs that has inherited this text in its environment. Nothing where the system does not tell.
std::optional<bool> isInherited(const QByteArray& text, const QString& processFolder = "/proc");
// True where the system does not tell.
bool mayBeRunning(qint64 process);

// Before it starts, so that stopFamily reaches its children too.
void giveOwnFamily(QProcess& process);
// Gently, a JVM still completes its log.
void stopFamily(QProcess& process, bool isGentle);

} // namespace jitlens
