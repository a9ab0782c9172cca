// What is said of allocations, against the thread's own count of allocated bytes.

#include "tests/support/inspected_runs.h"
#include "tests/support/registry.h"

using namespace jitlens;
using namespace jitlens::test;

namespace {

// Why each pattern allocates, on a JDK where it does.
const std::map<QString, QString>& plantedEscapes()
{
    static const std::map<QString, QString> escapes{{"eStatic", "stored"},
                                                    {"eField", "stored"},
                                                    {"eElement", "stored"},
                                                    {"eStoredByCallee", "stored"},
                                                    {"eRarelyStored", "stored"},
                                                    {"eInsideEscaping", "stored"},
                                                    {"eLoadedAndPassed", "passed"},
                                                    {"ePassed", "passed"},
                                                    {"eHalfPassed", "passed"},
                                                    {"eReturned", "returned"},
                                                    {"eThrown", "thrown"},
                                                    {"eLongArrayRead", "array_length"},
                                                    {"eVariableLengthRead", "array_length"},
                                                    {"eVariableIndex", "variable_index"},
                                                    {"eVarargsPassed", "passed"},
                                                    {"eLambdaPassed", "passed"},
                                                    {"eBoxPassed", "passed"},
                                                    {"eBoxStored", "stored"},
                                                    {"eIteratorPassed", "passed"},
                                                    {"eCloned", "stored"},
                                                    {"eCopied", "returned"},
                                                    {"eEither", "merged"},
                                                    {"eLoopCarried", "merged"}};
    return escapes;
}

} // namespace

class AllocationsTest : public QObject
{
    Q_OBJECT

    Workspace m_folder;
    Jdk m_jdk = jdksFrom(RequiredJdk).front();

    Finished check(const QString& pattern, const QStringList& rule) const
    {
        return m_folder.jitlens(QStringList{"check", "escapes.log", "--in", "Escapes::" + pattern} + rule);
    }

private slots:
    void initTestCase()
    {
#if !defined(JITLENS_AGENT) || !defined(__x86_64__)
        QSKIP("Allocations are read from the agent's x86-64 code");
#endif
        compileFixture(m_folder, m_jdk, "Escapes");
        compileFixture(m_folder, m_jdk, "HotWaste");
        recordKernels(m_folder, m_jdk, "escapes.log", {"Escapes"});
    }

    void noStateContradictsTheCounter_data()
    {
        QTest::addColumn<QString>("home");
        for (const Jdk& jdk : jdksFrom(RequiredJdk))
            QTest::addRow("JDK %d", jdk.feature()) << jdk.home;
    }

    void noStateContradictsTheCounter()
    {
        QFETCH(QString, home);
        const auto counts =
            recordKernels(m_folder, *jdkAt(home), "run.log", {"Escapes"}).split(u'\n', Qt::SkipEmptyParts);
        QVERIFY(counts.size() > 30);
        auto allocations = reportRows(m_folder, "allocations", "run.log", "Escapes::e*");
        for (const QString& count : counts) {
            const QString pattern = count.section(u' ', 0, 0);
            int survivors = 0;
            for (const Json& row : allocations[pattern]) {
                if (row.at("state") == "eliminated")
                    continue;
                ++survivors;
                QCOMPARE(q(row.value("state", "")), "allocated");
                QCOMPARE(pattern + u' ' + q(row.value("why", "")), pattern + u' ' + plantedEscapes().at(pattern));
            }
            QVERIFY2((survivors > 0) == (count.section(u' ', 1) != u"0"), qPrintable(count));
        }
        QVERIFY(allocations["eAsserted"].empty());
        VERIFY_CONTAINS(q(allocations["eStoredByCallee"].at(0)["escapes_at"].value("method", "")), "Escapes::keep(");
        // aload_0, putstatic
        QCOMPARE(allocations["eStoredByCallee"].at(0)["escapes_at"].value("bci", 0), 1);
    }

