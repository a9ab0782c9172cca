#include "app/commands/command.h"

#include "model/log/method_history.h"
#include "model/log/method_pattern.h"
#include "parsers/source/source_path.h"
#include "views/export/listing_export.h"

#include <fmt/ranges.h>

#include <QFileInfo>

namespace jitlens {
namespace {

ExitStatus runSummary(Invocation& call)
{
    const JitLog& log = *call.log();
    call.output([&](std::ostream& out) { writeSummary(out, call.dataFormat(), log); });
    return ExitStatus::Done;
}

ExitStatus runMethods(Invocation& call)
{
    const JitLog& log = *call.log();
    const auto methods = matchingMethods(log, call.pattern());
    if (methods.empty() && call.arguments().positionalArguments().size() > 1)
        return call.reportUnknownMethod(call.pattern());
    call.output([&](std::ostream& out) { writeMethods(out, call.dataFormat(), log, methods); });
    return ExitStatus::Done;
}

ExitStatus reportNoListing(Invocation& call)
{
    constexpr std::size_t mostIds = 20;
    const JitLog& log = *call.log();
    const auto methods = matchingMethods(log, call.pattern());
    if (methods.empty())
        return call.reportUnknownMethod(call.pattern());
    std::vector<int> ids;
    for (const MethodId method : methods) {
        for (const CompilationId id : log.compilationsOf(method))
            ids.push_back(log.compilation(id).compileId);
        if (const auto frame = bestFrame(log, method); frame && frame->frame != FrameId::Root)
            ids.push_back(log.compilation(frame->compilation).compileId);
    }
    ids.resize(std::min(ids.size(), mostIds));
    return call.reportNoMatch(QString::fromStdString(
        fmt::format("Compilation {} holds no method that matches \"{}\".{}", *call.number("compile-id"), call.pattern(),
                    ids.empty() ? "" : fmt::format(" These do: {}.", fmt::join(ids, ", ")))));
}

ExitStatus runAnnotate(Invocation& call)
{
    const auto compileId = call.number("compile-id");
    auto assembly = call.assembly();
    const JitLog& log = *call.log();
    const auto choices = chooseListings(log, call.pattern(), compileId);
    if (choices.empty())
        return reportNoListing(call);

    const QFileInfo logFile(call.logPath());
    const auto classPath = std::make_shared<ClassPath>(log, logFile.absolutePath(), call.additions());
    ListingBuilder builder(call.log(), classPath);
    SourcePath sources(call.additions().sourcePaths, logFile.absolutePath());
    const ExportPanes panes{builder, call.arguments().isSet("source") ? &sources : nullptr,
                            call.arguments().isSet("asm") ? &assembly : nullptr};
    call.output([&](std::ostream& out) {
        exportListings(out, call.listingFormat(), panes, choices, logFile.fileName().toStdString());
    });
    call.warn(classPath->warnings());
    return ExitStatus::Done;
}

ExitStatus runAsm(Invocation& call)
{
    const auto compileId = call.number("compile-id");
    auto assembly = call.assembly();
    const auto choices = chooseListings(*call.log(), call.pattern(), compileId);
    if (choices.empty())
        return reportNoListing(call);
    std::vector<std::string> warnings;
    call.output([&](std::ostream& out) {
        warnings = exportAssembly(out, call.listingFormat(), assembly, choices,
                                  QFileInfo(call.logPath()).fileName().toStdString());
    });
    call.warn(warnings);
    return ExitStatus::Done;
}

ExitStatus runEvents(Invocation& call)
{
    const Filter filter = call.filter();
    if (call.reportIfUnmatched(filter))
        return ExitStatus::NoMatch;
    const bool wantsOverruled = call.arguments().isSet("all");
    Probes probes(call.log(), call.classOpener(call.log()));
    Selector selector(filter, probes);
    call.output([&](std::ostream& out) {
        writeEvents(out, call.dataFormat(), *call.log(), [&](const EventView& view) {
            return (wantsOverruled || view.event->isFinal()) && selector.passes(view);
        });
    });
    call.warn(probes.warnings());
    return ExitStatus::Done;
}

} // namespace

std::vector<Command> logCommands()
{
    const QCommandLineOption compilation("compile-id", "Show this compilation instead of each method's best.", "N");
    const QCommandLineOption syntax("syntax", "Of x86 machine code: intel, the default, or att.", "NAME", "intel");
    return {
        {"summary", "LOG", "Count a log's compilations and events.", {"text", "json"}, {}, runSummary},
        {"methods",
         "LOG [METHOD]",
         "List the methods that were compiled or inlined.",
         {"text", "json", "csv"},
         {},
         runMethods},
        {"annotate",
         "LOG METHOD",
         "Print bytecode with the JIT's decisions beside it.",
         {"text", "html", "json"},
         {compilation, QCommandLineOption("source", "Add the source, with a summary on each line."),
          QCommandLineOption("asm", "Add the machine code."), syntax},
         runAnnotate},
        {"asm",
         "LOG METHOD",
         "Print machine code with the bytecode that it came from.",
         {"text", "html", "json"},
         {compilation, syntax},
         runAsm},
        {"events",
         "LOG",
         "Print each decision and fired trap, one on a line.",
         {"jsonl", "csv"},
         QList<QCommandLineOption>{{"all", "Add the decisions that were overruled."}} + filterOptions(),
         runEvents},
    };
}

} // namespace jitlens
