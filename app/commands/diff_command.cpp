#include "app/commands/command.h"

#include "model/queries/diff_query.h"
#include "views/export/diff_markdown.h"

#include <QFileInfo>

namespace jitlens {
namespace {

ExitStatus runDiff(Invocation& call)
{
    const auto given = call.arguments().positionalArguments();
    DiffRequest request{.compileIds = {call.number("old-id"), call.number("new-id")}};
    if (given.size() > 2)
        request.pattern = given[2].toStdString();
    request.filter = call.filter();
    for (const auto& path : call.arguments().values("baseline")) {
        if (path != given[Old])
            request.otherBaselines.emplace_back([&call, path] { return call.openOther(call.logOfChosenJvm(path)); });
    }
    if (request.isOfCompilations() && !request.otherBaselines.empty())
        throw InputError(
            "--old-id and --new-id compare two compilations, so they take one baseline. Leave out the others.");
    const auto limit = call.limit();
    const SharedRun before = call.openOther(call.logOfChosenJvm(given[Old]));
    const Run& after = call.run();
    const auto warnOfClassPaths = [&] {
        call.warnOfClassPath(before->classes());
        call.warnOfClassPath(after.classes());
    };

    const auto result = queryDiff(*before, after, request);
    warnOfClassPaths();
    if (!result && request.isOfCompilations())
        return call.reportNoMatch(QStringLiteral("Those compilations have no matching method in common. \"jitlens "
                                                 "report story LOG --method METHOD\" lists a method's ids."));
    if (!result)
        return call.reportUnknownMethod(*request.pattern);
    call.warn(result->diff.notes);
    const DiffReport report{*result->comparison, result->diff, {before->fileName(), after.fileName()},
                            result->listings,    limit,        call.arguments().isSet("all")};
    call.output([&](std::ostream& out) {
        if (call.format() == u"markdown")
            writeDiffMarkdown(out, report);
        else
            writeDiff(out, call.listingFormat(), report);
    });
    warnOfClassPaths();
    return ExitStatus::Done;
}

// "diff NEW [METHOD] --baseline OLD" leaves OLD out.
QString impliedOldLog(const QCommandLineParser& arguments)
{
    const auto given = arguments.positionalArguments();
    const bool hasTwoLogs = given.size() > 2 || given.value(1) == u"-" || QFileInfo(given.value(1)).isFile();
    return hasTwoLogs || given.isEmpty() ? QString() : arguments.values("baseline").value(0);
}

} // namespace

Command diffCommand()
{
    return {
        .name = "diff",
        .synopsis = "OLD NEW [METHOD]",
        .purpose = "List what changed between two logs; with METHOD, side by side too.",
        .formats = {"text", "html", "json", "markdown"},
        .options =
            QList<QCommandLineOption>{
                {"old-id", "Compare this compilation of OLD, which can be the same log as NEW.", "N"},
                {"new-id", "Compare this compilation of NEW.", "N"},
                {"baseline",
                 "Another run of the old code; can replace OLD. A change counts only if NEW differs from all old runs.",
                 "LOG"},
                {"all", "List the changes that are set apart, too."},
                {"limit", "Only the first N changes.", "N"}}
            + filterOptions(),
        .run = runDiff,
        .impliedFirstArgument = impliedOldLog};
}

} // namespace jitlens
