#include "views/export/findings_output.h"

#include "model/findings/ranking.h"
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
    json["mine"] = finding.isMine();
    json["owner"] = OwnerNames[toIndex(finding.owner)];
    if (finding.cost) {
        json["cost"] = finding.cost->share();
        json["samples"] = finding.cost->samples;
        json["own_samples"] = finding.cost->ownSamples;
        json["negligible"] = finding.isNegligible;
    }
    if (finding.groupedUnder)
        json["grouped_under"] = *finding.groupedUnder;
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
               const std::string& sameCause, bool usesColor)
{
    const auto title = printable(finding.wording.title);
    fmt::print(out, "{}{:>2}. {}  [{}{}{}]\n    {}\n", index == 0 ? "" : "\n", index + 1,
               painted(painted(title, lookOf(finding.rule->mark).ansiColor, usesColor), Ansi::Bold, usesColor),
               finding.rule->name, finding.owner == Owner::App ? "" : ", ", ownerText(finding.owner),
               printable(placeOf(finding, source)));
    if (!source.text.empty())
        fmt::print(out, "      | {}\n", printable(source.text));
    if (finding.cost)
        fmt::print(out, "    Cost: {}\n", costText(finding));
    if (!sameCause.empty())
        fmt::print(out, "    Also at: {}\n", printable(sameCause));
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

void writeHtml(std::ostream& out, const Finding& finding, const FindingSource& source, const std::string& sameCause,
               std::optional<std::size_t> listing)
{
    const Mark mark = finding.rule->mark;
    const auto place = htmlText(placeOf(finding, source));
    fmt::print(
        out, "<li><h3 class={}><svg><use href=\"#mark{}\"/></svg>{}<small class=dim>{}</small></h3>\n<p>{}</p>\n",
        Inks[toIndex(lookOf(mark).ink)].name, toIndex(mark), htmlText(finding.wording.title), ownerText(finding.owner),
        listing ? fmt::format("<a href=\"#listing{}\">{}</a>", *listing, place) : place);
    if (!source.text.empty())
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

void writeJsonFindings(std::ostream& out, const Run& run, const FindingsResult& result, std::size_t limit)
{
    const auto& findings = result.findings;
    out << "{\"findings\":[";
    for (std::size_t i = 0; i < std::min(findings.size(), limit) && out; ++i)
        out << (i == 0 ? "\n" : ",\n") << dump(toJson(run.log(), findings[i], sourceOf(run, findings[i])));
    out << "\n],\"total\":" << findings.size();
    if (!result.verdict.empty())
        out << ",\"verdict\":" << dump(result.verdict);
    if (findings.empty())
        out << ",\"why_empty\":" << dump(result.whyEmpty);
    out << ",\"warnings\":" << dump(run.log().warnings()) << "}\n";
}

// The first so many findings, and what to say of the rest.
struct ListedPart
{
    std::size_t count = 0;
    std::string remark;
};

ListedPart listedPartOf(const FindingsResult& result, FindingsShown shown)
{
    const auto& findings = result.findings;
    const auto causes = std::ranges::count_if(findings, [](const Finding& each) { return !each.groupedUnder; });
    const auto costly = std::ranges::count_if(findings, [](const Finding& each) { return !each.isFolded(); });
    const auto wanted = static_cast<std::size_t>(shown.withNegligible ? causes : costly);
    if (findings.empty())
        return {0, result.whyEmpty};
    if (shown.limit < wanted)
        return {shown.limit, fmt::format("Showing {} of {}.", shown.limit, counted(causes, "finding"))};
    if (shown.withNegligible || costly == causes)
        return {wanted, ""};
    return {wanted, fmt::format("Left out: {} with a cost of under 1%. --all lists them.",
                                counted(causes - costly, "finding"))};
}

} // namespace

FindingsRequest findingsRequestFor(ListingFormat format, Filter filter)
{
    using Context = FindingsRequest::Context;
    return {std::move(filter), format == ListingFormat::Html ? Context::Full : Context::None};
}

std::span<const Finding> listedFindings(const FindingsResult& result, FindingsShown shown)
{
    return std::span(result.findings).first(listedPartOf(result, shown).count);
}

std::string_view ownerText(Owner owner)
{
    constexpr std::array texts{"", "in a library", "in the JDK"};
    return texts[toIndex(owner)];
}

std::string sameCauseText(const std::vector<Finding>& findings, std::size_t first)
{
    constexpr std::size_t mostPlaces = 3;
    std::vector<std::string> places;
    for (const Finding& each : findings) {
        if (each.groupedUnder == first)
            places.push_back(placeOf(each));
    }
    return places.empty() ? "" : someOf(places, mostPlaces);
}

void writeFindings(std::ostream& out, ListingFormat format, const Run& run, const FindingsResult& result,
                   FindingsShown shown)
{
    if (format == ListingFormat::Json)
        return writeJsonFindings(out, run, result, shown.limit);
    const JitLog& log = run.log();
    const auto& findings = result.findings;
    const auto [count, remark] = listedPartOf(result, shown);
    if (format == ListingFormat::Html) {
        writeHtmlTop(out, log, "Findings", run.fileName());
        if (result.timeSpent)
            writeHtmlTimeSpent(out, *result.timeSpent);
        writeHtmlRun(out, log, result);
        fmt::print(out, "<section><div class=head><h2>Findings <small class=dim>{}</small></h2></div>\n",
                   htmlText(remark));
        if (!result.verdict.empty())
            fmt::print(out, "<p>{}</p>\n", htmlText(result.verdict));
        out << "<ol class=findings>\n";
    } else if (!result.verdict.empty()) {
        out << printable(result.verdict) << "\n\n";
    }
    std::vector<ListingChoice> listings;
    for (std::size_t i = 0; i < count && out; ++i) {
        const FindingSource source = sourceOf(run, findings[i]);
        const auto sameCause = findings[i].cost ? sameCauseText(findings, i) : "";
        if (format == ListingFormat::Html)
            writeHtml(out, findings[i], source, sameCause, addListing(listings, log, findings[i]));
        else
            writeText(out, i, findings[i], source, sameCause, format == ListingFormat::ColoredText);
    }
    if (format == ListingFormat::Html) {
        out << "</ol></section>\n";
        writeHtmlCharts(out, result.charts);
        writeListings(out, format, run, listings, {.source = true});
        writeHtmlEnd(out);
    } else if (!remark.empty()) {
        out << (count == 0 ? "" : "\n") << remark << '\n';
    }
}

} // namespace jitlens
