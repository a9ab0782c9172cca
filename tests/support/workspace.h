#pragma once

#include "parsers/classpath/jdk.h"

#include <QDir>
#include <QMap>
#include <QTemporaryDir>

namespace jitlens::test {

QString sourcePath(const QString& relative);
QString sampleLog(int jdk);
QByteArray readFile(const QString& path);
// A source in tests/fixtures/java, with each comment of the form "N times: text" written out. In the text, # counts
// from 1 and #+ from 2.
QByteArray javaFixture(const QString& relative);
// An archive's bytes.
QByteArray zipOf(const QMap<QString, QByteArray>& entries);

// The tests need no other, and ./dev test installs it.
constexpr int RequiredJdk = 17;

// The installed JDKs from this feature release on, one of each.
std::vector<Jdk> anyJdksFrom(int feature);
// The one in GRAALVM_HOME.
std::optional<Jdk> anyGraalVm();
// As anyJdksFrom up to RequiredJdk, and never empty.
std::vector<Jdk> jdksFrom(int feature);

// The arguments with which javac logs to run.log, as it compiles the samples or what JITLENS_JAVAC_ARGUMENTS names.
QStringList javacWithLog(const Jdk& jdk, const QStringList& javacOptions);

// While it lives, settings and sandbox files are a new user's.
class FreshUser
{
public:
    FreshUser();

private:
    QTemporaryDir m_home;
};

struct Finished
{
    int status = -1;
    QString out;
    QString err;
};

// A folder that goes when the test ends, and the programs that run in it.
class Workspace
{
public:
    QString path(const QString& relative = {}) const { return QDir::cleanPath(m_folder.path() + u'/' + relative); }
    // Makes the folders on the way, and gives the full path.
    QString write(const QString& relative, const QByteArray& bytes) const;

    Finished run(const QString& program, const QStringList& arguments, const QByteArray& input = {}) const;
    Finished jitlens(const QStringList& arguments, const QByteArray& input = {}) const;
    // These throw if the tool fails, and give its output.
    QString tool(const Jdk& jdk, const QString& name, const QStringList& arguments) const;
    QString compile(const Jdk& jdk, const QString& className, const QByteArray& source,
                    const QString& into = "classes") const;
    // Runs java with the logging flags, and gives the log's path.
    QString record(const Jdk& jdk, const QStringList& arguments) const;
    // The same for javac.
    QString recordJavac(const Jdk& jdk, const QStringList& javacOptions = {}) const;

private:
    QTemporaryDir m_folder;
};

} // namespace jitlens::test
