#include "app/recording/recorded_jvms.h"

#include "app/recording/application_copy.h"
#include "app/recording/source_launch.h"
#include "model/base/input_error.h"
#include "model/bytecode/format_error.h"
#include "parsers/classpath/zip_archive.h"
#include "parsers/log/header_reader.h"
#include "parsers/log/packed_stream.h"
#include "parsers/log/record_xml.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>
#include <map>
#include <set>

namespace jitlens {
namespace {

struct JvmHeader
{
    VmInfo vm;
    qint64 startTime = 0;

    QString recordingId() const { return recordingIdIn(QString::fromStdString(vm.arguments)); }
};

std::optional<JvmHeader> readJvmHeader(const QString& path)
try {
    constexpr qsizetype stepBytes = 8 << 10;
    // A class path can be that long.
    constexpr qsizetype mostBytes = 4 << 20;
    constexpr auto endTag = "</vm_arguments>";
    PackedStream stream(path);
    auto text = stream.read(stepBytes);
    const auto start = text.indexOf("<hotspot_log");
    while (start >= 0 && !text.contains(endTag) && text.size() < mostBytes) {
        const auto more = stream.read(text.size());
        if (more.isEmpty())
            break;
        text += more;
    }
    const auto end = start < 0 ? start : text.indexOf(endTag, start);
    if (end < 0)
        return std::nullopt;
    RecordXml xml;
    const auto root = xml.parse(text.mid(start, end - start).toStdString() + endTag + "</hotspot_log>");
    JvmHeader header{readHeader(root.child("vm_arguments")), root.attribute("time_ms").as_llong()};
    header.vm.process = root.attribute("process").as_llong();
    return header;
} catch (const InputError&) {
    return std::nullopt;
}

LoggedJvm describeJvm(const QString& log, const JvmHeader& header, const std::optional<RecordingFolder>& recording)
{
    QFile kept(recording ? recording->mainClassFile(header.vm.process) : QString());
    const auto workingFolder = recording ? recording->workingFolder : QFileInfo(log).absolutePath();
    const bool isKept = recording && kept.open(QIODevice::ReadOnly);
    LoggedJvm jvm{log, isKept ? QString::fromUtf8(kept.readLine()).trimmed() : mainClassOf(header.vm, workingFolder),
                  QString::fromStdString(header.vm.command), header.vm.process, header.startTime};
    constexpr qint64 mostBytes = 64 << 10;
    if (QFile file(recording ? recording->benchmarkFile(jvm.process) : QString());
        recording && file.open(QIODevice::ReadOnly))
        jvm.benchmark = Benchmark::fromLines(file.read(mostBytes));
    jvm.title = jvm.mainClass;
    return jvm;
}

void nameBenchmarkForks(QList<LoggedJvm>& jvms)
{
    std::map<QByteArray, int> forks;
    std::map<QString, std::set<QString>> modes;
    for (LoggedJvm& jvm : jvms) {
        jvm.fork = ++forks[jvm.benchmark.toLines()];
        modes[jvm.benchmark.name].insert(jvm.benchmark.mode);
    }
    for (LoggedJvm& jvm : jvms) {
        if (!jvm.isBenchmark())
            continue;
        jvm.title = jvm.benchmark.text();
        if (modes[jvm.benchmark.name].size() > 1)
            jvm.title += u' ' + jvm.benchmark.mode;
        if (forks[jvm.benchmark.toLines()] > 1)
            jvm.title += " fork=" + QString::number(jvm.fork);
    }
}

// Ports, times and the names of temporary files differ from run to run.
QString withoutDigits(QString text)
{
    static const QRegularExpression digits(QStringLiteral(R"(\d+)"));
    return text.remove(digits);
}

} // namespace

QString mainClassOf(const VmInfo& vm, const QString& workingFolder)
try {
    if (const auto source = launchedSource(vm, workingFolder); !source.isEmpty())
        return QFileInfo(source).fileName();
    if (const auto jar = mainJarOf(vm, workingFolder); !jar.isEmpty())
        return ZipArchive::fromFile(jar).manifestValue(QStringLiteral("Main-Class"));
    // The path of a main jar that is gone can have spaces. A module's name can stand before a class.
    const auto command = QString::fromStdString(vm.command);
    const auto classPath = QString::fromUtf8(QByteArrayView(vm.property("java.class.path")));
    const bool startsWithJar = (command + u' ').startsWith(classPath + u' ');
    return (startsWithJar ? classPath : command.section(u' ', 0, 0)).section(u'/', -1);
} catch (const FormatError&) {
    return QString::fromStdString(vm.command);
}

QList<LoggedJvm> jvmsBeside(const QString& log)
{
    const QFileInfo given(log);
    const auto own = given.isFile() ? readJvmHeader(log) : std::nullopt;
    if (!own)
        return {};
    const auto recording = recordingOf(own->vm, given.absolutePath());
    QList<LoggedJvm> jvms{describeJvm(log, *own, recording)};
    const auto id = own->recordingId();
    if (id.isEmpty())
        return jvms;

    // Logs can be renamed, packed and copied, so the header decides and not the name.
    std::set seen{std::pair(own->vm.process, own->startTime)};
    const QDir folder = given.dir();
    for (const auto& name : folder.entryList({"*.log", "*.log.*", "*." + given.suffix()}, QDir::Files | QDir::Hidden)) {
        const auto path = QDir::cleanPath(folder.filePath(name));
        const auto other = readJvmHeader(path);
        if (other && other->recordingId() == id && seen.emplace(other->vm.process, other->startTime).second)
            jvms += describeJvm(path, *other, recording);
    }
    std::ranges::sort(jvms, {}, [](const LoggedJvm& jvm) { return std::pair(jvm.startTime, jvm.process); });
    nameBenchmarkForks(jvms);
    return jvms;
}

std::vector<std::optional<qsizetype>> counterpartsIn(const QList<LoggedJvm>& earlier, const QList<LoggedJvm>& jvms)
{
    using Key = QString (*)(const LoggedJvm&);
    // The closest likeness first. JVMs that are alike pair up in the order in which they started.
    const Key keys[]{[](const LoggedJvm& jvm) { return jvm.command; },
                     [](const LoggedJvm& jvm) { return withoutDigits(jvm.command); },
                     [](const LoggedJvm& jvm) { return jvm.mainClass; },
                     [](const LoggedJvm& jvm) { return withoutDigits(jvm.mainClass); }};
    std::vector<std::optional<qsizetype>> counterparts(jvms.size());
    for (const Key key : keys) {
        // All of JMH's forks have the same command.
        const auto keyOf = [key](const LoggedJvm& jvm) {
            return jvm.isBenchmark() ? QString::fromUtf8(jvm.benchmark.toLines()) : key(jvm);
        };
        std::map<QString, QList<qsizetype>> unpaired;
        for (qsizetype i = 0; i < earlier.size(); ++i) {
            if (std::ranges::count(counterparts, std::optional(i)) == 0)
                unpaired[keyOf(earlier[i])] += i;
        }
        for (qsizetype i = 0; i < jvms.size(); ++i) {
            if (auto& alike = unpaired[keyOf(jvms[i])]; !counterparts[i] && !alike.isEmpty())
                counterparts[i] = alike.takeFirst();
        }
    }
    return counterparts;
}

} // namespace jitlens
