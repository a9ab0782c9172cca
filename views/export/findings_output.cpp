#include "views/export/findings_output.h"

#include "model/reports/code_cache.h"
#include "model/reports/key_figures.h"
#include "model/reports/timeline.h"
#include "model/text/wording.h"
#include "views/export/chart_output.h"
#include "views/export/html_page.h"
#include "views/export/json_output.h"
#include "views/export/terminal_text.h"

#include <fmt/ostream.h>

namespace jitlens {
namespace {

// More would make a file too large for a ticket.
constexpr std::size_t MostListings = 20;

Json toJson(const JitLog& log, const Finding& finding, const FindingSource& source)
{
    Json json{{"rule", RuleNames[toIndex(finding.rule)]}};
    if (finding.method)
        json["method"] = finding.method->exact();
    if (finding.bci)
        json["bci"] = *finding.bci;
    if (finding.callee)
        json["callee"] = finding.callee->exact();
    json["message"] = finding.title + ". " + finding.evidence;
    json["advice"] = finding.advice;
    json["count"] = finding.count;
    json["mine"] = finding.isMine();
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
    const auto title = printable(finding.title);
    fmt::print(out, "{}{:>2}. {}  [{}{}]\n    {}\n", index == 0 ? "" : "\n", index + 1,
               painted(painted(title, lookOf(markOf(finding.rule)).ansiColor, usesColor), Ansi::Bold, usesColor),
               RuleNames[toIndex(finding.rule)], finding.isMine() ? "" : ", in the JDK",
               printable(placeOf(finding, source)));
    if (!source.text.empty())
        fmt::print(out, "      | {}\n", printable(source.text));
    fmt::print(out, "    {}\n    Try: {}\n", printable(finding.evidence), finding.advice);
}

// The listing of the finding's compilation, opened along the way to its site. Gives its number.
std::optional<std::size_t> addListing(std::vector<ListingChoice>& choices, const JitLog& log, const Finding& finding)
{
    if (!finding.method || !finding.location)
        return std::nullopt;
    const Location& location = *finding.location;
    auto choice = std::find_if(choices.begin(), choices.end(), [&](const ListingChoice& each) {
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
    const Mark mark = markOf(finding.rule);
    const auto place = htmlText(placeOf(finding, source));
    fmt::print(out,
               "<li><h3 class={}><svg><use href=\"#mark{}\"/></svg>{}<small class=dim>{}</small></h3>\n<p>{}</p>\n",
               Inks[toIndex(lookOf(mark).ink)].name, toIndex(mark), htmlText(finding.title),
               finding.isMine() ? "" : "in the JDK",
               listing ? fmt::format("<a href=\"#listing{}\">{}</a>", *listing, place) : place);
    if (!source.text.empty())
        fmt::print(out, "<p><code>{}</code></p>\n", htmlText(source.text));
    fmt::print(out, "<p>{}</p>\n<p><b>Try:</b> {}</p></li>\n", htmlText(finding.evidence), htmlText(finding.advice));
}

void writeHtmlRun(std::ostream& out, RunPart& part)
{
    out << "<section class=run><div class=figures>";
    for (const KeyFigure& figure : keyFigures(part))
        fmt::print(out, "<p><b>{}</b> {}<br><span class=dim>{}</span></p>", figure.value, figure.label, figure.aside);
    out << "</div>\n";
    for (const auto& [label, text] : runFacts(part.log()))
        fmt::print(out, "<p><span class=dim>{}</span> {}</p>\n", label, htmlText(text));
    if (part.isNarrowed())
        out << "<p class=amber>A filter narrows this report.</p>\n";
    out << "</section>\n";
}

void writeHtmlCharts(std::ostream& out, RunPart& part)
{
    for (const Chart& chart : {timeline(part, TimelineDetail::Full), codeCacheUse(part)}) {
        if (chart.tracks.empty())
            continue;
        fmt::print(out, "<section class=chart><div class=head><h2>{}</h2></div>\n", chart.title);
        writeChart(out, ChartFormat::InlineSvg, chart);
        out << "</section>\n";
    }
}

} // namespace

Mark markOf(Rule rule)
{
    switch (rule) {
    case Rule::RepeatedDeopt:
        return Mark::Deopt;
    case Rule::MegamorphicCall:
        return Mark::Call;
    case Rule::UnpredictableBranch:
        return Mark::Branch;
    case Rule::HotThrow:
    case Rule::LongQueue:
    case Rule::StuckBelowTopTier:
        return Mark::Throw;
    default:
        return Mark::Refused;
    }
}

void writeFindings(std::ostream& out, ListingFormat format, const FindingsReport& report)
{
    const JitLog& log = report.part.log();
    const auto findings = findingsOf(report.part);
    const auto shown = std::min(findings.size(), report.limit);
    const auto remark = findings.empty()          ? whyNoFinding(report.part)
                        : shown < findings.size() ? fmt::format("These are the first {} of {}.", shown,
                                                                counted(std::ssize(findings), "finding"))
                                                  : "";
    if (format == ListingFormat::Html) {
        writeHtmlTop(out, log, "Findings", report.logName);
        writeHtmlRun(out, report.part);
        fmt::print(
            out, "<section><div class=head><h2>Findings <small class=dim>{}</small></h2></div>\n<ol class=findings>\n",
            htmlText(remark));
    } else if (format == ListingFormat::Json) {
        out << "{\"findings\":[";
    }
    std::vector<ListingChoice> listings;
    for (std::size_t i = 0; i < shown && out; ++i) {
        const FindingSource source = sourceOf(findings[i], report.listings, report.sources);
        if (format == ListingFormat::Html)
            writeHtml(out, findings[i], source, addListing(listings, log, findings[i]));
        else if (format == ListingFormat::Json)
            out << (i == 0 ? "\n" : ",\n") << dump(toJson(log, findings[i], source));
        else
            writeText(out, i, findings[i], source, format == ListingFormat::ColoredText);
    }
    if (format == ListingFormat::Html) {
        out << "</ol></section>\n";
        writeHtmlCharts(out, report.part);
        writeListings(out, format, {report.listings, &report.sources}, listings);
        writeHtmlEnd(out);
    } else if (format == ListingFormat::Json) {
        out << "\n],\"total\":" << findings.size() << ",\"warnings\":" << dump(log.warnings()) << "}\n";
    } else if (!remark.empty()) {
        out << (findings.empty() ? "" : "\n") << remark << '\n';
    }
}

} // namespace jitlens
