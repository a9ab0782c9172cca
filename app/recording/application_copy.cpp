#include "app/recording/application_copy.h"

#include "model/base/input_error.h"
#include "model/bytecode/format_error.h"
#include "parsers/classfile/class_reader.h"
#include "parsers/classpath/class_load_log.h"
#include "parsers/classpath/container_list.h"
#include "parsers/classpath/logged_paths.h"
#include "parsers/source/source_path.h"

#include <QDir>

#include <set>

namespace jitlens {
namespace {

class Copier
{
public:
    Copier(const JitLog& log, const RecordingFolder& folder, const AgentFile& agent)
        : m_folder(folder)
        , m_agent(agent)
        , m_process(log.vm().process)
        , m_mainJar(mainJarOf(log.vm(), folder.workingFolder))
        , m_containers(multiReleaseVersion(log.vm()))
        , m_sources({}, folder.workingFolder)
    {
        auto logged = loggedPaths(log.vm(), {folder.workingFolder});
        // JDK 8 lists its own jars there.
        const auto jdkJars = QString::fromStdString(std::string(log.vm().property("java.home"))) + "/lib/";
        logged.beforeJdk.removeIf([&](const QString& path) { return path.startsWith(jdkJars); });
        for (const auto& path : std::as_const(logged.beforeJdk))
            m_containers.ignoreVersionsIn(QDir(folder.workingFolder).absoluteFilePath(path));
        for (const auto& path : logged.beforeJdk + logged.classPath + logged.modulePath + logged.arguments) {
            const auto kind = logged.modulePath.contains(path) ? ContainerList::Folder::WithContents
                                                               : ContainerList::Folder::ClassesOnly;
            for (ClassContainer* container : m_containers.open(QDir(folder.workingFolder).absoluteFilePath(path), kind))
                m_classPath.push_back(container);
        }
        // The classes of a source launch.
        for (ClassContainer* container :
             m_containers.open(folder.classes(m_process), ContainerList::Folder::ClassesOnly))
            m_classPath.insert(m_classPath.begin(), container);
    }

    void copy(const std::string& className, const QString& loadedFrom)
    {
        if (isGeneratedClass(className) || className.find_first_of("[\\") != std::string::npos)
            return;
        const auto entry = QString::fromStdString(entryOfClass(className));
        const bool isKnown = !loadedFrom.isEmpty();
        for (ClassContainer* container :
             isKnown ? m_containers.open(loadedFrom, ContainerList::Folder::ClassesOnly) : m_classPath) {
            const auto found = container->read(entry.toStdString());
            if (!found)
                continue;
            if (found->problem.empty() && mayChange(QString::fromStdString(found->origin))) {
                if (!m_agent.classFiles.contains(className))
                    keepFile(m_folder.classes(m_process) + u'/' + entry, QByteArray::fromStdString(found->bytes));
                copySource(className, *found);
            }
            return;
        }
    }

    // Empty if the class path lacks it.
    std::string originOf(const std::string& className) const
    {
        if (isJdkClass(className) || isGeneratedClass(className))
            return {};
        for (ClassContainer* container : m_classPath) {
            if (auto origin = container->originOf(entryOfClass(className)))
                return *origin;
        }
        return {};
    }

private:
    bool mayChange(const QString& origin) const
    {
        return !origin.contains("!/") || QDir::fromNativeSeparators(origin).startsWith(m_folder.workingFolder + u'/')
               || origin.section("!/", 0, 0) == m_mainJar;
    }

    void copySource(const std::string& className, const ClassBytes& found)
    try {
        const auto fileName = QFileInfo(QString::fromStdString(readClassFile(found.bytes).sourceFile)).fileName();
        const auto package = QString::fromStdString(std::string(packageOf(className))).replace(u'.', u'/');
        const auto target = m_folder.sources(m_process) + u'/' + package + u'/' + fileName;
        if (fileName.isEmpty() || QFileInfo::exists(target))
            return;
        if (const auto source = m_sources.find(className, fileName.toStdString(), found.origin).file) {
            QByteArray text;
            for (const auto& line : source->lines)
                text += QByteArray::fromStdString(line) + '\n';
            keepFile(target, text);
        }
    } catch (const FormatError&) {
        return; // Its listing will say what is wrong with the class.
    }

    const RecordingFolder& m_folder;
    const AgentFile& m_agent;
    std::int64_t m_process;
    QString m_mainJar;
    ContainerList m_containers;
    std::vector<ClassContainer*> m_classPath;
    SourcePath m_sources;
};

// A CDS archive ("shared objects file") stands for the jars that it was made from, and the boot loader's paths can be
// relative. The JDK's image and "__JVM_DefineClass__" have no file behind them.
bool mayHideItsFile(const std::string& location)
{
    return !location.starts_with("jrt:") && !location.starts_with("__");
}

} // namespace

void copyApplication(const JitLog& log, const RecordingFolder& folder, const AgentFile& agent)
{
    std::set<std::string> named;
    for (std::size_t i = 0; i < log.methodCount(); ++i)
        named.emplace(log.text(log.method(toId<MethodId>(i)).holder));
    std::set<std::string> unplaced = named;
    for (const auto& [className, place] : agent.classFiles)
        unplaced.insert(className);
    Copier copier(log, folder, agent);
    for (const auto& [className, location] : loadedClasses(folder, log.vm().process)) {
        const auto path = pathOfLocation(location);
        if (path.isEmpty() && mayHideItsFile(location))
            continue;
        unplaced.erase(className);
        const bool isNamed = named.erase(className) > 0;
        if (!path.isEmpty() && (isNamed || path.endsWith(u'/')))
            copier.copy(className, log.vm().isSourceLaunch() ? QString() : path);
    }
    // The JVM does not say which file these came from, so they are looked for as it would.
    for (const auto& className : named)
        copier.copy(className, {});

    // On another machine, only this tells whose code they are.
    std::string origins;
    for (const auto& className : unplaced) {
        if (const auto origin = copier.originOf(className); !origin.empty())
            origins.append(className).append(" source: ").append(origin).append("\n");
    }
    if (!origins.empty())
        keepFile(folder.classOrigins(log.vm().process), QByteArray::fromStdString(origins));
}

QString mainJarOf(const VmInfo& vm, const QString& workingFolder)
{
    const std::string jar(vm.property("java.class.path"));
    const QFileInfo file(QDir(workingFolder), QString::fromStdString(jar));
    return (vm.command + ' ').starts_with(jar + ' ') && file.isFile() ? file.canonicalFilePath() : QString();
}

void keepFile(const QString& path, const QByteArray& bytes)
{
    QDir().mkpath(QFileInfo(path).path());
    // Not through writeWholeFile, which waits for the disk each time.
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size() || !file.flush()) {
        const auto cause = qt_error_string(errno);
        throw InputError(QStringLiteral("Cannot write %1: %2. The recording lacks some classes; keep them yourself.")
                             .arg(path, cause)
                             .toStdString());
    }
}

} // namespace jitlens
