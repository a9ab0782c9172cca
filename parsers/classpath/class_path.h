#pragma once

#include "model/bytecode/class_file.h"
#include "model/log/jit_log.h"
#include "parsers/agent/agent_classes.h"
#include "parsers/agent/agent_link.h"
#include "parsers/classpath/class_load_log.h"
#include "parsers/classpath/container_list.h"
#include "parsers/classpath/jdk.h"
#include "parsers/classpath/likeliest_jdk.h"
#include "parsers/recording/recording_folder.h"
#include "parsers/run_additions.h"

#include <mutex>

namespace jitlens {

class ClassOwners;

// Every place where the classes of one run may be. Opening them costs time, so that waits until a class is needed.
class ClassPath : public ClassSource
{
public:
    ClassPath(const JitLog& log, QString logFolder, RunAdditions additions,
              std::shared_ptr<const AgentLink> agent = {});

    void open() override;
    const std::vector<ClassCandidate>& find(const std::string& className) override;
    std::vector<std::string> classesNear(const std::string& className) override;
    std::string whyMissing(const std::string& className) override;
    Owner ownerOf(const std::string& className) override;

    // Jars that cannot be read and additions that do not exist, one message each, and what is amiss with the agent's
    // file.
    std::vector<std::string> warnings() const override;

private:
    struct Place
    {
        ClassContainer* container = nullptr;
        std::string caveat;
    };

    void openPlaces();
    QString workingFolder() const;
    QStringList locate(const QString& loggedPath) const;
    void add(const QString& path, ContainerList::Folder folder, const std::string& caveat = {});
    void addUserPath(const QString& path);
    void addLogged(const QStringList& paths, ContainerList::Folder folder);
    void addJdk(const Jdk& jdk, bool isGuess = false);
    void addLoggedJdk();
    std::vector<Place> placesFor(const std::string& className);
    std::string fileOf(const std::string& className);
    bool hasRecordedSource(const ClassCandidate& candidate) const;
    std::vector<ClassCandidate> search(const std::string& className);
    std::vector<ClassCandidate> definedClasses(const std::string& className, std::vector<std::string>& bytes) const;

    VmInfo m_vm;
    std::vector<SizedMethod> m_jdkMethodsInText;
    QString m_logFolder;
    RunAdditions m_additions;
    std::shared_ptr<const AgentLink> m_agent;
    std::once_flag m_opening;
    std::once_flag m_guessing;
    std::shared_ptr<ClassOwners> m_owners;

    // Guards all that follows.
    mutable std::mutex m_mutex;
    std::optional<RecordingFolder> m_recording;
    std::optional<AgentClasses> m_agentClasses;
    ContainerList m_containers;
    std::vector<Place> m_places;
    // The user's places whose classes nobody has asked for yet.
    std::vector<ClassContainer*> m_unlisted;
    ClassLocations m_locations;
    QStringList m_searched;
    QStringList m_absent;
    bool m_hasJdk = false;
    std::vector<std::string> m_warnings;
    std::unordered_map<std::string, std::vector<ClassCandidate>> m_classes;
};

} // namespace jitlens
