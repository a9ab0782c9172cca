// A recording's samples against the program's own CPU clock, in the reports and in the window.

#include "model/reports/hot_code.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "tests/support/workspace.h"
#include "views/charts/chart_panel.h"
#include "views/charts/split_bar.h"
#include "views/export/json_output.h"
#include "views/profile/flame_panel.h"
#include "views/tables/table_view.h"

#include <QAction>
#include <QLineEdit>
#include <QPushButton>
#include <QTableView>

using namespace jitlens;
using namespace jitlens::test;

class ProfileTest : public QObject
{
    Q_OBJECT

    struct ClockedRun
    {
        QString log;
        QMap<QString, double> nanos;
    };

    // 4 s give 1,000 samples. Chance then moves a share by 1.6 points, so the margin is six times that.
    static int clockedMillis() { return std::max(qEnvironmentVariableIntValue("JITLENS_CLOCKED_MILLIS"), 4000); }
    static double margin() { return 0.1 * std::sqrt(4000.0 / clockedMillis()); }

    const ClockedRun& clockedOn(const Jdk& jdk)
    {
        ClockedRun& run = m_runs[jdk.feature()];
        if (!run.log.isEmpty())
            return run;
        const auto name = QString::number(jdk.feature());
        m_folder.compile(jdk, "Clocked", javaFixture("Clocked.java"), name);
        const Finished done =
            m_folder.jitlens({"record", "-o", name + ".log", "--", jdk.home + "/bin/java", "-XX:CompileCommand=quiet",
                              "-XX:CompileCommand=exclude,Clocked::interpreted", "-Xmx256m", "-XX:ParallelGCThreads=2",
                              "-XX:CICompilerCount=2", "-cp", name, "Clocked", QString::number(clockedMillis())});
        for (const QString& line : done.out.split(u'\n'))
            run.nanos[line.section(u' ', 0, 0)] = line.section(u' ', 1).toDouble();
        if (!run.nanos.contains("process"))
            throw std::runtime_error((done.out + done.err).toStdString());
        run.log = m_folder.path(name + ".log");
        return run;
    }

    Json rowsOf(const QString& report, const ClockedRun& run, const QStringList& options = {}) const
    {
        const Finished done = m_folder.jitlens(QStringList{"report", report, run.log, "--format", "json"} + options);
        return Json::parse(done.out.toStdString())["rows"];
    }

    // Of the rows whose text under the key starts so.
    static double sumOf(const Json& rows, const char* column, const char* key, const std::string& start = {})
    {
        double sum = 0;
        for (const Json& row : rows)
            sum += row.value(key, "").starts_with(start) ? row[column].get<double>() : 0;
        return sum;
    }

    static int lineWith(const QByteArray& comment)
    {
        const QByteArray source = javaFixture("Clocked.java");
        return static_cast<int>(source.left(source.indexOf(comment)).count('\n')) + 1;
    }

    static void compareShares(const QString& what, double sampled, double clocked)
    {
        const auto text = QString("%1: %2% of the samples, %3% by the clock")
                              .arg(what)
                              .arg(100 * sampled, 0, 'f', 1)
                              .arg(100 * clocked, 0, 'f', 1);
        if (qEnvironmentVariableIsSet("JITLENS_CLOCKED_MILLIS"))
            qInfo().noquote() << text;
        QVERIFY2(std::abs(sampled - clocked) < margin(), qPrintable(text));
    }

    static void addRowForEachJdk()
    {
        QTest::addColumn<QString>("home");
        for (const Jdk& jdk : jdksFrom(8))
            QTest::addRow("JDK %d", jdk.feature()) << jdk.home;
    }

    const ClockedRun& runOfRow()
    {
        QFETCH(QString, home);
        return clockedOn(jdkAt(home).value());
    }

    Workspace m_folder;
    std::map<int, ClockedRun> m_runs;

private slots:
    void initTestCase()
    {
#ifndef JITLENS_AGENT
        QSKIP("The agent is not built for this system.");
#endif
    }

    void sharesAgreeWithTheProgramsOwnClock_data() { addRowForEachJdk(); }

