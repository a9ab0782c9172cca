#include "parsers/classpath/class_path.h"

#include "model/base/input_error.h"
#include "model/bytecode/format_error.h"
#include "model/log/guest_names.h"
#include "model/text/wording.h"
#include "parsers/classfile/class_reader.h"
#include "parsers/classpath/class_folder.h"
#include "parsers/classpath/class_owners.h"
#include "parsers/classpath/logged_paths.h"

#include <fmt/format.h>

#include <QDir>

#include <algorithm>
#include <set>
#include <span>
#include <utility>

namespace jitlens {
namespace {

using Folder = ContainerList::Folder;

ClassCandidate toCandidate(const ClassBytes& found, const std::string& className, const std::string& caveat)
{
    ClassCandidate candidate{.origin = found.origin, .problem = found.problem, .caveat = caveat};
    try {
        if (found.problem.empty()) {
            auto file = std::make_shared<const ClassFile>(readClassFile(found.bytes));
            if (file->name != className)
                throw FormatError("it holds the class " + file->name);
            candidate.file = std::move(file);
        }
    } catch (const FormatError& error) {
        candidate.problem = error.what();
    }
    return candidate;
}

bool isLaunchedSource(const QString& path, const VmInfo& vm)
{
    return vm.isSourceLaunch() && !path.endsWith(u'/') && !path.endsWith(".jar");
}

// A name comes from the log, and must not lead out of a folder.
bool isPlainClassName(const std::string& className)
{
    return className.find_first_of(std::string_view("/\\\0", 3)) == std::string::npos;
}

std::string somePaths(const QStringList& paths)
{
    std::vector<std::string> names;
    for (const auto& path : paths)
        names.push_back(path.toStdString());
    return someOf(names, 3);
}

// A language gives its own sources names such as "<builtin>" and "(core)".
Owner ownerOfGuestFile(std::string_view holder)
{
    const auto file = holder.substr(GuestPrefix.size());
    return file.starts_with('<') || file.starts_with('(') ? Owner::Library : Owner::App;
}

} // namespace

ClassPath::ClassPath(const JitLog& log, QString logFolder, RunAdditions additions,
                     std::shared_ptr<const AgentLink> agent)
    : m_vm(log.vm())
    , m_jdkMethodsInText(jdkMethodsInText(log))
    , m_logFolder(std::move(logFolder))
    , m_additions(std::move(additions))
    , m_agent(std::move(agent))
    , m_containers(multiReleaseVersion(m_vm))
{
    for (const auto& origin : log.classOrigins())
        m_locations.emplace(log.text(origin.className), log.text(origin.location));
}

void ClassPath::open()
{
    std::call_once(m_opening, &ClassPath::openPlaces, this);
}

void ClassPath::openPlaces()
{
    const std::lock_guard lock(m_mutex);
    if (const AgentFile* agentFile = m_agent ? m_agent->file() : nullptr)
        m_agentClasses.emplace(*agentFile);
    m_recording = recordingOf(m_vm, m_logFolder);
    if (m_recording) {
        m_locations.merge(loadedClasses(*m_recording, m_vm.process));
    } else if (!recordingIdIn(QString::fromStdString(m_vm.arguments)).isEmpty()) {
        m_warnings.emplace_back(
            "This log was recorded with a .jitlens folder, which holds the classes that ran. It is not "
            "beside the log: copy it there.");
    }
    for (const auto& path : m_additions.classLoadLogs) {
        try {
            m_locations.merge(readClassLoadLog(path));
        } catch (const InputError& error) {
            m_warnings.emplace_back(error.what());
        }
    }

    const auto logged = loggedPaths(m_vm, {workingFolder(), m_logFolder, QDir::currentPath()});
    for (const auto& path : logged.beforeJdk) {
        for (const auto& jar : locate(path))
            m_containers.ignoreVersionsIn(jar);
    }
    for (const auto& path : m_additions.paths)
        addUserPath(path);
    addLogged(logged.beforeJdk, Folder::ClassesOnly);
    // JDK 8 lists jars here that it does not ship.
    m_absent.clear();
    addLoggedJdk();
    addLogged(logged.classPath, Folder::ClassesOnly);
    addLogged(logged.modulePath, Folder::WithContents);
    // They need not be classes at all, so it is no fault if one is gone.
    const auto absent = m_absent;
    addLogged(logged.arguments, Folder::ClassesOnly);
    m_absent = absent;
}

QString ClassPath::workingFolder() const
{
    if (m_recording)
        return m_recording->workingFolder;
    if (m_agentClasses) {
        const auto& properties = m_agent->file()->properties;
        if (const auto folder = properties.find("user.dir"); folder != properties.end())
            return QString::fromStdString(folder->second);
    }
    return m_logFolder;
}

QStringList ClassPath::locate(const QString& loggedPath) const
{
    return locateHere(loggedPath, m_logFolder, workingFolder());
}

void ClassPath::add(const QString& path, Folder folder, const std::string& caveat)
{
    for (ClassContainer* container : m_containers.open(path, folder))
        m_places.push_back({container, caveat});
}

void ClassPath::addUserPath(const QString& path)
{
    if (const auto jdk = jdkAt(path)) {
        addJdk(*jdk);
    } else if (QFileInfo::exists(path.endsWith("/*") ? path.chopped(1) : path)) {
        const auto first = m_places.size();
        add(path, Folder::WithContents);
        for (const Place& place : std::span(m_places).subspan(first))
            m_unlisted.push_back(place.container);
        m_searched += path;
    } else {
        m_warnings.push_back(
            fmt::format("The class path entry {} does not exist. Correct it or remove it.", path.toStdString()));
    }
}

void ClassPath::addLogged(const QStringList& paths, Folder folder)
{
    const auto javaHome = QString::fromStdString(std::string(m_vm.property("java.home"))).replace(u'\\', u'/');
    for (const auto& logged : paths) {
        // addLoggedJdk takes these, and compares the version.
        if (!javaHome.isEmpty() && logged.startsWith(javaHome + "/lib/"))
            continue;
        const auto found = locate(logged);
        for (const auto& path : found)
            add(path, folder);
        m_searched += found;
        if (found.isEmpty() && !logged.endsWith("/lib/ext"))
            m_absent += logged;
    }
}

void ClassPath::addJdk(const Jdk& jdk, bool isGuess)
{
    std::string caveat;
    if (isGuess) {
        caveat = fmt::format("The text does not say which JDK ran. This class is from JDK {}, whose methods have the "
                             "sizes in the text.",
                             jdk.version.toStdString());
    } else if (!m_vm.javaVersion.empty() && !jdk.version.isEmpty() && !jdk.isVersion(m_vm.javaVersion)) {
        caveat = fmt::format("This class is from JDK {}, but JDK {} ran. The method agrees with the log; its line "
                             "numbers and constants may differ.",
                             jdk.version.toStdString(), m_vm.javaVersion);
    }
    for (const auto& file : jdk.classFiles())
        add(file, Folder::ClassesOnly, caveat);
    m_hasJdk = true;
}

void ClassPath::addLoggedJdk()
{
    const auto logged = jdkAt(QString::fromStdString(std::string(m_vm.property("java.home"))));
    if (logged && (logged->isVersion(m_vm.javaVersion) || logged->version.isEmpty())) {
        addJdk(*logged);
        return;
    }
    if (const auto guess = m_vm.javaVersion.empty() && !m_hasJdk ? likeliestJdk(m_jdkMethodsInText) : std::nullopt)
        return addJdk(*guess, true);
    auto jdks = installedJdks();
    if (logged)
        jdks.insert(jdks.begin(), *logged);
    auto best = std::ranges::find_if(jdks, [&](const Jdk& jdk) { return jdk.isVersion(m_vm.javaVersion); });
    if (best == jdks.end())
        best = std::ranges::find_if(jdks, [&](const Jdk& jdk) { return jdk.feature() == m_vm.feature(); });
    if (best != jdks.end() && m_vm.feature() != 0)
        addJdk(*best);
}

std::vector<ClassPath::Place> ClassPath::placesFor(const std::string& className)
{
    std::vector<Place> places;
    // The originals may have been rebuilt in a way that verification cannot see.
    if (m_recording) {
        for (ClassContainer* container : m_containers.open(m_recording->classes(m_vm.process), Folder::ClassesOnly))
            places.push_back({container, {}});
    }
    for (auto [location, end] = m_locations.equal_range(className); location != end; ++location) {
        const auto logged = pathOfLocation(location->second);
        for (const auto& path : logged.isEmpty() || isLaunchedSource(logged, m_vm) ? QStringList() : locate(logged)) {
            for (ClassContainer* container : m_containers.open(path, Folder::ClassesOnly)) {
                const auto known =
                    std::ranges::find_if(m_places, [&](const Place& place) { return place.container == container; });
                places.push_back(known == m_places.end() ? Place{container, {}} : *known);
            }
        }
    }
    places.insert(places.end(), m_places.begin(), m_places.end());
    return places;
}

const std::vector<ClassCandidate>& ClassPath::find(const std::string& className)
{
    open();
    const std::lock_guard lock(m_mutex);
    const auto known = m_classes.find(className);
    return known != m_classes.end() ? known->second : m_classes.emplace(className, search(className)).first->second;
}

std::vector<std::string> ClassPath::classesNear(const std::string& className)
{
    constexpr std::string_view ending = ".class";
    std::vector<std::string> names;
    const auto& candidates = find(className);
    if (const QFileInfo file(QString::fromStdString(candidates.empty() ? "" : candidates.front().origin));
        file.isFile()) {
        const auto package = packageOf(className);
        for (const QString& sibling : file.dir().entryList({"*.class"}, QDir::Files))
            names.push_back(fmt::format("{}{}{}", package, package.empty() ? "" : ".", sibling.toStdString()));
    }
    const std::lock_guard lock(m_mutex);
    for (const ClassContainer* container : std::exchange(m_unlisted, {}))
        std::ranges::move(container->entries(), std::back_inserter(names));
    for (std::string& name : names) {
        name.resize(name.size() - std::min(name.size(), ending.size()));
        std::ranges::replace(name, '/', '.');
    }
    return names;
}

Owner ClassPath::ownerOf(const std::string& className)
{
    if (m_additions.appPatterns.isEmpty() && isGuestFile(className))
        return ownerOfGuestFile(className);
    if (m_additions.appPatterns.isEmpty() && isJdkClass(className))
        return Owner::Jdk;
    std::call_once(m_guessing, [this] {
        std::unique_lock lock(m_mutex);
        ClassLocations logged = m_locations;
        lock.unlock();
        m_owners = std::make_shared<ClassOwners>(m_vm, m_logFolder, m_additions, std::move(logged),
                                                 [this](const std::string& name) { return fileOf(name); });
    });
    return m_owners->of(className);
}

std::string ClassPath::fileOf(const std::string& className)
{
    open();
    const std::lock_guard lock(m_mutex);
    const auto entry = entryOfClass(className);
    for (const Place& place : m_places) {
        if (const auto origin = isPlainClassName(className) ? place.container->originOf(entry) : std::nullopt)
            return *origin;
    }
    return {};
}

// Gives their bytes too, in the same order.
std::vector<ClassCandidate> ClassPath::definedClasses(const std::string& className,
                                                      std::vector<std::string>& bytes) const
try {
    std::vector<ClassCandidate> candidates;
    if (m_agentClasses)
        bytes = m_agentClasses->definedBytes(className);
    const auto caveat = bytes.size() < 2 ? ""
                                         : fmt::format("{} different classes of this name were loaded. This is "
                                                       "the first that agrees with the log.",
                                                       bytes.size());
    candidates.reserve(bytes.size());
    for (const std::string& each : bytes) {
        candidates.push_back(toCandidate({m_agentClasses->originOf(className), each}, className, caveat));
        candidates.back().isOneOfSeveral = bytes.size() > 1;
    }
    return candidates;
} catch (const InputError& error) {
    return {{.origin = m_agentClasses->originOf(className), .problem = error.what()}};
}

bool ClassPath::hasRecordedSource(const ClassCandidate& candidate) const
{
    if (!m_recording || !candidate.file || candidate.file->sourceFile.empty())
        return false;
    const auto package = QString::fromUtf8(QByteArrayView(packageOf(candidate.file->name))).replace(u'.', u'/');
    return QFile::exists(m_recording->sources(m_vm.process) + u'/' + package + u'/'
                         + QString::fromStdString(candidate.file->sourceFile));
}

std::vector<ClassCandidate> ClassPath::search(const std::string& className)
{
    std::vector<std::string> definedBytes;
    auto candidates = definedClasses(className, definedBytes);
    const auto definedCount = std::ssize(candidates);
    if (m_recording && isLambdaClass(className)) {
        if (const auto found = ClassFolder(m_recording->lambdas()).read(lambdaFileOf(className).toStdString()))
            candidates.push_back(toCandidate(*found, className.substr(0, className.find('/')), {}));
    }
    const auto entry = entryOfClass(className);
    std::set<ClassContainer*> asked;
    for (const Place& place : isPlainClassName(className) ? placesFor(className) : std::vector<Place>()) {
        const auto found = asked.insert(place.container).second ? place.container->read(entry) : std::nullopt;
        if (!found)
            continue;
        // A file with the very bytes that ran is the better name for them, since it leads to their source.
        if (const auto same = std::ranges::find(definedBytes, found->bytes);
            same != definedBytes.end() && !same->empty()) {
            if (ClassCandidate& defined = candidates[same - definedBytes.begin()]; !hasRecordedSource(defined))
                defined.origin = found->origin;
            same->clear();
        } else {
            candidates.push_back(toCandidate(*found, className, place.caveat));
        }
    }
    // A JDK of another version comes late, and a part of a class last.
    std::stable_partition(candidates.begin() + definedCount, candidates.end(),
                          [](const auto& each) { return each.caveat.empty(); });
    if (m_agentClasses)
        std::ranges::move(m_agentClasses->rebuilt(className), std::back_inserter(candidates));
    return candidates;
}

std::string ClassPath::whyMissing(const std::string& className)
{
    open();
    const std::lock_guard lock(m_mutex);
    if (m_agentClasses && isGeneratedClass(className)) {
        return "The JVM generated this class while it ran, and the agent's file lacks this method. The agent keeps "
               "those that were compiled or inlined, but before JDK 15 none of lambdas and lambda forms.";
    }
    if (isLambdaClass(className)) {
        return m_recording
                   ? "The JVM generated this class, and the recording lacks it: it came from the CDS archive, or, "
                     "from JDK 21 on, another program started this JVM or its folder could not be written."
                   : "The JVM generated this class while it ran, so it has no class file. \"jitlens record\" keeps "
                     "the classes of lambdas.";
    }
    if (isGeneratedClass(className))
        return "The JVM generated this class while it ran, so it has no class file.";
    if (isJdkClass(className) && !m_hasJdk) {
        if (m_vm.javaVersion.empty())
            return "The log does not say which JDK ran. Add that JDK to read its classes.";
        return fmt::format("The JDK that ran ({} in {}) is not on this machine, nor is another JDK {}. Add one to read "
                           "its classes.",
                           m_vm.javaVersion, m_vm.property("java.home"), m_vm.feature());
    }
    if (!isJdkClass(className) && m_vm.isSourceLaunch()) {
        return "The program was started from its source file (java Main.java), which leaves no class file. Run it with "
               "\"jitlens record\", or compile it with the same JDK's javac and add the output folder.";
    }
    const auto location = m_locations.find(className);
    if (location != m_locations.end() && !isJdkClass(className)) {
        const auto path = pathOfLocation(location->second);
        // A class that is defined from bytes has no source, or claims that of the library that made it.
        if (location->second == "__JVM_DefineClass__"
            || (path.endsWith(".jar") && QFileInfo(path).isFile() && m_containers.problems().empty())) {
            return "The program defined this class from bytes: it generated the class, as script engines do, or has a "
                   "class loader of its own. If there is a class file, add its folder or jar.";
        }
    }
    std::string reason = fmt::format("No class file for {} was found", className);
    if (!m_searched.isEmpty())
        reason += " in " + somePaths(m_searched);
    if (!m_absent.isEmpty())
        reason +=
            fmt::format(". The JVM's class path also had \"{}\", which cannot be found from here", somePaths(m_absent));
    if (location != m_locations.end())
        return reason + ". The JVM loaded it from " + location->second + ". Add the folder or jar that holds it now.";
    return reason
           + ". Add the folder or jar that holds it; for custom class loaders, use \"jitlens record\" or add an "
             "-Xlog:class+load file.";
}

std::vector<std::string> ClassPath::warnings() const
{
    const std::lock_guard lock(m_mutex);
    auto warnings = m_agent ? m_agent->warnings() : std::vector<std::string>();
    warnings.insert(warnings.end(), m_warnings.begin(), m_warnings.end());
    warnings.insert(warnings.end(), m_containers.problems().begin(), m_containers.problems().end());
    return warnings;
}

} // namespace jitlens
