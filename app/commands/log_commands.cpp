#include "app/commands/command.h"

#include "app/commands/offscreen_application.h"
#include "app/recording/jvm_choice.h"
#include "model/base/input_error.h"
#include "model/log/method_pattern.h"
#include "model/queries/inspection_query.h"
#include "model/text/wording.h"
#include "views/export/graph_output.h"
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
    const bool hasPattern = call.arguments().positionalArguments().size() > 1;
    if (methods.empty() && hasPattern)
        return call.reportUnknownMethod(call.pattern());
    call.output([&](std::ostream& out) { writeMethods(out, call.dataFormat(), call.run(), methods, hasPattern); });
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
                           compileId.has_value(), call.arguments().isSet("plumbing")};
    const Run& run = call.run();
    auto choices = chooseListings(run.log(), call.pattern(), compileId);
    // What another JVM of the recording compiled is not to be passed off as never run.
    if (choices.empty() && !compileId && otherJvmsWithMethod(run, call.pattern()).empty())
        choices = chooseFromClassFiles(run, call.pattern());
    if (!compileId)
        choices = withMethodsThatRan(run, call.pattern(), std::move(choices));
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
    if (call.arguments().positionalArguments().size() == 1 && !compileId) {
        const HottestLoop loop = queryHottestLoop(run, syntax);
        call.output([&](std::ostream& out) { exportHottestLoop(out, call.listingFormat(), run, loop); });
        return ExitStatus::Done;
    }
    const auto choices = preferMachineCode(run.log(), chooseListings(run.log(), call.pattern(), compileId));
    if (choices.empty())
        return reportNoListing(call);
    std::vector<std::string> warnings;
    call.output([&](std::ostream& out) { warnings = exportAssembly(out, call.listingFormat(), run, choices, syntax); });
    call.warn(warnings);
    return ExitStatus::Done;
}

CodeGraph graphOfChoice(Invocation& call, const ListingChoice& choice)
{
    const Run& run = call.run();
    if (!call.arguments().isSet("asm")) {
        Listing listing = choice.id && !choice.frame ? run.listings().build(*choice.id)
                                                     : run.listings().build(choice.method, choice.frame);
        return queryBytecodeGraph(run, withSamples(run, withRemarks(run, std::move(listing))));
    }
    const auto [code, missing] = namedMachineCodeOf(run, choice.method, choice.frame, call.syntax());
    if (!code)
        throw InputError(missing.reason + (missing.flags.empty() ? "" : " Run with " + missing.flags));
    return queryMachineGraph(run, code);
}

ExitStatus runGraph(Invocation& call)
{
    constexpr std::size_t mostNamed = 5;
    const JitLog& log = call.run().log();
    const auto compileId = call.number("compile-id");
    auto choices = chooseListings(log, call.pattern(), compileId);
    if (call.arguments().isSet("asm"))
        choices = preferMachineCode(log, std::move(choices));
    else if (choices.empty() && !compileId && otherJvmsWithMethod(call.run(), call.pattern()).empty())
        choices = chooseFromClassFiles(call.run(), call.pattern());
    if (choices.empty())
        return reportNoListing(call);
    if (choices.size() > 1) {
        std::vector<std::string> names(choices.size());
        std::ranges::transform(choices, names.begin(), [](const ListingChoice& each) { return each.method.exact(); });
        throw InputError(fmt::format("A graph is of one method, and \"{}\" matches {}. Name one of them.",
                                     call.pattern(), someOf(names, mostNamed)));
    }
    const CodeGraph graph = graphOfChoice(call, choices.front());
    if (call.format() == u"svg") {
        const OffscreenApplication application;
        call.output([&](std::ostream& out) { writeGraphSvg(out, log, graph); });
    } else {
        call.output(
            [&](std::ostream& out) { (call.format() == u"dot" ? writeGraphDot : writeGraphJson)(out, log, graph); });
    }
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
    const QCommandLineOption syntax = syntaxOption();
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
          QCommandLineOption("asm", "Add the machine code."),
          QCommandLineOption("plumbing", "Show the JDK's generated code behind lambdas and method handles."), syntax},
         runAnnotate},
        {"asm",
         "LOG [METHOD]",
         "Print machine code with its bytecode; with no METHOD, the hottest loop.",
         {"text", "html", "json"},
         {compilation, syntax},
         runAsm},
        {"graph",
         "LOG METHOD",
         "Print the control flow of a method's bytecode or machine code.",
         {"json", "dot", "svg"},
         {compilation, QCommandLineOption("asm", "Of the machine code."), syntax},
         runGraph},
        {"events",
         "LOG",
         "Print each decision and fired trap, one on a line.",
         {"jsonl", "csv"},
         QList<QCommandLineOption>{{"all", "Add the decisions that were overruled."}} + filterOptions(),
         runEvents},
    };
}

} // namespace jitlens
