#include "app/recording/jvm_launch.h"

#include "app/platform/links.h"
#include "app/recording/agent_library.h"
#include "app/recording/java_trial.h"
#include "model/base/input_error.h"
#include "model/log/counting.h"
#include "model/log/method_pattern.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

#include <algorithm>

namespace jitlens {
namespace {

constexpr int FirstJdkWithXlog = 9;

constexpr auto DumpProperty = "-Djdk.invoke.LambdaMetafactory.dumpProxyClassFiles";

// As the JVM reads its variables: quotes of either kind, and no escapes.
QString quoted(QString flag)
{
    const auto isPlain = [](QChar each) { return !each.isSpace() && each != u'"' && each != u'\''; };
    return std::ranges::all_of(flag, isPlain) ? flag : u'\'' + flag.replace("'", R"('"'"')") + u'\'';
}

QString withFlags(QString variable, const QStringList& flags)
{
    for (const auto& flag : flags)
        variable += (variable.isEmpty() ? "" : " ") + quoted(flag);
    return variable;
}

// JDK 8 ignores a longer variable, the user's own options too, and drops the options past the last that it has room
// for.
bool jdk8ReadsAllOf(const QString& variable)
{
    constexpr int mostBytes = 1023;
    constexpr int mostOptions = 64;
    static const QRegularExpression option(QStringLiteral(R"((?:[^\s'"]|'[^']*'|"[^"]*")+)"));
    if (variable.toLocal8Bit().size() > mostBytes)
        return false;
    int options = 0;
    for (auto each = option.globalMatch(variable); each.hasNext(); each.next())
        ++options;
    return options <= mostOptions;
}

} // namespace

JvmLaunch::JvmLaunch(const QStringList& command, const QString& workingFolder)
    : m_arguments(command.mid(1))
    , m_workingFolder(workingFolder)
{
    if (!QFileInfo(workingFolder).isDir())
        throw InputError(
            QStringLiteral("There is no folder %1 to run in. Choose another.").arg(workingFolder).toStdString());
    const auto name = command.value(0);
    m_program = QStandardPaths::findExecutable(name.contains(u'/') ? QDir(workingFolder).absoluteFilePath(name) : name);
    if (m_program.isEmpty()) {
        throw InputError(
            QStringLiteral("Cannot run \"%1\": there is no such program, or it is not executable. Give its path.")
                .arg(name)
                .toStdString());
    }
    for (const auto& argument : std::as_const(m_arguments)) {
        if (argument.startsWith("-XX:LogFile=") || argument.startsWith("-J-XX:LogFile=")) {
            throw InputError(QStringLiteral("%1 would take the log out of the recording. Leave it out of the command.")
                                 .arg(argument)
                                 .toStdString());
        }
    }
    const QFileInfo real(QFileInfo(m_program).canonicalFilePath());
    m_isJavac = real.baseName() == u"javac";
    if (m_isJavac || real.baseName() == u"java" || real.baseName() == u"javaw")
        m_jdk = jdkAt(real.path() + "/..");
    if (m_jdk && m_jdk->feature() == 0)
        m_jdk.reset();
}

// Behind a launcher, those that it is likely to start.
QStringList JvmLaunch::foreseenJavas() const
{
    if (m_jdk)
        return {m_jdk->home + "/bin/java"};
    QStringList javas;
    const QStringList usual{m_environment.value("JAVA_HOME") + "/bin/java", QStandardPaths::findExecutable("java")};
    for (const auto& path : m_arguments.filter("/java") + usual) {
        const QFileInfo real(QFileInfo(QDir(m_workingFolder), path).canonicalFilePath());
        // A script of that name could do anything.
        if (real.fileName() == u"java" && real.isFile() && real.isExecutable() && jdkAt(real.path() + "/.."))
            javas += real.filePath();
    }
    javas.removeDuplicates();
    return javas;
}

void JvmLaunch::loadAgent(const RecordingFolder& folder, std::optional<int> intervalMillis, bool watchesExceptions)
{
    auto library = agentLibrary();
    // For the JVM, the path ends at the first one.
    if (library.contains(u'=')) {
        const auto link = folder.path + u'/' + QFileInfo(library).fileName();
        if (link.contains(u'=') || !makeLink(library, link)) {
            throw InputError(QStringLiteral("A JVM cannot load %1, since its path has a \"=\". Set TMPDIR to a folder "
                                            "that has none, and can hold a link.")
                                 .arg(library)
                                 .toStdString());
        }
        library = link;
    }
    for (const auto& java : foreseenJavas())
        tryAgentIn(java, library, folder.path);
    const QString interval = intervalMillis ? QStringLiteral("interval=%1,").arg(*intervalMillis) : QString();
    m_agentFlag = "-agentpath:" + library + u'=' + interval + (watchesExceptions ? "exceptions=1," : "")
                  + agentFileOption(folder.path, "%p.agent");
}

void JvmLaunch::recordInto(const RecordingFolder& folder)
{
    // %p, since JMH hands its own flags on to its forks.
    m_flagsForAll << QString::fromUtf8(QByteArrayView(LoggingFlags)).split(u' ')
                  << "-XX:LogFile=" + QDir::toNativeSeparators(folder.logFile("%p"));
    // JDK 21 and later ignore it.
    if (!agentKeepsLambdas())
        m_flagsForAll << "-Djdk.internal.lambda.dumpProxyClasses=" + folder.lambdas();
    if (const auto javas = foreseenJavas(); !javas.isEmpty())
        m_flagsForAll += optimizationLogFlagsFor(javas.front(), folder.optimizationLog());
    // -Xlog has no way to spell these in a path.
    if (!folder.path.contains(u'"') && !folder.path.contains(u'%'))
        addFromJdk9("-Xlog:class+load:file=\"" + folder.classLoadLog("%p") + u'"');
}

void JvmLaunch::printMachineCode(const QStringList& methodPatterns)
{
    QStringList flags{"-XX:+DebugNonSafepoints", "-XX:-DisplayVMOutput"};
    for (const auto& methods : methodPatterns) {
        for (const auto& pattern : MethodPattern(methods.toStdString()).forCompileCommand())
            flags += "-XX:CompileCommand=print," + QString::fromStdString(pattern);
    }
    flags.removeDuplicates();
    m_flagsForAll += flags;
    // The warning that hsdis is missing would land in the program's output.
    addFromJdk9("-Xlog:os=off");
}

bool JvmLaunch::addForAll(const QStringList& flags)
{
    for (const QString name : {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"}) {
        if (jdk8ReadsAllOf(withFlags(m_environment.value(name), flags))) {
            addToVariable(name, flags);
            return true;
        }
    }
    // Only the java launcher reads this one, from JDK 9 on.
    addToVariable("JDK_JAVA_OPTIONS", flags);
    if (m_jdk && (m_isJavac || m_jdk->feature() < FirstJdkWithXlog)) {
        std::for_each(flags.crbegin(), flags.crend(), [&](const auto& flag) { addToCommand(flag); });
    }
    return false;
}

QStringList JvmLaunch::passFlagsOn()
{
    // They stay together: a JVM that got the others without the first would refuse to start.
    const bool allLog = addForAll(m_flagsForAll);
    const bool allLoadAgent = !loadsAgent() || addForAll({m_agentFlag});
    if (allLog && allLoadAgent)
        return {};
    return {QStringLiteral("JDK 8 reads at most 1,023 bytes and 64 options of JAVA_TOOL_OPTIONS or _JAVA_OPTIONS, and "
                           "neither has room for %1 only if it is the java of JDK 9 or later. To record all, shorten "
                           "one of the two, or give fewer --asm.")
                .arg(allLog ? "the agent's flag. A JVM that the command starts gets the agent"
                            : "the recording's flags. A JVM that the command starts is recorded")};
}

void JvmLaunch::addLastOptions(const QStringList& options)
{
    // A JVM reads this variable after its command line.
    if (!options.isEmpty())
        addToVariable("_JAVA_OPTIONS", options);
}

QStringList JvmLaunch::flagsToCount() const
{
    const auto likeliest = foreseenJavas().value(0);
    const auto jdk = likeliest.isEmpty() ? std::nullopt : jdkAt(QFileInfo(likeliest).path() + "/..");
    const int feature = jdk && jdk->feature() > 0 ? jdk->feature() : FirstJdkThatCountsInC1;
    if (feature < FirstJdkThatCounts) {
        throw InputError(
            QStringLiteral(
                "%1 is JDK %2, which cannot print its counters. For --count, run the program on JDK 11 or later.")
                .arg(likeliest)
                .arg(feature)
                .toStdString());
    }
    QStringList flags;
    // A launcher can start another JDK after all, which must not die of them.
    if (!m_jdk)
        flags += "-XX:+IgnoreUnrecognizedVMOptions";
    for (const auto& flag : countingFlags(feature))
        flags += QString::fromStdString(flag);
    return flags;
}

bool JvmLaunch::agentKeepsLambdas() const
{
    return loadsAgent() && m_jdk && m_jdk->feature() >= FirstJdkWithHiddenClasses;
}

bool JvmLaunch::shouldDumpLambdasHere() const
{
    return !agentKeepsLambdas() && m_jdk && m_jdk->feature() >= FirstJdkThatDumpsHere
           && m_arguments.filter("-Duser.dir=").isEmpty() && m_arguments.filter(DumpProperty).isEmpty();
}

void JvmLaunch::dumpLambdasHere()
{
    addToCommand(DumpProperty + QStringLiteral("=true"));
}

void JvmLaunch::setUp(QProcess& process) const
{
    process.setProgram(m_program);
    process.setArguments(m_arguments);
    process.setWorkingDirectory(m_workingFolder);
    process.setProcessEnvironment(m_environment);
}

void JvmLaunch::addFromJdk9(const QString& flag)
{
    // JDK 8 would refuse the flag, and does not read this variable.
    if (!m_jdk)
        addToVariable("JDK_JAVA_OPTIONS", {flag});
    else if (m_jdk->feature() >= FirstJdkWithXlog)
        addToCommand(flag);
}

void JvmLaunch::addToCommand(const QString& flag)
{
    m_arguments.prepend(m_isJavac ? "-J" + flag : flag);
}

void JvmLaunch::addToVariable(const QString& name, const QStringList& flags)
{
    m_environment.insert(name, withFlags(m_environment.value(name), flags));
}

} // namespace jitlens
