#include "model/analysis/compiler_setup.h"

#include "model/log/tier_limits.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {
namespace {

struct TierLimitWords
{
    std::string cause;
    std::string_view undoingFlag = {};
};

TierLimitWords wordsFor(const VmInfo& vm, const TierLimit& limit)
{
    using enum TierLimit::Cause;
    switch (limit.cause) {
    case NoCompilerBuilt:
        return {fmt::format("The {} has no compiler.", vm.name)};
    case OnlyC1Built:
        return {fmt::format("The {} has no C2; only a Server VM has.", vm.name)};
    case InterpretedMode:
        return {"The JVM ran in interpreted mode, as with -Xint, so both compilers were off.", "-Xmixed"};
    case ZeroThresholdScaling:
        return {"The JVM ran with -XX:CompileThresholdScaling=0, so both compilers were off.",
                "-XX:CompileThresholdScaling=1"};
    case CompilersOff:
        return {"The JVM ran with -XX:-UseCompiler, so both compilers were off.", "-XX:+UseCompiler"};
    case NoProfileForC2:
        return {
            "The JVM ran without C1 and with -XX:-ProfileInterpreter, so no method got the profile that C2 waits for.",
            "-XX:+ProfileInterpreter"};
    case StopAtLevel:
        return {fmt::format("The JVM ran with -XX:TieredStopAtLevel={}, so {} off.",
                            vm.flag("TieredStopAtLevel").value_or(""),
                            limit.tier == 0 ? "both compilers were" : "C2 was"),
                "-XX:TieredStopAtLevel=4"};
    case QuickOnly:
        return {"The JVM ran with -XX:CompilationMode=quick-only, so C2 was off.", "-XX:CompilationMode=default"};
    // Any choice of compilers ends the emulation. Turning the flag off would change the collector too.
    case NeverServerClass:
        return {"The JVM ran with -XX:+NeverActAsServerClassMachine, so it acted as a client VM and C2 was off.",
                "-XX:+TieredCompilation"};
    case Windows32:
        return {"On 32-bit Windows the JVM acts as a client VM by default, so C2 was off.", "-XX:+TieredCompilation"};
    }
    return {};
}

} // namespace

std::optional<TopTierOff> whyTopTierIsOff(const JitLog& log)
{
    int highestSeen = 0;
    for (const Compilation& compilation : log.compilations())
        highestSeen = std::max<int>(highestSeen, compilation.tier);

    // The log quotes no argument, so what looks like an option can be part of another's value.
    auto limits = tierLimitsOf(log.vm());
    std::erase_if(limits, [&](const TierLimit& limit) { return limit.tier < highestSeen; });
    if (limits.empty())
        return std::nullopt;

    TopTierOff off;
    bool canBeUndone = true;
    for (const TierLimit& limit : limits) {
        const TierLimitWords words = wordsFor(log.vm(), limit);
        off.cause += (off.cause.empty() ? "" : " ") + words.cause;
        off.flags.emplace_back(words.undoingFlag);
        canBeUndone = canBeUndone && !words.undoingFlag.empty();
    }
    if (!canBeUndone)
        off.flags.clear();
    return off;
}

} // namespace jitlens
