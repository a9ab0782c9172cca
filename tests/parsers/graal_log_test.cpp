#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"

#include <QRegularExpression>

using namespace jitlens;
using namespace jitlens::test;

namespace {

QString graalFixture(const QString& name)
{
    return sourcePath("tests/fixtures/logs/graal/" + name);
}

// "Answers.work@13>Answers.local@6 inline_success Answers.scale", for each call that TraceInlining says it inlined.
QStringList inlinedInTrace(const QString& trace, const QString& method)
{
    static const QRegularExpression site(R"(^( +)at ([^(]+)\(.*\) \[bci: (\d+)\]:)");
    static const QRegularExpression yes(R"(> ([^( ]+)\([^)]*\): yes)");
    QStringList inlined;
    QStringList path;
    const QString own = trace.section("compilation of " + method, -1).section("\n\n", 0, 0);
    for (const QString& line : own.split(u'\n')) {
        if (const auto match = site.match(line); match.hasMatch())
            path = path.first(match.capturedLength(1) / 2 - 1) << match.captured(2) + u'@' + match.captured(3);
        if (const auto match = yes.match(line); match.hasMatch())
            inlined += path.join(u'>') + " inline_success " + match.captured(1);
    }
    inlined.sort();
    return inlined;
}

QStringList inlinedByGraal(const JitLog& log, const QString& method)
{
    QStringList inlined;
    for (const Compilation& each : log.compilations()) {
        log.forEachEvent(log.idOf(each), [&](const EventView& view) {
            const QString words = describe(log, view);
            if (each.compiler == Compiler::Jvmci && view.event->kind == EventKind::InlineSuccess
                && words.startsWith(method + u'@'))
                inlined += words.section(u' ', 0, 2);
        });
    }
    inlined.sort();
    return inlined;
}

} // namespace

class GraalLogTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase() { m_folder.compile(jdksFrom(RequiredJdk).front(), "Answers", javaFixture("Answers.java")); }

    void theKnownAnswersStandOnTheirInstructions()
    {
        OpenLog open(graalFixture("hotspot.log"), with(graalFixture("optimization-log")));
        QCOMPARE(warningsOf(*open.log), "");
        verifyAnswers(open, readFile(graalFixture("trace-inlining.txt")));
    }

    void recordAsksGraalForItsDecisions()
    {
        const auto graal = anyGraalVm();
        if (!graal)
            QSKIP("GRAALVM_HOME names no GraalVM.");
        const QStringList java{graal->home + "/bin/java",
                               "-Xbatch",
                               "-XX:CompileCommand=dontinline,Answers::apart",
                               "-XX:CompileCommand=exclude,Answers::main",
                               "-Dgraal.TraceInlining=true",
                               "-cp",
                               "classes",
                               "Answers"};
        // Two JVMs, whose compile ids are alike.
        const auto run =
            m_folder.jitlens(QStringList{"record", "-o", "run.log", "--", "sh", "-c", R"("$@"; "$@")", "sh"} + java);
        QCOMPARE(run.status, 0);
        OpenLog open(m_folder.path("run.log"));
        QCOMPARE(warningsOf(*open.log), "");
        verifyAnswers(open, run.out);
    }

    void withoutClassFilesTheDecisionsKeepTheirSites()
    {
        const SharedRun run =
            openRun(graalFixture("hotspot.log"), {.optimizationLog = graalFixture("optimization-log")});
        QCOMPARE(inlinedByGraal(run->log(), "Answers.work"),
                 inlinedInTrace(readFile(graalFixture("trace-inlining.txt")), "Answers.work"));
    }

    void savedCopiesGiveTheSame()
    {
        const auto open = [this](const QString& copy) { return openRun(graalFixture("hotspot.log"), with(copy)); };
        QCOMPARE(faultWithSavedCopies(graalFixture("optimization-log/11"), open), "");
        const auto cut = m_folder.write("cut", readFile(graalFixture("optimization-log/11")).left(5000));
        VERIFY_CONTAINS(warningsOf(open(cut)->log()), "cut off or damaged");
    }

    void whatIsNotOfThisRunIsLeftOut()
    {
        const QByteArray record = readFile(graalFixture("optimization-log/11"));
        const auto warningsWith = [this](const QByteArray& bytes) {
            const SharedRun run = openRun(graalFixture("hotspot.log"), with(m_folder.write("records", bytes)));
            return inlinedByGraal(run->log(), "Answers.work").isEmpty() ? warningsOf(run->log()) : "it was placed";
        };
        VERIFY_CONTAINS(warningsWith(record + record), "two JVMs have both written");
        VERIFY_CONTAINS(warningsWith(QByteArray(record).replace(R"("52")", R"("51")")), "of another run");
    }

    void onlyWholeLoopsAreTransformed()
    {
        const QByteArray record = readFile(graalFixture("optimization-log/9"));
        const auto loopsIn = [this](const QByteArray& bytes) {
            const SharedRun run = openRun(graalFixture("hotspot.log"), with(m_folder.write("records", bytes)));
            return describeEvents(run->log()).filter("loop_transformation").join(u'\n') + warningsOf(run->log());
        };
        VERIFY_CONTAINS(loopsIn(record), "Answers.total@4 loop_transformation LoopPartialUnroll");
        // Graal logs one of these for each node that a full unrolling folds.
        QVERIFY(!loopsIn(QByteArray(record).replace("LoopPartialUnroll", "LoopFullUnrollCfgSimplification"))
                     .contains("Unroll"));
        VERIFY_CONTAINS(loopsIn(QByteArray(record).replace(R"("position")", R"("other")")), "TrackNodeSourcePosition");
        VERIFY_CONTAINS(loopsIn({}), "holds none of Graal's decisions");
    }

    void aFileInTheWrongPlaceNamesTheCure()
    {
        const auto refusal = [this](const QStringList& arguments) {
            const auto finished = m_folder.jitlens(QStringList{"summary"} + arguments);
            return finished.status == 2 ? finished.err : QString();
        };
        VERIFY_CONTAINS(refusal({graalFixture("optimization-log/11")}), "--optimization-log");
        VERIFY_CONTAINS(refusal({graalFixture("trace-inlining.txt")}), "jitlens record");
        VERIFY_CONTAINS(refusal({graalFixture("hotspot.log"), "--optimization-log", sampleLog(17)}),
                        "is not Graal's optimization log");
    }

private:
    RunAdditions with(const QString& optimizationLog) const
    {
        return {.paths = {m_folder.path("classes")}, .optimizationLog = optimizationLog};
    }

    static void verifyAnswers(OpenLog& open, const QString& trace)
    {
        const QString work = annotationsOf(*open.log, open.listing("Answers::work"));
        VERIFY_CONTAINS(work, "invokestatic: inlined Answers.local");
        VERIFY_CONTAINS(work, "invokestatic: not inlined: it is marked non-inlinable");
        VERIFY_CONTAINS(work, "invokeinterface: inlined Answers$Square.sides (75%)");
        VERIFY_CONTAINS(work, "invokeinterface: inlined Answers$Triangle.sides (25%)");
        QCOMPARE(describeEvents(*open.log).filter("eliminated_allocation").filter("Answers").size(), 1);
        VERIFY_CONTAINS(annotationsOf(*open.log, open.listing("Answers::local")),
                        "new: allocation eliminated: Answers$Point");
        VERIFY_CONTAINS(annotationsOf(*open.log, open.listing("Answers::total")), "loop unrolled");
        VERIFY_CONTAINS(work, "invokestatic: inlined Answers.scale  [6 bytes"); // the one for a long

        const QStringList traced = inlinedInTrace(trace, "Answers.work");
        QCOMPARE(traced.size(), 8);
        QCOMPARE(inlinedByGraal(*open.log, "Answers.work"), traced);
    }

    Workspace m_folder;
};

JITLENS_TEST(GraalLogTest)
#include "graal_log_test.moc"
