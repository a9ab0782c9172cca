#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jitlens {

// What makes a JVM write the log.
constexpr std::string_view LoggingFlags = "-XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation";

// What makes Graal write its decisions. Before GraalVM for JDK 22, each name starts with "graal." alone.
constexpr std::string_view OptimizationLogFlags =
    "-Djdk.graal.OptimizationLog=Directory -Djdk.graal.OptimizationLogPath=DIR "
    "-Djdk.graal.TrackNodeSourcePosition=true";

// The most bytecode that a JVM compiles in one method.
constexpr int HugeMethodLimit = 8000;

// The log's header.
struct VmInfo
{
    std::string name;
    std::string javaVersion; // "1.8.0_472-b08", "25.0.3+9-LTS"
    std::string os;          // "linux", "windows", "bsd"
    std::string cpu;         // "amd64", "aarch64"
    std::string arguments;
    std::string command;
    std::int64_t process = 0;
    std::int64_t startTime = 0; // in milliseconds since 1970
    std::map<std::string, std::string, std::less<>> properties;

    // 8, 17, 25; 0 if the log has no header.
    int feature() const;
    // 9 for "11.0.9.1+1"; 0 for a first release, and before JDK 9.
    int update() const;
    std::string_view property(std::string_view key) const;
    // The last -XX: setting of a flag: "true", "false" or what follows the equals sign.
    std::optional<std::string> flag(std::string_view flagName) const;
    // The same as a number, which may be in hex or end in k, m or g.
    std::optional<double> numericFlag(std::string_view flagName) const;
    // As far as the JVM's build and options allow; 0 if it only interprets.
    int highestTier() const;
    bool isTooHuge(int bytes) const { return bytes > HugeMethodLimit && flag("DontCompileHugeMethods") != "false"; }
    // As "java Main.java".
    bool isSourceLaunch() const { return command.starts_with("jdk.compiler/com.sun.tools.javac.launcher."); }
    // What follows the prefix in each argument that starts with it.
    std::vector<std::string> argumentsAfter(std::string_view prefix) const;
    // What follows the library's path in the -agentpath option of JITLens's agent. Nothing without that option.
    std::optional<std::string> agentOptions() const;
};

int featureOfVersion(std::string_view javaVersion);

} // namespace jitlens
