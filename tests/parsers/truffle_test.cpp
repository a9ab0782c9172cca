#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"

#include <QRegularExpression>

using namespace jitlens;
using namespace jitlens::test;

namespace {

QString truffleFixture(const QString& name)
{
    return sourcePath("tests/fixtures/logs/truffle/" + name);
}

// Its three faults, with the lines of Mini.java that cause them.
void verifyFindingsOfMini(const QString& findings)
{
    VERIFY_CONTAINS(findings, " 1. deoptLoop at demo.mini:1 is in a deoptimisation loop");
    VERIFY_CONTAINS(findings, "lost 19 times in a row");
    VERIFY_CONTAINS(findings, "Each time, it went to the interpreter at Mini.java:45");
    VERIFY_CONTAINS(findings, "Truffle failed to compile fails at demo.mini:3");
    VERIFY_CONTAINS(findings, "Truffle warns of slow code in a|b virtual at demo.mini:2");
    VERIFY_CONTAINS(findings, "at Mini.java:54");
}

} // namespace

class TruffleTest : public QObject
{
    Q_OBJECT

private slots:
    void theTraceAloneGivesTheFindings()
    {
        verifyFindingsOfMini(Workspace().jitlens({"findings", truffleFixture("mini-trace.log")}).out);
    }

    void hotSpotsLogNamesTheFunctions()
    {
        const Workspace folder;
        const auto log = truffleFixture("mini-hotspot.log.gz");
        VERIFY_CONTAINS(folder.jitlens({"findings", log}).out, " 1. deoptLoop is in a deoptimisation loop");
        const auto both = folder.jitlens({"findings", log, "--truffle-trace", truffleFixture("mini-trace.log")});
        QCOMPARE(both.err, "");
        verifyFindingsOfMini(both.out);
        VERIFY_CONTAINS(folder.jitlens({"summary", log, "--truffle-trace", truffleFixture("python-trace.log")}).err,
                        "Left out: 4 compilations of the Truffle trace");
    }

    void theAdviceCures()
    {
        const auto graal = anyGraalVm();
        if (!graal || !QFile::exists(graal->home + "/lib/truffle/truffle-api.jar"))
            QSKIP("GRAALVM_HOME names no GraalVM that has Truffle.");
        const Workspace folder;
        QStringList flags{"--add-modules=org.graalvm.truffle"};
        for (const QString package : {"api", "api.frame", "api.nodes", "api.source"})
            flags += "--add-exports=org.graalvm.truffle/com.oracle.truffle." + package + "=ALL-UNNAMED";
        folder.tool(*graal, "javac", flags + QStringList{"-d", ".", sourcePath("tests/fixtures/java/Mini.java")});
        for (const QString option :
             {"AllowExperimentalOptions=true", "BackgroundCompilation=false", "TraceCompilation=true",
              "TraceTransferToInterpreter=true", "TracePerformanceWarnings=all", "CompilationFailureAction=Print"})
            flags += "-Dpolyglot.engine." + option;
        const auto findingsWith = [&](const QString& flag) {
            const auto trace = folder.run(graal->home + "/bin/java", flags + QStringList{flag, "Mini"}).err;
            return folder.jitlens({"findings", "-"}, trace.toUtf8()).out;
        };
        verifyFindingsOfMini(findingsWith("-Dcured=false"));
        VERIFY_CONTAINS(findingsWith("-Dcured=true"), "recognises no problem");
    }

    void pythonFunctionsHaveTheirTreeAndLine()
    {
        const Workspace folder;
        const auto trace = folder.write("trace.log", readFile(truffleFixture("python-trace.log")));
        folder.write("sums.py",
                     "def square(value):\n    return value * value\n\n\ndef sum_of_squares(first, second):\n");
        const auto listing = folder.jitlens({"annotate", trace, "sum_of_squares", "--source"}).out;
        VERIFY_CONTAINS(listing, "sum_of_squares at sums.py:5  #4 Truffle tier 2");
        VERIFY_CONTAINS(listing, "5  def sum_of_squares(first, second):\n         + inlined square at sums.py:1");
        const QStringList events = describeEvents(openRun(trace)->log());
        QCOMPARE(events.filter("inline_success").size(), 2);
        QCOMPARE(events.filter("Cutoff").size(), 2);
        VERIFY_CONTAINS(folder.jitlens({"report", "story", trace}).out, "replaced by #4 Truffle tier 2");
        VERIFY_CONTAINS(folder.jitlens({"report", "timeline", trace}).out, "Compiled Truffle tier 1");
        VERIFY_CONTAINS(folder.jitlens({"report", "eliminated-allocations", trace}).out, "does not tell of any");
    }

