#pragma once

#include <QStringList>

#include <optional>
#include <vector>

namespace jitlens {

// A JDK or JRE on this machine.
struct Jdk
{
    QString home;
    QString version; // "1.8.0_472", "25.0.3"; empty if the folder does not say

    int feature() const;
    // The image, else the jmods, else the jars of JDK 8.
    QStringList classFiles() const;
    // Whether a log's "25.0.3+9-LTS" is this update release.
    bool isVersion(const std::string& loggedVersion) const;
};

std::optional<Jdk> jdkAt(const QString& home);
// Those in JAVA_HOME, on PATH, and in the folders where package managers and IDEs put them; or just those
// in JITLENS_JDKS.
std::vector<Jdk> installedJdks();

} // namespace jitlens
