#include "model/analysis/vm_flags.h"

#include "model/log/compilation.h"

#include <fmt/core.h>

#include <array>
#include <charconv>

namespace jitlens {
namespace {

constexpr int FirstJdkWithC1Flags = 14;

constexpr std::array<std::pair<std::string_view, double>, 12> DefaultsOfEveryJdk{{
    {"MaxInlineSize", 35},
    {"MaxTrivialSize", 6},
    {"MaxRecursiveInlineLevel", 1},
    {"MinInliningThreshold", 250},
    {"MinInlineFrequencyRatio", 0.0085},
    {"LiveNodeCountInliningCutoff", 40000},
    {"TypeProfileMajorReceiverPercent", 90},
    {"C1MaxInlineSize", 35},
    {"C1MaxTrivialSize", 6},
    {"C1MaxInlineLevel", 9},
    {"C1MaxRecursiveInlineLevel", 1},

    {"DesiredMethodLimit", 8000},
}};

// These changed between the long-term releases or differ by CPU. Outside what was measured, they stay unknown.
std::optional<double> defaultOf(const VmInfo& vm, std::string_view name)
{
    for (const auto& [known, value] : DefaultsOfEveryJdk) {
        if (known == name)
            return value;
    }
    const int jdk = vm.feature();
    const auto mode = vm.flag("CompilationMode").value_or("");
    if (name == "C1InlineStackLimit")
        return mode == "quick-only" || vm.highestTier() < TopTier ? 10 : 5;
    const bool isX64 = vm.cpu == "amd64";
    if (jdk != 8 && jdk != 11 && jdk < 17)
        return name == "FreqInlineSize" && isX64 ? std::optional(325.0) : std::nullopt;
    if (name == "MaxInlineLevel")
        return jdk == 8 ? 9 : 15;
    if (!isX64 && (vm.cpu != "aarch64" || jdk < 17))
        return std::nullopt;
    if (name == "FreqInlineSize")
        return 325;
    if (name == "InlineSmallCode")
        return vm.flag("TieredCompilation") == "false" || mode == "high-only" ? 1000 : jdk >= 17 ? 2500 : 2000;
    return std::nullopt;
}

std::optional<double> parseSetting(std::string_view text)
{
    const bool isHex = text.starts_with("0x") || text.starts_with("0X");
    double value = 0;
    const char* end = text.data() + text.size();
    const auto [rest, error] = std::from_chars(text.data() + (isHex ? 2 : 0), end, value,
                                               isHex ? std::chars_format::hex : std::chars_format::general);
    if (error != std::errc())
        return std::nullopt;
    for (const char unit : {'k', 'm', 'g'}) {
        if (rest == end)
            return value;
        value *= 1024;
        if ((*rest | 0x20) == unit)
            return value;
    }
    return std::nullopt;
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
    if (const auto setting = vm.flag(name))
        return {std::string(name), parseSetting(*setting), true};
    // Without the header, the run's own settings are unknown.
    return {std::string(name), vm.feature() == 0 ? std::nullopt : defaultOf(vm, name), false};
}

} // namespace jitlens
