#include "app/commands/command.h"

#include "model/log/method_history.h"
#include "model/log/method_pattern.h"
#include "parsers/input_error.h"
#include "parsers/source/source_path.h"
#include "views/export/listing_export.h"
#include "views/export/log_reports.h"

#include <fmt/ranges.h>

#include <QFileInfo>

#include <set>

namespace jitlens {
namespace {

DataFormat dataFormat(const Invocation& call)
{
    return call.format() == u"text" ? DataFormat::Text : call.format() == u"csv" ? DataFormat::Csv : DataFormat::Json;
}

ExitStatus runSummary(Invocation& call)
{
    const JitLog& log = *call.log();
    call.output([&](std::ostream& out) { writeSummary(out, dataFormat(call), log); });
    return ExitStatus::Done;
}

ExitStatus runMethods(Invocation& call)
{
    const JitLog& log = *call.log();
    const auto methods = matchingMethods(log, call.pattern());
    if (methods.empty() && call.arguments().positionalArguments().size() > 1)
        return call.reportNoMatch(call.pattern());
    call.output([&](std::ostream& out) { writeMethods(out, dataFormat(call), log, methods); });
    return ExitStatus::Done;
}

ExitStatus reportNoListing(Invocation& call)
{
    constexpr std::size_t mostIds = 20;
    const JitLog& log = *call.log();
    const auto methods = matchingMethods(log, call.pattern());
    if (methods.empty())
        return call.reportNoMatch(call.pattern());
    std::vector<int> ids;
    for (const MethodId method : methods) {
        for (const CompilationId id : log.compilationsOf(method))
            ids.push_back(log.compilation(id).compileId);
        if (const auto frame = bestFrame(log, method); frame && frame->frame != FrameId::Root)
            ids.push_back(log.compilation(frame->compilation).compileId);
    }
    ids.resize(std::min(ids.size(), mostIds));
    return call.reportNoMatch(QString::fromStdString(
        fmt::format("Compilation {} holds no method that matches \"{}\".{}", *call.compileId(), call.pattern(),
                    ids.empty() ? "" : fmt::format(" These do: {}.", fmt::join(ids, ", ")))));
}

ListingFormat listingFormat(const Invocation& call)
{
    return call.format() == u"html"   ? ListingFormat::Html
           : call.format() == u"json" ? ListingFormat::Json
           : call.usesColor()         ? ListingFormat::ColoredText
                                      : ListingFormat::Text;
}

ExitStatus runAnnotate(Invocation& call)
{
    const auto compileId = call.compileId();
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
        exportListings(out, listingFormat(call), panes, choices, logFile.fileName().toStdString());
    });
    call.warn(classPath->warnings());
    return ExitStatus::Done;
}

ExitStatus runAsm(Invocation& call)
{
    const auto compileId = call.compileId();
    auto assembly = call.assembly();
    const auto choices = chooseListings(*call.log(), call.pattern(), compileId);
    if (choices.empty())
        return reportNoListing(call);
    std::vector<std::string> warnings;
    call.output([&](std::ostream& out) {
        warnings = exportAssembly(out, listingFormat(call), assembly, choices,
                                  QFileInfo(call.logPath()).fileName().toStdString());
    });
    call.warn(warnings);
    return ExitStatus::Done;
}

// The positions in `names` of an option's comma-separated values; all of them if it is not given.
template <typename Names>
std::set<std::size_t> chosenNames(const Invocation& call, const QString& option, const Names& names)
{
    std::set<std::size_t> chosen;
    for (std::size_t i = 0; i < names.size() && !call.arguments().isSet(option); ++i)
        chosen.insert(i);
    for (const auto& value :
         call.arguments().isSet(option) ? call.arguments().values(option).join(u',').split(u',') : QStringList()) {
        const auto found = std::find(names.begin(), names.end(), value.toLower().toStdString());
        if (found == names.end() || value.isEmpty()) {
            throw InputError(
                fmt::format("There is no {} \"{}\". Choose from {}.", option.toStdString(), value.toStdString(),
                            fmt::join(names.begin() + (names.front().empty() ? 1 : 0), names.end(), ", ")));
        }
        chosen.insert(found - names.begin());
    }
    return chosen;
}

ExitStatus runEvents(Invocation& call)
{
    const auto kinds = chosenNames(call, "kind", EventKindNames);
    const auto compilers = chosenNames(call, "compiler", CompilerNames);
    const auto compileId = call.compileId();
    const bool wantsOverruled = call.arguments().isSet("all");
    const JitLog& log = *call.log();

    if (compileId && std::none_of(log.compilations().begin(), log.compilations().end(), [&](const Compilation& each) {
            return each.compileId == compileId;
        }))
        return call.reportNoMatch(
            QStringLiteral("The log has no compilation %1. \"jitlens methods\" lists ids.").arg(*compileId));
    std::set<MethodId> methods;
    for (const auto& pattern : call.arguments().values("method")) {
        const auto matches = matchingMethods(log, pattern.toStdString());
        if (matches.empty())
            return call.reportNoMatch(pattern.toStdString());
        methods.insert(matches.begin(), matches.end());
    }
    call.output([&](std::ostream& out) {
        writeEvents(out, dataFormat(call), log, [&](const EventView& view) {
            return (wantsOverruled || view.event->isFinal()) && kinds.contains(toIndex(view.event->kind))
                   && compilers.contains(toIndex(view.compilation->compiler))
                   && (!compileId || view.compilation->compileId == compileId)
                   && (methods.empty() || methods.contains(view.site().method));
        });
    });
    return ExitStatus::Done;
}

} // namespace

const std::vector<Command>& commands()
{
    static const QCommandLineOption compilation("compile-id", "Show this compilation instead of each method's best.",
                                                "N");
    static const QCommandLineOption syntax("syntax", "Of x86 machine code: intel, the default, or att.", "NAME",
                                           "intel");
    static const std::vector<Command> all{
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
         {{"all", "Add the decisions that were overruled."},
          {"method", "Only events whose site is in a matching method. Can be repeated.", "METHOD"},
          {"kind", "Only these kinds, separated by commas: inline_fail,deopt.", "KINDS"},
          {"compiler", "Only this compiler: c1, c2 or jvmci.", "NAME"},
          {"compile-id", "Only this compilation.", "N"}},
         runEvents},
    };
    return all;
}

} // namespace jitlens
