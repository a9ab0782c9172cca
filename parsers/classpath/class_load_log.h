#pragma once

#include <QString>

#include <string>
#include <unordered_map>

namespace jitlens {

// For each class, the place that the JVM says it came from.
using ClassLocations = std::unordered_multimap<std::string, std::string>;

// Reads the output of -Xlog:class+load or -verbose:class. Throws InputError.
ClassLocations readClassLoadLog(const QString& path);
// The file or folder behind such a place: the outer jar of a nested one. Empty for the JDK and generated classes.
QString pathOfLocation(const std::string& location);

} // namespace jitlens
