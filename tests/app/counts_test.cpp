// Counted runs, against a program that counts its own work.

#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "tests/support/workspace.h"
#include "views/export/json_output.h"

#include <QRegularExpression>

#include <map>

using namespace jitlens;
using namespace jitlens::test;

namespace {

// Empty if the count is right, or its bounds are.
QString objectionTo(const Json& counted, const std::string& key, std::int64_t truth)
{
    const bool holds = counted.contains(key)
                           ? counted[key] == truth
                           : counted.contains("inexact") && counted.value(key + "_at_least", INT64_MAX) <= truth
                                 && truth <= counted.value(key + "_at_most", INT64_MAX);
    return holds ? QString() : QStringLiteral("%1 is not %2").arg(q(counted.dump())).arg(truth);
}

class TalliedRun
{
public:
    TalliedRun(const Jdk& jdk, const QStringList& options, const QStringList& arguments = {})
        : m_source(QString::fromUtf8(javaFixture("Tallied.java")).split(u'\n'))
    {
        for (int number = 1; QString & line : m_source)
            line.replace("T[LINE]", QStringLiteral("T[%1]").arg(number++));
        folder.tool(
            jdk, "javac",
            {"-g", "-encoding", "UTF-8", "-d", ".", folder.write("Tallied.java", m_source.join(u'\n').toUtf8())});
        recorded = folder.jitlens(QStringList{"record", "--count", "-o", "counted.log"} + options
                                  + QStringList{"--", jdk.home + "/bin/java", "-cp", ".", "Tallied"} + arguments);
        for (const auto& line : recorded.out.split(u'\n', Qt::SkipEmptyParts))
            tallies[line.section(u'=', 0, 0)] = line.section(u'=', 1).toLongLong();
        listings = listingsOf("counted.log");
    }

    Json listingsOf(const QString& log) const
    {
        return Json::parse(
            folder.jitlens({"annotate", log, "Tallied*", "--format", "json"}).out.toStdString())["listings"];
    }

    // The first instruction of each line that counts itself.
    std::map<int, Json> talliedLines() const
    {
        std::map<int, Json> lines;
        for (const Json& listing : listings) {
            for (const Json& instruction : listing["instructions"]) {
                if (const int line = instruction.value("line", 1);
                    m_source[line - 1].contains(QStringLiteral("T[%1]++").arg(line)))
                    lines.emplace(line, instruction);
            }
        }
        return lines;
    }

    // The last one whose opcode or operands have this text.
    Json instruction(const QString& method, const QString& text) const
    {
        Json found;
        for (const Json& listing : listings) {
            for (const Json& each : q(listing.value("method", "")).contains("::" + method + u'(')
                                        ? listing["instructions"]
                                        : Json::array()) {
                if (q(each.value("opcode", "") + each.value("operands", "")).contains(text))
                    found = each;
            }
        }
        return found;
    }

    std::int64_t tallyOfLine(int line) const { return tallies.at(QStringLiteral("line %1").arg(line)); }
    int lineOf(const QString& text) const
    {
        return static_cast<int>(m_source.indexOf(QRegularExpression(".*" + QRegularExpression::escape(text) + ".*")))
               + 1;
    }

    Finished script(const QByteArray& text) const
    {
        return folder.jitlens({"run", folder.write("my.js", text), "counted.log"});
    }

    Workspace folder;
    Finished recorded;
    std::map<QString, std::int64_t> tallies;
    Json listings;

private:
    QStringList m_source;
};

void addCountingJdks()
{
    QTest::addColumn<QString>("home");
    for (const Jdk& jdk : jdksFrom(11))
        QTest::addRow("JDK %d", jdk.feature()) << jdk.home;
}

} // namespace

class CountsTest : public QObject
{
    Q_OBJECT

private slots:
    void linesRanAsOftenAsTheProgramSays_data() { addCountingJdks(); }
    void linesRanAsOftenAsTheProgramSays()
    {
        QFETCH(QString, home);
        const TalliedRun& run = runOn(home);
        QCOMPARE(run.recorded.status, 0);
        QVERIFY(!run.recorded.out.contains("bci") && !run.recorded.err.contains("bci"));
        const auto lines = run.talliedLines();
        QVERIFY(lines.size() > 40);
        QList<int> inexact;
        for (const auto& [line, instruction] : lines) {
            QCOMPARE(objectionTo(instruction, "executions", run.tallyOfLine(line)), "");
            if (!instruction.contains("executions"))
                inexact += line;
        }
        // Only where native code or the JVM took an exception: in reflection, and in a class's initialiser.
        inexact.removeIf(
            [&](int line) { return line > run.lineOf("void throwsSometimes") && line < run.lineOf("int recurses"); });
        QCOMPARE(inexact, QList<int>());
    }

