#include "views/export/time_spent_html.h"

#include "views/export/html_page.h"
#include "views/paint/where_look.h"

#include <fmt/ostream.h>

namespace jitlens {
namespace {

void writeCostlyPlaces(std::ostream& out, const std::vector<CostlyPlace>& costly, bool isDetailSource,
                       const HtmlPlaces& places)
{
    out << "<table>\n";
    for (const CostlyPlace& each : costly)
        fmt::print(out, "<tr><th>{0}<td>{1}<td class=dim><{2}>{3}</{2}>\n", htmlText(each.share),
                   places.linked(each.place, each.location), isDetailSource ? "code" : "span",
                   isDetailSource && !places.quotesSource ? "" : htmlText(each.detail));
    out << "</table>\n";
}

void writeHtmlSplit(std::ostream& out, const TimeSplit& split)
{
    std::string bar;
    std::string legend;
    for (const SplitPart& part : split.parts) {
        if (part.samples == 0)
            continue;
        const auto ink = Inks[toIndex(lookOf(part.where).ink)].name;
        bar += fmt::format("<i style=\"flex:{};background:var(--{})\"></i>", part.samples, ink);
        legend += fmt::format("<span><i style=\"background:var(--{})\"></i>{} <b>{}</b></span>\n", ink,
                              WhereLabels[toIndex(part.where)], htmlText(shareText(part.samples, split.base)));
    }
    fmt::print(out, "<div class=split>{}</div>\n<p class=legend>{}<span class=dim>of all threads. {}</span></p>\n", bar,
               legend, htmlText(split.note));
}

} // namespace

void writeHtmlTimeSpent(std::ostream& out, const TimeSpent& spent, const HtmlPlaces& places)
{
    fmt::print(out,
               "<section><div class=head><h2>Where the time goes</h2></div>\n<div class=spent><p class=dim>{}</p>\n",
               htmlText(spent.basis));
    for (const Notice& notice : spent.notices)
        fmt::print(out, "<p class={}>{}</p>\n", Inks[toIndex(inkOf(notice))].name, htmlText(notice.text));
    writeCostlyPlaces(out, spent.lines, true, places);
    writeHtmlSplit(out, spent.split);
    fmt::print(out, "<p>{}</p>\n", htmlText(spent.warmUp.summary));
    writeCostlyPlaces(out, spent.warmUp.delays, false, places);
    out << "</div></section>\n";
}

} // namespace jitlens