    void aStartBeforeItsQueuingIsOneCompilation()
    {
        const Workspace folder;
        const auto trace = folder.write(
            "trace.log",
            "[engine] opt start  id=1 f |Tier 1|Priority 1|Timestamp 1000000|Src a.js:1\n"
            "[engine] opt queued id=1 f |Tier 1|Count/Thres 4/ 4|Timestamp 2000000|Src a.js:1\n"
            "[engine] opt done   id=1 f |Tier 1|Time 3( 2+1 )ms|CodeSize 60|Addr 0x10|Timestamp 4000000|Src a.js:1\n");
        QCOMPARE(openRun(trace)->log().compilations().size(), 1U);
        QCOMPARE(folder.jitlens({"check", trace, "--in", "f", "--tier", "1"}).status, 0);
        QCOMPARE(folder.jitlens({"check", trace, "--in", "f", "--tier", "2"}).status, 1);
    }

    void eachPeriodsLinesAreRead_data()
    {
        QTest::addColumn<QByteArray>("lines");
        QTest::addColumn<QString>("story");
        QTest::newRow("oldest") << QByteArray(
            "[truffle] opt done         @scale    |ASTSize  32/ 103 |Time   21( 17+4  )ms |DirectCallNodes I  "
            "4/D 1 |GraalNodes  119/ 103 |CodeSize  299 |CodeAddress  0x0 |Source scale.c:7 \n"
            "[truffle] opt invalidated  @scale    |SourceClass Assumption |Source null |Reason changed \n")
                                << "@scale at scale.c:7.*299 bytes.*invalidated: changed";
        QTest::newRow("2021") << QByteArray(
            "[engine] opt queued   Sum#add <split-1a2b>   |AST    5|Tier 1|Calls/Thres  400/ 1|Src "
            "sum.rb:3|QueueSize  0|Time 1000000000\n"
            "[engine] opt done     Sum#add <split-1a2b>   |AST    5|Tier 1|Time   83(  67+16  )ms|Inlined "
            "0Y 0N|IR 92/ 164|CodeSize    639|Addr 0x7f00|Src sum.rb:3\n")
                              << "Sum#add at sum.rb:3.*tier 1 +compiled +639 bytes";
        QTest::newRow("2025") << QByteArray(
            "[engine] opt done   engine=2  id=20  a|b   |Tier 2|Time  6(  3+3 )ms|AST 32|Inlined 0Y 0N|IR 10/ "
            "14|CodeSize  608|Addr 0x7800|CompId 221  |UTC 2025-01-01T00:00:01.000|Src x/app.js:44 0x1f\n"
            "[engine] opt deopt  engine=2  id=20  a|b   |Invalidated  true|          |UTC "
            "2025-01-01T00:00:03.500|Src x/app.js:44 0x1f|Reason uncommon trap\n")
                              << R"(a\|b at app.js:44.*608 bytes.*2\.506 s .*invalidated: uncommon trap)";
    }

    void eachPeriodsLinesAreRead()
    {
        QFETCH(QByteArray, lines);
        QFETCH(QString, story);
        const Workspace folder;
        const auto told =
            folder.jitlens({"methods", "-"}, lines).out + folder.jitlens({"report", "story", "-"}, lines).out;
        QVERIFY2(told.contains(QRegularExpression(story, QRegularExpression::DotMatchesEverythingOption)),
                 qPrintable(told));
    }

    void savedCopiesGiveTheSame()
    {
        for (const char* name : {"mini-trace.log", "python-trace.log"})
            QCOMPARE(faultWithSavedCopies(truffleFixture(name), [](const QString& copy) { return openRun(copy); }), "");
    }
};

JITLENS_TEST(TruffleTest)
#include "truffle_test.moc"
