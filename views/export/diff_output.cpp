#include "views/export/diff_output.h"

#include "model/text/wording.h"
#include "views/export/html_page.h"
#include "views/export/json_output.h"
#include "views/export/paired_output.h"
#include "views/export/terminal_text.h"

#include <fmt/ostream.h>

#include <algorithm>
#include <utility>

namespace jitlens {
namespace {

// More would make a file too large for a ticket.
constexpr std::size_t MostHtmlListings = 20;
constexpr Both<const char*> SideKeys{"old", "new"};

std::span<const Change> shownChanges(const DiffReport& report)
{
    return std::span(report.diff.changes).first(std::min(report.limit, report.diff.changes.size()));
}

std::string summaryOf(const DiffReport& report)
{
    return (report.limit < report.diff.changes.size() ? fmt::format("Showing the first {}. ", report.limit) : "")
           + report.diff.summary();
}

std::string countText(const Change& change)
{
    const auto copies = change.copiesText();
    return change.kind >= ChangeKind::DeoptNew
               ? ""
               : fmt::format("count {}{}", grouped(change.count), copies.empty() ? "" : ", in " + copies + " copies");
}

Json toJson(const Comparison& comparison, const Change& change)
{
    Json json{{"change", ChangeNames[toIndex(change.kind)]}, {"method", change.method.exact()}};
    if (change.bci[New])
        json["bci"] = *change.bci[New];
    if (change.callee)
        json["callee"] = change.callee->exact();
    json["effect"] = EffectNames[toIndex(effectOf(change.kind))];
    if (!change.reason.empty())
        json["reason"] = change.reason;
    json["count"] = change.count;
    if (change.comparedCopies > 0)
        json["copies"] = {{"changed", change.changedCopies}, {"compared", change.comparedCopies}};
    json["mine"] = change.isMine();
    json["owner"] = OwnerNames[toIndex(change.owner)];
    if (change.isSetApart())
        json["set_apart"] = {{"reason", SetApartReasons[toIndex(change.setApart)].name},
                             {"text", change.whySetApart()}};
    if (const auto& cost = change.cost) {
        json["cost_change"] = cost->shareChange();
        json["cost_is_clear"] = cost->isClear;
        json["cost_of"] = cost->isOfMethod ? "method" : "call";
    }
    json["message"] = change.headline();
    for (const int side : {Old, New}) {
        Json& own = json[SideKeys[side]] = {{"text", change.state[side]}};
        if (change.bci[side])
            own["bci"] = *change.bci[side];
        if (change.frames[side])
            own["compile_id"] = comparison.log(side).compilation(change.frames[side]->compilation).compileId;
        if (change.cost) {
            own["samples"] = change.cost->samples[side];
            own["cost"] = change.cost->share(side);
        }
    }
    return json;
}

void writeJson(std::ostream& out, const DiffReport& report)
{
    const Diff& diff = report.diff;
    Json json{{"changes", Json::array()}, {"settings", Json::array()}};
    for (const Change& change : shownChanges(report))
        json["changes"].push_back(toJson(report.comparison, change));
    for (const SettingChange& setting : diff.settings) {
        Json& entry = json["settings"].emplace_back(Json{{"name", setting.name}});
        for (const int side : {Old, New}) {
            if (!setting.value[side].empty())
                entry[SideKeys[side]] = setting.value[side];
        }
    }
    json["total"] = diff.changes.size();
    json["regressions"] = diff.count(Effect::Worse);
    json["set_apart"] = diff.setApartCount();
    json["calls"] = {{"compared", diff.comparedCalls},
                     {"only_old", diff.unmatchedCalls[Old]},
                     {"only_new", diff.unmatchedCalls[New]}};
    if (const auto& samples = diff.javaSamples)
        json["java_samples"] = {{"old", (*samples)[Old]}, {"new", (*samples)[New]}};
    json["warnings"] = diff.notes;
    for (const int side : {Old, New}) {
        for (const auto& warning : report.comparison.log(side).warnings())
            json["warnings"].push_back(report.logNames[side] + ": " + warning);
    }
    out << dump(json, 1) << '\n';
}

void writeSetApartCounts(std::ostream& out, const Diff& diff)
{
    std::map<SetApart, std::int64_t> counts;
    for (const Change& change : diff.changes) {
        if (change.isSetApart())
            ++counts[change.setApart];
    }
    if (!counts.empty())
        out << "Set apart, since runs of the same code differ so too (--all lists them):\n";
    for (const auto& [reason, count] : counts)
        fmt::print(out, "{:>7}  {}\n", grouped(count), SetApartReasons[toIndex(reason)].text);
}

void writeText(std::ostream& out, const DiffReport& report, bool useColor)
{
    for (const Change& change : shownChanges(report)) {
        if (change.isSetApart() && !report.listsSetApart)
            break;
        constexpr std::array colors{Ansi::Red, Ansi::Green, Ansi::Bold};
        const auto effect = toIndex(effectOf(change.kind));
        const auto count = countText(change);
        fmt::print(out, "{}{}\n    old: {}\n    new: {}\n",
                   painted(fmt::format("{} {}", std::string_view("-+~")[effect], printable(change.headline())),
                           colors[effect], useColor),
                   count.empty() ? "" : painted("  " + count, Ansi::Faint, useColor), printable(change.state[Old]),
                   printable(change.state[New]));
        if (const auto cost = change.cost ? change.cost->text() : ""; !cost.empty())
            out << "    samples: " << cost << '\n';
        if (change.isSetApart())
            out << "    set apart: " << change.whySetApart() << '\n';
    }
    if (!report.listsSetApart)
        writeSetApartCounts(out, report.diff);
    out << (report.diff.changes.empty() ? "" : "\n") << summaryOf(report) << '\n';
    for (const SettingChange& setting : report.diff.settings)
        out << printable(settingText(setting)) << '\n';
    for (const FramePair& frames : report.listings)
        writeTextPair(out << '\n', pairedListing(report.comparison, frames), useColor);
}

void writeHtml(std::ostream& out, const DiffReport& report)
{
    writeHtmlTop(out, report.comparison.log(New), "Changes", report.logNames[Old] + " → " + report.logNames[New]);
    std::vector<Notice> notices;
    notices.reserve(report.diff.notes.size());
    for (const auto& note : report.diff.notes)
        notices.push_back({Notice::Kind::Doubt, note});
    for (const auto& warning : report.comparison.log(Old).warnings())
        notices.push_back({Notice::Kind::Doubt, report.logNames[Old] + ": " + warning});
    for (const SettingChange& setting : report.diff.settings)
        notices.push_back({Notice::Kind::Info, settingText(setting)});
    out << "<section>";
    writeHtmlPaneHead(out, "Changes", summaryOf(report), notices);
    out << "<ol class=findings>\n";
    auto listings = report.listings;
    bool isFolding = false;
    for (const Change& change : shownChanges(report)) {
        if (change.isSetApart() && !std::exchange(isFolding, true)) {
            fmt::print(out,
                       "</ol><details><summary>{} set apart, since runs of the same code differ so too</summary>"
                       "<ol class=findings>\n",
                       counted(report.diff.setApartCount(), "change"));
        }
        constexpr std::array inks{"red", "green", "text"};
        auto number = static_cast<std::size_t>(std::ranges::find(listings, change.frames) - listings.begin());
        if (number == listings.size() && number < MostHtmlListings && (change.frames[Old] || change.frames[New]))
            listings.push_back(change.frames);
        const auto place = htmlText(change.place());
        fmt::print(out,
                   "<li><h3 class={}>{}{}{}<small class=dim>{}</small></h3>\n<p>{}</p>\n"
                   "<p><span class=dim>old:</span> {}</p>\n<p><span class=dim>new:</span> {}</p>\n",
                   inks[toIndex(effectOf(change.kind))], change.title(), change.subject.empty() ? "" : ": ",
                   htmlText(change.subject), countText(change),
                   number < listings.size() ? fmt::format("<a href=\"#listing{}\">{}</a>", number, place) : place,
                   htmlText(change.state[Old]), htmlText(change.state[New]));
        if (const auto cost = change.cost ? change.cost->text() : ""; !cost.empty())
            fmt::print(out, "<p><span class=dim>samples:</span> {}</p>\n", htmlText(cost));
        if (change.isSetApart())
            fmt::print(out, "<p><span class=dim>set apart:</span> {}</p>\n", htmlText(change.whySetApart()));
        out << "</li>\n";
    }
    out << (isFolding ? "</ol></details>" : "</ol>") << "</section>\n";
    for (std::size_t i = 0; i < listings.size(); ++i)
        writeHtmlPair(out, pairedListing(report.comparison, listings[i]), i);
    writeHtmlEnd(out);
}

} // namespace

std::string settingText(const SettingChange& setting)
{
    constexpr std::size_t longest = 200;
    const auto value = [&](int side) {
        return setting.value[side].empty() ? "not set" : shortened(setting.value[side], longest);
    };
    return fmt::format("{}: was {}, now {}", setting.name, value(Old), value(New));
}

void writeDiff(std::ostream& out, ListingFormat format, const DiffReport& report)
{
    if (format == ListingFormat::Json)
        writeJson(out, report);
    else if (format == ListingFormat::Html)
        writeHtml(out, report);
    else
        writeText(out, report, format == ListingFormat::ColoredText);
}

} // namespace jitlens