    void sharesAgreeWithTheProgramsOwnClock()
    {
        const ClockedRun& run = runOfRow();
        const Json methods = rowsOf("hot-methods", run);
        const Json split = rowsOf("time-split", run);
        const auto in = [&](const char* where) { return sumOf(split, "samples", "where", where); };
        const double all = in("");
        const double java = all - in("compiler") - in("gc") - in("other");
        for (const char* part : {"arithmetic", "dispatch", "allocation", "interpreted"}) {
            const double samples = sumOf(methods, "total_samples", "method", std::string("Clocked::") + part);
            compareShares(part, samples / java, run.nanos[part] / run.nanos["thread"]);
        }
        compareShares("Java threads", java / all, run.nanos["thread"] / run.nanos["process"]);

        QStringList names;
        for (const Json& row : split)
            names += q(row["where"].get<std::string>());
        names.removeAll("compiled");
        QCOMPARE(names.join(u' '), "interpreter c1 c2 jvmci dispatch stubs runtime native compiler gc other");
        QVERIFY(in("compiler") > 0 && in("gc") > 0 && in("c2") > 0);
        QVERIFY(in("interpreter") / java > run.nanos["interpreted"] / run.nanos["thread"] - margin());
        const Json ofDispatch = rowsOf("time-split", run, {"--method", "Clocked::dispatch"});
        QVERIFY(sumOf(ofDispatch, "samples", "where", "dispatch") > std::max(0.8 * in("dispatch"), 5.0));
    }

    void theInterpretersSamplesAreOnTheLineThatItRan_data() { addRowForEachJdk(); }

    void theInterpretersSamplesAreOnTheLineThatItRan()
    {
        if (QSysInfo::currentCpuArchitecture() != "x86_64")
            QSKIP("Elsewhere the agent has only the bci of the frame's last call.");
        // Three in four of the loop's instructions are on it.
        const Json lines = rowsOf("hot-lines", runOfRow(), {"--method", "Clocked::interpreted"});
        QCOMPARE(lines.at(0)["line"].get<int>(), lineWith("// the interpreted line"));
    }

    void compiledSamplesHaveTheirCompilationAndInlinePath_data() { addRowForEachJdk(); }

    void compiledSamplesHaveTheirCompilationAndInlinePath()
    {
        const SharedRun run = openRun(runOfRow().log);
        RunPart part(*run, {});
        const SampledCode code(part);
        double compiled = 0;
        double placed = 0;
        code.heat().forEachSpot([&](const Spot& spot, std::int64_t samples) {
            if (!isCompiledCode(spot.where))
                return;
            compiled += static_cast<double>(samples);
            const StackFrame& frame = code.profile().frame(spot.stack);
            // Code without positions gives only the compiled method.
            const bool hasPosition = frame.bci != EntryBci || frame.isInlined || spot.isCallOverhead;
            // The log's own inline tree has the path.
            const bool isInLog = spot.compilation != CompilationId::None && code.locate(spot.stack)->frame;
            placed += hasPosition && isInLog ? static_cast<double>(samples) : 0;
        });
        if (qEnvironmentVariableIsSet("JITLENS_CLOCKED_MILLIS"))
            qInfo() << placed << "of" << compiled << "compiled samples have an inline path";
        QVERIFY(compiled > 100);
        QVERIFY(placed >= 0.97 * compiled);
    }

    void theReportsCountTheSameSamples()
    {
        const ClockedRun& run = clockedOn(jdksFrom(8).front());
        const auto summary = Json::parse(m_folder.jitlens({"summary", run.log, "--format", "json"}).out.toStdString());
        const Json stacks = rowsOf("flame", run);
        QCOMPARE(sumOf(stacks, "samples", "stack"), summary["samples"].get<double>());
        QCOMPARE(sumOf(rowsOf("time-split", run), "samples", "where"), summary["samples"].get<double>());
        QCOMPARE(sumOf(rowsOf("time-split", run, {"--thread", "main"}), "samples", "where"),
                 sumOf(rowsOf("threads", run), "samples", "thread", "main"));
        QVERIFY(sumOf(stacks, "samples", "stack", "Clocked.main;Clocked.dispatch;[itable stub]") > 0);

        const Json lines = rowsOf("hot-lines", run, {"--method", "Clocked::mix"});
        QCOMPARE(lines.at(0)["line"].get<int>(), lineWith("// the hot line"));
        QCOMPARE(q(lines.at(0)["file"].get<std::string>() + ' ' + lines.at(0)["owner"].get<std::string>()),
                 "Clocked.java app");
        QCOMPARE(sumOf(lines, "self_samples", "method"),
                 sumOf(rowsOf("hot-methods", run), "self_samples", "method", "Clocked::mix"));

        const auto html = m_folder.jitlens({"findings", run.log, "--format", "html"}).out;
        VERIFY_CONTAINS(html, QString("Clocked.java:%1 in Clocked.mix").arg(lineWith("// the hot line")));
        VERIFY_CONTAINS(m_folder.jitlens({"report", "flame", run.log, "--format", "svg"}).out, "Clocked.main");
    }

