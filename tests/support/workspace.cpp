#include "tests/support/workspace.h"

#include <zip.h>

#include <QProcess>
#include <QRegularExpression>
#include <QSettings>
#include <QStandardPaths>

#include <set>

namespace jitlens::test {

QString sourcePath(const QString& relative)
{
    return JITLENS_SOURCE_DIR "/" + relative;
}

QString sampleLog(int jdk)
{
    return sourcePath(QStringLiteral("sample-logs/jdk%1.log").arg(jdk));
}

QByteArray readFile(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw std::runtime_error("cannot read " + path.toStdString());
    return file.readAll();
}

QByteArray javaFixture(const QString& relative)
{
    auto source = QString::fromUtf8(readFile(sourcePath("tests/fixtures/java/" + relative)));
    const QRegularExpression repeated("/[*] ([0-9]+) times: (.*?) [*]/");
    for (auto match = repeated.match(source); match.hasMatch(); match = repeated.match(source)) {
        QString text;
        for (int i = 1; i <= match.captured(1).toInt(); ++i)
            text += match.captured(2).replace("#+", QString::number(i + 1)).replace("#", QString::number(i)) + u' ';
        source.replace(match.capturedStart(), match.capturedLength(), text);
    }
    return source.toUtf8();
}

QByteArray zipOf(const QMap<QString, QByteArray>& entries)
{
    const Workspace scratch;
    zip_t* archive = zip_open(qPrintable(scratch.path("a.zip")), ZIP_CREATE, nullptr);
    for (auto entry = entries.begin(); entry != entries.end(); ++entry)
        zip_file_add(archive, qUtf8Printable(entry.key()), zip_source_buffer(archive, entry->data(), entry->size(), 0),
                     ZIP_FL_ENC_UTF_8);
    zip_close(archive);
    return readFile(scratch.path("a.zip"));
}

std::vector<Jdk> anyJdksFrom(int feature)
{
    auto jdks = installedJdks();
    std::set<int> seen;
    std::erase_if(jdks, [&](const Jdk& jdk) {
        return jdk.feature() < feature || !QFile::exists(jdk.home + "/bin/javac") || !seen.insert(jdk.feature()).second;
    });
    return jdks;
}

std::optional<Jdk> anyGraalVm()
{
    const auto jdk = jdkAt(qEnvironmentVariable("GRAALVM_HOME"));
    return jdk && QFile::exists(jdk->home + "/bin/javac") ? jdk : std::nullopt;
}

std::vector<Jdk> jdksFrom(int feature)
{
    if (feature > RequiredJdk)
        throw std::logic_error("No machine need have that JDK. Use anyJdksFrom, and skip the test without one.");
    auto jdks = anyJdksFrom(feature);
    if (jdks.empty())
        throw std::runtime_error("This test needs a JDK " + std::to_string(feature)
                                 + " or later; ./dev test installs one.");
    return jdks;
}

FreshUser::FreshUser()
{
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, m_home.path());
    qputenv("XDG_DATA_HOME", m_home.filePath("data").toUtf8());
    qputenv("XDG_CACHE_HOME", m_home.filePath("cache").toUtf8());
    // macOS and Windows do not heed that variable.
    if (!QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).startsWith(m_home.path()))
        QStandardPaths::setTestModeEnabled(true);
}

QString Workspace::write(const QString& relative, const QByteArray& bytes) const
{
    QDir().mkpath(QFileInfo(path(relative)).path());
    QFile file(path(relative));
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
        throw std::runtime_error("cannot write " + relative.toStdString());
    return file.fileName();
}

Finished Workspace::run(const QString& program, const QStringList& arguments, const QByteArray& input) const
{
    QProcess process;
    auto environment = QProcessEnvironment::systemEnvironment();
    for (const auto* name : {"QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"})
        environment.remove(name);
    environment.insert("LC_ALL", "C.UTF-8");
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(path());
    process.start(program, arguments);
    process.write(input);
    process.closeWriteChannel();
    const bool hasExited = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {hasExited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

Finished Workspace::jitlens(const QStringList& arguments, const QByteArray& input) const
{
    return run(JITLENS_PROGRAM, arguments, input);
}

QString Workspace::tool(const Jdk& jdk, const QString& name, const QStringList& arguments) const
{
    const auto finished = run(jdk.home + "/bin/" + name, arguments);
    if (finished.status != 0)
        throw std::runtime_error((name + " failed: " + finished.err + finished.out.left(2000)).toStdString());
    return finished.out;
}

QString Workspace::compile(const Jdk& jdk, const QString& className, const QByteArray& source,
                           const QString& into) const
{
    QDir().mkpath(path(into));
    return tool(jdk, "javac", {"-g", "-encoding", "UTF-8", "-d", into, write(className + ".java", source)});
}

QString Workspace::record(const Jdk& jdk, const QStringList& arguments) const
{
    tool(jdk, "java",
         QStringList{"-XX:+UnlockDiagnosticVMOptions", "-XX:+LogCompilation", "-XX:LogFile=run.log"} + arguments);
    return path("run.log");
}

QStringList javacWithLog(const Jdk& jdk, const QStringList& javacOptions)
{
    const auto longer = qEnvironmentVariable("JITLENS_JAVAC_ARGUMENTS");
    return QStringList{"-J-XX:+UnlockDiagnosticVMOptions", "-J-XX:+LogCompilation", "-J-XX:LogFile=run.log"}
           + javacOptions
           + QStringList{"-d", ".", "-sourcepath", sourcePath("sample-logs/src"),
                         longer.isEmpty() ? sourcePath("sample-logs/src/demo/Tour.java")
                                          : u'@' + longer.arg(jdk.feature())};
}

QString Workspace::recordJavac(const Jdk& jdk, const QStringList& javacOptions) const
{
    tool(jdk, "javac", javacWithLog(jdk, javacOptions));
    return path("run.log");
}

} // namespace jitlens::test
