#include "model/queries/hottest_loop_query.h"

#include "model/assembly/code_flow.h"
#include "model/base/input_error.h"
#include "model/flow/loops.h"
#include "model/queries/heat_query.h"
#include "model/queries/inspection_query.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {
namespace {

struct SampledRegion
{
    std::int64_t samples = 0;
    // Empty for the code outside all loops.
    std::vector<int> loopBody;
};

SampledRegion hottestRegionIn(const MachineCode& code, const CodeHeat& heat, Compiler compiler)
{
    const auto& all = code.instructions;
    SampledRegion hottest;
    for (std::size_t i = 0; i < all.size(); ++i)
        hottest.samples += all[i].loopDepth == 0 ? heat.byInstruction[i] : 0;
    forEachLoop(machineFlow(code, compiler), static_cast<int>(all.size()), [&](const Loop& loop) {
        std::int64_t samples = 0;
        for (const int node : loop.body)
            samples += all[node].loopDepth == all[loop.head].loopDepth ? heat.byInstruction[node] : 0;
        if (samples > hottest.samples)
            hottest = {samples, loop.body};
    });
    return hottest;
}

} // namespace

HottestLoop queryHottestLoop(const Run& run, Syntax syntax)
{
    const JitLog& log = run.log();
    HottestLoop result;
    SampledRegion hottest;
    for (const CompilationId id : sampledCompilations(run)) {
        if (run.heat()->in(id) <= hottest.samples)
            break;
        const Compilation& compilation = log.compilation(id);
        const auto code = namedMachineCodeOf(run, log.name(compilation.method), FrameRef{id}, syntax).code;
        if (!code)
            continue;
        if (auto region = hottestRegionIn(*code, *codeHeatOf(run, *code), compilation.compiler);
            region.samples > hottest.samples) {
            hottest = std::move(region);
            result.code = code;
        }
    }
    if (!result.code) {
        throw InputError("The hottest loop is not known, since no sample lies in machine code that this run has. Name "
                         "a METHOD, or record the run with \"jitlens record\".");
    }
    result.isInLoop.assign(result.code->instructions.size(), hottest.loopBody.empty());
    for (const int node : hottest.loopBody)
        result.isInLoop[node] = true;
    const auto share = shareAndCountText(hottest.samples, run.heat()->javaSamples());
    result.summary =
        hottest.loopBody.empty()
            ? fmt::format("No loop is as hot as this code outside loops, with {} of the Java threads' time.", share)
            : fmt::format("Only the hottest loop is shown. It has {} of the Java threads' time.", share);
    return result;
}

} // namespace jitlens
