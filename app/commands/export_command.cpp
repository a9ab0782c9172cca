#include "app/commands/command.h"

#include "app/commands/offscreen_application.h"
#include "model/base/input_error.h"
#include "model/text/wording.h"
#include "views/export/run_export.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

ExitStatus runExport(Invocation& call)
{
    const auto& arguments = call.arguments();
    if (!arguments.isSet("output"))
        throw InputError("Name the file to write: jitlens export LOG -o FILE.html");
    RunExportRequest request{
        .hasSource = !arguments.isSet("no-source"), .syntax = call.syntax(), .filter = call.filter()};
    if (const auto limit = call.number("limit"))
        request.mostHotMethods = *limit;
    if (call.reportIfUnmatched(request.filter))
        return ExitStatus::NoMatch;
    const Run& run = call.run();
    for (const auto& given : arguments.positionalArguments().mid(1)) {
        const auto pattern = given.toStdString();
        const auto choices = withMethodsThatRan(run, pattern, chooseListings(run.log(), pattern));
        if (choices.empty())
            return call.reportUnknownMethod(pattern);
        request.chosen.insert(request.chosen.end(), choices.begin(), choices.end());
    }
    run.classes().open();
    const OffscreenApplication application;
    RunExportContents contents;
    call.output([&](std::ostream& out) { contents = exportRun(out, run, request); });
    call.warnOfClassPath(run.classes());
    call.say(fmt::format("wrote {} with {} and {}", arguments.value("output").toStdString(),
                         counted(contents.listings, "listing"),
                         request.hasSource ? fmt::format("source from {} (--no-source leaves it out)",
                                                         counted(contents.sourceFiles.size(), "file"))
                                           : "no source"));
    return ExitStatus::Done;
}

} // namespace

Command exportCommand()
{
    return {.name = "export",
            .synopsis = "LOG [METHOD...]",
            .purpose = "Write one HTML file in which to explore the run, with its hot methods and these.",
            .formats = {"html"},
            .options = QList<QCommandLineOption>{{"limit", "The code of so many hot methods; 100 by default.", "N"},
                                                 {"no-source", "Leave all source out."},
                                                 syntaxOption()}
                       + filterOptions(),
            .run = runExport};
}

} // namespace jitlens
