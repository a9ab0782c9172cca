// The agent does no harm to the JVM that it is in.

#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"
#include "views/export/json_output.h"

#include <QRegularExpression>
#include <QVersionNumber>

using namespace jitlens;
using namespace jitlens::test;

class AgentTest : public QObject
{
    Q_OBJECT

#ifdef JITLENS_AGENT
    static QString agentOption(const QString& options) { return "-agentpath:" JITLENS_AGENT "=" + options; }

    static Jdk jdkOfRow()
    {
        QFETCH(QString, home);
        return jdkAt(home).value();
    }

    static void addRowForEachJdk()
    {
        QTest::addColumn<QString>("home");
        for (const Jdk& jdk : jdksFrom(8))
            QTest::addRow("JDK %d", jdk.feature()) << jdk.home;
    }

    static Finished runSampled(const Workspace& folder, const Jdk& jdk, const QStringList& options, int millis = 0,
                               const QString& shellSetting = ":")
    {
        if (!QFile::exists(folder.path("classes")))
            folder.compile(jdk, "Sampled", javaFixture("Sampled.java"));
        return folder.run("sh", QStringList{"-c", shellSetting + R"(; exec "$@")", "sh", jdk.home + "/bin/java"}
                                    + options + QStringList{"-cp", "classes", "Sampled", QString::number(millis)});
    }

    static Json summaryOf(const Workspace& folder, const QString& file)
    {
        return Json::parse(folder.jitlens({"summary", file, "--format", "json"}).out.toStdString());
    }

private slots:
    void itChangesNoDecision_data() { addRowForEachJdk(); }

    void itChangesNoDecision()
    {
        const Workspace folder;
        const auto decisionsWith = [&](const QStringList& options) {
            const auto log = folder.record(
                jdkOfRow(), options + QStringList{"-Xbatch", "-cp", sourcePath("sample-logs/classes"), "demo.Tour"});
            // JDK 11 resolves its modules in a random order, so the JDK's own code differs between any two runs.
            auto events = describeEvents(*loadLog(log).log).filter(QRegularExpression("^(Tour|Hash)"));
            events.replaceInStrings(QRegularExpression("/0x[0-9a-f]+"), "").sort();
            return events;
        };
        const QStringList without = decisionsWith({});
        QVERIFY(without.size() > 100);
        QCOMPARE(decisionsWith({agentOption("interval=1,file=run.agent")}), without);
    }

    void itSamplesByCpuTimeIntoAPrivateFile_data() { addRowForEachJdk(); }

    void itSamplesByCpuTimeIntoAPrivateFile()
    {
        const Workspace folder;
        QFile::setPermissions(folder.write("a,b.agent", "old"),
                              QFile::ReadOwner | QFile::WriteOwner | QFile::ReadOther);
        const Finished run =
            runSampled(folder, jdkOfRow(), {"-Xcheck:jni", agentOption("interval=10,file=a,b.agent")}, 1000);
        // JDK 8 warns of its own JNI calls.
        const Finished alone = runSampled(folder, jdkOfRow(), {"-Xcheck:jni"}, 1);
        QCOMPARE(run.out + run.err, alone.out + alone.err);
        QVERIFY(!(QFile::permissions(folder.path("a,b.agent")) & (QFile::ReadGroup | QFile::ReadOther)));
        const Json summary = summaryOf(folder, "a,b.agent");
        // The main thread alone takes a hundred intervals.
        QVERIFY(summary["samples"].get<int>() >= 50);
        QVERIFY(jdkOfRow().feature() < 11 || summary["allocation_samples"].get<int>() > 0);
    }

    void theProgramRunsOnWhereItGivesUp_data()
    {
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QString>("shellSetting");
        QTest::addColumn<QString>("says");
        const QStringList usual{agentOption("file=run.agent")};
        QTest::newRow("bad options") << QStringList{agentOption("speed=3")} << ":" << "the options are";
        QTest::newRow("no folder") << QStringList{agentOption("file=absent/run.agent")} << ":" << "No such file";
        QTest::newRow("a pipe") << usual << "mkfifo run.agent" << "cannot write run.agent";
        QTest::newRow("no room") << usual << "ulimit -f 200" << "stopped recording: File too large";
        QTest::newRow("its limit") << QStringList{"-Xcomp", "-XX:TieredStopAtLevel=1",
                                                  agentOption("limit=1,file=run.agent")}
                                   << ":" << "reached its limit";
        QTest::newRow("twice") << usual + QStringList{agentOption("file=second.agent")} << ":" << "given twice";
        // A copy of the library is another profiler to it.
        QTest::newRow("another profiler") << QStringList{"-agentpath:./other.so=file=other.agent"} + usual
                                          << "cp '" JITLENS_AGENT "' other.so" << "another profiler uses SIGPROF";
    }

    void theProgramRunsOnWhereItGivesUp()
    {
        QFETCH(QStringList, options);
        QFETCH(QString, shellSetting);
        QFETCH(QString, says);
        const Workspace folder;
        const Finished run = runSampled(folder, jdksFrom(8).back(), options, 0, shellSetting);
        QCOMPARE(run.status, 0);
        QCOMPARE(run.out, "done\n");
        VERIFY_CONTAINS(run.err, says);
    }

    void itsFileAloneDoesNotGuessBetweenClassesOfOneName()
    {
        const Jdk jdk = jdksFrom(RequiredJdk).back();
        const Workspace folder;
        for (const char* number : {"1111", "2222"}) {
            folder.compile(jdk, "Plugin",
                           QByteArray("public class Plugin implements java.util.function.IntUnaryOperator { public int "
                                      "applyAsInt(int x) { return x + ")
                               + number + "; } }",
                           number);
        }
        folder.compile(jdk, "Namesakes", javaFixture("cases/Namesakes.java"));
        const auto listingAfter = [&](const QStringList& plugins) {
            folder.tool(jdk, "java",
                        QStringList{agentOption("file=run.agent"), "-Xbatch", "-cp", "classes", "Namesakes"} + plugins);
            return folder.jitlens({"annotate", "run.agent", "Plugin::applyAsInt"}).out;
        };
        VERIFY_CONTAINS(listingAfter({"2222"}), "sipush 2222");
        const auto ofBoth = listingAfter({"1111", "2222"});
        VERIFY_CONTAINS(ofBoth, "Different versions of this method ran");
        QVERIFY(!ofBoth.contains("sipush"));
    }

    void itNeedsOnlyAnOldLibc()
    {
        const auto headers = Workspace().run("objdump", {"-p", JITLENS_AGENT}).out;
        QCOMPARE(headers.count("NEEDED"), 1);
        VERIFY_CONTAINS(headers, "libc.so");
        for (const auto& match : QRegularExpression("GLIBC_([0-9.]+)").globalMatch(headers))
            QVERIFY2(QVersionNumber::fromString(match.captured(1)) <= QVersionNumber(2, 17),
                     qPrintable(match.captured()));
    }
#endif
};

JITLENS_TEST(AgentTest)
#include "agent_test.moc"
