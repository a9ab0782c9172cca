#include "views/export/run_export.h"

#include "model/analysis/compilation_text.h"
#include "model/queries/export_query.h"
#include "model/queries/heat_query.h"
#include "model/text/wording.h"
#include "views/export/findings_html.h"
#include "views/export/html_page.h"
#include "views/export/json_output.h"
#include "views/paint/where_look.h"

#include <fmt/ostream.h>

#include <QCryptographicHash>

#include <numeric>
#include <sstream>

namespace jitlens {
namespace {

// With the rest of the page, the file then stays small enough for mail.
constexpr std::size_t MostPackedCodeBytes = 7'000'000;
constexpr std::size_t MostExportedFindings = 50;

// A listing's HTML shrinks to a tenth, and the browser parses only the one that is opened.
std::string packedBlock(std::string_view id, const std::string& text)
{
    constexpr int lengthBytes = 4;
    return fmt::format("<script type=text/plain id={}>{}</script>\n", id,
                       qCompress(QByteArray::fromStdString(text)).mid(lengthBytes).toBase64().toStdString());
}

class PackedListings
{
public:
    PackedListings(const Run& run, const RunExportRequest& request)
        : m_run(run)
        , m_panes{.source = request.hasSource,
                  .assembly = true,
                  .syntax = request.syntax,
                  .assemblyOfInlined = true,
                  .onSourceShown = [this](const SourceFile& file) { m_contents.sourceFiles.insert(file.origin); }}
    {
    }

    // Gives its number, if there is room for it.
    std::optional<std::size_t> add(ListingChoice choice, bool isAlwaysAdded = false)
    {
        const JitLog& log = m_run.log();
        if (const auto id = choice.id ? choice.id : log.findMethod(choice.method); id && !choice.frame)
            choice.frame = bestFrame(log, *id);
        const auto known = std::ranges::find_if(m_choices, [&](const ListingChoice& each) {
            return each.method == choice.method && each.frame == choice.frame;
        });
        if (known != m_choices.end())
            return known - m_choices.begin();
        if (m_blocks.size() > MostPackedCodeBytes && !isAlwaysAdded)
            return std::nullopt;
        std::ostringstream html;
        writeListings(html, ListingFormat::Html, m_run, {choice}, m_panes);
        m_blocks += packedBlock(fmt::format("code{}", m_choices.size()), html.str());
        m_byMethod.try_emplace(choice.method, m_choices.size());
        m_choices.push_back(std::move(choice));
        return m_contents.listings++;
    }

    Json numberOf(const MethodName& method) const
    {
        const auto found = m_byMethod.find(method);
        return found == m_byMethod.end() ? Json() : Json(found->second);
    }

