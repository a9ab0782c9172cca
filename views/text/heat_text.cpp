#include "views/text/heat_text.h"

#include "model/bytecode/count_text.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <numeric>

namespace jitlens {
namespace {

constexpr std::string_view SampleSkid =
    "A sample often lands on the instruction after the slow one, so judge blocks rather than single instructions.";

} // namespace

std::string gutterText(const RowHeat& heat, std::int64_t base)
{
    if (heat.samples == 0 && heat.total >= FewSamples)
        return fmt::format("({})", shareText(heat.total, base));
    return shareText(heat.samples, base);
}

std::vector<std::string> heatSentences(const HeatColumn& column, int row, std::string_view compilation)
{
    const RowHeat heat = column.at(row);
    if (heat.total == 0)
        return {};
    std::vector<std::string> sentences{shareAndCountText(heat.samples, column.base) + " here."};
    if (heat.total > heat.samples)
        sentences.push_back(shareAndCountText(heat.total, column.base) + " with the methods that it called.");
    if (heat.inlined > 0)
        sentences.push_back(fmt::format("In the methods inlined here: {}.", counted(heat.inlined, "sample")));
    if (heat.samples > 0 && !compilation.empty()) {
        sentences.push_back(fmt::format("In the code of {}: {}{}.", compilation, counted(heat.inCompilation, "sample"),
                                        heat.inCompilation < heat.samples ? "; the rest ran in other code" : ""));
    }
    if (heat.interpreted > 0) {
        sentences.push_back(
            fmt::format("In the interpreter: {}. There the JVM knows only a frame's last call or safepoint.",
                        grouped(heat.interpreted)));
    }
    sentences.push_back(fmt::format("The Java threads have {}.", counted(column.base, "sample")));
    if (column.isMachineCode)
        sentences.emplace_back(SampleSkid);
    else if (heat.own() > heat.interpreted)
        sentences.emplace_back("In compiled code, a sample counts for the next bytecode that the JVM names.");
    return sentences;
}

std::vector<std::string> executionSentences(const HeatColumn& column, int row)
{
    const auto executions = column.executionsAt(row);
    if (!executions)
        return {};
    std::vector sentences{fmt::format("Ran {} time{} in the counted run, over all callers of its method.",
                                      countText(*executions), executions->most == 1 ? "" : "s")};
    if (!executions->isExact())
        sentences.emplace_back(whyInexact(executions->why));
    return sentences;
}

std::vector<Notice> heatNotices(const CodeHeat& heat)
{
    if (!heat.hasAddresses) {
        return {{Notice::Kind::Info, "No sample has an address in this run's compiled code, so instructions have "
                                     "none. A recording's own samples do, and so do perf's of the same run."}};
    }
    if (heat.samples == 0)
        return {};
    auto text = fmt::format("{} in this code. {}", shareAndCountText(heat.samples, heat.base), SampleSkid);
    const auto placed = std::accumulate(heat.byInstruction.begin(), heat.byInstruction.end(), std::int64_t{0});
    if (placed < heat.samples)
        text += fmt::format(" Not shown: {} outside these instructions.", counted(heat.samples - placed, "sample"));
    return {{Notice::Kind::Info, text}};
}

double barShare(std::int64_t samples, std::int64_t fullBar)
{
    return std::min(static_cast<double>(samples) / static_cast<double>(std::max(fullBar, FewSamples)), 1.0);
}

} // namespace jitlens
