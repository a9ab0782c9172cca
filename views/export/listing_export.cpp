#include "views/export/listing_export.h"

#include "model/analysis/compilation_text.h"
#include "model/assembly/missing_code.h"
#include "model/listing/callee_source.h"
#include "model/log/synthetic_names.h"
#include "model/queries/heat_query.h"
#include "model/queries/inspection_query.h"
#include "model/text/wording.h"
#include "views/export/assembly_json.h"
#include "views/export/counts_json.h"
#include "views/export/heat_json.h"
#include "views/export/html_listing.h"
#include "views/export/html_page.h"
#include "views/export/text_listing.h"
#include "views/text/assembly_text.h"
#include "views/text/heat_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {
namespace {

// Sections of text or HTML, one for each method.
class PageWriter
{
public:
    PageWriter(std::ostream& out, ListingFormat format, const Run& run)
        : m_out(out)
        , m_run(run)
        , m_log(run.log())
        , m_isHtml(format == ListingFormat::Html)
        , m_useColor(format == ListingFormat::ColoredText)
    {
    }

    void open(const MethodName& method, std::optional<FrameRef> frame, std::vector<std::string> lines,
              const std::vector<Notice>& notices)
    {
        if (frame)
            lines.insert(lines.begin(), compilationLife(m_log, m_log.compilation(frame->compilation)));
        if (m_isHtml)
            return writeHtmlHead(m_out, m_sections++, method, frameContext(m_log, frame), lines, notices);
        m_out << (m_sections++ == 0 ? "" : "\n");
        writeTextHead(m_out, method, frameContext(m_log, frame), lines, notices, m_useColor);
    }

    void close() { m_out << (m_isHtml ? "</section>\n" : ""); }

    void addSource(const SourceListing& source, const ListingHeat* listingHeat)
    {
        const HeatColumn heat = heatColumn(listingHeat, source);
        addPaneHead("Source", source.file ? source.file->origin : "", source.notices);
        m_isHtml ? writeHtmlSource(m_out, m_log, source, heat) : writeTextSource(m_out, source, m_useColor, heat);
        addPaneHead("Bytecode", {}, {});
    }

    void addBytecode(const std::vector<ListingRow>& rows, const ListingHeat* listingHeat)
    {
        const HeatColumn heat = heatColumn(listingHeat, rows);
        m_isHtml ? writeHtmlBytecode(m_out, m_log, rows, heat) : writeTextBytecode(m_out, rows, m_useColor, heat);
    }

    // By default, all instructions are shown.
    void addAssembly(const ListingCode& assembly, const std::vector<bool>& isShown = {})
    {
        const auto& [code, missing] = assembly;
        if (!code) {
            std::vector<Notice> notices{{Notice::Kind::Info, missing.reason}};
            for (const FrameRef place : missing.places)
                notices.push_back({Notice::Kind::Info, fmt::format("See {}.", placeText(m_log, place))});
            if (!missing.flags.empty())
                notices.push_back({Notice::Kind::Info, "Run with " + missing.flags});
            return addPaneHead("Assembly", {}, notices);
        }

        const auto heat = codeHeatOf(m_run, *code);
        auto notices = code->notices;
        if (heat)
            std::ranges::copy(heatNotices(*heat), std::back_inserter(notices));
        addPaneHead("Assembly", codeSummary(*code), notices);
        auto rows = assemblyRows(*code, true);
        std::erase_if(rows, [&](const AssemblyRow& row) { return !isShown.empty() && !isShown[row.instruction]; });
        const HeatColumn column = heatColumn(heat.get(), rows);
        m_isHtml ? writeHtmlAssembly(m_out, *code, rows, column)
                 : writeTextAssembly(m_out, *code, rows, m_useColor, column);
    }

    void addAssemblyOfInlined(FrameRef frame, Syntax syntax)
    {
        const MethodName root = m_log.name(m_log.compilation(frame.compilation).method);
        ListingCode assembly = namedMachineCodeOf(m_run, root, FrameRef{frame.compilation}, syntax);
        if (!assembly.code)
            return addAssembly(assembly);
        MachineCode code = *assembly.code;
        std::vector<bool> isShown(code.instructions.size());
        for (std::size_t i = 0; i < isShown.size(); ++i) {
            for (auto id = code.instructions[i].position; id != PositionId::None; id = code.position(id).caller)
                isShown[i] = isShown[i] || code.position(id).frame == frame.frame;
        }
        code.notices.push_back(
            {Notice::Kind::Info, fmt::format("These are only the instructions that the JVM names this copy for, in {}.",
                                             placeText(m_log, {frame.compilation}))});
        addAssembly({std::make_shared<const MachineCode>(std::move(code))}, isShown);
    }

private:
    void addPaneHead(std::string_view title, std::string_view line, const std::vector<Notice>& notices)
    {
        m_isHtml ? writeHtmlPaneHead(m_out, title, line, notices)
                 : writeTextPaneHead(m_out, title, line, notices, m_useColor);
    }

