#include "model/log/vm_info.h"

#include "model/log/compilation.h"

#include <charconv>

namespace jitlens {

int featureOfVersion(std::string_view javaVersion)
{
    if (javaVersion.starts_with("1."))
        javaVersion.remove_prefix(2);
    int feature = 0;
    std::from_chars(javaVersion.data(), javaVersion.data() + javaVersion.size(), feature);
    return feature;
}

int VmInfo::feature() const
{
    return featureOfVersion(javaVersion);
}

std::string_view VmInfo::property(std::string_view key) const
{
    const auto found = properties.find(key);
    return found == properties.end() ? std::string_view() : found->second;
}

std::optional<std::string> VmInfo::flag(std::string_view flagName) const
{
    const std::string bare(flagName);
    std::optional<std::string> value;
    for (const auto& setting : argumentsAfter("-XX:")) {
        if (setting == '+' + bare)
            value = "true";
        else if (setting == '-' + bare)
            value = "false";
        else if (setting.starts_with(bare + '='))
            value = setting.substr(bare.size() + 1);
    }
    return value;
}

int VmInfo::highestTier() const
{
    int tier = TopTier;
    const auto level = flag("TieredStopAtLevel").value_or("");
    std::from_chars(level.data(), level.data() + level.size(), tier);
    return std::clamp(tier, 0, TopTier);
}

std::vector<std::string> VmInfo::argumentsAfter(std::string_view prefix) const
{
    std::vector<std::string> values;
    // The log quotes nothing, so a path with spaces ends only where the next option starts.
    for (std::size_t start = 0, end = 0; start < arguments.size(); start = end + 1) {
        end = std::min(arguments.find(" -", start), arguments.size());
        if (const auto argument = std::string_view(arguments).substr(start, end - start); argument.starts_with(prefix))
            values.emplace_back(argument.substr(prefix.size()));
    }
    return values;
}

} // namespace jitlens
