#include "app/servers/mcp_tools.h"

#include "app/recording/jvm_choice.h"
#include "model/analysis/compilation_text.h"
#include "model/check/check.h"
#include "model/findings/ranking.h"
#include "model/log/method_pattern.h"
#include "model/queries/calls_query.h"
#include "model/queries/diff_query.h"
#include "model/queries/events_query.h"
#include "model/queries/method_notes_query.h"
#include "model/queries/report_query.h"
#include "model/text/wording.h"
#include "views/export/diff_output.h"
#include "views/export/findings_output.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace jitlens {
namespace {

// "/work/src/Reader.java:43"; without a file of the user's, "HashMap.java:556".
std::string fileAndLine(FilePlaces& places, const Location& location)
{
    const FilePlace place = places.of(location);
    const auto file = place.path.empty() ? place.fileName : place.path;
    if (file.empty())
        return "(no source file is known)";
    if (place.line == Unknown)
        return file + (place.path.empty() ? "" : " (the line was edited since the run)");
    const auto line = fmt::format("{}:{}", file, place.line);
    if (place.mayHaveMoved)
        return line + " (as it ran; the file was saved since)";
    return place.line == place.lineInRun ? line : fmt::format("{} (line {} in the run)", line, place.lineInRun);
}

[[noreturn]] void refuseMethod(const Run& run, const std::string& pattern)
{
    if (const auto lines = otherJvmsWithMethod(run, pattern); !lines.empty())
        throw JvmChoiceError(lines.front(), {lines.begin() + 1, lines.end()});
    throw InputError(fmt::format("No method in the log matches \"{}\": it was never compiled, or has another name.{}",
                                 pattern, nearestNamesText(run.log(), pattern)));
}

// Its rows follow the answer's earlier items.
void addReport(ToolAnswer& answer, const ToolQuestion& question, std::string_view name,
               std::set<std::string> leftOutKeys)
{
    ReportRequest request{*findReport(name), question.filter};
    if (!question.method.empty())
        request.filter.add("method", question.method);
    if (const auto term = unmatchedTerm(question.run, termsThatLogMustMatch(question.run, request));
        term && !term->compileId)
        refuseMethod(question.run, term->methodPattern);
    const ReportResult result = queryReport(question.run, request);
    const Table& table = result.figures.table;
    answer.head.push_back(table.title + ": " + (table.rowCount == 0 ? table.whyEmpty : table.note));
    answer.head.insert(answer.head.end(), result.warnings.begin(), result.warnings.end());
    leftOutKeys.insert({"", "file", "line", "bci"});
    answer.item = [&places = question.places, table, leftOutKeys, first = answer.itemCount,
                   earlier = answer.item](std::size_t item) {
        if (item < first)
            return earlier(item);
        std::vector<std::string> cells;
        for (const Column& column : table.columns) {
            const auto text = leftOutKeys.contains(column.key) ? "" : cellText(column.value(item - first), column.unit);
            if (!text.empty())
                cells.push_back(column.title + ": " + text);
        }
        const auto location = table.location ? table.location(item - first) : std::nullopt;
        return fmt::format("{}  {}", location ? fileAndLine(places, *location) : "", fmt::join(cells, "; "));
    };
    answer.itemCount += table.rowCount;
}

ToolAnswer answerTime(const ToolQuestion& question)
{
    const auto result = queryFindings(question.run, {question.filter, FindingsRequest::Context::Brief});
    ToolAnswer answer;
    std::vector<std::string> figures;
    figures.reserve(result.figures.size());
    for (const KeyFigure& figure : result.figures)
        figures.push_back(fmt::format("{} {}", figure.value, figure.label));
    answer.head.push_back(fmt::format("JDK {}: {}.", question.run.log().vm().javaVersion, fmt::join(figures, ", ")));
    if (const auto& spent = result.timeSpent) {
        std::vector<std::string> parts;
        for (const SplitPart& part : spent->split.parts) {
            if (part.samples > 0)
                parts.push_back(
                    fmt::format("{} {}", WhereLabels[toIndex(part.where)], shareText(part.samples, spent->split.base)));
        }
        answer.head.insert(answer.head.end(),
                           {result.verdict, fmt::format("Of all threads: {}.", fmt::join(parts, ", ")),
                            spent->warmUp.summary, spent->basis});
        for (const Notice& notice : spent->notices)
            answer.head.push_back(notice.text);
        for (const CostlyPlace& line : spent->lines)
            answer.head.push_back(fmt::format("  {}  {}  {}", line.share,
                                              line.location ? fileAndLine(question.places, *line.location) : line.place,
                                              line.detail));
    }
    addReport(answer, question, "hot-lines", {});
    return answer;
}

ToolAnswer answerFindings(const ToolQuestion& question)
{
    if (const auto term = unmatchedTerm(question.run, question.filter); term && !term->compileId)
        refuseMethod(question.run, term->methodPattern);
    const auto result = std::make_shared<const FindingsResult>(queryFindings(question.run, {question.filter}));
    const auto [count, remark] = listedPartOf(*result, {});
    const auto item = [&places = question.places, result](std::size_t index) {
        const Finding& finding = result->findings[index];
        const auto place = finding.method ? fileAndLine(places, {.method = *finding.method, .rowBci = finding.bci})
                                                + " in " + finding.method->java()
                                          : "The whole run";
        return fmt::format("{} [{}, {}]: {}", place, finding.rule->name, OwnerNames[toIndex(finding.owner)],
                           paragraphOf(finding));
    };
    const bool leavesOut = !result->findings.empty() && !remark.empty();
    return {{result->verdict, leavesOut ? "Findings that cost under 1% are left out." : remark}, count, item};
}

ToolAnswer answerMethod(const ToolQuestion& question)
{
    constexpr std::size_t mostMethods = 10;
    const Run& run = question.run;
    const auto choices = withMethodsThatRan(run, question.method, chooseListings(run.log(), question.method));
    if (choices.empty())
        refuseMethod(run, question.method);
    if (choices.size() > mostMethods) {
        std::vector<std::string> names(choices.size());
        std::ranges::transform(choices, names.begin(),
                               [](const ListingChoice& each) { return each.method.qualified(); });
        throw InputError(
            fmt::format("\"{}\" matches {}. Name one of them.", question.method, someOf(names, 2 * mostMethods)));
    }
    std::vector<std::pair<Location, std::string>> items;
    for (const ListingChoice& choice : choices) {
        const MethodNotes notes = queryMethodNotes(run, choice.method, run.sources());
        std::vector parts{choice.method.qualified(), notes.context, notes.samplesText};
        for (const Notice& notice : notes.source.listing->notices)
            parts.push_back(notice.text);
        std::erase(parts, "");
        items.emplace_back(Location{choice.method}, fmt::format("{}", fmt::join(parts, "; ")));
        for (const LineNotes& line : notes.lines) {
            parts = {line.heat.total > 0 ? shareText(line.heat.total, notes.javaSamples) + " with its calls" : ""};
            for (const Annotation& annotation : line.annotations)
                parts.push_back(annotation.text());
            std::erase(parts, "");
            items.emplace_back(Location{.method = choice.method, .rowBci = line.bci},
                               fmt::format("{}", fmt::join(parts, "; ")));
        }
    }
    return {{}, items.size(), [&places = question.places, items](std::size_t index) {
                return fileAndLine(places, items[index].first) + "  " + items[index].second;
            }};
}

ToolAnswer answerInlining(const ToolQuestion& question)
{
    const JitLog& log = question.run.log();
    for (const auto& pattern : {question.method, question.caller}) {
        if (!pattern.empty() && matchingMethods(log, pattern).empty())
            refuseMethod(question.run, pattern);
    }
    const auto calls = queryCallsTo(question.run, question.method, question.caller);
    const auto* head = calls.empty()
                           ? "No best compilation has a decision on a call to it. A virtual call that is not inlined "
                             "is listed under the method that it names."
                           : "The decisions in each caller's best compilation. C1's say nothing of what C2 would do.";
    return {{head}, calls.size(), [&log, &places = question.places, calls](std::size_t index) {
                const auto& [call, copies] = calls[index];
                return fmt::format("{} in {}: {} ({}{})", fileAndLine(places, locationOf(log, call)),
                                   log.name(call.site().method).java(), annotate(log, call).text(),
                                   placeText(log, {log.idOf(*call.compilation)}),
                                   copies > 1 ? fmt::format(", and {} more", copies - 1) : "");
            }};
}

ToolAnswer answerDeoptimisations(const ToolQuestion& question)
{
    ToolAnswer answer;
    for (const auto* report : {"deopts", "forced-deopts", "dependencies"})
        addReport(answer, question, report, {});
    return answer;
}

ToolAnswer answerLoops(const ToolQuestion& question)
{
    ToolAnswer answer;
    addReport(answer, question, "loops",
              {"state", "vector_bits", "elements_per_pass", "range_checks", "calls", "allocations", "why"});
    return answer;
}

ToolAnswer answerAllocations(const ToolQuestion& question)
{
    ToolAnswer answer;
    addReport(answer, question, "allocations", {"class", "state", "why"});
    return answer;
}

ToolAnswer answerChanges(const ToolQuestion& question)
{
    DiffRequest request{.filter = question.filter};
    if (!question.method.empty())
        request.pattern = question.method;
    const auto result = queryDiff(*question.baseline, question.run, request);
    if (!result)
        refuseMethod(question.run, question.method);
    const auto diff = std::make_shared<const Diff>(result->diff);
    ToolAnswer answer{diff->notes, diff->changes.size() - diff->setApartCount()};
    answer.head.push_back(diff->summary());
    std::ranges::transform(diff->settings, std::back_inserter(answer.head), settingText);
    answer.item = [&places = question.places, diff, baseline = question.baseline](std::size_t index) {
        const Change& change = diff->changes[index];
        const auto cost = change.cost ? change.cost->text() : "";
        return fmt::format("{}  {}: {}. Old: {}. New: {}.{}",
                           fileAndLine(places, {.method = change.method, .rowBci = change.bci[New]}),
                           EffectNames[toIndex(effectOf(change.kind))], change.headline(), change.state[Old],
                           change.state[New], cost.empty() ? "" : " Samples: " + cost);
    };
    return answer;
}

} // namespace

