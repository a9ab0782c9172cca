#include "app/commands/command.h"

#include "app/commands/offscreen_application.h"
#include "model/base/input_error.h"
#include "model/queries/report_query.h"
#include "parsers/classpath/class_set.h"
#include "parsers/source/file_places.h"
#include "views/export/chart_output.h"
#include "views/export/findings_output.h"
#include "views/export/sarif_output.h"
#include "views/export/table_output.h"

#include <fmt/ostream.h>

#include <algorithm>

namespace jitlens {
namespace {

void writeFigures(Invocation& call, const Figures& figures)
{
    if (call.format() != u"png" && call.format() != u"svg") {
        RowOrder rows = rowsContaining(figures.table, {});
        rows.resize(std::min(rows.size(), call.limit()));
        return call.output([&](std::ostream& out) { writeTable(out, call.dataFormat(), figures.table, rows); });
    }
    if (!figures.chart)
        throw InputError(fmt::format("\"{}\" has no chart. Choose text, json or csv.", figures.table.title));
    const OffscreenApplication application;
    call.output([&](std::ostream& out) {
        writeChart(out, call.format() == u"png" ? ChartFormat::Png : ChartFormat::Svg, *figures.chart);
    });
}

// Of reports or scans. Null if none is named, and they have been listed.
template <typename All>
const typename All::value_type* choose(Invocation& call, const All& all, std::string_view command,
                                       std::string_view input)
{
    using Each = typename All::value_type;
    const auto given = call.arguments().positionalArguments();
    if (given.isEmpty()) {
        Table list = TableOf(std::vector<Each>(all.begin(), all.end()))
                         .column("name", "Name", &Each::name)
                         .column("title", "Title", &Each::title)
                         .table();
        list.title = fmt::format("jitlens {} NAME {}", command, input);
        writeFigures(call, {list});
        return nullptr;
    }
    const auto name = given.front().toStdString();
    const auto found = std::ranges::find_if(all, [&](const Each& each) { return each.name == name; });
    if (found == all.end())
        throw InputError(
            fmt::format("There is no {0} \"{1}\". Its name comes first; \"jitlens {0}\" lists them.", command, name));
    if (given.size() == 1)
        throw InputError(fmt::format("An argument is missing. Usage: jitlens {} {} {}", command, name, input));
    return &*found;
}

ExitStatus runFindings(Invocation& call)
{
    const FindingsRequest request = findingsRequestFor(call.listingFormat(), call.filter());
    const FindingsShown shown{call.limit(), call.arguments().isSet("all")};
    if (call.reportIfUnmatched(request.filter))
        return ExitStatus::NoMatch;
    const Run& run = call.run();
    run.classes().open();
    call.warnOfClassPath(run.classes());
    const FindingsResult result = queryFindings(run, request);
    std::optional<OffscreenApplication> application;
    if (call.listingFormat() == ListingFormat::Html)
        application.emplace();
    call.output([&](std::ostream& out) {
        if (call.format() != u"sarif")
            return writeFindings(out, call.listingFormat(), run, result, shown);
        FilePlaces places(run);
        writeFindingsSarif(out, result, shown, sarifPathsFor(call.logPath()),
                           [&](const Location& location) { return places.of(location); });
    });
    call.warn(result.warnings);
    return ExitStatus::Done;
}

ExitStatus runReport(Invocation& call)
{
    const Report* report = choose(call, reports(), "report", "LOG");
    if (!report)
        return ExitStatus::Done;
    const ReportRequest request{*report, call.filter()};
    if (call.reportIfUnmatched(termsThatLogMustMatch(call.run(), request)))
        return ExitStatus::NoMatch;
    const ReportResult result = queryReport(call.run(), request);
    call.warnOfClassPath(call.run().classes());
    writeFigures(call, result.figures);
    if (const auto profile = report->group == ProfileGroup ? call.run().profile() : nullptr)
        call.warn(profile->info().warnings);
    call.warn(result.warnings);
    return ExitStatus::Done;
}

// In the order of Scan::Option.
constexpr std::array<std::string_view, 4> ScanOptionNames{"", "over", "length", "sequence"};

ScanOptions optionsFor(const Scan& scan, const QCommandLineParser& arguments)
try {
    std::string text;
    for (std::size_t i = 1; i < ScanOptionNames.size(); ++i) {
        const auto name = QString::fromUtf8(QByteArrayView(ScanOptionNames[i]));
        if (i == toIndex(scan.option))
            text = arguments.value(name).toStdString();
        else if (arguments.isSet(name))
            throw InputError(
                fmt::format("The scan \"{}\" does not take --{}. Leave it out.", scan.name, ScanOptionNames[i]));
    }
    ScanOptions options = scan.options(text);
    for (const auto& pattern : arguments.values("method"))
        options.methods.push_back(pattern.toStdString());
    return options;
} catch (const OptionError& error) {
    throw InputError(fmt::format("--{}: {}", ScanOptionNames[toIndex(scan.option)], error.what()));
}

ExitStatus runScanCommand(Invocation& call)
{
    const Scan* scan = choose(call, scans(), "scan", "PATH...");
    if (!scan)
        return ExitStatus::Done;
    const ScanOptions options = optionsFor(*scan, call.arguments());
    ClassSet classes(call.arguments().positionalArguments().mid(1));
    const Figures result = runScan(*scan, options, classes);
    call.warn(result.table.warnings);
    writeFigures(call, result);
    return ExitStatus::Done;
}

} // namespace

std::vector<Command> analysisCommands()
{
    const QList<QCommandLineOption> limit{{"limit", "Only the first N.", "N"}};
    const QStringList formats{"text", "json", "csv", "png", "svg"};
    return {
        {"findings",
         "LOG",
         "List the problems, the most important first, with what to try.",
         {"text", "html", "json", "sarif"},
         limit + QList<QCommandLineOption>{{"all", "Also those that the samples show to cost next to nothing."}}
             + filterOptions(),
         runFindings},
        {"report", "[NAME] [LOG]", "Print a table or chart of the whole run; with no NAME, list them.", formats,
         limit + filterOptions(), runReport},
        {"scan", "[NAME] [PATH...]", "Print statistics of jars and class folders; with no NAME, list the scans.",
         formats,
         limit
             + QList<QCommandLineOption>{{"method", "Only matching methods.", "METHOD"},
                                         {"over", "For sizes: the bytes to exceed; 325 by default.", "N"},
                                         {"length", "For sequences: their length; 3 by default.", "N"},
                                         {"sequence", "For search: instructions, such as aload_0,getfield,*return.",
                                          "NAMES"}},
         runScanCommand},
    };
}

} // namespace jitlens