    void sidesAndReceiversAreThoseThatTheProgramSaw_data() { addCountingJdks(); }
    void sidesAndReceiversAreThoseThatTheProgramSaw()
    {
        QFETCH(QString, home);
        const TalliedRun& run = runOn(home);
        for (const QString method : {"table", "lookup"}) {
            const Json sides = run.instruction(method, "switch")["sides"];
            QCOMPARE(sides.size(), method == u"table" ? 5U : 3U);
            for (const Json& side : sides)
                QCOMPARE(side.value("count", -1),
                         run.tallies.at(method + u' ' + q(side.value("key", side["side"]).dump()).remove(u'"')));
        }
        const Json branch = run.instruction("oneLongLoop", "ifne")["sides"];
        QCOMPARE(branch[1].value("count", -1), 10'500'000 / 16);
        QCOMPARE(branch[0].value("count", -1), 10'500'000 / 16 * 15);

        for (const auto& [method, callee, classes] : {std::tuple{"few", "corners", 3U}, {"many", "sides", 8U}}) {
            const Json call = run.instruction(method, callee);
            QCOMPARE(call["receivers"].size(), classes);
            for (const Json& receiver : call["receivers"])
                QCOMPARE(receiver.value("count", -1),
                         run.tallies.at(q(method) + u' ' + q(receiver.value("class", ""))));
            QCOMPARE(call.value("other_receivers", 0), classes == 8 ? 600 : 0);
        }
        // C1 compiled this call before its class was loaded.
        const Json late = run.instruction("rarely", "call");
        QCOMPARE(late.value("executions", -1), 99);
        for (const Json& receiver : late.value("receivers", Json::array()))
            QCOMPARE(objectionTo(receiver, "count", 99), "");

        const Json getter = run.instruction("getField", "getfield");
        QCOMPARE(getter.value("executions", getter.value("executions_at_least", -1)), 3000);
        QCOMPARE(getter.value("inexact", ""), jdkAt(home)->feature() >= 17 ? "no_counters" : "");
        const Json calledByReflection = run.instruction("kind", "ldc");
        QCOMPARE(calledByReflection.value("executions", calledByReflection.value("executions_at_least", -1)), 1);
        QCOMPARE(q(run.instruction("neverRuns", "switch")["sides"][1].dump()).section(u',', 0, 1),
                 R"({"side":"case","key":4)");
    }

    void callsThatNeverReturnAreNotPassedOff_data() { addCountingJdks(); }
    void callsThatNeverReturnAreNotPassedOff()
    {
        QFETCH(QString, home);
        const Jdk jdk = *jdkAt(home);
        const Workspace folder;
        folder.compile(jdk, "Unfinished", javaFixture("Unfinished.java"), ".");
        const auto entered =
            folder.jitlens({"record", "--count", "-o", "counted.log", home + "/bin/java", "Unfinished"}).out.toInt();
        const auto instructionsOf = [&](const QString& method) {
            return Json::parse(folder.jitlens({"annotate", "counted.log", method, "--format", "json"})
                                   .out.toStdString())["listings"][0]["instructions"];
        };
        QCOMPARE(objectionTo(instructionsOf("Unfinished::overflows").front(), "executions", entered), "");
        QCOMPARE(objectionTo(instructionsOf("Unfinished::overflows").back(), "executions", 0), "");
        QCOMPARE(objectionTo(instructionsOf("Unfinished::parks").back(), "executions", 0), "");

        const auto findings =
            folder.jitlens({"findings", folder.record(jdk, {"-Xbatch", "Unfinished"}), "--counts", "counted.log"}).out;
        QVERIFY2(!findings.section("[contradicted_profile]", 1).contains("endsOtherwise"), qPrintable(findings));
        VERIFY_CONTAINS(findings, "Double then had at most 33% of the calls");
    }

