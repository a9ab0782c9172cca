#include "views/export/findings_output.h"

#include "model/log/jvm_options.h"
#include "model/text/wording.h"
#include "views/export/chart_output.h"
#include "views/export/html_page.h"
#include "views/export/json_output.h"
#include "views/export/terminal_text.h"
#include "views/export/time_spent_html.h"

#include <fmt/ostream.h>

#include <algorithm>

namespace jitlens {
namespace {

// More would make a file too large for a ticket.
constexpr std::size_t MostListings = 20;

Json toJson(const JitLog& log, const Finding& finding, const FindingSource& source)
{
    Json json{{"rule", finding.rule->name}};
    if (finding.method)
        json["method"] = finding.method->exact();
    if (finding.bci)
        json["bci"] = *finding.bci;
    if (finding.callee)
        json["callee"] = finding.callee->exact();
    json["message"] = finding.wording.title + ". " + finding.wording.evidence;
    json["advice"] = finding.wording.advice;
    json["flags"] = finding.flags;
    json["count"] = finding.count;
    json["mine"] = finding.isMine;
    if (finding.location && finding.location->frame)
        json["compile_id"] = log.compilation(finding.location->frame->compilation).compileId;
    if (!source.file.empty())
        json["file"] = source.file;
    if (source.line != Unknown)
        json["line"] = source.line;
    if (!source.text.empty())
        json["source"] = source.text;
    return json;
}

void writeText(std::ostream& out, std::size_t index, const Finding& finding, const FindingSource& source,
               bool usesColor)
{
    const auto title = printable(finding.wording.title);
    fmt::print(out, "{}{:>2}. {}  [{}{}]\n    {}\n", index == 0 ? "" : "\n", index + 1,
               painted(painted(title, lookOf(finding.rule->mark).ansiColor, usesColor), Ansi::Bold, usesColor),
               finding.rule->name, finding.isMine ? "" : ", in the JDK", printable(placeOf(finding, source)));
    if (!source.text.empty())
        fmt::print(out, "      | {}\n", printable(source.text));
    fmt::print(out, "    {}\n    Try: {}\n", printable(finding.wording.evidence), printable(finding.wording.advice));
    if (!finding.flags.empty())
        fmt::print(out, "    Flags: {}\n", shellWords(finding.flags));
}

// The listing of the finding's compilation, opened along the way to its site. Gives its number.
std::optional<std::size_t> addListing(std::vector<ListingChoice>& choices, const JitLog& log, const Finding& finding)
{
    if (!finding.method || !finding.location)
        return std::nullopt;
    const Location& location = *finding.location;
    auto choice = std::ranges::find_if(choices, [&](const ListingChoice& each) {
        return each.method == location.method && each.frame == location.frame;
    });
    if (choice == choices.end() && choices.size() == MostListings)
        return std::nullopt;
    if (choice == choices.end())
        choice = choices.insert(choice,
                                {.method = location.method, .frame = location.frame, .expanded = std::set<FrameId>()});
    for (FrameId frame = location.rowFrame; frame != FrameId::None;
         frame = log.frame({location.frame->compilation, frame}).parent)
        choice->expanded->insert(frame);
    return choice - choices.begin();
}

void writeHtml(std::ostream& out, const Finding& finding, const FindingSource& source,
               std::optional<std::size_t> listing)
{
    const Mark mark = finding.rule->mark;
    const auto place = htmlText(placeOf(finding, source));
    fmt::print(out,
               "<li><h3 class={}><svg><use href=\"#mark{}\"/></svg>{}<small class=dim>{}</small></h3>\n<p>{}</p>\n",
               Inks[toIndex(lookOf(mark).ink)].name, toIndex(mark), htmlText(finding.wording.title),
               finding.isMine ? "" : "in the JDK",
               listing ? fmt::format("<a href=\"#listing{}\">{}</a>", *listing, place) : place);
    if (!source.text.empty())
        fmt::print(out, "<p><code>{}</code></p>\n", htmlText(source.text));
    fmt::print(out, "<p>{}</p>\n<p><b>Try:</b> {}</p>\n", htmlText(finding.wording.evidence),
               htmlText(finding.wording.advice));
    if (!finding.flags.empty())
        fmt::print(out, "<p><b>Flags:</b> <code>{}</code></p>\n", htmlText(shellWords(finding.flags)));
    out << "</li>\n";
}

void writeHtmlRun(std::ostream& out, const JitLog& log, const FindingsResult& result)
{
    out << "<section class=run><div class=figures>";
    for (const KeyFigure& figure : result.figures)
        fmt::print(out, "<p><b>{}</b> {}<br><span class=dim>{}</span></p>", figure.value, figure.label, figure.aside);
    out << "</div>\n";
    for (const auto& [label, text] : runFacts(log))
        fmt::print(out, "<p><span class=dim>{}</span> {}</p>\n", label, htmlText(text));
    if (result.isNarrowed)
        out << "<p class=amber>A filter narrows this report.</p>\n";
    out << "</section>\n";
}

void writeHtmlCharts(std::ostream& out, const std::vector<Chart>& charts)
{
    for (const Chart& chart : charts) {
        if (chart.tracks.empty() && !chart.flame)
            continue;
        fmt::print(out, "<section class=chart><div class=head><h2>{}</h2></div>\n", chart.title);
        writeChart(out, ChartFormat::InlineSvg, chart);
        out << "</section>\n";
    }
}

} // namespace

FindingsRequest findingsRequestFor(ListingFormat format, Filter filter)
{
    using Context = FindingsRequest::Context;
    return {std::move(filter), format == ListingFormat::Html ? Context::Full : Context::None};
}

void writeFindings(std::ostream& out, ListingFormat format, const Run& run, const FindingsResult& result,
                   std::size_t limit)
{
    const JitLog& log = run.log();
    const auto& findings = result.findings;
    const auto shown = std::min(findings.size(), limit);
    std::string remark = findings.empty() ? result.whyEmpty : "";
    if (shown < findings.size())
        remark = fmt::format("These are the first {} of {}.", shown, counted(std::ssize(findings), "finding"));
    if (format == ListingFormat::Html) {
        writeHtmlTop(out, log, "Findings", run.fileName());
        if (result.timeSpent)
            writeHtmlTimeSpent(out, *result.timeSpent);
        writeHtmlRun(out, log, result);
        fmt::print(
            out, "<section><div class=head><h2>Findings <small class=dim>{}</small></h2></div>\n<ol class=findings>\n",
            htmlText(remark));
    } else if (format == ListingFormat::Json) {
        out << "{\"findings\":[";
    }
    std::vector<ListingChoice> listings;
    for (std::size_t i = 0; i < shown && out; ++i) {
        const FindingSource source = sourceOf(run, findings[i]);
        if (format == ListingFormat::Html)
            writeHtml(out, findings[i], source, addListing(listings, log, findings[i]));
        else if (format == ListingFormat::Json)
            out << (i == 0 ? "\n" : ",\n") << dump(toJson(log, findings[i], source));
        else
            writeText(out, i, findings[i], source, format == ListingFormat::ColoredText);
    }
    if (format == ListingFormat::Html) {
        out << "</ol></section>\n";
        writeHtmlCharts(out, result.charts);
        writeListings(out, format, run, listings, {.source = true});
        writeHtmlEnd(out);
    } else if (format == ListingFormat::Json) {
        out << "\n],\"total\":" << findings.size() << ",\"warnings\":" << dump(log.warnings()) << "}\n";
    } else if (!remark.empty()) {
        out << (findings.empty() ? "" : "\n") << remark << '\n';
    }
}

} // namespace jitlens
