#include "model/analysis/log_summary.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"

#include <archive.h>
#include <archive_entry.h>

#include <QProcess>
#include <QRegularExpression>

using namespace jitlens;
using namespace jitlens::test;

namespace {

QByteArray packed(const QByteArray& bytes, const char* filter, const char* format = "raw",
                  const QByteArray& padding = {}, int paddings = 0)
{
    const Workspace scratch;
    archive* out = archive_write_new();
    archive_write_add_filter_by_name(out, filter);
    archive_write_set_format_by_name(out, format);
    archive_write_open_filename(out, qPrintable(scratch.path("a")));
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, "a.log");
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, bytes.size());
    archive_write_header(out, entry);
    archive_write_data(out, bytes.data(), bytes.size());
    for (int i = 0; i < paddings; ++i)
        archive_write_data(out, padding.data(), padding.size());
    archive_entry_free(entry);
    archive_write_free(out);
    return readFile(scratch.path("a"));
}

constexpr auto Printed =
    "Starting up\n"
    "    101    1       3       java.lang.String::hashCode (60 bytes)\r\n"
    "progress 5    105    2  s!   2       a.B::adds two (12 bytes)\n"
    "                              @ 4   java.lang.String::length (6 bytes)   inline\n"
    "    110    3     n 0       java.lang.System::arraycopy (native)   (static)\n"
    "    161    4 %     4       a.B::loop @ 7 (33 bytes)\n"
    "    170    1       3       java.lang.String::hashCode (60 bytes)   made not entrant: not used\n"
    "    171    1       3       java.lang.String::hashCode (60 bytes)   made zombie\n"
    "    180    4 %     4       a.B::loop @ 7 (33 bytes)   COMPILE SKIPPED: out of nodes\n"
    "[0,200s][debug][jit,compilation]    5             a.B::loop (40 bytes)";

} // namespace

class LogInputTest : public QObject
{
    Q_OBJECT

