#include "model/inspection/allocation_text.h"
#include "model/inspection/loop_text.h"
#include "model/instrument/inspected_code.h"
#include "model/reports/report.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

using LoopRow = Inspected<LoopVerdict>;
using AllocationRow = Inspected<Allocation>;

template <typename Row>
void addInspectedSite(TableOf<Row>& table, const JitLog& log)
{
    table
        .place([&log](const Row& row) {
            return log.name(row.compilation->frame(row.site.frame).method).lineAt(row.site.bci);
        })
        .column("method", "Method",
                [&log](const Row& row) { return log.name(row.compilation->frame(row.site.frame).method); })
        .column("bci", "bci", [](const Row& row) { return row.site.bci; })
        .column("line", "Line", [](const Row& row) { return known(row.subject->line); })
        .locate([&log](const Row& row) { return locationOf(log, *row.compilation, row.site); });
}

template <typename Row>
void addInspectedCompilation(TableOf<Row>& table, const JitLog& log)
{
    table.column("compile_id", "Compilation", [](const Row& row) { return row.compilation->compileId; })
        .column("compiled_method", "Compiled method",
                [&log](const Row& row) { return log.name(row.compilation->method); });
}

template <typename Number>
Value knownIf(std::optional<Number> number)
{
    return number ? Value(std::int64_t{*number}) : Value();
}

auto stayingCount(LoopOverhead::Kind kind)
{
    return [kind](const LoopRow& row) {
        return known(row.subject->hasMachineLoop() ? row.subject->countOf(kind) : Unknown);
    };
}

std::string_view scalarCauseOf(const LoopRow& row)
{
    if (row.subject->state != LoopVerdict::State::Scalar)
        return {};
    return row.subject->causes.empty() ? "unknown" : ScalarCauseNames[toIndex(row.subject->causes.front().kind)];
}

// The machine code alone names no loop of the source.
void warnOfMissingBytecode(Table& table, RunPart& part, std::span<const Compilation* const> compilations)
{
    std::set<MethodId> unseen;
    for (const Compilation* each : compilations) {
        for (const FrameId frame : part.run().inspector()->inspect(part.log().idOf(*each))->unseenFrames)
            unseen.insert(each->frame(frame).method);
    }
    std::erase_if(unseen, [&](MethodId each) { return isGeneratedClass(part.log().name(each).holder); });
    if (!unseen.empty()) {
        table.warnings.push_back(fmt::format("The list is not whole: the class files of {} are missing, such as {}.",
                                             counted(std::ssize(unseen), "method"),
                                             part.log().name(*unseen.begin()).java()));
    }
}

Figures loopsReport(RunPart& part)
{
    const auto compilations = compilationsToInspect(part);
    auto rows = loopsIn(part, compilations);
    std::ranges::stable_sort(rows, std::greater(),
                             [](const LoopRow& row) { return std::pair(row.samples, row.subject->count); });
    TableOf table(std::move(rows));
    table.bar("samples", "Samples", [](const LoopRow& row) { return knownIf(row.samples); });
    addInspectedSite(table, part.log());
    table.column("state", "State", [](const LoopRow& row) { return LoopStateNames[toIndex(row.subject->state)]; })
        .column(
            "vector_bits", "Bits",
            [](const LoopRow& row) { return known(row.subject->hasMachineLoop() ? row.subject->vectorBits : Unknown); })
        .column("elements_per_pass", "Elements a pass",
                [](const LoopRow& row) { return knownIf(row.subject->elementsPerPass); })
        .column("range_checks", "Range checks", stayingCount(LoopOverhead::Kind::RangeCheck))
        .column("calls", "Calls", stayingCount(LoopOverhead::Kind::Call))
        .column("allocations", "Allocations", stayingCount(LoopOverhead::Kind::Allocation))
        .column("why", "Why scalar", scalarCauseOf);
    addInspectedCompilation(table, part.log());
    table.column("verdict", "Verdict", [](const LoopRow& row) { return verdictText(*row.subject); });
    Table result =
        table.table("The loops of C2's best compilations. The figures are read from the machine code of each "
                    "main loop; why it is scalar is inferred.",
                    part.whyNoDecision("loop in C2's code", Needs::TasksWithProfiles));
    warnOfMissingBytecode(result, part, compilations);
    return {std::move(result)};
}

const Escape* firstEscapeOf(const AllocationRow& row)
{
    return row.subject->escapes.empty() ? nullptr : &row.subject->escapes.front();
}

std::string_view escapeNameOf(const AllocationRow& row)
{
    if (const Escape* escape = firstEscapeOf(row))
        return EscapeNames[toIndex(escape->kind)];
    return row.subject->state == Allocation::State::Eliminated ? "" : "unknown";
}

Figures allocationsReport(RunPart& part)
{
    const JitLog& log = part.log();
    const auto compilations = compilationsToInspect(part);
    auto rows = allocationsIn(part, compilations);
    std::ranges::stable_sort(rows, std::greater(), [](const AllocationRow& row) {
        return std::tuple(row.subject->state != Allocation::State::Eliminated, row.subject->bytes, row.subject->count);
    });
    TableOf table(std::move(rows));
    table.bar("bytes", "Bytes", [](const AllocationRow& row) { return knownIf(row.subject->bytes); }, Unit::Bytes);
    addInspectedSite(table, log);
    table.column("class", "Class", [&log](const AllocationRow& row) { return classCell(log, row.subject->className); })
        .column("state", "State",
                [](const AllocationRow& row) { return AllocationFateNames[toIndex(row.subject->state)]; })
        .column("why", "Why", escapeNameOf)
        .column("method", "Escapes in",
                [&log](const AllocationRow& row) {
                    const Escape* escape = firstEscapeOf(row);
                    return escape ? Value(log.name(row.compilation->frame(escape->site.frame).method)) : Value();
                })
        .within("escapes_at")
        .column(
            "bci", "At bci",
            [](const AllocationRow& row) { return known(firstEscapeOf(row) ? firstEscapeOf(row)->site.bci : Unknown); })
        .within("escapes_at");
    addInspectedCompilation(table, log);
    table.column("verdict", "Verdict", [](const AllocationRow& row) { return verdictText(*row.subject); });
    Table result =
        table.table("The allocations in C2's best compilations, without those that never ran. Bytes are estimated from "
                    "samples. The same bytes can appear in several rows, so do not add them up. The cause is inferred.",
                    part.whyNoDecision("allocation in C2's code", Needs::TasksWithProfiles));
    warnOfMissingBytecode(result, part, compilations);
    return {std::move(result)};
}

} // namespace

std::vector<Report> inspectionReports()
{
    return {
        {"loops", "Decisions", "Loops", loopsReport},
        {"allocations", "Decisions", "Allocations", allocationsReport},
    };
}

} // namespace jitlens