    const std::vector<ListingChoice>& choices() const { return m_choices; }
    const std::string& blocks() const { return m_blocks; }
    const RunExportContents& contents() const { return m_contents; }

private:
    const Run& m_run;
    PaneChoice m_panes;
    std::vector<ListingChoice> m_choices;
    std::map<MethodName, std::size_t> m_byMethod;
    std::string m_blocks;
    RunExportContents m_contents;
};

// Those with a listing first, the hottest of them on top.
Json methodsJson(const Run& run, const PackedListings& listings)
{
    const JitLog& log = run.log();
    const Heat* heat = run.heat().get();
    const auto samplesOf = [heat](const MethodName& method) { return heat ? heat->of(method).self : 0; };
    const auto& choices = listings.choices();
    std::vector<std::int64_t> samplesOfCopies;
    samplesOfCopies.reserve(choices.size());
    for (const ListingChoice& choice : choices) {
        const bool tellsCopy = heat && choice.frame && heat->profile().hasAddresses();
        samplesOfCopies.push_back(tellsCopy ? samplesIn(run, *choice.frame) : samplesOf(choice.method));
    }
    const auto entryOf = [&](const MethodName& method, Json listing, const std::string& context) {
        const std::int64_t samples =
            listing.is_null() ? samplesOf(method) : samplesOfCopies[listing.get<std::size_t>()];
        return Json{{"name", printable(method.java())},
                    {"package", printable(packageOf(method.holder))},
                    {"share", heat ? shareText(samples, heat->javaSamples()) : ""},
                    {"context", printable(context)},
                    {"listing", std::move(listing)}};
    };
    std::vector<std::size_t> order(choices.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t each) { return samplesOfCopies[each]; });
    Json methods = Json::array();
    for (const std::size_t number : order) {
        const auto& [method, id, frame, expanded] = choices[number];
        const bool isInlined = frame && frame->frame != FrameId::Root;
        methods.push_back(
            entryOf(method, number,
                    frame ? (isInlined ? "inlined in " : "") + compilationLabel(log.compilation(frame->compilation))
                          : "not compiled"));
    }
    for (const MethodIndex::Entry& entry : run.methods().entries()) {
        if (const MethodName method = log.name(entry.method); !entry.isPlumbing && listings.numberOf(method).is_null())
            methods.push_back(entryOf(method, {}, "no code in this file"));
    }
    return methods;
}

Json flameJson(const Run& run, const FlameGraph& flame, const PackedListings& listings)
{
    // Narrower boxes would take the most room, and tell nothing.
    constexpr std::int64_t narrowestShare = 2000;
    const std::int64_t leastSamples = flame.node(flame.home).samples / narrowestShare;
    Json boxes = Json::array();
    std::map<FlameId, std::size_t> numbers;
    for (const FlameNode& node : flame.nodes) {
        const FlameId id = flame.idOf(node);
        if (id != flame.home && (node.samples < leastSamples || !numbers.contains(node.parent)))
            continue;
        const FlameName& name = flame.nameOf(id);
        const bool isMethod = name.method != SampledMethodId::None;
        boxes.push_back(
            {{"parent", id == flame.home ? Json() : Json(numbers[node.parent])},
             {"name", printable(name.brief)},
             {"title", fmt::format("{}: {}", printable(name.full), shareAndCountText(node.samples, flame.javaSamples))},
             {"samples", node.samples},
             {"ink", Inks[toIndex(lookOf(node.where).ink)].name},
             {"listing",
              isMethod ? listings.numberOf(withDescriptor(run, run.profile()->method(name.method).name)) : Json()}});
        numbers.emplace(id, numbers.size());
    }
    return boxes;
}

void writeFlamePage(std::ostream& out, const Chart* chart)
{
    out << "<main id=flame hidden><section><div class=head><h2>Flame graph</h2>\n";
    if (!chart) {
        out << "<p>This run has no samples. <code>jitlens record</code> takes them.</p></div></section></main>\n";
        return;
    }
    out << "<p class=legend>";
    for (const Where where : chart->flame->legend)
        fmt::print(out, "<span><i style=\"background:var(--{})\"></i>{}</span> ", Inks[toIndex(lookOf(where).ink)].name,
                   lookOf(where).word);
    out << "</p><p class=dim>Callers are above their callees. Click a box to widen it. Boxes under 0.05% are left "
           "out.</p><p id=flame-focus></p></div><div id=flame-boxes></div></section></main>\n";
}

void writeContentsPage(std::ostream& out, const RunExportContents& contents, bool hasSource)
{
    fmt::print(
        out,
        "<main id=contents hidden><section><div class=head><h2>What this file contains</h2></div><div class=run>\n"
        "<p>The JVM's command and flags, the names of the compiled and the sampled methods, and paths of the "
        "machine that made it.</p>\n<p>The bytecode, with its string constants and names of variables, and the machine "
        "code of {}, "
        "with all that was inlined there. <code>jitlens export LOG METHOD</code> adds others.</p>\n",
        counted(contents.listings, "listing"));
    if (hasSource) {
        fmt::print(out,
                   "<p><b>Source:</b> the lines that the overview and the findings quote, and those of the listed and "
                   "the inlined methods, from {}. <code>--no-source</code> leaves all of it out.</p>\n<ul>\n",
                   counted(contents.sourceFiles.size(), "file"));
        for (const auto& file : contents.sourceFiles)
            fmt::print(out, "<li>{}</li>\n", htmlText(file));
        out << "</ul>";
    } else {
        out << "<p><b>Source:</b> none.</p>\n";
    }
    out << "</div></section></main>\n";
}

std::string linkTo(const Run& run, PackedListings& listings, Location location)
{
    const bool isOwnRow =
        location.rowFrame == FrameId::None || (location.frame && location.rowFrame == location.frame->frame);
    if (const auto id = run.log().findMethod(location.method); id && isOwnRow) {
        if (const auto ran = copyThatRanInstead(run, location.frame ? location.frame : bestFrame(run.log(), *id)))
            location = {.method = location.method, .frame = ran, .rowBci = location.rowBci};
    }
    const auto number = listings.add({.method = location.method, .frame = location.frame});
    if (!number)
        return {};
    // Without a frame, the row is in the listing's own.
    const auto frame = location.rowFrame == FrameId::None ? "" : std::to_string(toIndex(location.rowFrame));
    return fmt::format("#code/{}{}", *number, location.rowBci ? fmt::format("/{}:{}", frame, *location.rowBci) : "");
}

} // namespace