    void theWindowLeadsFromSamplesToTheCopyThatRan()
    {
        const QString log = clockedOn(jdksFrom(8).front()).log;
        WindowDriver user;
        user.whileLoading([&] { user.window.openLog(log); });
        user.waitForPages();
        VERIFY_CONTAINS(user.labelsIn("timeSpent"), "samples of CPU time");
        const auto links = user.find<QWidget>("timeSpent").findChildren<QPushButton*>();
        const auto toMix =
            std::ranges::find_if(links, [](auto* link) { return link->text().contains("in Clocked.mix"); });
        QVERIFY(toMix != links.end());
        (*toMix)->click();
        QVERIFY(user.bytecode().isVisible());
        VERIFY_CONTAINS(user.labelsIn("codeHeader"), "mix");

        user.showPage("timeline");
        const auto& tracks = user.find<ChartPanel>("timelineChart").view().chart()->tracks;
        QVERIFY(std::ranges::any_of(tracks, [](const Track& track) { return !track.moments.empty(); }));

        user.press(Qt::Key_P, Qt::ControlModifier | Qt::AltModifier);
        user.waitForPages();
        auto& methods = user.find<TableView>("hotMethods").rows();
        user.click(methods, indexWith(methods, "Clocked.mix"));
        const auto& callers = user.find<TableView>("callers");
        COMPARE_SOON(q(callers.table().title), "Callers of mix");
        QCOMPARE(q(callers.table().location(0)->method.name), "arithmetic");

        FlameView& flame = user.find<FlamePanel>().view();
        flame.setFocus();
        user.press(Qt::Key_F, Qt::ControlModifier);
        user.type("clocked mix\r");
        VERIFY_CONTAINS(user.labelsIn("flame"), "Matches: ");
        const FlameId mix = flame.selected();
        QCOMPARE(q(flame.chart().flame->nameOf(mix).brief), "Clocked.mix");
        QVERIFY(flame.chart().flame->node(mix).isInlined);
        flame.setFocus();
        user.press(Qt::Key_Up);
        COMPARE_SOON(q(callers.table().title), "Callers of arithmetic");
        user.press(Qt::Key_Plus);
        const int row = flame.flamePainter().rowHeight();
        const QPoint onMix(20, static_cast<int>(flame.chart().flame->node(mix).depth) * row + row / 2);
        QTest::mouseClick(flame.viewport(), Qt::LeftButton, {}, onMix);
        QVERIFY(flame.flameFocus().zoomed == mix);
        user.find<FlamePanel>().exportTo(m_folder.path("flame.png"));
        VERIFY_SOON(QFile::exists(m_folder.path("flame.png")));
        user.press(Qt::Key_Return);
        QVERIFY(user.bytecode().isVisible());
        VERIFY_CONTAINS(user.labelsIn("codeHeader"), "mix");

        user.showPage("profile");
        user.press(Qt::Key_L, Qt::ControlModifier);
        user.type("thread:nobody\r");
        user.waitForPages();
        QVERIFY(!flame.chart().flame && user.find<QWidget>("profile").findChild<SplitBar*>()->split().parts.empty());
        VERIFY_CONTAINS(user.labelsIn("hotMethods"), "The filter leaves no such sample.");
    }

    void withoutSamplesThePageSaysHowToGetSomeAndOldKeysKeepTheirPages()
    {
        WindowDriver user;
        user.open(sampleLog(17));
        user.showPage("profile");
        VERIFY_CONTAINS(user.labelsIn("profile"), "jitlens record");
        user.showPage("overview");
        QVERIFY(!user.find<QWidget>("timeSpent").isVisible());
        user.press(Qt::Key_4, Qt::ControlModifier | Qt::AltModifier);
        QVERIFY(user.find<QWidget>("deopts").isVisible());
    }
};

JITLENS_TEST(ProfileTest)
#include "profile_test.moc"
