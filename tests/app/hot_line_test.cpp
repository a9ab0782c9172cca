// A recording of a program whose hot line is known, through the commands and the window.

#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "tests/support/workspace.h"
#include "views/code/code_panes.h"
#include "views/code/lower_panes.h"
#include "views/export/json_output.h"
#include "views/methods/method_tree.h"

#include <QComboBox>
#include <QLabel>
#include <QTextBrowser>
#include <QToolButton>

using namespace jitlens;
using namespace jitlens::test;

class HotLineTest : public QObject
{
    Q_OBJECT

    Workspace m_folder;

    Json jsonOf(const QStringList& arguments) const
    {
        return Json::parse(m_folder.jitlens(arguments + QStringList{"--format", "json"}).out.toStdString());
    }

    static int sumOfSamples(const Json& list)
    {
        int sum = 0;
        for (const Json& each : list)
            sum += each.at("samples").get<int>();
        return sum;
    }

    static QString hottestText(const Json& lines, const char* key)
    {
        const auto isCooler = [&](const Json& left, const Json& right) { return left.at(key) < right.at(key); };
        return q(std::max_element(lines.begin(), lines.end(), isCooler)->at("text").get<std::string>());
    }

private slots:
    void initTestCase()
    {
#ifndef JITLENS_AGENT
        QSKIP("Only the agent takes samples");
#endif
        const Jdk jdk = jdksFrom(RequiredJdk).front();
        m_folder.compile(jdk, "HotLine", javaFixture("HotLine.java"));
        const Finished run =
            m_folder.jitlens({"record", "-o", "hot.log", "--", jdk.home + "/bin/java", "-Xbatch",
                              "-XX:CompileCommand=dontinline,HotLine::work", "-XX:CompileCommand=exclude,HotLine::main",
                              "-cp", "classes", "HotLine"});
        QVERIFY2(run.status == 0, qPrintable(run.err));
    }

    void init() { QSettings(QSettings::IniFormat, QSettings::UserScope, "jitlens", "jitlens").clear(); }

    void annotateSumsTheInlinedCalleeOnItsLine()
    {
        const Json work = jsonOf({"annotate", "hot.log", "HotLine::work", "--source", "--asm"})["listings"].at(0);
        VERIFY_CONTAINS(hottestText(work["source"]["lines"], "samples"), "x = slow(");
        const int samples = work["samples"];
        QVERIFY(samples > work["java_samples"].get<int>() / 2);
        QCOMPARE(sumOfSamples(work["instructions"]) + work["entry_samples"].get<int>(), samples);

        const Json code = jsonOf({"asm", "hot.log", "HotLine::work"})["compilations"].at(0);
        const auto compileId = QString::number(code["compile_id"].get<int>());
        const Json own = jsonOf({"annotate", "hot.log", "HotLine::work", "--compile-id", compileId})["listings"].at(0);
        QVERIFY(sumOfSamples(code["instructions"]) > samples / 2);
        QCOMPARE(sumOfSamples(code["instructions"]), own["total_samples"].get<int>());
    }

    void aMethodThatWasNeverCompiledHasItsCalleesSamples()
    {
        const Json main = jsonOf({"annotate", "hot.log", "HotLine::main", "--source"})["listings"].at(0);
        QVERIFY(!main.contains("compile_id"));
        QVERIFY(!q(main["notes"].dump()).contains("never ran"));
        VERIFY_CONTAINS(hottestText(main["source"]["lines"], "total_samples"), "batch();");
        const Json work = jsonOf({"methods", "hot.log", "HotLine::work"})["methods"].at(0);
        QVERIFY(work["self_samples"].get<int>() < work["total_samples"].get<int>() / 2);
        QVERIFY(work["total_samples"] <= main["total_samples"]);
    }

    void theKeyOpensTheInlinedCallThatIsHottest()
    {
        WindowDriver user;
        user.open(m_folder.path("hot.log"), "HotLine::work");
        VERIFY_CONTAINS(user.labelsIn("codeHeader"), "here and in inlined callees");
        VERIFY_CONTAINS(user.find<QComboBox>("compilationChooser").currentText(), "samples)");
        user.find<LowerPanes>().showPane(&user.find<QTreeView>("inlineTree"));
        VERIFY_CONTAINS(indexWith(user.find<QTreeView>("inlineTree"), "slow").data(Qt::ToolTipRole).toString(),
                        "samples) here.");

        user.press(Qt::Key_6, Qt::ControlModifier);
        user.press(Qt::Key_F8);
        VERIFY_CONTAINS(user.find<SourceView>().currentIndex().data().toString(), "return (x / d");
        QCOMPARE(user.bytecode().currentRow()->depth, 1);
        VERIFY_CONTAINS(user.find<QTextBrowser>("details").toPlainText(), "In the code of #");

        user.press(Qt::Key_7, Qt::ControlModifier);
        const auto& assembly = user.find<AssemblyView>();
        user.press(Qt::Key_F8);
        const int hottest = assembly.currentIndex().row();
        QCOMPARE(assembly.heat().at(hottest).samples,
                 std::ranges::max(assembly.heat().rows, {}, &RowHeat::samples).samples);
        user.press(Qt::Key_F8);
        QVERIFY(assembly.currentIndex().row() != hottest);
        user.press(Qt::Key_F8, Qt::ShiftModifier);
        QCOMPARE(assembly.currentIndex().row(), hottest);
    }

    void theOverviewSaysThatTheJitIsNotTheProblem()
    {
        WindowDriver user;
        user.open(m_folder.path("hot.log"));
        user.showPage("overview");
        user.waitForPages();
        VERIFY_CONTAINS(user.find<QLabel>("verdict").text(), "The JIT is not the problem");
    }

    void theCodePageOpensOnTheHottestLineWithItsSource()
    {
        WindowDriver user;
        user.open(m_folder.path("hot.log"));
        QCOMPARE(user.title(), "HotLine.slow(long, long)");
        const auto& source = user.find<SourceView>();
        QVERIFY(source.isVisible());
        VERIFY_CONTAINS(source.currentIndex().data().toString(), "return (x / d");
        QVERIFY(source.isInSight(source.currentIndex().row()));
    }

    void theTreeStartsWithTheHottestMethod()
    {
        WindowDriver user;
        user.open(m_folder.path("hot.log"));
        auto& tree = user.find<MethodTree>();
        const auto firstMethod = [&] {
            const QAbstractItemModel& model = *tree.model();
            return model.index(0, 0, model.index(0, 0, model.index(0, 0))).data().toString();
        };
        QCOMPARE(firstMethod(), "slow(long, long)");
        user.find<QToolButton>("hottestFirst").click();
        QCOMPARE(firstMethod(), "batch()");
        user.click(tree, indexWith(tree, "HotLine.main"));
        QCOMPARE(user.title(), "HotLine.main(String[])");
        QVERIFY(user.bytecode().heatWidth() > 0);
        user.click(tree, indexWith(tree, "work("));
        VERIFY_CONTAINS(user.currentRow(), "HotLine.slow");

        user.open(sampleLog(8));
        QCOMPARE(user.bytecode().heatWidth(), 0);
        QVERIFY(user.find<QToolButton>("hottestFirst").isHidden());
    }
};

JITLENS_TEST(HotLineTest)
#include "hot_line_test.moc"
