#include "app/recording/recorder.h"

#include "app/platform/platform.h"
#include "app/recording/agent_contents.h"
#include "app/recording/application_copy.h"
#include "app/recording/log_head.h"
#include "app/recording/recorded_jvms.h"
#include "app/recording/source_launch.h"
#include "model/assembly/assembly_builder.h"
#include "model/base/input_error.h"
#include "model/log/counting.h"
#include "parsers/classpath/class_load_log.h"
#include "parsers/log/log_reader.h"

#include <QDateTime>
#include <QDeadlineTimer>
#include <QDir>
#include <QRandomGenerator>
#include <QThread>

#include <algorithm>

namespace jitlens {
namespace {

// Keeping machine code or counters off the terminal also keeps off what a JVM says as it dies.
QString lastWordsOf(VmTextCursor& text)
{
    constexpr int mostLines = 4;
    QStringList lines;
    while (const auto line = text.next()) {
        const bool isFirst = line->text.starts_with("Error occurred") || line->text.starts_with("Terminating due to");
        if (isFirst || (!lines.isEmpty() && lines.size() < mostLines))
            lines += QString::fromStdString(line->text);
    }
    return lines.join(u' ').simplified();
}

bool compiledOwnLambda(const JitLog& log)
{
    return std::ranges::any_of(log.compilations(), [&](const Compilation& each) {
        const auto holder = log.text(log.method(each.method).holder);
        return isLambdaClass(holder) && !isJdkClass(holder);
    });
}

} // namespace

Recorder::Recorder(const RecordRequest& request)
    : m_launch(request.command, request.workingFolder)
    , m_countingFlags(request.counts ? m_launch.flagsToCount() : QStringList())
    , m_places(request)
    , m_wantsMachineCode(!request.assemblyPatterns.isEmpty())
    , m_shouldExplainNoCode(m_wantsMachineCode)
{
    m_folder.id = QString::number(QRandomGenerator::system()->generate64(), 16);
    m_folder.path = QDir(QDir::temp().canonicalPath()).absoluteFilePath(m_folder.id + RecordingFolder::Ending);
    m_folder.workingFolder = QFileInfo(request.workingFolder).canonicalFilePath();
    m_folder.command = request.command;
    m_folder.addedOptions = request.addedOptions;
    m_folder.create();

    if (request.loadsAgent)
        loadAgent(request);
    m_launch.recordInto(m_folder);
    if (m_wantsMachineCode)
        m_launch.printMachineCode(request.assemblyPatterns);
    m_warnings += m_launch.passFlagsOn();
    m_launch.addLastOptions(m_countingFlags + request.addedOptions);
    if (!m_launch.shouldDumpLambdasHere())
        return;
    if (m_lambdas.emplace(m_folder.workingFolder).isWritable()) {
        m_launch.dumpLambdasHere();
    } else {
        m_lambdas.reset();
        m_warnings +=
            QStringLiteral("This JDK can dump lambdas' classes only into %1/DUMP_LAMBDA_PROXY_CLASS_FILES, which "
                           "cannot be written. They will have no bytecode; run in another folder to get it.")
                .arg(m_folder.workingFolder);
    }
}

void Recorder::loadAgent(const RecordRequest& request)
try {
    // Samples would show where the counters are, and not where the program's time goes.
    const auto interval = request.counts ? std::optional(request.intervalMillis.value_or(0)) : request.intervalMillis;
    m_launch.loadAgent(m_folder, interval, request.counts);
} catch (const InputError& error) {
    m_warnings += QString::fromUtf8(error.what()) + " The command runs without the agent, as with --no-agent.";
}

void Recorder::collectLambdas()
{
    QSet<QString> ours;
    for (const auto& file : QDir(m_folder.path).entryList({QFileInfo(m_folder.classLoadLog("*")).fileName()})) {
        for (const auto& [className, location] : loadedClasses(m_folder, file.section(u'-', 0, 0).toLongLong()))
            ours += lambdaFileOf(className);
    }
    m_lambdas->moveTo(m_folder.lambdas(), ours);
}

RecordedJvm Recorder::keepWhatRan(const QString& path, QStringList& warnings)
{
    RecordedJvm jvm{path, {}};
    try {
        const LoadedLog loaded = loadLog(path);
        const JitLog& log = *loaded.log;
        const QFileInfo source(launchedSource(log.vm(), m_folder.workingFolder));
        jvm.mainClass = mainClassOf(log.vm(), m_folder.workingFolder);
        jvm.jdk = log.vm().feature();
        const bool hidesVmOutput = m_wantsMachineCode || !m_countingFlags.isEmpty();
        const auto lastWords = hidesVmOutput ? lastWordsOf(*loaded.openText()) : QString();
        m_shouldExplainNoCode &= lastWords.isEmpty() && !hasMachineCode(log);
        if (!lastWords.isEmpty()) {
            warnings += "The JVM said: " + lastWords;
        } else if (!log.isClosed()) {
            warnings +=
                QStringLiteral("%1 is not complete: its JVM was killed or still runs. It can be opened all the same.")
                    .arg(QFileInfo(path).fileName());
        }
        if (!m_countingFlags.isEmpty() && !isCountedRun(log.vm())) {
            warnings += QStringLiteral("%1 has no counts: it is of JDK %2. The flags were chosen for the JDK in "
                                       "JAVA_HOME, or else on PATH, and none make JDK 8 count.")
                            .arg(QFileInfo(path).fileName())
                            .arg(jvm.jdk);
        }
        const AgentFile agent = agentContents(agentFileIn(m_folder.path, log.vm().process));
        if (m_launch.loadsAgent() && !agent.start && log.isClosed() && lastWords.isEmpty()) {
            warnings += QStringLiteral("The agent did not run in the JVM of %1, so its machine code and samples are "
                                       "missing. See what it printed, and make room in TMPDIR.")
                            .arg(QFileInfo(path).fileName());
        }
        const bool agentHasLambdas = agent.start && jvm.jdk >= FirstJdkWithHiddenClasses;
        m_needsLambdaDump |= !agentHasLambdas || !agent.hasEnd;
        const bool triedToDump = m_lambdas || m_launch.shouldDumpLambdasHere();
        if (jvm.jdk >= FirstJdkThatDumpsHere && !m_launch.loadsAgent() && !triedToDump && compiledOwnLambda(log))
            warnings += "From JDK 21 on, lambdas' classes are kept only if the command is java itself. Their bodies "
                        "have bytecode all the same.";

        keepFile(m_folder.mainClassFile(log.vm().process), jvm.mainClass.toUtf8() + '\n');
        jvm.benchmark = benchmarkOf(log, agent.properties);
        if (!jvm.benchmark.name.isEmpty())
            keepFile(m_folder.benchmarkFile(log.vm().process), jvm.benchmark.toLines());
        if (source.exists() && source.lastModified().toMSecsSinceEpoch() > readLogHead(path).startTime)
            warnings += source.fileName() + " changed while it ran, so "
                        + (agent.start ? "it is not kept" : "its methods have no bytecode") + ". Record it again.";
        else if (source.exists() && !keepLaunchedSources(source.filePath(), log.vm(), m_folder, agent))
            compileLaunchedSource(source.filePath(), log.vm(), m_folder);
        copyApplication(log, m_folder, agent);
    } catch (const InputError& error) {
        warnings += QString::fromUtf8(error.what());
        m_needsLambdaDump = true;
    }
    return jvm;
}

RecordResult Recorder::finish(const QString& processFolder)
{
    // A start script ends before its JVM has written a word.
    constexpr int patienceMilliseconds = 3000;
    constexpr int pollMilliseconds = 100;
    const auto isInUse = [&] { return isInherited(m_folder.id.toUtf8(), processFolder); };
    linkNewLogs();
    const QDeadlineTimer patience(patienceMilliseconds);
    while (!m_places.hasLog() && !patience.hasExpired() && isInUse().value_or(true)) {
        QThread::msleep(pollMilliseconds);
        linkNewLogs();
    }

    if (m_lambdas)
        collectLambdas();
    const bool staysInUse = isInUse().value_or(LogPlaces::hasRunningJvm(m_folder));
    const auto liveFolder = m_folder.path;
    RecordResult result;
    for (const auto& log : m_places.moveIntoPlace(m_folder, staysInUse))
        result.jvms += keepWhatRan(log, result.warnings);
    // Behind a launcher, only now do we know which JDKs ran.
    if (!m_needsLambdaDump && !staysInUse)
        QDir(m_folder.lambdas()).removeRecursively();
    if (staysInUse) {
        result.warnings +=
            QStringLiteral("The command left a program running. JVMs that start later write their logs into %1, and so "
                           "does a running one whose log is still a link. Move what you need from there.")
                .arg(liveFolder);
    } else if (result.jvms.isEmpty()) {
        result.warnings += QStringLiteral(
            "Nothing was recorded. No HotSpot JVM started, or the command handed its work to one that ran already "
            "(give Gradle --no-daemon), or it sets its own -XX:LogFile or JAVA_TOOL_OPTIONS.");
    } else if (QFileInfo::exists(liveFolder)) {
        result.warnings +=
            QStringLiteral(
                "The recording could not be moved into its place, and is still in %1. Make room, and move it yourself.")
                .arg(liveFolder);
    } else if (m_shouldExplainNoCode) {
        result.warnings += QStringLiteral("No machine code was printed: no matching method was compiled on its own. "
                                          "For one that is only inlined, name its caller.");
    }
    result.warnings.removeDuplicates();
    return result;
}

} // namespace jitlens