    QByteArray m_log = readFile(sampleLog(17));

private slots:
    void unpacks_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::newRow("plain") << m_log;
        for (const char* filter : {"gzip", "zstd", "xz", "bzip2"})
            QTest::newRow(filter) << packed(m_log, filter);
        QTest::newRow("tar.gz") << packed(m_log, "gzip", "ustar");
        QTest::newRow("zip") << zipOf({{"README", "see the log"},
                                       {"__MACOSX/._a.log", QByteArray(9, '\0')},
                                       {"logs/ä.log", m_log},
                                       {"out.txt", Printed}});
    }

    void unpacks()
    {
        QFETCH(QByteArray, bytes);
        const Workspace folder;
        const auto [log, journals, machineCode, openText] = loadLog(folder.write("no ending", bytes));
        QCOMPARE(describeLog(*log), describeLog(*loadText(m_log)));
        QCOMPARE(warningsOf(*log), "");
        QVERIFY(!journals->journal(log->compilations().front()).tags.empty());
        QCOMPARE(folder.jitlens({"events", "-"}, bytes).out, folder.jitlens({"events", sampleLog(17)}).out);
    }

    void aCutArchiveGivesWhatItHolds()
    {
        const auto bytes = packed(readFile(sampleLog(8)), "gzip");
        const auto log = loadText(bytes.left(bytes.size() * 2 / 3));
        VERIFY_CONTAINS(warningsOf(*log), "The packed file is cut off or corrupt");
        QVERIFY(summarise(*log).tasks > 10);
    }

    void aWrongChecksumIsReported()
    {
        for (const char* format : {"raw", "ustar"}) {
            auto bytes = packed(m_log, "gzip", format);
            bytes[bytes.size() - 6] = static_cast<char>(~bytes[bytes.size() - 6]);
            VERIFY_CONTAINS(warningsOf(*loadText(bytes)), "cut off or corrupt");
        }
    }

    void findsPackedThreadFiles()
    {
        const auto head = m_log.left(m_log.indexOf("<tty_done"));
        const auto tasks = m_log.mid(m_log.indexOf("<start_compile_thread"),
                                     m_log.indexOf("</compilation_log>") - m_log.indexOf("<start_compile_thread"));
        const auto name = "hs_c1_pid" + QRegularExpression("process='(\\d+)'").match(m_log).captured(1) + ".log";
        QCOMPARE(summarise(*loadText(zipOf({{name, tasks}, {"run.log", head}}))).tasks, tasks.count("</task>"));
        const Workspace folder;
        folder.write(name + ".gz", packed(tasks, "gzip"));
        QCOMPARE(summarise(*loadLog(folder.write("run.log.gz", packed(head, "gzip"))).log).tasks,
                 tasks.count("</task>"));
    }

    void printedRunsAreKeptApart()
    {
        const QByteArray run = QByteArray(Printed) + '\n';
        const auto log =
            loadText(run + QByteArray(run).replace("    1", "    2").replace("    2       3", "    1       3"));
        QCOMPARE(log->compilations().size(), 10U);
        VERIFY_CONTAINS(warningsOf(*log), "Two JVMs or more printed");

        const auto repeated = loadText(run + run);
        QCOMPARE(repeated->compilations().size(), 5U);
        QVERIFY(!warningsOf(*repeated).contains("Two JVMs"));
    }

    void leavesNoTemporaryFileEvenWhenKilled()
    {
        const Workspace folder;
        QProcess process;
        process.setEnvironment({"TMPDIR=" + folder.path()});
        process.start(JITLENS_PROGRAM, {"summary", "-"});
        // More than a pipe holds: once it is written, the program has begun its copy.
        process.write(m_log.repeated(8));
        while (process.bytesToWrite() > 0)
            QVERIFY(process.waitForBytesWritten(-1));
        process.kill();
        process.waitForFinished(-1);
        QVERIFY(QDir(folder.path()).isEmpty());
    }

    void refusesOtherFiles_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::newRow("garbage collection log") << QByteArray("[0.003s][info][gc] Using G1\n");
        QTest::newRow("crash report") << "# A fatal error\n---------------  S U M M A R Y ------------\n"
                                             + QByteArray(Printed);
        QTest::newRow("JFR recording") << packed(QByteArray("FLR\0\0\2", 6), "gzip");
        QTest::newRow("is not a compilation log") << readFile(sourcePath("sample-logs/classes/demo/Point.class"));
        QTest::newRow("holds no compilation log") << zipOf({{"a", QByteArray(9, '\0')}, {"b", QByteArray(9, '\0')}});
        QTest::newRow("holds several logs (a.log, b.log)") << zipOf({{"a.log", m_log}, {"b.log", m_log}});
        QTest::newRow("cannot be unpacked") << packed(m_log, "xz").left(40);
        QTest::newRow("200 times its own size")
            << packed(m_log.left(2000), "zstd", "raw", QByteArray(1 << 20, '\n'), 300);
    }

    void refusesOtherFiles()
    {
        QFETCH(QByteArray, bytes);
        VERIFY_CONTAINS(refusalOf(bytes), QTest::currentDataTag());
    }

    void readsPrintedText()
    {
        const auto log = loadText(QByteArray("chatter\n").repeated(20'000) + Printed);
        QCOMPARE(describeLog(*log).replaceInStrings(QRegularExpression(" absent.*"), ""),
                 (QStringList{
                     "#1 C1 tier 3 java.lang.String::hashCode(60 bytes) started 0.101 s · retired 0.170 s (not used)",
                     "#2 C1 tier 2 a.B::adds two(12 bytes) started 0.105 s",
                     "#3 native java.lang.System::arraycopy(0 bytes) started 0.110 s",
                     "#4 C2, OSR at bci 7, failed a.B::loop(33 bytes) started 0.161 s · failed 0.180 s (out of nodes)",
                     "#5 C2 a.B::loop(40 bytes) started 0.200 s"}));
        VERIFY_CONTAINS(warningsOf(*log), "-XX:+LogCompilation");
    }

    // The log of the same run tells what the text must give.
    void printedTextEqualsTheLogOfItsRun()
    {
        for (const Jdk& jdk : jdksFrom(11)) {
            const Workspace folder;
            const auto printed =
                folder.tool(jdk, "java",
                            {"-XX:+UnlockDiagnosticVMOptions", "-XX:+LogCompilation", "-XX:LogFile=run.log",
                             "-XX:+PrintCompilation", "-Xlog:jit+compilation=debug:file=xlog.txt", "-Xbatch", "-cp",
                             sourcePath("sample-logs/classes"), "demo.Tour"});
            const auto compiled = [](const JitLog& log) {
                QStringList lines;
                for (const Compilation& each : log.compilations()) {
                    if (const auto name = log.name(each.method); name.holder.starts_with("demo.") && each.hasNmethod)
                        lines += QStringLiteral("%1 %2 %3 %4 ")
                                     .arg(each.compileId)
                                     .arg(each.tier)
                                     .arg(each.osrBci)
                                     .arg(each.isRetired)
                                 + q(name.brief());
                }
                return lines;
            };
            const auto expected = compiled(*loadLog(folder.path("run.log")).log);
            QVERIFY(expected.size() > 20);
            QCOMPARE(compiled(*loadLog(folder.path("xlog.txt")).log), expected);
            OpenLog text(folder.write("out.txt", printed.toUtf8()), {.paths = {sourcePath("sample-logs/classes")}});
            QCOMPARE(compiled(*text.log), expected);
            QVERIFY(text.listing("Tour::score").isFromClassFile());
        }
    }

    void mergesTheThreadFilesOfAKilledJvm()
    {
        const Workspace folder;
        const Jdk jdk = jdksFrom(11).front();
        folder.compile(jdk, "Idle", R"(public class Idle { public static void main(String[] a) throws Exception {
            Class.forName("demo.Tour").getMethod("main", String[].class).invoke(null, (Object) a); Thread.sleep(600_000); } })");
        QProcess java;
        java.setWorkingDirectory(folder.path());
        java.start(jdk.home + "/bin/java",
                   {"-XX:+UnlockDiagnosticVMOptions", "-XX:+LogCompilation", "-XX:LogFile=run.log", "-Xbatch", "-cp",
                    "classes:" + sourcePath("sample-logs/classes"), "Idle"});
        QVERIFY(java.waitForReadyRead(-1));
        java.kill();
        java.waitForFinished(-1);

        const auto showsDecisions = [](const QString& path) {
            OpenLog open(path);
            return annotationsOf(*open.log, open.listing("Tour::score")).contains("FreqInlineSize");
        };
        const bool whereNamed = showsDecisions(folder.path("run.log"));
        bool alone = false;
        for (const auto& match :
             QRegularExpression("filename='([^']*)'").globalMatch(readFile(folder.path("run.log")))) {
            const auto moved = folder.path(QFileInfo(match.captured(1)).fileName());
            QVERIFY(QFile::rename(match.captured(1), moved));
            if (readFile(moved).contains("hot method too big"))
                alone |= showsDecisions(moved);
        }
        QVERIFY(whereNamed && alone);
        QVERIFY(showsDecisions(folder.path("run.log")));
        QCOMPARE(warningsOf(*loadLog(folder.path("run.log")).log).left(40), "The JVM is still running or was killed. ");
    }
};

JITLENS_TEST(LogInputTest)
#include "log_input_test.moc"