    void aLineWithOneSurvivorShowsItFirst()
    {
        const Json listing =
            jsonOutput(m_folder, {"annotate", "escapes.log", "Escapes::eHalfPassed", "--source"})["listings"][0];
        const QString summary = q(listing["source"]["lines"].at(0)["summary"].dump());
        VERIFY_CONTAINS(summary, "passed to Escapes.far, which was not inlined");
        QVERIFY(summary.indexOf("allocated: ") < summary.indexOf("allocation eliminated"));
        VERIFY_CONTAINS(m_folder.jitlens({"report", "allocations", "escapes.log", "--format", "csv"}).out,
                        ",escapes_at_method,escapes_at_bci,");
    }

    void aPlainLogSettlesOnlyWhatItLogs()
    {
        m_folder.write("plain/escapes.log", readFile(m_folder.path("escapes.log")));
        const QStringList log{"plain/escapes.log", "--classpath", "classes"};
        const auto stateOf = [&](const QString& pattern) {
            const Json rows = jsonOutput(
                m_folder, QStringList{"report", "allocations", "--method", "Escapes::" + pattern} + log)["rows"];
            return q(rows.at(0).value("state", ""));
        };
        QCOMPARE(stateOf("eLocal"), "eliminated");
        QCOMPARE(stateOf("eLongArray"), "unknown");
        QCOMPARE(stateOf("eStatic"), "unknown");
        QCOMPARE(m_folder.jitlens(QStringList{"check", "--in", "Escapes::eLocal", "--no-allocation"} + log).status, 1);
    }

    void checkGoesByTheMachineCode()
    {
        QCOMPARE(check("eChained", {"--no-allocation"}).status, 0);
        QCOMPARE(check("eAsserted", {"--no-allocation"}).status, 0);
        QCOMPARE(check("eLongArray", {"--eliminated", "int[]"}).status, 0);
        const Finished boxed = check("eBoxStored", {"--no-allocation"});
        QCOMPARE(boxed.status, 1);
        VERIFY_CONTAINS(boxed.out, "stored in the static field last");
    }

    void diffSeesANewAllocation()
    {
        const Workspace edited;
        compileFixture(edited, m_jdk, "Escapes", "return t[1] + t[2];", "last = make(i); return t[1] + t[2];");
        recordKernels(edited, m_jdk, "edited.log", {"Escapes"});
        const QString baseline = m_folder.path("escapes.log");
        QStringList regressions;
        const Json diff = jsonOutput(edited, {"diff", baseline, "edited.log", "--owner", "app"});
        for (const Json& change : diff["changes"]) {
            if (change["effect"] == "regression")
                regressions += q(change.value("change", "") + ' ' + change.value("method", ""));
        }
        QCOMPARE(regressions, QStringList{"allocation_added Escapes::eSmallArray(I)I"});
        QCOMPARE(edited.jitlens({"check", "edited.log", "--baseline", baseline, "--in", "Escapes::eSmallArray"}).status,
                 1);
    }

    // The JVM names no bytecode for the code that clears an array, which is nearly all of this program's work.
    void anAllocationsSamplesAreOnItsLine()
    {
        recordKernels(m_folder, m_jdk, "large.log", {"HotWaste", "large", "none"});
        const Json hottest = jsonOutput(m_folder, {"report", "hot-lines", "large.log"})["rows"].at(0);
        const auto lines = javaFixture("HotWaste.java").split('\n');
        VERIFY_CONTAINS(QString(lines.at(hottest.value("line", 1) - 1)), "new long[200]");
    }

