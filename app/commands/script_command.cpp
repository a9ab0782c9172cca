#include "app/commands/command.h"
#include "app/platform.h"
#include "app/scripts/script_run.h"
#include "model/text/wording.h"
#include "views/export/table_output.h"

#include <QCoreApplication>
#include <QThread>

namespace jitlens {
namespace {

// Until the JVM closes its log, a rerun replaces it, or the user presses Ctrl+C.
void follow(Invocation& call, LogReader& reader, std::shared_ptr<const JitLog> log, ScriptRun& run, std::ostream& out)
{
    constexpr int pollMilliseconds = 200;
    listenForEndRequests();
    for (run.catchUp(log); out.flush() && !log->isClosed() && !isAskedToEnd();) {
        const auto change = reader.change();
        if (change == LogReader::Change::Replaced)
            return call.warn({"A new run has overwritten the log, so the script ends here."});
        if (change == LogReader::Change::Grown)
            run.catchUp(log = reader.read().log);
        else
            QThread::msleep(pollMilliseconds);
    }
    call.warn(log->warnings());
}

ExitStatus runScript(Invocation& call)
{
    const Script script = readScript(call.arguments().positionalArguments().front());
    const Filter scope = call.filter();
    std::optional<LogReader> reader;
    if (call.arguments().isSet("follow"))
        reader.emplace(call.logPath());
    else if (call.reportIfUnmatched(scope))
        return ExitStatus::NoMatch;
    const LoadedLog loaded = reader ? reader->read() : call.loaded();

    int noArguments = 0;
    const QCoreApplication application(noArguments, nullptr);
    call.output([&](std::ostream& out) {
        ScriptRun run(
            loaded.log, call.classOpener(loaded.log), loaded.openText, scope,
            {.print = [&](const std::string& text) { out << printableLines(text) << '\n'; },
             .table = [&](const Table& table) { writeTable(out, DataFormat::Text, table, rowsContaining(table, {})); },
             .warn = [&](const std::string& message) { call.warn({message}); }});
        run.start(script);
        if (reader)
            follow(call, *reader, loaded.log, run, out);
        run.finish();
    });
    return ExitStatus::Done;
}

} // namespace

Command scriptCommand()
{
    return {
        "run",
        "SCRIPT LOG",
        "Run a JavaScript instrument over a log.",
        {},
        QList<QCommandLineOption>{{"follow", "Go on with what a running JVM adds, until it exits or you press Ctrl+C."}}
            + filterOptions(),
        runScript};
}

} // namespace jitlens
