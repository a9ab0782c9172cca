#include "parsers/run/completed_log.h"

#include "model/base/input_error.h"
#include "parsers/jits/graal_log.h"
#include "parsers/jits/guest_code.h"
#include "parsers/jits/openj9_log.h"
#include "parsers/jits/printed_inlining.h"
#include "parsers/recording/recording_folder.h"

#include <QDir>

namespace jitlens {
namespace {

bool hasGuestCode(const JitLog& log)
{
    return std::ranges::any_of(log.compilations(),
                               [](const Compilation& each) { return each.guestName != StringId::Empty; });
}

bool hasGraalCode(const JitLog& log)
{
    return std::ranges::count(log.compilations(), Compiler::Jvmci, &Compilation::compiler) > 0;
}

TruffleTrace readGivenTrace(const QString& path, const ReadOptions& options)
{
    const LogInput input = openLogInput(path, options);
    if (input.kind != LogKind::TruffleTrace)
        throw InputError(input.name
                         + " is not a Truffle trace. Give what the engine writes with --engine.TraceCompilation.");
    return readTruffleTrace(input, options);
}

QString recordedOptimizationLog(const JitLog& log, const QString& path)
{
    const auto recording = hasGraalCode(log) ? recordingOf(log.vm(), QFileInfo(path).absolutePath()) : std::nullopt;
    if (!recording || !QFileInfo(recording->optimizationLog()).isDir())
        return {};
    const QString own = recording->optimizationLog() + u'/' + QString::number(log.vm().process);
    return QFileInfo(own).isDir() ? own : recording->optimizationLog();
}

} // namespace

bool needsCompleting(const JitLog& log, const RunAdditions& additions)
{
    const LogFormat& format = log.format();
    return (format.isText() && (!format.isHotSpotText() || format.textHasInlining)) || hasGraalCode(log)
           || !additions.optimizationLog.isEmpty() || !additions.truffleTrace.isEmpty();
}

std::shared_ptr<const JitLog> completedLog(const QString& path, const LoadedLog& loaded, const RunAdditions& additions,
                                           ClassSource& classes, const ReadOptions& options)
{
    auto log = loaded.log;
    const LogFormat format = log->format();
    const LogInput input{.file = loaded.file, .name = path == u"-" ? "Standard input" : path.toStdString()};
    if (format != HotSpotXml && !(additions.optimizationLog.isEmpty() && additions.truffleTrace.isEmpty())) {
        throw InputError(input.name
                         + " is not the log of -XX:+LogCompilation, which Graal's optimization log or a "
                           "Truffle trace is added to. Open the hotspot_pid<N>.log of that run.");
    }
    if (format.text == LogText::Truffle)
        return withGuestCode(*log, readTruffleTrace(input, options));
    if (format.text == LogText::OpenJ9)
        return readOpenJ9Log(*log, input, classes, options);
    if (format.textHasInlining)
        return withPrintedInlining(*log, input, classes, options);

    const QString decisions =
        additions.optimizationLog.isEmpty() ? recordedOptimizationLog(*log, path) : additions.optimizationLog;
    if (!decisions.isEmpty())
        log = withOptimizationLog(*log, decisions, classes, options);
    if (!additions.truffleTrace.isEmpty())
        return withGuestCode(*log, readGivenTrace(additions.truffleTrace, options));
    return hasGuestCode(*log) ? withGuestCode(*log, {}) : log;
}

} // namespace jitlens