    void aCallThatAnOptionKeepsIsAFindingWithItsCalleesEpilogue()
    {
        recordKernels(m_folder, m_jdk, "forbidden.log", {"HotWaste", "passed", "cured"});
        const Json first = jsonOutput(m_folder, {"findings", "forbidden.log"})["findings"].at(0);
        QCOMPARE(q(first.value("rule", "")), "inlining_forbidden");
        // Its share depends on the processor.
        const Json callee = jsonOutput(m_folder, {"asm", "forbidden.log", "HotWaste::farOfValues"});
        int outsideOfBody = 0;
        for (const Json& each : callee["compilations"].at(0)["instructions"]) {
            const auto text = q(each.value("text", ""));
            if (text.contains("rsp") || text.startsWith("pop") || text.startsWith("ret"))
                outsideOfBody += each.value("samples", 0);
        }
        QVERIFY(first.value("samples", 0) >= std::max(outsideOfBody, 1));
        m_folder.jitlens(
            {"record", "-o", "free.log", m_jdk.home + "/bin/java", "-cp", "classes", "HotWaste", "passed", "cured"});
        QVERIFY(!m_folder.jitlens({"findings", "free.log", "--all"}).out.contains("inlining_forbidden"));
    }

    void aCostlyAllocationIsAFindingUntilItIsCured_data()
    {
        QTest::addColumn<QString>("advice");
        QTest::newRow("passed") << "Pass the values";
        QTest::newRow("returned") << "inlined into its callers";
        QTest::newRow("merged") << "variables of their own";
        QTest::newRow("indexed") << "reuse one array";
        QTest::newRow("stored") << "only on the path that stores it";
        QTest::newRow("boxed") << "Keep the primitive";
    }

    void aCostlyAllocationIsAFindingUntilItIsCured()
    {
        QFETCH(QString, advice);
        const auto adviceOnAllocations = [&](const QString& cure) {
            recordKernels(m_folder, m_jdk, "waste.log", {"HotWaste", QTest::currentDataTag(), cure});
            QString all;
            const Json result = jsonOutput(m_folder, {"findings", "waste.log"});
            for (const Json& finding : result["findings"])
                all += q(finding["rule"] == "costly_allocation" ? finding.value("advice", "") : "");
            return all;
        };
        VERIFY_CONTAINS(adviceOnAllocations("none"), advice);
        QCOMPARE(adviceOnAllocations("cured"), "");
    }

    void boxingStandsOnItsLineAndCostsWhatValueOfTakes()
    {
        recordKernels(m_folder, m_jdk, "boxed.log", {"HotWaste", "boxed", "none"});
        const Json result = jsonOutput(m_folder, {"findings", "boxed.log"});
        const auto boxing = std::ranges::find_if(result["findings"],
                                                 [](const Json& each) { return each["rule"] == "costly_allocation"; });
        QVERIFY(boxing != result["findings"].end());
        QVERIFY(boxing->value("samples", 0) >= 5);
        const QString text = m_folder.jitlens({"findings", "boxed.log", "--all"}).out;
        VERIFY_CONTAINS(text, "HotWaste.java:54 in HotWaste.boxed");
        VERIFY_CONTAINS(text, "HotWaste.java:54 in Long::sum");
    }

    void aCostlyExceptionIsAFindingOnTheUsersLineUntilItIsCured_data()
    {
        QTest::addColumn<QString>("place");
        QTest::newRow("thrown") << "HotWaste.java:60 in HotWaste.thrown";
        QTest::newRow("refused") << "HotWaste.java:72 in HotWaste.refused";
        QTest::newRow("checked") << "HotWaste.java:81 in HotWaste$Checked.<init>";
        QTest::newRow("traced") << "HotWaste.java:91 in HotWaste$Traced.<init>";
    }

    void aCostlyExceptionIsAFindingOnTheUsersLineUntilItIsCured()
    {
        QFETCH(QString, place);
        const auto findings = [&](const QString& cure) {
            recordKernels(m_folder, m_jdk, "thrown.log", {"HotWaste", QTest::currentDataTag(), cure});
            return m_folder.jitlens({"findings", "thrown.log", "--all"}).out;
        };
        VERIFY_CONTAINS(findings("none"), "[costly_exception]\n    " + place);
        QVERIFY(!findings("cured").contains("costly_exception"));
    }
};

JITLENS_TEST(AllocationsTest)
#include "allocations_test.moc"
