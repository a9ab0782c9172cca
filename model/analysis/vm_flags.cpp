#include "model/analysis/vm_flags.h"

#include "model/log/compilation.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

constexpr int FirstJdkWithC1Flags = 14;

constexpr std::pair<std::string_view, double> DefaultsOfEveryJdk[]{
    {"MaxInlineSize", 35},
    {"MaxTrivialSize", 6},
    {"MaxRecursiveInlineLevel", 1},
    {"MinInliningThreshold", 250},
    {"MinInlineFrequencyRatio", 0.0085},
    {"LiveNodeCountInliningCutoff", 40000},
    {"TypeProfileMajorReceiverPercent", 90},
    {"DesiredMethodLimit", 8000},
    {"C1MaxInlineSize", 35},
    {"C1MaxTrivialSize", 6},
    {"C1MaxInlineLevel", 9},
    {"C1MaxRecursiveInlineLevel", 1},
    {"PerBytecodeTrapLimit", 4},
    {"PerMethodTrapLimit", 100},
    {"PerBytecodeRecompilationCutoff", 200},
    {"PerMethodRecompilationCutoff", 400},
    {"TieredCompileTaskTimeout", 50},
    {"MaxLabelRootDepth", 1100},
};

// The raise from 9 to 15 reached JDK 11 in an update after 11.0.9 and by 11.0.15, and Corretto in 11.0.7.
std::optional<double> maxInlineLevelOfJdk11(const VmInfo& vm)
{
    const int update = vm.update();
    if (update >= 15 || (update >= 7 && vm.property("java.vm.vendor").starts_with("Amazon")))
        return 15;
    return update <= 9 ? std::optional(9.0) : std::nullopt;
}

// These changed between the long-term releases or differ by CPU. Outside what was measured, they stay unknown.
std::optional<double> defaultOf(const VmInfo& vm, std::string_view name)
{
    for (const auto& [known, value] : DefaultsOfEveryJdk) {
        if (known == name)
            return value;
    }
    const int jdk = vm.feature();
    if (name == "C1InlineStackLimit")
        return vm.highestTier() < TopTier ? 10 : 5;
    if (name == "TypeProfileWidth")
        return vm.flag("UseJVMCICompiler") == "true" ? 8 : 2;
    if (name == "InlineFrequencyRatio" && jdk >= FirstJdkWithHotRatio)
        return 0.25;
    const bool isX64 = vm.cpu == "amd64";
    if (jdk != 8 && jdk != 11 && jdk < 17)
        return name == "FreqInlineSize" && isX64 ? std::optional(325.0) : std::nullopt;
    if (name == "MaxInlineLevel" && jdk == 11)
        return maxInlineLevelOfJdk11(vm);
    if (name == "MaxInlineLevel")
        return jdk == 8 ? 9 : 15;
    if (name == "MaxNodeLimit")
        return jdk == 8 ? 75000 : 80000;
    if (!isX64 && (vm.cpu != "aarch64" || jdk < 17))
        return std::nullopt;
    if (name == "FreqInlineSize")
        return 325;
    if (name == "InlineFrequencyCount" && jdk <= LastJdkWithHotCount)
        return 100;
    if (name == "InlineSmallCode") {
        if (vm.flag("TieredCompilation") == "false" || vm.flag("CompilationMode") == "high-only")
            return 1000;
        return jdk >= 17 ? 2500 : 2000;
    }
    return std::nullopt;
}

// A release build has these as constants. With -XX:+IgnoreUnrecognizedVMOptions it starts, and ignores the setting.
bool isFixed(const VmInfo& vm, std::string_view name)
{
    const bool isDebugBuild =
        vm.javaVersion.find("debug") != std::string::npos || vm.property("jdk.debug").ends_with("debug");
    return !isDebugBuild && (name == "DesiredMethodLimit" || (name == "InlineFrequencyCount" && vm.feature() == 8));
}

} // namespace

std::string FlagValue::statement() const
{
    return value ? fmt::format("{} is {}", name, *value) : name + " is the limit";
}

FlagValue flagValue(const VmInfo& vm, std::string_view name)
{
    if (name.starts_with("C1Max") && vm.feature() != 0 && vm.feature() < FirstJdkWithC1Flags)
        name.remove_prefix(2);
    if (vm.flag(name) && !isFixed(vm, name))
        return {.name = std::string(name), .value = vm.numericFlag(name), .isSetByUser = true};
    // Without the header, the run's own settings are unknown.
    return {.name = std::string(name), .value = vm.feature() == 0 ? std::nullopt : defaultOf(vm, name)};
}

} // namespace jitlens
