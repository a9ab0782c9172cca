#include "model/analysis/annotation.h"
#include "model/analysis/compilation_text.h"
#include "model/analysis/reasons.h"
#include "model/base/hash_mix.h"
#include "model/reports/report.h"
#include "model/reports/site_table.h"
#include "model/reports/story.h"

#include <algorithm>

namespace jitlens {
namespace {

std::string whyNoRuntimeEvent(const RunPart& part, std::string_view thing)
{
    if (part.log().format().isText() && !(part.log().format().tellsDeopts && thing == "fired trap"))
        return *part.whySilentOn(thing, Needs::Tasks);
    return !part.log().format().tellsDeopts ? "This kind of log does not tell of any " + std::string(thing)
                                                  + ". The log of a run with " + std::string(LoggingFlags) + " does."
                                            : part.whyNo(thing);
}

Figures firedTraps(RunPart& part)
{
    const JitLog& log = part.log();
    SiteGroups sites;
    part.forEachEvent({.kinds = kindsOf({EventKind::Deopt})}, [&](const EventView& event) {
        sites.add(event, hashOf(event.compilation->method, event.event->reason, event.event->action()));
    });
    auto table = rankedTable(std::move(sites.groups()));
    const auto action = [&log](const SiteGroup& row) { return log.text(row.hottest.event->action()); };
    addSite(table.bar("count", "Fired", &SiteGroup::copies), log)
        .column("cause", "The code met",
                [&log](const SiteGroup& row) {
                    return briefOf(trapReason(reasonOf(log)(row), row.hottest.compilation->compiler),
                                   reasonOf(log)(row));
                })
        .column("effect", "Then",
                [action, &log](const SiteGroup& row) {
                    return briefOf(trapAction(action(row), reasonOf(log)(row)), action(row));
                })
        .column(
            "first", "First", [](const SiteGroup& row) { return known(row.first); }, Unit::Time)
        .column(
            "last", "Last", [](const SiteGroup& row) { return known(row.last); }, Unit::Time)
        .column("inlined_at", "Inlined at", [&log](const SiteGroup& row) { return pathText(log, row.hottest.path()); })
        .column("reason", "Reason", reasonOf(log))
        .column("action", "Action", action);
    return {table.table("A site has a row for each compiled method that it was inlined into. Code that a higher tier "
                        "replaced is not listed: that is no deoptimisation.",
                        whyNoRuntimeEvent(part, "fired trap"))};
}

Figures forcedDeopts(RunPart& part)
{
    const JitLog& log = part.log();
    SiteGroups sites;
    part.forEachEvent({.kinds = kindsOf({EventKind::ForcedDeopt})}, [&](const EventView& event) {
        sites.add(event, hashOf(event.compilation->method, event.event->cause, event.compilation->brokenDependency));
    });
    auto table = rankedTable(std::move(sites.groups()));
    addSite(table.bar("count", "Frames", &SiteGroup::copies), log)
        .column("cause", "Cause", [&log](const SiteGroup& row) { return annotate(log, row.hottest).detail; })
        .column(
            "after", "First after", [](const SiteGroup& row) { return known(row.first); }, Unit::Time)
        .column("inlined_at", "Inlined at", [&log](const SiteGroup& row) { return pathText(log, row.hottest.path()); });
    return {table.table("Frames that the JVM moved to the interpreter with no trap. A site is only where the frame "
                        "stood. JDK 8 logs few of these, and no site.",
                        whyNoRuntimeEvent(part, "forced deoptimisation"))};
}

Figures brokenDependencies(RunPart& part)
{
    struct Row
    {
        Millis time = NoTime;
        StringId witness{};
        std::string assumptions;
        const Compilation* victim = nullptr;
    };
    const JitLog& log = part.log();
    std::vector<Row> rows;
    std::set<StringId> listed;
    Selector& selector = part.selector();
    for (const Compilation& each : log.compilations()) {
        const BrokenDependency* broken = log.dependencyThatRetired(each);
        if (!broken)
            continue;
        listed.insert(broken->witness);
        if (selector.admits(each) && selector.admitsWithFile(each.method) && selector.admitsTime(each.retired))
            rows.push_back({each.retired, broken->witness, assumptionText(log, *broken), &each});
    }
    for (const BrokenDependency& each : log.vmEvents().brokenDependencies) {
        if (listed.insert(each.witness).second && selector.admitsTime(each.time)
            && selector.admitsClass(log.text(each.witness)))
            rows.push_back({each.time, each.witness, assumptionText(log, each)});
    }
    std::ranges::stable_sort(rows, [](const Row& left, const Row& right) { return left.time < right.time; });
    return {TableOf(std::move(rows))
                .column(
                    "time", "Time", [](const Row& row) { return known(row.time); }, Unit::Time)
                .column("class", "Loaded class", [&log](const Row& row) { return log.text(row.witness); })
                .column("method", "Retired code of",
                        [&log](const Row& row) { return row.victim ? Value(log.name(row.victim->method)) : Value(); })
                .column("compile_id", "Id",
                        [](const Row& row) { return known(row.victim ? row.victim->compileId : Unknown); })
                .column("assumed", "Compiled code had assumed that", &Row::assumptions)
                .locate([&log](const Row& row) {
                    return row.victim ? std::optional(locationOf(log, *row.victim)) : std::nullopt;
                })
                .table("Each nmethod here had recorded the assumption in its task, and was retired when it broke. "
                       "Without the task, the log does not tell whose code that was.",
                       whyNoRuntimeEvent(part, "broken dependency"))};
}

Figures stories(RunPart& part)
{
    std::set<MethodId> methods;
    for (const Compilation* each : part.compilations())
        methods.insert(each->method);
    Table table = storyOf(part.log(), {methods.begin(), methods.end()});
    table.whyEmpty = part.whyNo("compilation");
    return {table};
}

} // namespace

std::vector<Report> deoptReports()
{
    return {
        {"deopts", "Deoptimisation", "Fired traps", firedTraps},
        {"forced-deopts", "Deoptimisation", "Forced deoptimisations", forcedDeopts},
        {"dependencies", "Deoptimisation", "Broken dependencies", brokenDependencies},
        {"story", "Deoptimisation", "Methods' stories", stories},
    };
}

} // namespace jitlens
