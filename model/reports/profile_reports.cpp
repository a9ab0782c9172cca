#include "model/reports/flame.h"
#include "model/reports/hot_code.h"
#include "model/reports/report.h"
#include "model/reports/time_split.h"
#include "model/reports/warm_up.h"

namespace jitlens {
namespace {

Figures withProfileNotes(RunPart& part, Figures figures)
{
    if (part.heat())
        addProfileNotes(figures.table, *part.heat());
    return figures;
}

Figures flameFigures(RunPart& part)
{
    const Chart chart = flameChart(part, sampledCodeOf(part));
    return withProfileNotes(part, {stackTable(chart), chart});
}

} // namespace

std::vector<Report> profileReports()
{
    return {
        {"time-split", ProfileGroup, "Time split",
         [](RunPart& part) { return withProfileNotes(part, {timeSplitTable(part)}); }},
        {"hot-methods", ProfileGroup, "Hot methods",
         [](RunPart& part) { return withProfileNotes(part, {hotMethods(part, sampledCodeOf(part))}); }},
        {"hot-lines", ProfileGroup, "Hot lines",
         [](RunPart& part) { return withProfileNotes(part, {hotLines(part, sampledCodeOf(part))}); }},
        {"threads", ProfileGroup, "Threads", [](RunPart& part) { return withProfileNotes(part, {threadTable(part)}); }},
        {"warm-up", ProfileGroup, "Warm-up", [](RunPart& part) { return withProfileNotes(part, warmUpFigures(part)); }},
        {"flame", ProfileGroup, "Flame graph", flameFigures},
    };
}

} // namespace jitlens
