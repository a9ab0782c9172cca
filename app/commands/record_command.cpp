#include "app/commands/command.h"

#include "app/platform/platform.h"
#include "app/recording/recorder.h"
#include "model/base/input_error.h"

#include <fmt/format.h>

#include <QDir>

namespace jitlens {
namespace {

void warn(const Invocation& call, const QStringList& warnings)
{
    for (const auto& warning : warnings)
        call.warn({warning.toStdString()});
}

ExitStatus runRecord(Invocation& call)
{
    constexpr int pollMilliseconds = 200;
    const auto& arguments = call.arguments();
    constexpr int longestInterval = 60'000;
    const auto interval = call.number("interval");
    if (interval > longestInterval)
        throw InputError(fmt::format("--interval takes at most {} milliseconds.", longestInterval));
    // From here on, a signal must not leave the recording half made.
    SignalRelay relay;
    Recorder recorder({.command = arguments.positionalArguments(),
                       .workingFolder = QDir::currentPath(),
                       .log = arguments.value("output"),
                       .assemblyPatterns = arguments.values("asm"),
                       .overwrites = arguments.isSet("force"),
                       .loadsAgent = !arguments.isSet("no-agent"),
                       .intervalMillis = interval,
                       .counts = arguments.isSet("count")});
    warn(call, recorder.warnings());

    QProcess process;
    recorder.setUp(process);
    process.setProcessChannelMode(QProcess::ForwardedChannels);
    process.setInputChannelMode(QProcess::ForwardedInputChannel);
    process.start();
    if (!process.waitForStarted(-1)) {
        recorder.finish();
        throw InputError(fmt::format("Cannot run {}: {}. A script needs a #! line.", process.program().toStdString(),
                                     process.errorString().toStdString()));
    }
    relay.passTo(process.processId());
    while (process.state() != QProcess::NotRunning && !process.waitForFinished(pollMilliseconds))
        recorder.linkNewLogs();
    relay.passTo(0);

    const RecordResult result = recorder.finish();
    for (const RecordedJvm& jvm : result.jvms) {
        const auto relative = QDir::current().relativeFilePath(jvm.log);
        call.say(fmt::format("recorded {}  {}", (relative.startsWith("..") ? jvm.log : relative).toStdString(),
                             jvm.description().toStdString()));
    }
    if (result.jvms.size() > 1)
        call.say("Each JVM has its own log. Name any of them, and choose the JVM with --jvm NAME. \"check --jvm "
                 "all\" checks them all.");
    warn(call, result.warnings);
    return toId<ExitStatus>(shellStatusOf(process));
}

} // namespace

Command recordCommand()
{
    return {
        .name = "record",
        .synopsis = "COMMAND...",
        .purpose = "Run a command, and record each JVM that it starts.",
        .options = {{{"o", "output"}, "The first JVM's log; by default jit-1.log, jit-2.log and so on.", "LOG"},
                    {"asm", "Have the JVM print matching methods' code, with its comments. Can be repeated.", "METHOD"},
                    {"interval", "Milliseconds of CPU time between samples; 8 by default, and 0 for none.", "MS"},
                    {"count",
                     "Count how often each instruction runs. Such a run has no C2, and is several times slower."},
                    {"no-agent", "Do not load the agent, which keeps machine code, classes and samples."},
                    {"force", "Replace an earlier recording of that name."}},
        .run = runRecord,
        .wrapsProgram = true,
        .takesCommonOptions = false};
}

} // namespace jitlens
