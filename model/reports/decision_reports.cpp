#include "model/analysis/annotation.h"
#include "model/analysis/call_text.h"
#include "model/analysis/reasons.h"
#include "model/analysis/refusal.h"
#include "model/reports/report.h"
#include "model/reports/site_table.h"

#include <algorithm>
#include <map>

namespace jitlens {
namespace {

constexpr std::string_view CountsNote = "Calls is what the JVM had counted when it compiled the call; it is not a "
                                        "cost. Copies is how often the call was compiled.";
constexpr std::string_view CopiesNote = "Copies is how often the instruction was compiled, not how often it ran.";

// A site has a row for each callee or class, and each reason.
std::vector<SiteGroup> sitesOf(RunPart& part, std::initializer_list<EventKind> kinds)
{
    SiteGroups sites;
    part.forEachEvent({.kinds = kindsOf(kinds)}, [&](const EventView& view) {
        const Event& event = *view.event;
        std::size_t calleeOrClass = 0;
        if (event.call())
            calleeOrClass = toIndex(event.call()->callee);
        else if (const auto* allocation = std::get_if<AllocationDetail>(&event.detail))
            calleeOrClass = toIndex(allocation->className);
        sites.add(view, variantOf(calleeOrClass, event.reason));
    });
    return std::move(sites.groups());
}

Value callsOf(const SiteGroup& row)
{
    return known(row.hottest.event->call()->count);
}

auto calleeOf(const JitLog& log)
{
    return [&log](const SiteGroup& row) { return log.name(row.hottest.event->call()->callee); };
}

std::string_view compilerOf(const SiteGroup& row)
{
    return CompilerNames[toIndex(row.hottest.compilation->compiler)];
}

Figures failuresByReason(RunPart& part)
{
    const JitLog& log = part.log();
    std::map<std::pair<Compiler, StringId>, SiteGroup> byReason;
    part.forEachEvent({.kinds = kindsOf({EventKind::InlineFail})}, [&](const EventView& event) {
        byReason[{event.compilation->compiler, event.event->reason}].add(event);
    });
    std::vector<SiteGroup> rows;
    rows.reserve(byReason.size());
    for (const auto& [reason, group] : byReason)
        rows.push_back(group);
    const auto rank = [](const SiteGroup& row) { return std::pair(row.hottest.compilation->compiler, row.copies); };
    std::ranges::stable_sort(rows,
                             [&](const SiteGroup& left, const SiteGroup& right) { return rank(left) > rank(right); });
    return {
        TableOf(std::move(rows))
            .column("compiler", "Compiler", compilerOf)
            .bar("refusals", "Refusals", &SiteGroup::copies)
            .column("reason", "Reason", reasonOf(log))
            .column("meaning", "Meaning",
                    [&log](const SiteGroup& row) {
                        const Reason* reason = inlineReason(reasonOf(log)(row), row.hottest.compilation->compiler);
                        return reason ? reason->meaning : "";
                    })
            .locate([&log](const SiteGroup& row) { return locationOf(log, row.hottest); })
            .table(
                "C1's refusals seldom matter, since C2 decides anew. In the window, a row leads to its hottest site.",
                part.whyNoDecision("refused call", Needs::Inlining))};
}

Figures refusedCalls(RunPart& part)
{
    const JitLog& log = part.log();
    auto table = rankedTable(sitesOf(part, {EventKind::InlineFail}));
    addSite(table.bar("count", "Calls", callsOf), log)
        .column("callee", "Callee", calleeOf(log))
        .column("compiler", "Compiler", compilerOf)
        .column("reason", "Reason", reasonOf(log))
        .column("copies", "Copies", &SiteGroup::copies, Unit::Count)
        .column("why", "Why", [&log](const SiteGroup& row) { return refusalText(log, row.hottest); });
    return {table.table(CountsNote, part.whyNoDecision("refused call", Needs::Inlining))};
}

Figures intrinsics(RunPart& part)
{
    const JitLog& log = part.log();
    auto table = rankedTable(sitesOf(part, {EventKind::Intrinsic}));
    addSite(table.bar("count", "Calls", callsOf), log)
        .column("callee", "Callee", calleeOf(log))
        .column("compiler", "Compiler", compilerOf)
        .column("copies", "Copies", &SiteGroup::copies, Unit::Count)
        .column("intrinsic", "Intrinsic", [&log](const SiteGroup& row) {
            return row.hottest.compilation->compiler == Compiler::C1 ? "" : reasonOf(log)(row);
        });
    return {table.table(
        CountsNote,
        part.whyNoDecision("intrinsic", part.log().format().isHotSpotText() ? Needs::Inlining : Needs::Tasks))};
}

Figures virtualCalls(RunPart& part)
{
    const JitLog& log = part.log();
    auto table = rankedTable(sitesOf(part, {EventKind::VirtualCall}));
    addSite(table.bar("count", "Calls", callsOf), log)
        .column("callee", "Callee", calleeOf(log))
        .column("copies", "Copies", &SiteGroup::copies, Unit::Count)
        .column("receivers", "Receivers", [&log](const SiteGroup& row) {
            const ReceiverProfile* profile = row.hottest.profile();
            return profile ? Value(TwoSpellings{exactReceiversText(log, *profile), receiversText(log, *profile)})
                           : Value();
        });
    const bool hasThemAsRefusals = log.format().isHotSpotText() && log.format().textHasInlining;
    return {table.table(CountsNote,
                        hasThemAsRefusals
                            ? "A text has virtual calls among the inline failures, with the reason \"virtual call\"."
                            : part.whyNoDecision("virtual call", Needs::TasksWithProfiles))};
}

Figures hotThrows(RunPart& part)
{
    const JitLog& log = part.log();
    auto table = rankedTable(sitesOf(part, {EventKind::HotThrow}));
    addSite(table.bar("copies", "Copies", &SiteGroup::copies), log)
        .column("reason", "Reason", reasonOf(log))
        .column("throws", "Throws", [&log](const SiteGroup& row) { return annotate(log, row.hottest).detail; });
    return {table.table("C2 takes a throw to be hot once such a check has failed here or nearby. The log does not "
                        "count the exceptions.",
                        part.whyNoDecision("hot throw", Needs::TasksWithProfiles))};
}

Figures eliminatedAllocations(RunPart& part)
{
    const JitLog& log = part.log();
    auto table = rankedTable(sitesOf(part, {EventKind::EliminatedAllocation, EventKind::EliminatedBoxing}));
    addSite(table.bar("copies", "Copies", &SiteGroup::copies), log)
        .column("class", "Class", [&log](const SiteGroup& row) {
            return classCell(
                log, qualifiedJavaName(log.text(std::get<AllocationDetail>(row.hottest.event->detail).className)));
        });
    return {table.table(CopiesNote, part.whyNoDecision("eliminated allocation", Needs::TasksWithProfiles))};
}

Figures eliminatedLocks(RunPart& part)
{
    const JitLog& log = part.log();
    auto table = rankedTable(sitesOf(part, {EventKind::EliminatedLock}));
    addSite(table.bar("copies", "Copies", &SiteGroup::copies), log)
        .column("reason", "Reason", reasonOf(log))
        .column("why", "Why", [&log](const SiteGroup& row) { return annotate(log, row.hottest).detail; });
    return {table.table(CopiesNote, part.whyNoDecision("eliminated lock", Needs::TasksWithProfiles))};
}

} // namespace

std::vector<Report> decisionReports()
{
    return {
        {"inline-failures", "Decisions", "Inline failures by reason", failuresByReason},
        {"refused-calls", "Decisions", "Inline failures by site", refusedCalls},
        {"intrinsics", "Decisions", "Intrinsics", intrinsics},
        {"hot-throws", "Decisions", "Hot throws", hotThrows},
        {"virtual-calls", "Decisions", "Virtual calls", virtualCalls},
        {"eliminated-allocations", "Decisions", "Eliminated allocations", eliminatedAllocations},
        {"eliminated-locks", "Decisions", "Eliminated locks", eliminatedLocks},
    };
}

} // namespace jitlens