const std::vector<McpTool>& mcpTools()
{
    constexpr ToolArgument filter{"filter", "string",
                                  "Terms that must all hold, such as 'owner:app', 'file:Reader.java', 'time:30-' "
                                  "(seconds) or 'thread:worker-*'."};
    constexpr ToolArgument method{"method", "string", "Class::name, with * wildcards; the package is optional.", true};
    constexpr ToolArgument inMethod{"method", "string",
                                    "Only in these methods: Class::name, with * wildcards; the package is optional."};
    static const std::vector<McpTool> tools{
        {"where_time_goes",
         "Start here. Tells whether the JIT is the problem, how the CPU time splits into interpreter, compiled code "
         "and GC, and the hottest source lines. Times need a log from 'jitlens record'.",
         {filter},
         answerTime},
        {"findings",
         "The JIT problems in the run, the costliest first, each with its evidence and what to try.",
         {filter},
         answerFindings},
        {"explain_method",
         "What the JIT made of one method, line by line: its share of the time, which calls were inlined and why not, "
         "branches, loops, allocations and deoptimisations.",
         {method},
         answerMethod},
        {"inlining",
         "Whether calls to a method were inlined, and why not, at each place that calls it.",
         {method, {"caller", "string", "Only the calls in these methods: Class::name, with * wildcards."}},
         answerInlining},
        {"deoptimisations",
         "Where compiled code fell back to the interpreter, how often, and why.",
         {inMethod, filter},
         answerDeoptimisations},
        {"loops",
         "Whether each loop in C2's code was vectorised, and the likely cause if it was not. Needs a log from 'jitlens "
         "record'.",
         {inMethod, filter},
         answerLoops},
        {"allocations",
         "Which allocations escape analysis removed from C2's code, and why the others stay.",
         {inMethod, filter},
         answerAllocations},
        {"what_changed",
         "What the JIT did otherwise than in an older run, regressions first. Leaves out the changes that runs of the "
         "same code show too.",
         {{"baseline", "string", "The path of the older run's log.", true}, inMethod, filter},
         answerChanges},
    };
    return tools;
}

} // namespace jitlens