RunExportContents exportRun(std::ostream& out, const Run& run, const RunExportRequest& request,
                            const ExportProgress& goOn)
{
    PackedListings listings(run, request);
    const auto addAll = [&](const std::vector<ListingChoice>& choices, bool areAlwaysAdded) {
        for (const ListingChoice& choice : choices) {
            if (goOn && !goOn(listings.choices().size()))
                return out.setstate(std::ios::failbit);
            listings.add(choice, areAlwaysAdded);
        }
    };
    addAll(request.chosen, true);
    const FindingsResult result = queryFindings(run, {request.filter, FindingsRequest::Context::Full});
    const HtmlPlaces places{[&](const Location& location) { return linkTo(run, listings, location); },
                            request.hasSource};
    std::ostringstream pages;
    pages << "<main id=overview>";
    writeHtmlOverview(pages, run.log(), result, places);
    if (!result.verdict.empty())
        fmt::print(pages, "<section class=run><p>{} <a href=#findings>See the findings.</a></p></section>\n",
                   htmlText(result.verdict));
    writeHtmlCharts(pages, {result.charts.front()});
    pages << "</main>\n<main id=findings hidden>";
    writeHtmlFindings(pages, run, result, {.limit = MostExportedFindings}, places);
    pages << "</main>\n";
    addAll(chooseHotListings(run, request.mostHotMethods), false);

    const auto flame = std::ranges::find_if(result.charts, [](const Chart& chart) { return chart.flame != nullptr; });
    const Chart* flameChart = flame == result.charts.end() ? nullptr : &*flame;
    const auto script = exportResource("listing.js") + exportResource("run.js");
    const auto digest = QCryptographicHash::hash(QByteArray::fromStdString(script), QCryptographicHash::Sha256);
    const auto head =
        fmt::format("<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; style-src "
                    "'unsafe-inline'; script-src 'sha256-{}'\">\n<link rel=icon href=data:,>\n",
                    digest.toBase64().toStdString());
    writeHtmlTop(out, run.log(), run.fileName(), run.fileName(), head);
    const RunExportContents& contents = listings.contents();
    fmt::print(out,
               "<style>\n{}</style>\n<nav class=tabs><a href=#overview>Overview</a><a href=#findings>Findings</a>"
               "<a href=#flame>Flame graph</a><a href=#code>Code</a><a href=#contents>Contains {}</a>\n"
               "<input id=search type=search placeholder=\"Search methods\" aria-label=\"Search methods\"></nav>\n"
               "<noscript><p>The other pages need JavaScript.</p></noscript>\n{}",
               exportResource("run.css"),
               request.hasSource ? "source from " + counted(contents.sourceFiles.size(), "file") : "no source",
               pages.str());
    writeFlamePage(out, flameChart);
    out << "<main id=code hidden><aside id=methods></aside><div id=listing></div></main>\n";
    writeContentsPage(out, contents, request.hasSource);
    out << packedBlock("method-data", dump(methodsJson(run, listings)))
        << packedBlock("flame-data", dump(flameChart ? flameJson(run, *flameChart->flame, listings) : Json::array()))
        << listings.blocks() << "<script>" << script << "</script>\n</html>\n";
    return contents;
}

} // namespace jitlens
