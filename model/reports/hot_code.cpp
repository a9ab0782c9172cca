#include "model/reports/hot_code.h"

#include "model/base/hash_mix.h"
#include "model/log/synthetic_names.h"
#include "model/reports/time_split.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

struct HotRow
{
    SampledMethodId method{};
    SampleCount count;
    StackId hottest = StackId::None;
    std::string_view owner;
    SourcePlace place;
    std::string ranIn;
};

Value methodCell(const SampledCode& code, SampledMethodId id)
{
    const SampledMethod& method = code.profile().method(id);
    return method.isJava() ? Value(code.nameOf(id)) : Value(method.name.name);
}

std::string shortNameOf(const MethodName& method)
{
    const auto words = method.inSourceWords();
    return words.empty() ? method.name : words;
}

bool canHaveRow(RunPart& part, StackId frame)
{
    return part.heat()->profile().methodAt(frame).isJava()
           && (!part.isNarrowed() || part.sampleSelection().admits(frame));
}

// The hottest first, each with its owner.
TableOf<HotRow> hotTable(RunPart& part, std::vector<HotRow> rows)
{
    std::erase_if(rows, [](const HotRow& row) { return row.count.total == 0; });
    for (HotRow& row : rows) {
        if (const SampledMethod& method = part.heat()->profile().method(row.method); method.isJava())
            row.owner = OwnerNames[toIndex(part.run().ownerOf(method.name.holder))];
    }
    std::ranges::stable_sort(rows, std::greater(),
                             [](const HotRow& row) { return std::pair(row.count.self, row.count.total); });
    return TableOf(std::move(rows));
}

TableOf<HotRow>& addSampledMethod(TableOf<HotRow>& table, const SharedSampledCode& code)
{
    return table.column("method", "Method", [code](const HotRow& row) { return methodCell(*code, row.method); })
        .locate([code](const HotRow& row) { return code->locate(row.hottest); });
}

TableOf<HotRow>& addSelfAndTotal(TableOf<HotRow>& table, const SharedSampledCode& code)
{
    const std::int64_t base = code ? code->heat().javaSamples() : 0;
    return table.bar("self_samples", "Self", [](const HotRow& row) { return row.count.self; })
        .column(
            "self_share", "Share", [base](const HotRow& row) { return shareCell(row.count.self, base); }, Unit::Share)
        .bar("total_samples", "Total", [](const HotRow& row) { return row.count.total; })
        .column(
            "total_share", "Share", [base](const HotRow& row) { return shareCell(row.count.total, base); }, Unit::Share)
        .column("owner", "Owner", &HotRow::owner);
}

std::string noteOnSelf(const SharedSampledCode& code)
{
    std::string note =
        "Self is the method's own time, with the JVM's stubs and runtime that it called. Total adds its callees.";
    std::int64_t stackless = 0;
    if (code) {
        code->heat().forEachSpot([&](const Spot& spot, std::int64_t samples) {
            stackless += isOnJavaThread(spot.where) && spot.stack == StackId::None ? samples : 0;
        });
    }
    if (stackless > 0)
        note += fmt::format(" Not listed, since they have no stack: {}.",
                            shareAndCountText(stackless, code->heat().javaSamples()));
    return note;
}

std::vector<HotRow> hotMethodRows(RunPart& part, const SampledCode& code)
{
    const Profile& profile = code.profile();
    std::vector<HotRow> rows(profile.methods().size());
    const auto sums = code.heat().sumBy([&](StackId frame) {
        if (!canHaveRow(part, frame))
            return Unknown;
        const SampledMethodId method = profile.frame(frame).method;
        rows[toIndex(method)].hottest = code.hotter(rows[toIndex(method)].hottest, frame);
        return static_cast<int>(method);
    });
    for (std::size_t i = 0; i < sums.size(); ++i)
        rows[i].count = sums[i];

    std::vector<Moment> selfByWhere(rows.size());
    code.heat().forEachSpot([&](const Spot& spot, std::int64_t samples) {
        if (spot.stack == StackId::None || !isOnJavaThread(spot.where))
            return;
        const StackId frame = profile.innermostJava(spot.stack);
        const std::size_t index = toIndex(profile.frame(frame).method);
        // Native code has a row only where no Java frame could take its samples.
        if (!profile.methodAt(frame).isJava())
            rows[index].count.total = rows[index].count.self += samples;
        else if (!canHaveRow(part, frame))
            return;
        selfByWhere[index].samples[toIndex(spot.where)] += samples;
    });
    for (std::size_t i = 0; i < rows.size(); ++i) {
        rows[i].method = toId<SampledMethodId>(i);
        rows[i].ranIn = splitInWords(selfByWhere[i].samples, 3);
    }
    return rows;
}