    std::ostream& m_out;
    const Run& m_run;
    const JitLog& m_log;
    bool m_isHtml;
    bool m_useColor;
    std::size_t m_sections = 0;
};

void tellOfSources(const SourceListing& source, const std::vector<ListingRow>& rows,
                   const std::function<void(const SourceFile&)>& tell)
{
    if (!source.lines.empty())
        tell(*source.file);
    for (const ListingRow& row : rows) {
        if (row.kind == ListingRow::Kind::Source)
            tell(*row.source);
    }
}

Json sampledCodeJson(const Run& run, const MachineCode& code)
{
    Json json = toJson(run.log(), code);
    if (const auto heat = codeHeatOf(run, code))
        addSamples(json, *heat);
    return json;
}

Json listingJson(const Run& run, const SampledListing& sampled, const PaneChoice& panes)
{
    const JitLog& log = run.log();
    const auto& listing = sampled.listing;
    Json json = toJson(log, *listing);
    if (sampled.heat) {
        addSamples(json, *listing, *sampled.heat);
        json["samples_note"] = sampled.summary;
    }
    if (panes.source) {
        const SourceListing source = sourceListing(log, listing, run.sources());
        json["source"] = toJson(source);
        addCounts(json["source"], source);
        if (sampled.heat)
            addSamples(json["source"], source, *sampled.heat);
    }
    if (!panes.assembly)
        return json;
    const auto [code, missing] = namedMachineCodeOf(run, listing->method, listing->frame, panes.syntax);
    if (code)
        json["assembly"] = sampledCodeJson(run, *code);
    else
        json["no_assembly"] = toJson(log, listing->method, missing);
    return json;
}

} // namespace

void exportListings(std::ostream& out, ListingFormat format, const Run& run, const std::vector<ListingChoice>& choices,
                    const PaneChoice& panes, const ExportProgress& goOn)
{
    const JitLog& log = run.log();
    if (format == ListingFormat::Html)
        writeHtmlStart(out, log, choices, run.fileName());
    else if (format == ListingFormat::Json)
        out << "{\"listings\":[";
    writeListings(out, format, run, choices, panes, goOn);
    if (format == ListingFormat::Html)
        writeHtmlEnd(out);
    else if (format == ListingFormat::Json)
        out << "\n],\"warnings\":" << dump(log.warnings()) << "}\n";
}

void writeListings(std::ostream& out, ListingFormat format, const Run& run, const std::vector<ListingChoice>& choices,
                   const PaneChoice& panes, const ExportProgress& goOn)
{
    const ListingBuilder& builder = run.listings();
    const JitLog& log = builder.log();
    PageWriter page(out, format, run);
    CompilationSamples compilationSamples(run);
    for (std::size_t i = 0; i < choices.size() && out; ++i) {
        if (goOn && !goOn(i))
            return out.setstate(std::ios::failbit);
        const auto& [method, id, frame, expanded] = choices[i];
        Listing built = withRemarks(run, id && !frame ? builder.build(*id) : builder.build(method, frame));
        const SampledListing sampled = panes.onlyCompilationsSamples ? compilationSamples.add(std::move(built))
                                                                     : withSamples(run, std::move(built));
        const auto& listing = sampled.listing;
        if (format == ListingFormat::Json) {
            out << (i == 0 ? "\n" : ",\n") << dump(listingJson(run, sampled, panes));
            continue;
        }
        std::vector lines{bytecodeOrigin(*listing)};
        if (!method.inSourceWords().empty() && (panes.plumbing || isLambdaBody(method.name)))
            lines.push_back("the JVM's name for it is " + method.exact());
        if (sampled.heat)
            lines.push_back(sampled.summary);
        page.open(listing->method, listing->frame, std::move(lines), listing->notices);
        auto shown = allInlinedFrames(log, *listing, panes.plumbing);
        if (const auto& only = expanded)
            std::erase_if(shown, [&only](FrameId each) { return !only->contains(each); });
        auto rows = listingRows(
            builder, listing, [&shown](FrameId inlined) { return shown.contains(inlined); }, sampled.heat.get());
        // Nothing in a file can open it.
        std::erase_if(rows, [](const ListingRow& row) { return row.kind == ListingRow::Kind::Plumbing; });
        if (panes.source) {
            const SourceListing source = sourceListing(log, listing, run.sources());
            page.addSource(source, sampled.heat.get());
            rows = withCalleeSource(std::move(rows), log, run.sources());
            if (panes.onSourceShown)
                tellOfSources(source, rows, panes.onSourceShown);
        }
        page.addBytecode(rows, sampled.heat.get());
        if (panes.assemblyOfInlined && listing->frame && listing->frame->frame != FrameId::Root)
            page.addAssemblyOfInlined(*listing->frame, panes.syntax);
        else if (panes.assembly)
            page.addAssembly(namedMachineCodeOf(run, listing->method, listing->frame, panes.syntax));
        page.close();
    }
}