    void countsOfAnotherBuildAreNotShown()
    {
        const Jdk jdk = jdksFrom(17).front();
        const Workspace folder;
        const QStringList command{jdk.home + "/bin/java", "-Xbatch", "Phases", "phases"};
        folder.compile(jdk, "Phases", javaFixture("Phases.java"), ".");
        folder.jitlens(QStringList{"record", "--count", "-o", "counted.log"} + command);
        folder.compile(jdk, "Phases", javaFixture("Phases.java").replace("x * 5", "x * 4").replace("i % 20", "i % 30"),
                       ".");
        folder.jitlens(QStringList{"record", "-o", "edited.log"} + command);
        const auto listing = [&](const QString& method) {
            return folder.jitlens({"annotate", "edited.log", method, "--counts", "counted.log"}).out;
        };
        VERIFY_CONTAINS(listing("Phases::round"), "had other bytecode in the counted run");
        VERIFY_CONTAINS(listing("Phases::flips"), "had other bytecode in the counted run");
        VERIFY_CONTAINS(listing("Phases::leans"), "whole run:");
    }

    void withoutTheAgentExceptionsLeaveBounds()
    {
        const TalliedRun run(jdksFrom(17).front(), {"--no-agent"});
        const auto lines = run.talliedLines();
        for (const auto& [line, instruction] : lines)
            QCOMPARE(objectionTo(instruction, "executions", run.tallyOfLine(line)), "");
        QCOMPARE(lines.at(run.lineOf("return value;")).value("inexact", ""), "unwatched_exceptions");
        QVERIFY(lines.at(run.lineOf("continue;")).contains("executions"));
        VERIFY_CONTAINS(run.folder.jitlens({"summary", "counted.log"}).err, "no record of its exceptions");
    }

    void countsThatThreadsLostAreNotPassedOff_data() { addCountingJdks(); }
    void countsThatThreadsLostAreNotPassedOff()
    {
        QFETCH(QString, home);
        const TalliedRun run(*jdkAt(home), {}, {"race"});
        QCOMPARE(objectionTo(run.instruction("races", "iinc"), "executions", 6'000'000), "");
        QCOMPARE(objectionTo(run.instruction("step", "imul"), "executions", 6'000'000), "");
    }

    void lostAndOverflowedCountersAreMarked()
    {
        const TalliedRun& run = runOn(jdksFrom(17).front().home);
        const auto inexactAfter = [&](const QString& method, const QString& counter, const QString& value) {
            auto text = QString::fromLatin1(readFile(run.folder.path("counted.log")));
            const auto at = text.indexOf(counter, text.indexOf("Tallied::" + method + u'(')) + counter.size();
            text.replace(at, QRegularExpression(" *[0-9]+").match(text, at).capturedLength(), value);
            const auto listing = run.folder.jitlens({"annotate", run.folder.write("edited.log", text.toLatin1()),
                                                     "Tallied::" + method, "--format", "json"});
            return Json::parse(listing.out.toStdString())["listings"][0]["instructions"].back().value("inexact", "");
        };
        QCOMPARE(inexactAfter("loops", "not taken(", "7"), "disagreement");
        QCOMPARE(inexactAfter("loops", "backedge_counter:", "1073741824"), "saturated");
        // It has no second counter, so only its caller's tells.
        QCOMPARE(inexactAfter("reads", " invocation_counter:", "2990"), "disagreement");
    }

    void aLogAsUsersSaveItHasTheSameCounts()
    {
        const TalliedRun& run = runOn(jdksFrom(17).front().home);
        auto text = readFile(run.folder.path("counted.log"));
        const auto cut = run.folder.write(
            "cut.log", text.left(text.indexOf("Total MDO size: ", text.lastIndexOf("mdo size")) - 2000));
        run.folder.write("windows.log", text.replace("\n", "\r\n"));
        QCOMPARE(run.folder.run("gzip", {"windows.log"}).status, 0);
        QVERIFY(run.listingsOf("windows.log.gz") == run.listings);

        const auto finished = run.folder.jitlens({"annotate", cut, "Tallied::loops"});
        VERIFY_CONTAINS(finished.err, "This counted run has no counts");
        QVERIFY(!finished.out.contains("executions"));
        VERIFY_CONTAINS(run.folder.jitlens({"summary", sampleLog(17), "--counts", cut}).err, "cut.log has no counts");
        VERIFY_CONTAINS(run.folder.jitlens({"summary", cut, "--counts", sampleLog(17)}).err,
                        "jdk17.log is not a counted run");
    }