// A row for each method to which neighbourOf leads from a frame, with the samples of those frames.
Table neighbourTable(const SharedSampledCode& code, const std::function<StackId(StackId)>& neighbourOf)
{
    const Profile& profile = code->profile();
    std::map<SampledMethodId, StackId> hottest;
    const auto sums = code->heat().sumBy([&](StackId frame) {
        const StackId neighbour = neighbourOf(frame);
        if (neighbour == StackId::None)
            return Unknown;
        const SampledMethodId method = profile.frame(neighbour).method;
        StackId& best = hottest.try_emplace(method, frame).first->second;
        best = code->hotter(best, frame);
        return static_cast<int>(method);
    });
    std::vector<HotRow> rows;
    rows.reserve(hottest.size());
    for (const auto& [method, frame] : hottest)
        rows.push_back({method, sums[toIndex(method)], neighbourOf(frame)});
    const auto samplesOf = [](const HotRow& row) { return row.count.total; };
    std::ranges::stable_sort(rows, std::greater(), samplesOf);
    TableOf table(std::move(rows));
    return addSampledMethod(table, code)
        .bar("samples", "Samples", samplesOf)
        .column(
            "share", "Share",
            [base = code->heat().javaSamples()](const HotRow& row) { return shareCell(row.count.total, base); },
            Unit::Share)
        .table();
}

} // namespace

std::size_t SampledLines::HashOfPosition::operator()(const Position& position) const
{
    return hashOf(position.method, position.bci, position.line);
}

SampledLines::SampledLines(Probes& probes, const SampledCode& code)
    : m_probes(probes)
    , m_code(code)
{
}

int SampledLines::numberOf(StackId frame)
{
    const StackFrame& own = m_code.profile().frame(frame);
    const auto [known, isNew] = m_byFrame.try_emplace({own.method, own.bci, own.line});
    if (isNew) {
        SourcePlace place = sourceOf(m_probes, m_code.profile(), own);
        const auto [line, isNewLine] =
            m_byLine.try_emplace({.method = own.method, .line = place.line}, static_cast<int>(lines.size()));
        if (isNewLine)
            lines.push_back({own.method, std::move(place)});
        known->second = line->second;
    }
    SampledLine& line = lines[known->second];
    line.hottest = m_code.hotter(line.hottest, frame);
    return known->second;
}

Table hotMethods(RunPart& part, const SharedSampledCode& code)
{
    auto table = hotTable(part, code ? hotMethodRows(part, *code) : std::vector<HotRow>());
    return addSelfAndTotal(addSampledMethod(table, code), code)
        .column("ran_in", "Self ran in", &HotRow::ranIn)
        .table(noteOnSelf(code), part.whyNoSamples());
}

Table hotLines(RunPart& part, const SharedSampledCode& code)
{
    std::vector<HotRow> rows;
    std::string whyEmpty = part.whyNoSamples();
    if (code) {
        SampledLines lines(part.probes(), *code);
        const auto sums = code->heat().sumBy(
            [&](StackId frame) { return canHaveRow(part, frame) ? lines.numberOf(frame) : Unknown; });
        for (std::size_t i = 0; i < sums.size(); ++i) {
            const SampledLine& line = lines.lines[i];
            rows.push_back({.method = line.method, .count = sums[i], .hottest = line.hottest, .place = line.place});
        }
        const auto hasLine = [](const HotRow& row) { return row.place.line != Unknown; };
        if (!code->profile().info().hasBcis && std::ranges::none_of(rows, hasLine)) {
            rows.clear();
            whyEmpty = "This profile names methods but no lines. A recording or a JFR file has them.";
        }
    }
    auto table = hotTable(part, std::move(rows));
    // The JDK makes up a source file for each lambda form.
    const auto fileOf = [code](const HotRow& row) {
        const MethodName& method = code->profile().method(row.method).name;
        return isLambdaForm(method.holder, method.name) ? Value(TwoSpellings{row.place.file, ""})
                                                        : Value(row.place.file);
    };
    table.column("file", "File", fileOf).column("line", "Line", [](const HotRow& row) {
        return known(row.place.line);
    });
    return addSelfAndTotal(addSampledMethod(table, code), code).table(noteOnSelf(code), whyEmpty);
}

Table callersOf(const SharedSampledCode& code, SampledMethodId method)
{
    Table table = neighbourTable(code, [&](StackId id) {
        const StackFrame& frame = code->profile().frame(id);
        return frame.method == method ? frame.caller : StackId::None;
    });
    table.title = "Callers of " + shortNameOf(code->nameOf(method));
    table.whyEmpty = "No sample shows a caller of it.";
    return table;
}

Table calleesOf(const SharedSampledCode& code, SampledMethodId method)
{
    Table table = neighbourTable(code, [&](StackId id) {
        const StackId caller = code->profile().frame(id).caller;
        return caller != StackId::None && code->profile().frame(caller).method == method ? id : StackId::None;
    });
    table.title = "Callees of " + shortNameOf(code->nameOf(method));
    table.whyEmpty = "No sample is in a method that it called.";
    return table;
}

} // namespace jitlens
