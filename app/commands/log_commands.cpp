#include "app/commands/command.h"

#include "app/commands/jvm_choice.h"
#include "model/log/method_pattern.h"
#include "views/export/listing_export.h"
#include "views/export/log_output.h"

#include <fmt/ranges.h>

namespace jitlens {
namespace {

ExitStatus runSummary(Invocation& call)
{
    const JitLog& log = call.run().log();
    const AgentSummary agent = call.run().agentSummary();
    call.warn(agent.warnings);
    const auto profile = call.run().profile();
    if (profile)
        call.warn(profile->info().warnings);
    call.output([&](std::ostream& out) { writeSummary(out, call.dataFormat(), log, agent, profile.get()); });
    return ExitStatus::Done;
}

ExitStatus runMethods(Invocation& call)
{
    const JitLog& log = call.run().log();
    const auto methods = matchingMethods(log, call.pattern());
    if (methods.empty() && call.arguments().positionalArguments().size() > 1)
        return call.reportUnknownMethod(call.pattern());
    call.output([&](std::ostream& out) { writeMethods(out, call.dataFormat(), call.run(), methods); });
    return ExitStatus::Done;
}

ExitStatus reportNoListing(Invocation& call)
{
    constexpr std::size_t mostIds = 20;
    const JitLog& log = call.run().log();
    if (matchingMethods(log, call.pattern()).empty())
        return call.reportUnknownMethod(call.pattern());
    auto ids = compileIdsFor(log, call.pattern());
    ids.resize(std::min(ids.size(), mostIds));
    return call.reportNoMatch(QString::fromStdString(
        fmt::format("Compilation {} holds no method that matches \"{}\".{}", *call.number("compile-id"), call.pattern(),
                    ids.empty() ? "" : fmt::format(" These do: {}.", fmt::join(ids, ", ")))));
}

ExitStatus runAnnotate(Invocation& call)
{
    const auto compileId = call.number("compile-id");
    const PaneChoice panes{call.arguments().isSet("source"), call.arguments().isSet("asm"), call.syntax(),
                           compileId.has_value()};
    const Run& run = call.run();
    auto choices = chooseListings(run.log(), call.pattern(), compileId);
    // What another JVM of the recording compiled is not to be passed off as never run.
    if (choices.empty() && !compileId && otherJvmsWithMethod(run, call.pattern()).empty())
        choices = chooseFromClassFiles(run, call.pattern());
    if (!compileId)
        choices = withSampledMethods(run, call.pattern(), std::move(choices));
    if (choices.empty())
        return reportNoListing(call);
    run.classes().open();
    call.output([&](std::ostream& out) { exportListings(out, call.listingFormat(), run, choices, panes); });
    call.warnOfClassPath(run.classes());
    return ExitStatus::Done;
}

ExitStatus runAsm(Invocation& call)
{
    const auto compileId = call.number("compile-id");
    const Syntax syntax = call.syntax();
    const Run& run = call.run();
    const auto choices = preferMachineCode(run.log(), chooseListings(run.log(), call.pattern(), compileId));
    if (choices.empty())
        return reportNoListing(call);
    std::vector<std::string> warnings;
    call.output([&](std::ostream& out) { warnings = exportAssembly(out, call.listingFormat(), run, choices, syntax); });
    call.warn(warnings);
    return ExitStatus::Done;
}

ExitStatus runEvents(Invocation& call)
{
    const EventsRequest request{call.filter(), call.arguments().isSet("all")};
    if (call.reportIfUnmatched(request.filter))
        return ExitStatus::NoMatch;
    std::vector<std::string> warnings;
    call.output([&](std::ostream& out) { warnings = writeEvents(out, call.dataFormat(), call.run(), request); });
    call.warnOfClassPath(call.run().classes());
    call.warn(warnings);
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
