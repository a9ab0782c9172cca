#pragma once

#include "model/log/method_pattern.h"
#include "model/log/owner.h"
#include "parsers/classpath/class_load_log.h"
#include "parsers/run_additions.h"

#include <mutex>

namespace jitlens {

// Guesses whose code a class is from where it came from, and reads no class file for that. Any thread can ask.
class ClassOwners
{
public:
    // The file that holds a class on this machine; empty if there is none.
    using Search = std::function<std::string(const std::string& className)>;

    // A recording never uses the search, so that it gives the same answers on any machine.
    ClassOwners(const VmInfo& vm, const QString& logFolder, const RunAdditions& additions, ClassLocations logged,
                Search search);

    Owner of(const std::string& className);

private:
    struct Correction
    {
        MethodPattern pattern;
        bool isApp = true;
    };

    struct Origin
    {
        enum class Kind : std::uint8_t { Folder, Jar, InnerJar, JdkModule };

        Kind kind{};
        QString jar; // its file's name
    };

    static std::optional<Origin> originOf(const std::string& location);
    void readCorrections(const QStringList& patterns);
    void findMainClass(const VmInfo& vm, const QString& logFolder, const std::optional<RecordingFolder>& recording);
    void findJars(const VmInfo& vm);
    std::vector<Origin> originsOf(const std::string& className) const;
    Owner corrected(const std::string& className) const;
    Owner guess(const std::string& className) const;
    Owner guessFrom(const Origin& origin, const std::string& className) const;
    Owner guessFromName(const std::string& className) const;
    bool isInTopPackage(const std::string& className) const;

    std::vector<Correction> m_corrections;
    bool m_usesGuess = true;
    ClassLocations m_locations;
    Search m_search;
    // Empty if it is unknown, or a launcher's.
    std::string m_mainClass;
    QString m_mainJar;
    // Then the main jar is unlikely to hold libraries too.
    bool m_hasOtherJars = false;

    std::mutex m_mutex;
    std::unordered_map<std::string, Owner> m_owners;
};

} // namespace jitlens
