#include "model/log/vm_info.h"

#include <charconv>
#include <sstream>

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

std::vector<std::string> VmInfo::argumentsAfter(std::string_view prefix) const
{
    std::vector<std::string> values;
    std::istringstream words(arguments);
    for (std::string word; words >> word;) {
        if (word.starts_with(prefix))
            values.push_back(word.substr(prefix.size()));
    }
    return values;
}

} // namespace jitlens
