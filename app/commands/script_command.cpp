#include "app/commands/command.h"
#include "app/platform/platform.h"
#include "app/scripts/script_process.h"
#include "app/scripts/script_run.h"
#include "model/base/input_error.h"
#include "model/text/wording.h"
#include "parsers/run/run_reader.h"
#include "views/export/table_output.h"

#include <QCoreApplication>
#include <QThread>

namespace jitlens {
namespace {

// Until the JVM closes its log, a rerun replaces it, or the user presses Ctrl+C.
void follow(Invocation& call, RunReader& reader, SharedRun run, ScriptRun& script, ScriptWatch& watch,
            const std::ostream& out)
{
    constexpr int pollMilliseconds = 200;
    script.catchUp(run);
    while (out && !run->log().isClosed() && !isAskedToEnd()) {
        const auto change = reader.change();
        if (change == LogReader::Change::Replaced)
            return call.warn({"A new run has overwritten the log, so the script ends here."});
        if (change == LogReader::Change::Grown) {
            watch.whileReadingLog([&] { run = reader.readOn(*run, call.additions()); });
            script.catchUp(run);
        } else {
            QThread::msleep(pollMilliseconds);
        }
    }
    call.warn(run->log().warnings());
}

ExitStatus runInThisProcess(Invocation& call)
{
    ScriptWatch watch;
    const Script script = readScript(call.arguments().positionalArguments().front());
    const Filter scope = call.filter();
    std::optional<RunReader> reader;
    if (call.arguments().isSet("follow"))
        reader.emplace(call.logPath());
    else if (call.reportIfUnmatched(scope))
        return ExitStatus::NoMatch;
    SharedRun run;
    watch.whileReadingLog([&] { run = reader ? reader->read(call.additions()) : call.sharedRun(); });
    if (reader)
        call.tellOfMeasurements(*run);
    // A terminal's Ctrl+C comes twice: directly, and through the parent.
    if (reader)
        listenForEndRequests(SecondRequest::IsIgnored);
    // What the class path lacks can be the cause of what the script then warns of.
    const auto warn = [&](const std::string& message) {
        call.warnOfClassPath(run->classes());
        call.warn({message});
    };

    call.output([&](std::ostream& out) {
        std::optional<ScriptRun> scriptRun;
        // At once, so that a crash loses nothing. A script that no one can hear any more ends.
        const auto send = [&] {
            if (!out.flush())
                scriptRun->interrupt();
        };
        const auto print = [&](const std::string& text) {
            out << printableLines(text) << '\n';
            send();
        };
        const auto printTable = [&](const Table& table, const Json& /*rows*/) {
            writeTable(out, DataFormat::Text, table, rowsContaining(table, {}));
            send();
        };
        scriptRun.emplace(run, scope, ScriptOutput{print, printTable, warn});
        scriptRun->onStep([&] { watch.noteStep(); });
        scriptRun->start(script);
        if (reader)
            follow(call, *reader, run, *scriptRun, watch, out);
        watch.noteLastStep();
        scriptRun->finish();
    });
    call.warnOfClassPath(run->classes());
    return ExitStatus::Done;
}

QStringList spelledAgain(const QCommandLineParser& arguments)
{
    QStringList words;
    auto names = arguments.optionNames();
    names.removeDuplicates();
    for (const auto& name : names) {
        const QString option = (name.size() == 1 ? "-" : "--") + name;
        const auto values = arguments.values(name);
        if (values.isEmpty())
            words << option;
        for (const auto& value : values)
            words << option << value;
    }
    return words << "--" << arguments.positionalArguments();
}

// The child is the same command, with the same standard input and output.
ExitStatus runInChildProcess(Invocation& call)
{
    constexpr int pollMilliseconds = 50;
    QProcess child;
    child.setProcessChannelMode(QProcess::ForwardedChannels);
    child.setInputChannelMode(QProcess::ForwardedInputChannel);
    if (call.arguments().isSet("follow"))
        listenForEndRequests();
    startScriptProcess(child, QStringList{"run"} + spelledAgain(call.arguments()));
    while (child.state() != QProcess::NotRunning && !isAskedToEnd())
        child.waitForFinished(pollMilliseconds);
    passEndRequestTo(child);
    child.waitForFinished(-1);

    shareEndFromOutside(child);
    if (const auto message = whyScriptDied(child, call.arguments().positionalArguments().front()); !message.isEmpty())
        throw InputError(message.toStdString());
    return static_cast<ExitStatus>(child.exitCode());
}

ExitStatus runScript(Invocation& call)
{
    int noArguments = 0;
    const QCoreApplication application(noArguments, nullptr);
    return isScriptProcess() ? runInThisProcess(call) : runInChildProcess(call);
}

} // namespace

Command scriptCommand()
{
    return {
        "run",
        "SCRIPT LOG",
        "Run a script of yours, in JavaScript, on a log.",
        {},
        QList<QCommandLineOption>{{"follow", "Go on with what a running JVM adds, until it exits or you press Ctrl+C."}}
            + filterOptions(),
        runScript};
}

} // namespace jitlens