    void aCountedRunHasNoFindings()
    {
        const auto printed = runOn(jdksFrom(17).front().home).folder.jitlens({"findings", "counted.log"}).out;
        VERIFY_CONTAINS(printed, "counted run, which has no C2");
        QVERIFY(!printed.contains(" 1. "));
    }

    void jdk8IsRefused()
    {
        const Workspace folder;
        folder.write("jdk/release", "JAVA_VERSION=\"1.8.0_402\"\n");
        folder.write("jdk/jre/lib/rt.jar", {});
        QFile::setPermissions(folder.write("jdk/bin/java", "#!/bin/sh\necho ran\n"),
                              QFile::ReadOwner | QFile::ExeOwner);
        const auto finished = folder.jitlens({"record", "--count", "--", "jdk/bin/java"});
        QCOMPARE(finished.status, 2);
        VERIFY_CONTAINS(finished.err, "is JDK 8, which cannot print its counters");
        QCOMPARE(finished.out + QDir(folder.path()).entryList({"*.log*"}).join(u' '), "");
    }

    void scriptsAnalyseWhatRan()
    {
        const TalliedRun& run = runOn(jdksFrom(17).front().home);
        const auto example = [&](const QString& name, const QString& method) {
            return run.folder.jitlens({"run", name, "counted.log", "--method", method}).out.remove(u',').simplified();
        };
        const auto objects = example("allocation-sites", "Tallied::allocates");
        for (const QString type : {"int[]", "java.lang.StringBuilder"}) {
            const auto row = QStringLiteral(R"(%1 yes Tallied.allocates\(int\) \d+ \d+ %2)")
                                 .arg(run.tallies.at("objects " + type))
                                 .arg(QRegularExpression::escape(type));
            QVERIFY2(objects.contains(QRegularExpression(row)), qPrintable(objects));
        }
        VERIFY_CONTAINS(example("receiver-types", "Tallied::few"),
                        QStringLiteral("3 3000 yes Tallied$Shape1 %1 ").arg(run.tallies.at("few Tallied$Shape1")));
        VERIFY_CONTAINS(example("call-graph", "Tallied::few"),
                        "3000 yes Tallied.few(Tallied$Shape) Tallied$Shape.corners()");
        VERIFY_CONTAINS(example("executions-by-tag", "Tallied::reads"), "root 3000 1 0");
        VERIFY_CONTAINS(example("branch-coverage", "Tallied::neverRuns"), "0 of 2 sides ran");
        VERIFY_CONTAINS(example("branch-coverage", "Tallied::lookup"), "7 of 7 sides ran");
        VERIFY_CONTAINS(example("line-coverage", "Tallied::exits"), QStringLiteral("Tallied.java 7 5 %1 %2")
                                                                        .arg(run.lineOf("System.exit") + 1)
                                                                        .arg(run.lineOf("System.exit") + 2));

        const auto lcov = run.folder.jitlens({"run", "lcov", "counted.log", "--mine"}).out;
        QVERIFY(lcov.startsWith("SF:Tallied.java\n") && lcov.endsWith("end_of_record\n"));
        for (const QString text : {"continue;", "value /= index", "return 2 * x"}) {
            const int line = run.lineOf(text);
            VERIFY_CONTAINS(lcov, QStringLiteral("\nDA:%1,%2\n").arg(line).arg(run.tallyOfLine(line)));
        }
        VERIFY_CONTAINS(lcov, "\nFNDA:0,Tallied::neverRuns(I)V\n");
        VERIFY_CONTAINS(Workspace().jitlens({"run", "lcov", sampleLog(17)}).err,
                        "needs the log of \"jitlens record --count\"");

        QCOMPARE(run.script("print(jit.probes({ mine: true, tags: 'loop', executions: 1000000 }).map(p => p.method + "
                            "p.executions))")
                     .out,
                 "Tallied::oneLongLoop()J10500000\n");
    }

