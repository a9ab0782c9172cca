#include "model/reports/report.h"

#include <algorithm>
#include <map>

namespace jitlens {
namespace {

struct SampledSite
{
    MethodName method; // without a name if the sample has no Java frame
    int bci = EntryBci;
    int line = Unknown;
};

SampledSite sampledSiteAt(RunPart& part, const Profile& profile, StackId frame)
{
    if (frame == StackId::None)
        return {};
    return {part.log().named(profile.methodAt(frame).name), profile.frame(frame).bci,
            sourceOf(part.probes(), profile, profile.frame(frame)).line};
}

template <typename Row>
TableOf<Row>& addSampledSite(TableOf<Row>& table)
{
    return table.place([](const Row& row) { return row.site.method.lineAt(row.site.bci); })
        .column("method", "Method",
                [](const Row& row) { return row.site.method.name.empty() ? Value() : Value(row.site.method); })
        .column("bci", "bci", [](const Row& row) { return known(row.site.bci); })
        .column("line", "Line", [](const Row& row) { return known(row.site.line); })
        .locate([](const Row& row) -> std::optional<Location> {
            if (row.site.method.name.empty())
                return std::nullopt;
            return Location{.method = row.site.method, .rowBci = row.site.bci};
        });
}

struct SampledAllocationRow
{
    SampledSite site;
    std::string className;
    std::int64_t bytes = 0;
    std::int64_t samples = 0;
};

std::vector<SampledAllocationRow> sampledAllocationRows(RunPart& part, const Profile& profile)
{
    std::vector<SampledAllocationRow> rows;
    std::map<std::tuple<SampledMethodId, int, LabelId>, std::size_t> indices;
    SampleSelection& selection = part.sampleSelection();
    for (const AllocationSample& sample : profile.allocations()) {
        if (!selection.admits(sample.thread, sample.time) || !selection.admitsSomeFrameOf(sample.stack))
            continue;
        const StackId top = profile.innermostJava(sample.stack);
        const StackFrame frame =
            top == StackId::None ? StackFrame{.method = SampledMethodId::None} : profile.frame(top);
        const auto [index, isNew] = indices.try_emplace({frame.method, frame.bci, sample.className}, rows.size());
        if (isNew)
            rows.push_back({sampledSiteAt(part, profile, top), qualifiedJavaName(profile.label(sample.className))});
        rows[index->second].bytes += sample.bytes;
        ++rows[index->second].samples;
    }
    std::ranges::stable_sort(rows, std::greater(), &SampledAllocationRow::bytes);
    return rows;
}

Figures sampledAllocations(RunPart& part)
{
    using Row = SampledAllocationRow;
    const auto profile = part.run().profile();
    const bool hasAny = profile && !profile->allocations().empty();
    TableOf table(hasAny ? sampledAllocationRows(part, *profile) : std::vector<Row>());
    table.bar("bytes", "Bytes", &Row::bytes, Unit::Bytes).column("samples", "Samples", &Row::samples, Unit::Count);
    addSampledSite(table).column("class", "Class",
                                 [&log = part.log()](const Row& row) { return classCell(log, row.className); });
    return {table.table("The bytes are an estimate: each sample stands for what was allocated since the one before.",
                        hasAny
                            ? "The filter leaves no sample of an allocation."
                            : "This run has no samples of allocations. \"jitlens record\" takes them from JDK 11 on, "
                              "and so does JFR with settings=profile.")};
}

struct SampledCallRow
{
    SampledSite site;
    MethodName callee;
    std::int64_t inlined = 0;
    std::int64_t called = 0;
};

std::vector<SampledCallRow> sampledCallRows(RunPart& part, const Heat& heat)
{
    const Profile& profile = heat.profile();
    std::vector<SampledCallRow> rows;
    std::map<std::tuple<SampledMethodId, int, SampledMethodId>, int> indices;
    // Each row has two sums.
    const auto sums = heat.sumBy([&](StackId id) {
        const StackFrame& frame = profile.frame(id);
        if (frame.caller == StackId::None || !profile.methodAt(id).isJava())
            return Unknown;
        const StackFrame& caller = profile.frame(frame.caller);
        if (!isCompiledCode(caller.tier) || !part.sampleSelection().admits(frame.caller))
            return Unknown;
        const auto [index, isNew] =
            indices.try_emplace({caller.method, caller.bci, frame.method}, static_cast<int>(rows.size()));
        if (isNew)
            rows.push_back({sampledSiteAt(part, profile, frame.caller), part.log().named(profile.methodAt(id).name)});
        return 2 * index->second + (frame.isInlined ? 0 : 1);
    });
    for (std::size_t i = 0; i < sums.size(); ++i)
        (i % 2 == 0 ? rows[i / 2].inlined : rows[i / 2].called) = sums[i].total;
    std::ranges::stable_sort(rows, std::greater(), [](const SampledCallRow& row) { return row.inlined + row.called; });
    return rows;
}

Figures sampledCalls(RunPart& part)
{
    using Row = SampledCallRow;
    const auto& heat = part.heat();
    // The agent sees what was inlined only in the code that was running, so it would never show a call.
    const bool isAgents = heat && heat->profile().info().format == "agent";
    const bool tellsCalls = heat && !isAgents && std::ranges::any_of(heat->profile().frames(), &StackFrame::isInlined);
    std::string whyEmpty = part.whyNoSamples();
    if (isAgents)
        whyEmpty = "This report is for a JFR file or another profile. The log tells exactly what was inlined.";
    else if (heat && !tellsCalls)
        whyEmpty = "This profile marks no frame as inlined, so it cannot tell. The JFR of JDK 8 and 11 never does.";
    TableOf table(tellsCalls ? sampledCallRows(part, *heat) : std::vector<Row>());
    table.bar("inlined_samples", "Inlined", &Row::inlined).bar("called_samples", "Called", &Row::called);
    addSampledSite(table).column("callee", "Callee", &Row::callee);
    return {table.table("The samples in each callee of compiled code, by whether it was inlined there.", whyEmpty)};
}

} // namespace

std::vector<Report> sampledSiteReports()
{
    return {
        {"sampled-allocations", ProfileGroup, "Sampled allocations", sampledAllocations},
        {"sampled-inlining", ProfileGroup, "Sampled inlining", sampledCalls},
    };
}

} // namespace jitlens
