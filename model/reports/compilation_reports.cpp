#include "model/log/method_history.h"
#include "model/reports/report.h"

#include <algorithm>
#include <map>

namespace jitlens {
namespace {

using Row = const Compilation*;
using Rows = std::vector<Row>;

template <typename Test>
Rows those(RunPart& part, Test test)
{
    Rows rows;
    std::copy_if(part.compilations().begin(), part.compilations().end(), std::back_inserter(rows), test);
    return rows;
}

// The largest first, without those of which the measure is unknown.
template <typename Measure>
Rows rankedBy(RunPart& part, Measure measure)
{
    Rows rows = those(part, [&](Row row) { return std::invoke(measure, row) >= 0; });
    std::ranges::stable_sort(
        rows, [&](Row left, Row right) { return std::invoke(measure, left) > std::invoke(measure, right); });
    return rows;
}

template <typename Field>
auto ifKnown(Field field)
{
    return [field](Row row) { return known(std::invoke(field, row)); };
}

// A JFR file does not tell it.
int bytecodeSizeOf(Row row)
{
    return row->bytes == 0 && row->kind != CompileKind::NativeWrapper ? Unknown : row->bytes;
}

TableOf<Row>& identify(TableOf<Row>& table, const JitLog& log)
{
    table.column("method", "Method", [&log](Row row) { return log.name(row->method); })
        .column("compile_id", "Id", &Compilation::compileId)
        .column("compiler", "Compiler", [](Row row) { return CompilerNames[toIndex(row->compiler)]; })
        .column("tier", "Tier", ifKnown(&Compilation::tier));
    if (std::ranges::any_of(log.compilations(), [](const Compilation& each) { return each.level != Level::None; }))
        table.column("level", "Level", [](Row row) { return LevelNames[toIndex(row->level)]; });
    return table.column("osr_bci", "OSR bci", ifKnown(&Compilation::osrBci)).locate([&log](Row row) {
        return locationOf(log, *row);
    });
}

TableOf<Row>& addSizes(TableOf<Row>& table)
{
    return table.column("bytes", "Bytecode", ifKnown(bytecodeSizeOf), Unit::Bytes)
        .column("inlined_bytes", "Inlined", ifKnown(&Compilation::inlinedBytes), Unit::Bytes);
}

Figures all(RunPart& part)
{
    const JitLog& log = part.log();
    TableOf table(part.compilations());
    identify(table, log)
        .column("outcome", "Outcome", [](Row row) { return OutcomeNames[toIndex(row->outcome)]; })
        .column("queued", "Queued", ifKnown(&Compilation::queued), Unit::Time)
        .column("wait_ms", "Waited", ifKnown(&Compilation::wait), Unit::Duration)
        .column("compile_ms", "Took", ifKnown(&Compilation::duration), Unit::Duration);
    addSizes(table)
        .column("native_bytes", "Native", ifKnown(&Compilation::nativeBytes), Unit::Bytes)
        .column(
            "deopts", "Deopts",
            [&log](Row row) {
                return known(!log.format().tellsDeopts ? Unknown : std::ssize(log.deoptsOf(log.idOf(*row))));
            },
            Unit::Count)
        .column("retired", "Retired", ifKnown(&Compilation::retired), Unit::Time);
    return {table.table({}, part.whyNo("compilation"))};
}

Figures largestNative(RunPart& part)
{
    TableOf table(rankedBy(part, &Compilation::nativeBytes));
    table.bar("native_bytes", "Native", &Compilation::nativeBytes, Unit::Bytes);
    return {addSizes(identify(table, part.log())).table({}, part.whyNoDecision("size of machine code"))};
}

// One for each method: the last of its highest tier.
Rows oneForEachMethod(RunPart& part)
{
    std::map<MethodId, Row> chosen;
    for (const Row row : part.compilations()) {
        const auto rank = [](Row each) { return std::pair(each->outcome == Outcome::Succeeded, each->tier); };
        if (Row& best = chosen[row->method]; !best || rank(row) >= rank(best))
            best = row;
    }
    return those(part, [&](Row row) { return chosen[row->method] == row && row->kind != CompileKind::NativeWrapper; });
}

Figures largestBytecode(RunPart& part)
{
    Rows rows = oneForEachMethod(part);
    std::ranges::stable_sort(rows, [](Row left, Row right) { return left->bytes > right->bytes; });
    TableOf table(std::move(rows));
    table.bar("bytes", "Bytecode", ifKnown(bytecodeSizeOf), Unit::Bytes);
    identify(table, part.log()).column("native_bytes", "Native", ifKnown(&Compilation::nativeBytes), Unit::Bytes);
    return {table.table("Methods that were compiled on their own. A scan of the classes finds the others too.",
                        part.whyNo("compilation"))};
}

Figures slowest(RunPart& part)
{
    TableOf table(rankedBy(part, &Compilation::duration));
    table.bar("compile_ms", "Took", &Compilation::duration, Unit::Duration);
    addSizes(identify(table, part.log())).column("started", "Started", &Compilation::started, Unit::Time);
    return {table.table("By the clock, so it includes time in which the thread had no core.",
                        part.whyNoDecision("compile time"))};
}

Figures longestWaits(RunPart& part)
{
    TableOf table(rankedBy(part, &Compilation::wait));
    table.bar("wait_ms", "Waited", &Compilation::wait, Unit::Duration);
    identify(table, part.log())
        .column("queued", "Queued", &Compilation::queued, Unit::Time)
        .column("failure", "Failure", [&log = part.log()](Row row) { return log.text(row->failure); });
    return {table.table("The compilers take the hottest method first, not the oldest.",
                        part.whyNoDecision("wait in the queue"))};
}

Figures mostRecompiled(RunPart& part)
{
    struct Total
    {
        MethodId method{};
        int compilations = 0;
        int topTier = 0;
        int osr = 0;
        std::size_t deopts = 0;
    };
    const JitLog& log = part.log();
    std::vector<Total> totals(log.methodCount());
    for (const Row row : those(part, [](Row each) { return each->outcome == Outcome::Succeeded; })) {
        Total& total = totals[toIndex(row->method)];
        total.method = row->method;
        ++total.compilations;
        total.topTier += row->isTopTier();
        total.osr += row->kind == CompileKind::Osr;
        total.deopts += log.deoptsOf(log.idOf(*row)).size();
    }
    std::erase_if(totals, [](const Total& each) { return each.compilations < 2; });
    std::ranges::stable_sort(
        totals, [](const Total& left, const Total& right) { return left.compilations > right.compilations; });
    return {TableOf(std::move(totals))
                .bar("compilations", "Compilations", &Total::compilations)
                .column("method", "Method", [&log](const Total& row) { return log.name(row.method); })
                .column(
                    "top_tier", "At tier 4",
                    [&log](const Total& row) {
                        return known(log.format().isText() && !log.format().isHotSpotText() ? Unknown : row.topTier);
                    },
                    Unit::Count)
                .column("osr", "OSR", &Total::osr, Unit::Count)
                .column(
                    "deopts", "Deopts",
                    [&log](const Total& row) {
                        return known(!log.format().tellsDeopts ? Unknown : static_cast<std::int64_t>(row.deopts));
                    },
                    Unit::Count)
                .locate([&log](const Total& row) { return Location{log.name(row.method)}; })
                .table("Two are normal for a hot method: one by C1, then one by C2.",
                       part.whyNo("method that was compiled twice"))};
}

Figures inOrder(RunPart& part, bool isOsr)
{
    Rows rows = those(
        part, [&](Row row) { return row->outcome == Outcome::Succeeded && (row->kind == CompileKind::Osr) == isOsr; });
    std::ranges::stable_sort(rows, [](Row left, Row right) {
        return std::pair(left->run, left->time()) < std::pair(right->run, right->time());
    });
    TableOf table(std::move(rows));
    table.column("time", "Time", ifKnown(&Compilation::time), Unit::Time);
    return {addSizes(identify(table, part.log())).table({}, part.whyNo(isOsr ? "OSR compilation" : "compilation"))};
}

Figures failed(RunPart& part)
{
    const JitLog& log = part.log();
    TableOf table(those(part, [](Row row) { return row->outcome == Outcome::Failed; }));
    table.column("time", "Time", ifKnown(&Compilation::time), Unit::Time).column("reason", "Reason", [&log](Row row) {
        return log.text(row->failure);
    });
    identify(table, log).column("best_tier", "Tier reached", [&log](Row row) {
        const auto best = bestCompilation(log, row->method);
        return known(best ? log.compilation(*best).tier : Unknown);
    });
    return {table.table("A stale task was dropped from the queue because its method was no longer being called.",
                        log.format().isOnlyCode || log.format().textLacksFailures
                            ? part.whyNoDecision("stale or failed task")
                            : part.whyNo("stale or failed task"))};
}

template <typename Measure>
Figures distribution(RunPart& part, const Rows& rows, Measure measure, Unit unit, const char* noun = "compilation")
{
    const JitLog& log = part.log();
    std::vector<Measurement> samples;
    for (const Row row : rows)
        samples.push_back({std::invoke(measure, row), toIndex(log.idOf(*row))});
    return histogram(
        std::move(samples), unit, noun, [&log](std::size_t id) { return locationOf(log, log.compilations()[id]); },
        part.whyNoDecision("such measure"));
}

Rows finishedTasks(RunPart& part)
{
    return those(part, [](Row row) {
        return row->outcome == Outcome::Succeeded && (row->taskState == TaskState::Whole || row->level != Level::None);
    });
}

} // namespace

std::vector<Report> compilationReports()
{
    return {
        {"compilations", "Compilations", "All compilations", all},
        {"largest-native", "Compilations", "Largest native code", largestNative},
        {"largest-bytecode", "Compilations", "Largest bytecode", largestBytecode},
        {"slowest", "Compilations", "Slowest compilations", slowest},
        {"longest-waits", "Compilations", "Longest waits", longestWaits},
        {"most-recompiled", "Compilations", "Most recompiled", mostRecompiled},
        {"order", "Compilations", "Order of compilation", [](RunPart& part) { return inOrder(part, false); }},
        {"osr-order", "Compilations", "Order of OSR", [](RunPart& part) { return inOrder(part, true); }},
        {"failed", "Compilations", "Stale and failed tasks", failed},
        {"compile-time", "Histograms", "Compile time",
         [](RunPart& part) { return distribution(part, finishedTasks(part), &Compilation::duration, Unit::Duration); }},
        {"bytecode-size", "Histograms", "Bytecode size",
         [](RunPart& part) {
             return distribution(part, oneForEachMethod(part), bytecodeSizeOf, Unit::Bytes, "method");
         }},
        {"native-size", "Histograms", "Native size",
         [](RunPart& part) { return distribution(part, part.compilations(), &Compilation::nativeBytes, Unit::Bytes); }},
        {"inlined-size", "Histograms", "Inlined size",
         [](RunPart& part) {
             return distribution(part, finishedTasks(part), &Compilation::inlinedBytes, Unit::Bytes);
         }},
    };
}

} // namespace jitlens
