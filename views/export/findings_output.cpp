#include "views/export/findings_output.h"

#include "model/findings/ranking.h"
#include "model/log/jvm_options.h"
#include "model/text/wording.h"
#include "views/export/findings_html.h"
#include "views/export/json_output.h"
#include "views/export/terminal_text.h"
#include "views/text/look.h"

#include <fmt/ostream.h>

#include <algorithm>

namespace jitlens {
namespace {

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

} // namespace

FindingsRequest findingsRequestFor(ListingFormat format, Filter filter)
{
    using Context = FindingsRequest::Context;
    return {std::move(filter), format == ListingFormat::Html ? Context::Full : Context::None};
}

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
    if (format == ListingFormat::Html)
        return writeFindingsReport(out, run, result, shown);
    const auto& findings = result.findings;
    const auto [count, remark] = listedPartOf(result, shown);
    if (!result.verdict.empty())
        out << printable(result.verdict) << "\n\n";
    for (std::size_t i = 0; i < count && out; ++i) {
        writeText(out, i, findings[i], sourceOf(run, findings[i]), findings[i].cost ? sameCauseText(findings, i) : "",
                  format == ListingFormat::ColoredText);
    }
    if (!remark.empty())
        out << (count == 0 ? "" : "\n") << remark << '\n';
}

} // namespace jitlens
