#include "views/export/findings_html.h"

#include "model/findings/ranking.h"
#include "model/log/jvm_options.h"
#include "views/export/chart_output.h"
#include "views/export/html_page.h"

#include <fmt/ostream.h>

#include <algorithm>

namespace jitlens {
namespace {

// More would make a file too large for a ticket.
constexpr std::size_t MostListings = 20;

// The listing of the finding's compilation, opened along the way to its site. Gives its number.
std::optional<std::size_t> addListing(std::vector<ListingChoice>& choices, const JitLog& log, const Location& location)
{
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

void writeHtmlFinding(std::ostream& out, const Finding& finding, const FindingSource& source,
                      const std::string& sameCause, const HtmlPlaces& places)
{
    const Mark mark = finding.rule->mark;
    const auto place = places.linked(placeOf(finding, source), finding.method ? finding.location : std::nullopt);
    fmt::print(out,
               "<li><h3 class={}><svg><use href=\"#mark{}\"/></svg>{}<small class=dim>{}</small></h3>\n<p>{}</p>\n",
               Inks[toIndex(lookOf(mark).ink)].name, toIndex(mark), htmlText(finding.wording.title),
               ownerText(finding.owner), place);
    if (!source.text.empty() && places.quotesSource)
        fmt::print(out, "<p><code>{}</code></p>\n", htmlText(source.text));
    if (finding.cost)
        fmt::print(out, "<p><b>Cost:</b> {}</p>\n", htmlText(costText(finding)));
    if (!sameCause.empty())
        fmt::print(out, "<p><b>Also at:</b> {}</p>\n", htmlText(sameCause));
    fmt::print(out, "<p>{}</p>\n<p><b>Try:</b> {}</p>\n", htmlText(finding.wording.evidence),
               htmlText(finding.wording.advice));
    if (!finding.flags.empty())
        fmt::print(out, "<p><b>Flags:</b> <code>{}</code></p>\n", htmlText(shellWords(finding.flags)));
    out << "</li>\n";
}

} // namespace

void writeHtmlOverview(std::ostream& out, const JitLog& log, const FindingsResult& result, const HtmlPlaces& places)
{
    if (result.timeSpent)
        writeHtmlTimeSpent(out, *result.timeSpent, places);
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

void writeHtmlFindings(std::ostream& out, const Run& run, const FindingsResult& result, FindingsShown shown,
                       const HtmlPlaces& places)
{
    const auto& findings = result.findings;
    const auto [count, remark] = listedPartOf(result, shown);
    fmt::print(out, "<section><div class=head><h2>Findings <small class=dim>{}</small></h2>\n", htmlText(remark));
    if (!result.verdict.empty())
        fmt::print(out, "<p>{}</p>\n", htmlText(result.verdict));
    out << "</div><ol class=findings>\n";
    for (std::size_t i = 0; i < count && out; ++i)
        writeHtmlFinding(out, findings[i], sourceOf(run, findings[i]),
                         findings[i].cost ? sameCauseText(findings, i) : "", places);
    out << "</ol></section>\n";
}

void writeFindingsReport(std::ostream& out, const Run& run, const FindingsResult& result, FindingsShown shown)
{
    std::vector<ListingChoice> listings;
    const auto addressOf = [&](const Location& location) {
        const auto number = addListing(listings, run.log(), location);
        return number ? fmt::format("#listing{}", *number) : "";
    };
    writeHtmlTop(out, run.log(), "Findings", run.fileName());
    writeHtmlOverview(out, run.log(), result, {});
    writeHtmlFindings(out, run, result, shown, {addressOf});
    writeHtmlCharts(out, result.charts);
    writeListings(out, ListingFormat::Html, run, listings, {.source = true});
    writeHtmlEnd(out);
}

} // namespace jitlens