    void findingsCompareTheProfileWithTheWholeRun_data() { addCountingJdks(); }
    void findingsCompareTheProfileWithTheWholeRun()
    {
        QFETCH(QString, home);
        const Jdk jdk = *jdkAt(home);
        const Workspace folder;
        folder.compile(jdk, "Phases", javaFixture("Phases.java"));
        const auto findingsWith = [&](const QString& option, const QString& argument) {
            const QStringList command{option, "-cp", "classes", "Phases", argument};
            folder.jitlens(QStringList{"record", "--count", "--force", "-o", "counted.log", "--", home + "/bin/java"}
                           + command);
            const auto log = folder.record(jdk, QStringList{"-Xbatch"} + command);
            const auto printed = folder.jitlens({"findings", log, "--counts", "counted.log", "--format", "json"}).out;
            std::map<QString, QString> found;
            const Json parsed = Json::parse(printed.toStdString());
            for (const Json& each : parsed["findings"])
                found[q(each.value("rule", "") + ' ' + each.value("method", "")).section(u'(', 0, 0)] = q(each.dump());
            return found;
        };
        auto found = findingsWith("-Dmend=0", "phases");
        VERIFY_CONTAINS(found["contradicted_profile Phases::leans"], "rest of the counted run it was taken");
        VERIFY_CONTAINS(found["contradicted_profile Phases::flips"], "it was taken 100% of");
        VERIFY_CONTAINS(found["hidden_receiver Phases::areaOf"], "its 500,000 calls went to Phases$Line >99%");
        VERIFY_CONTAINS(found["hidden_receiver Phases::areaOf"], "-XX:TypeProfileWidth=8");
        QVERIFY(!found.contains("missed_receiver Phases::areaOf"));
        // One of its profiles is even, and the whole run takes it a tenth of the time.
        QVERIFY(!found.contains("unpredictable_branch Phases::leans"));

        QVERIFY(!findingsWith("-XX:TypeProfileWidth=8", "phases").contains("hidden_receiver Phases::areaOf"));
        for (const auto& [name, text] : findingsWith("-Dmend=1", "phases"))
            QVERIFY2(!name.startsWith("hidden_receiver") && !name.contains("::leans"), qPrintable(text));
        for (const auto& [name, text] : findingsWith("-Dmend=0", "steady"))
            QVERIFY2(!name.startsWith("hidden_receiver") && !name.startsWith("contradicted_profile"), qPrintable(text));
    }

    void listingsShowTheCountsBesideTheProfile()
    {
        const Jdk jdk = jdksFrom(17).front();
        const Workspace folder;
        const auto source = javaFixture("Phases.java");
        folder.compile(jdk, "Phases", source);
        folder.jitlens({"record", "--count", "-o", "counted.log", "--", jdk.home + "/bin/java", "-cp", "classes",
                        "Phases", "phases"});
        const auto log = folder.record(jdk, {"-Xbatch", "-cp", "classes", "Phases", "phases"});
        // Of 30,000 early calls 28,500 jump, and of 470,000 late ones 23,500.
        const auto text =
            folder.jitlens({"annotate", log, "Phases::leans", "--counts", "counted.log", "--source"}).out.simplified();
        QVERIFY(text.contains(QRegularExpression("[?] taken 9.% of")));
        VERIFY_CONTAINS(text, "whole run: taken 10% of 500,000");
        VERIFY_CONTAINS(text, "whole run: true 90%, of 500,000 448,000");
        VERIFY_CONTAINS(
            folder.jitlens({"annotate", log, "Phases::leans", "--counts", "counted.log", "--format", "html"}).out,
            "Ran 52,000 times");

        const FreshUser user;
        WindowDriver driver;
        driver.whileLoading(
            [&] { driver.window.openLog(log, "Phases::leans", {.counts = folder.path("counted.log")}); });
        driver.showPage("code");
        driver.clickRow("ifeq");
        VERIFY_CONTAINS(driver.currentRow(), "whole run: taken 10% of 500,000");
        QCOMPARE(driver.bytecode().heat().executionsAt(0).value_or(Count()).least, 500'000);

        // Another build's counts would stand on the wrong instructions.
        folder.compile(jdk, "Phases", QByteArray(source).replace("x * 3", "x + 3"));
        const auto rebuilt = folder.record(jdk, {"-Xbatch", "-cp", "classes", "Phases", "steady"});
        const auto other = folder.jitlens({"annotate", rebuilt, "Phases::leans", "--counts", "counted.log"});
        VERIFY_CONTAINS(other.out, "other bytecode in the counted run");
        VERIFY_CONTAINS(other.err, "The counts are of \"Phases phases\"");
    }

private:
    const TalliedRun& runOn(const QString& home)
    {
        return m_runs.try_emplace(home, *jdkAt(home), QStringList()).first->second;
    }

    std::map<QString, TalliedRun> m_runs;
};

JITLENS_TEST(CountsTest)
#include "counts_test.moc"