void exportHottestLoop(std::ostream& out, ListingFormat format, const Run& run, const HottestLoop& loop)
{
    const JitLog& log = run.log();
    const ListingChoice choice{.method = log.name(log.compilation(loop.code->compilation).method),
                               .frame = FrameRef{loop.code->compilation}};
    if (format == ListingFormat::Json) {
        Json code = sampledCodeJson(run, *loop.code);
        Json inLoop = Json::array();
        for (std::size_t i = 0; i < loop.isInLoop.size(); ++i) {
            if (loop.isInLoop[i])
                inLoop.push_back(std::move(code["instructions"][i]));
        }
        code["instructions"] = std::move(inLoop);
        code["notes"].push_back(loop.summary);
        out << dump(
            {{"compilations", Json::array({code})}, {"no_assembly", Json::array()}, {"warnings", log.warnings()}})
            << '\n';
        return;
    }
    if (format == ListingFormat::Html)
        writeHtmlStart(out, log, {choice}, run.fileName());
    PageWriter page(out, format, run);
    page.open(choice.method, choice.frame, {loop.summary}, {});
    page.addAssembly({loop.code}, loop.isInLoop);
    page.close();
    if (format == ListingFormat::Html)
        writeHtmlEnd(out);
}

std::vector<std::string> exportAssembly(std::ostream& out, ListingFormat format, const Run& run,
                                        std::vector<ListingChoice> choices, Syntax syntax)
{
    const JitLog& log = run.log();
    const auto hasCode = [&](const ListingChoice& choice) {
        return choice.frame && choice.frame->frame == FrameId::Root
               && run.assemblies().source().holds(log.compilation(choice.frame->compilation));
    };
    // A wide pattern would bury the code among the reasons for its absence.
    std::vector<std::string> warnings;
    if (format != ListingFormat::Json && std::ranges::any_of(choices, hasCode)) {
        if (const auto count = std::erase_if(choices, std::not_fn(hasCode)))
            warnings.push_back(fmt::format("Left out: {} with no machine code in the log. Name one to see why.",
                                           counted(static_cast<std::int64_t>(count), "matching method")));
    }

    if (format == ListingFormat::Html)
        writeHtmlStart(out, log, choices, run.fileName());
    else if (format == ListingFormat::Json)
        out << "{\"compilations\":[";
    PageWriter page(out, format, run);
    Json missing = Json::array();
    int written = 0;
    for (auto choice = choices.begin(); choice != choices.end() && out; ++choice) {
        const ListingCode assembly = namedMachineCodeOf(run, choice->method, choice->frame, syntax);
        if (!assembly.code)
            missing.push_back(toJson(log, choice->method, assembly.missing));
        if (format != ListingFormat::Json) {
            page.open(choice->method, choice->frame, {}, {});
            page.addAssembly(assembly);
            page.close();
        } else if (assembly.code) {
            out << (written++ == 0 ? "\n" : ",\n") << dump(sampledCodeJson(run, *assembly.code));
        }
    }
    if (format == ListingFormat::Html)
        writeHtmlEnd(out);
    else if (format == ListingFormat::Json)
        out << "\n],\"no_assembly\":" << dump(missing) << ",\"warnings\":" << dump(log.warnings()) << "}\n";
    if (!missing.empty() && missing.size() == choices.size()) {
        const auto flags = missing.front().value("flags", "");
        warnings.push_back(missing.front().value("reason", "") + (flags.empty() ? "" : " Run with " + flags));
    }
    return warnings;
}

} // namespace jitlens
