#include "parsers/classpath/class_owners.h"

#include "model/base/input_error.h"
#include "model/base/npos.h"
#include "model/bytecode/format_error.h"
#include "parsers/classpath/logged_paths.h"
#include "parsers/classpath/zip_archive.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QUrl>

#include <algorithm>

namespace jitlens {
namespace {

// Their main classes start someone else's code.
constexpr std::string_view LauncherPackages[]{
    "clojure",    "com.intellij", "io.quarkus",        "org.apache.catalina", "org.apache.maven",
    "org.gradle", "org.junit",    "org.openjdk.jmh",   "org.codehaus.groovy", "org.codehaus.plexus",
    "org.testng", "scala",        "org.eclipse.jetty", "org.springframework", "worker.org.gradle"};

// For where nothing better is known.
constexpr std::string_view LibraryPackages[]{
    "akka",        "ch.qos",        "com.fasterxml", "com.google",    "com.sun",   "com.zaxxer", "groovy",
    "io.grpc",     "io.micrometer", "io.netty",      "io.vertx",      "it.unimi",  "jakarta",    "javax",
    "kotlin",      "kotlinx",       "net.bytebuddy", "okhttp3",       "okio",      "org.apache", "org.codehaus",
    "org.eclipse", "org.hibernate", "org.jboss",     "org.objectweb", "org.slf4j", "reactor",    "tools.jackson"};

// Many unrelated projects live below each.
constexpr std::string_view SharedPackages[]{"com.github",   "com.gitlab",  "com.google",    "com.sun",
                                            "io.github",    "io.gitlab",   "net.sf",        "org.apache",
                                            "org.codehaus", "org.eclipse", "org.jetbrains", "org.openjdk"};

bool isBelowPackage(std::string_view className, std::string_view package)
{
    return className.starts_with(package) && className.substr(package.size()).starts_with('.');
}

bool isBelowAnyPackage(std::string_view className, std::span<const std::string_view> packages)
{
    return std::ranges::any_of(packages, [&](std::string_view each) { return isBelowPackage(className, each); });
}

// JMH's generated classes lie beside the user's, and its own often share their jar.
bool isJmhHarness(std::string_view className)
{
    constexpr std::string_view packages[]{
        "org.openjdk.jmh.annotations", "org.openjdk.jmh.generators", "org.openjdk.jmh.infra", "org.openjdk.jmh.profile",
        "org.openjdk.jmh.results",     "org.openjdk.jmh.runner",     "org.openjdk.jmh.util",  "joptsimple"};
    const auto package = packageOf(className);
    return package.ends_with(".jmh_generated") || package == "org.openjdk.jmh"
           || isBelowAnyPackage(className, packages);
}

bool isWellKnownLibrary(std::string_view className)
{
    return isBelowAnyPackage(className, LibraryPackages) || isBelowAnyPackage(className, LauncherPackages);
}

// "com.acme" for com.acme.shop.Main, "io.github.ada" for io.github.ada.shop.Main, "shop" for shop.web.Main.
std::string topPackageOf(const std::string& className)
{
    static const QRegularExpression domain(QStringLiteral("^(com|org|net|edu|gov|dev|info|[a-z][a-z])$"));
    const auto parts = QString::fromUtf8(QByteArrayView(packageOf(className))).split(u'.');
    qsizetype count = 0;
    while (count < parts.size() && domain.match(parts[count]).hasMatch())
        ++count;
    count += isBelowAnyPackage(className, SharedPackages) ? 2 : 1;
    return parts.mid(0, count).join(u'.').toStdString();
}

// A lambda, a hidden class and a generated subclass are named after the class that they serve.
std::string hostClassOf(const std::string& className)
{
    const auto name = className.substr(0, className.find('/'));
    const auto generated = name.find("$$", packageOf(name).size() + 2);
    return name.substr(0, generated);
}

ClassLocations locationsIn(const QString& path)
try {
    return readClassLoadLog(path);
} catch (const InputError&) {
    return {}; // The class path warns of one that the user gave.
}

// Empty unless the JVM was started with -jar.
QString startedJar(const VmInfo& vm)
{
    const std::string path(vm.property("java.class.path"));
    const bool isJar = !path.empty() && (vm.command + ' ').starts_with(path + ' ');
    return isJar ? QString::fromStdString(path) : QString();
}

} // namespace

ClassOwners::ClassOwners(const VmInfo& vm, const QString& logFolder, const RunAdditions& additions,
                         ClassLocations logged, Search search)
    : m_locations(std::move(logged))
    , m_search(std::move(search))
{
    readCorrections(additions.appPatterns);
    for (const auto& path : additions.classLoadLogs)
        m_locations.merge(locationsIn(path));
    const auto recording = recordingOf(vm, logFolder);
    if (recording) {
        m_locations.merge(loadedClasses(*recording, vm.process));
        m_locations.merge(locationsIn(recording->classOrigins(vm.process)));
        m_search = nullptr;
    }
    findMainClass(vm, logFolder, recording);
    findJars(vm);
    if (isBelowAnyPackage(m_mainClass, LauncherPackages) || isJdkClass(m_mainClass))
        m_mainClass.clear();
}

void ClassOwners::readCorrections(const QStringList& patterns)
{
    for (const QString& text : patterns) {
        const bool amendsGuess = text.startsWith(u'+') || text.startsWith(u'-');
        m_usesGuess = m_usesGuess && amendsGuess;
        m_corrections.push_back({MethodPattern(text.mid(amendsGuess ? 1 : 0).toStdString()), !text.startsWith(u'-')});
    }
}

void ClassOwners::findMainClass(const VmInfo& vm, const QString& logFolder,
                                const std::optional<RecordingFolder>& recording)
try {
    const auto jar = startedJar(vm);
    if (jar.isEmpty()) {
        // A module's name can stand before it.
        m_mainClass = vm.command.substr(0, vm.command.find(' '));
        if (!vm.property("jdk.module.main").empty())
            m_mainClass.erase(0, m_mainClass.find('/') + 1);
        dotClassName(m_mainClass);
    } else if (recording) {
        if (QFile kept(recording->mainClassFile(vm.process)); kept.open(QIODevice::ReadOnly))
            m_mainClass = kept.readLine().trimmed().toStdString();
    } else if (const auto found = locateHere(jar, logFolder, logFolder); !found.isEmpty()) {
        const auto archive = ZipArchive::fromFile(found.front());
        m_mainClass = archive.manifestValue(QStringLiteral("Main-Class")).toStdString();
        m_hasOtherJars = !archive.manifestValue(QStringLiteral("Class-Path")).isEmpty();
    }
} catch (const FormatError&) {
    return; // The class path warns of a jar that cannot be read.
}

void ClassOwners::findJars(const VmInfo& vm)
{
    const auto fileName = [](QString path) { return path.replace(u'\\', u'/').section(u'/', -1); };
    m_mainJar = fileName(startedJar(vm));
    const auto classPath = QString::fromUtf8(QByteArrayView(vm.property("java.class.path")));
    // A launcher's jar holds the user's code only if it is the one jar, as JMH's benchmarks.jar is.
    const bool mayHoldApp = !isBelowAnyPackage(m_mainClass, LauncherPackages) || classPath.count(".jar") == 1;
    for (const Origin& origin : originsOf(m_mainClass)) {
        // The JVM names the file that a link leads to.
        if (origin.kind == Origin::Kind::Jar && mayHoldApp)
            m_mainJar = origin.jar;
    }
    const auto isOtherJar = [&](const std::string& location) {
        const auto origin = originOf(location);
        return origin && !origin->jar.isEmpty() && origin->jar != m_mainJar;
    };
    if (startedJar(vm).isEmpty())
        m_hasOtherJars = classPath.count(".jar") > (m_mainJar.isEmpty() ? 0 : 1);
    m_hasOtherJars = m_hasOtherJars || !vm.property("jdk.module.path").empty()
                     || std::ranges::any_of(m_locations, [&](const auto& each) {
                            return !isJdkClass(each.first) && isOtherJar(each.second);
                        });
}

std::optional<ClassOwners::Origin> ClassOwners::originOf(const std::string& location)
{
    static const QRegularExpression archive(QStringLiteral(R"(([^/\\:!]+\.(?:jar|war|ear|zip|jmod))(?=/?!|$))"));
    static const QRegularExpression ownClasses(QStringLiteral(R"((BOOT|WEB)-INF[/\\]classes)"));
    if (location.starts_with("jrt:/java.") || location.starts_with("jrt:/jdk."))
        return Origin{Origin::Kind::JdkModule};
    if (pathOfLocation(location).isEmpty())
        return std::nullopt;
    const auto text = QString::fromStdString(location);
    Origin origin{Origin::Kind::Folder};
    if (text.contains(ownClasses))
        return origin;
    for (const auto& match : archive.globalMatch(text)) {
        origin.kind = origin.jar.isEmpty() ? Origin::Kind::Jar : Origin::Kind::InnerJar;
        origin.jar = QUrl::fromPercentEncoding(match.captured(1).toUtf8());
    }
    return origin;
}

std::vector<ClassOwners::Origin> ClassOwners::originsOf(const std::string& className) const
{
    std::vector<Origin> origins;
    const auto add = [&](const std::string& location) {
        if (auto origin = originOf(location))
            origins.push_back(std::move(*origin));
    };
    for (auto [each, end] = m_locations.equal_range(className); each != end; ++each)
        add(each->second);
    if (origins.empty() && m_search && !className.empty() && !isJdkClass(className))
        add(m_search(className));
    return origins;
}

Owner ClassOwners::of(const std::string& className)
{
    const std::lock_guard lock(m_mutex);
    if (const auto known = m_owners.find(className); known != m_owners.end())
        return known->second;
    return m_owners[className] = corrected(hostClassOf(className));
}

Owner ClassOwners::corrected(const std::string& className) const
{
    const Owner foreign = isJdkClass(className) ? Owner::Jdk : Owner::Library;
    const auto outerClass = className.substr(0, className.find('$', packageOf(className).size() + 2));
    // The last one that matches decides.
    const auto last = std::find_if(m_corrections.rbegin(), m_corrections.rend(), [&](const auto& each) {
        return each.pattern.matchesAllIn(className) || each.pattern.matchesAllIn(outerClass)
               || each.pattern.matchesAllIn(packageOf(className));
    });
    if (last != m_corrections.rend())
        return last->isApp ? Owner::App : foreign;
    return m_usesGuess && foreign != Owner::Jdk && !isJmhHarness(className) ? guess(className) : foreign;
}

Owner ClassOwners::guess(const std::string& className) const
{
    // Several loaders can each have a class of this name.
    std::optional<Owner> nearest;
    for (const Origin& origin : originsOf(className))
        nearest = std::min(nearest.value_or(Owner::Jdk), guessFrom(origin, className));
    if (nearest)
        return *nearest;
    const auto nested = className.find('$', packageOf(className).size() + 2);
    return nested == npos ? guessFromName(className) : guess(className.substr(0, nested));
}

Owner ClassOwners::guessFrom(const Origin& origin, const std::string& className) const
{
    if (origin.kind == Origin::Kind::JdkModule)
        return Owner::Jdk;
    if (origin.kind == Origin::Kind::Folder)
        return Owner::App;
    if (origin.kind == Origin::Kind::InnerJar)
        return Owner::Library;
    if (origin.jar != m_mainJar) {
        const auto mainPackage = packageOf(m_mainClass);
        return !mainPackage.empty() && isBelowPackage(className, mainPackage) ? Owner::App : Owner::Library;
    }
    if (isInTopPackage(className))
        return Owner::App;
    const bool isFatJar = !m_hasOtherJars && !m_mainClass.empty();
    return isFatJar || isWellKnownLibrary(className) ? Owner::Library : Owner::App;
}

Owner ClassOwners::guessFromName(const std::string& className) const
{
    if (isInTopPackage(className))
        return Owner::App;
    const bool mayBeFromJar = m_hasOtherJars || !m_mainJar.isEmpty();
    const bool isOutsideMainPackages = mayBeFromJar && !m_mainClass.empty();
    return isOutsideMainPackages || isWellKnownLibrary(className) ? Owner::Library : Owner::App;
}

// Libraries do not use the default package.
bool ClassOwners::isInTopPackage(const std::string& className) const
{
    return packageOf(className).empty()
           || (!packageOf(m_mainClass).empty() && isBelowPackage(className, topPackageOf(m_mainClass)));
}

} // namespace jitlens
