#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "tests/support/workspace.h"
#include "views/charts/chart_panel.h"
#include "views/charts/figures_view.h"
#include "views/findings/finding_list.h"
#include "views/findings/findings_page.h"
#include "views/methods/method_tree.h"
#include "views/pages/page_tabs.h"
#include "views/scan/scan_page.h"
#include "views/tables/table_view.h"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QSlider>
#include <QTableView>
#include <QTextBrowser>
#include <QToolButton>

#include <algorithm>

using namespace jitlens;
using namespace jitlens::test;

namespace {

QString cell(const QTableView& rows, int row, int column)
{
    return rows.model()->index(row, column).data().toString();
}

const Track& trackNamed(const ChartView& view, const std::string& title)
{
    const auto& tracks = view.chart()->tracks;
    const auto found = std::ranges::find_if(tracks, [&](const Track& each) { return each.title == title; });
    if (found == tracks.end())
        throw std::runtime_error("The chart has no track " + title);
    return *found;
}

QPoint middleOf(const ChartView& view, const Track& track, const Span& span)
{
    return view.chartPainter().rectOf(track, span).toRect().center();
}

void drag(ChartView& view, QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {})
{
    QTest::mousePress(&view, Qt::LeftButton, modifiers, from);
    QTest::mouseMove(&view, to);
    QTest::mouseRelease(&view, Qt::LeftButton, modifiers, to);
}

} // namespace

class PagesTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings(QSettings::IniFormat, QSettings::UserScope, "jitlens", "jitlens").clear(); }

    void everyPageKeepsItsKeyAndAGroupReturnsToItsLastPage()
    {
        WindowDriver user;
        user.open(sampleLog(17));
        const auto shown = [&] { return user.find<PageTabs>().currentPage()->objectName(); };
        const std::vector<std::pair<Qt::Key, QString>> keys{
            {Qt::Key_1, "overview"}, {Qt::Key_2, "code"},      {Qt::Key_3, "findings"}, {Qt::Key_P, "profile"},
            {Qt::Key_5, "timeline"}, {Qt::Key_6, "codeCache"}, {Qt::Key_7, "reports"},  {Qt::Key_4, "deopts"},
            {Qt::Key_8, "scan"},     {Qt::Key_9, "scripts"},   {Qt::Key_0, "compare"},  {Qt::Key_S, "sandbox"}};
        for (const auto& [key, page] : keys) {
            user.press(key, Qt::ControlModifier | Qt::AltModifier);
            QCOMPARE(shown(), page);
        }
        QVERIFY(user.find<QToolButton>("group_tools").isChecked());

        user.find<QToolButton>("group_activity").click();
        QCOMPARE(shown(), "deopts");
        QVERIFY(!user.find<QToolButton>("tab_show_findings").isVisible());
        QTest::mouseClick(&user.find<QToolButton>("tab_show_timeline"), Qt::LeftButton);
        QCOMPARE(shown(), "timeline");
        user.find<QToolButton>("group_code").click();
        QVERIFY(user.bytecode().isVisible());
        QVERIFY(!user.find<QWidget>("pageTabs").isVisible());
    }

    void findingsAreCopiedHiddenAndBroughtBack()
    {
        const auto listOf = [](WindowDriver& user) -> FindingList& {
            user.open(sampleLog(17));
            user.showPage("findings");
            return *user.find<FindingsPage>().findChild<FindingList*>();
        };
        const QString title = "Hash.scramble is too big";
        {
            WindowDriver user;
            FindingList& list = listOf(user);
            user.chooseFromMenu(list, indexWith(list, title), "Copy Finding");
            const QString copied = QGuiApplication::clipboard()->text();
            QVERIFY2(copied.startsWith("Tour.java:67: "), qPrintable(copied));
            VERIFY_CONTAINS(copied, title);
            VERIFY_CONTAINS(copied, "\nTry: ");
            user.chooseFromMenu(list, indexWith(list, title), "Copy \"Tour.java:67");
            QCOMPARE(QGuiApplication::clipboard()->text(), "Tour.java:67");

            const auto before = list.findings().size();
            user.chooseFromMenu(list, indexWith(list, title), "Hide This");
            QCOMPARE(list.findings().size(), before - 1);
            user.showPage("overview");
            QVERIFY(throws<std::runtime_error>([&] { indexWith(user.find<FindingList>("topFindings"), title); }));
            VERIFY_CONTAINS(user.find<QPushButton>("allFindings").text(), "(1 hidden)");
        }
        WindowDriver user;
        FindingList& list = listOf(user);
        QVERIFY(throws<std::runtime_error>([&] { indexWith(list, title); }));
        auto& showsHidden = user.find<QCheckBox>("showHiddenFindings");
        QCOMPARE(showsHidden.text(), "Show 1 hidden");
        showsHidden.click();
        user.chooseFromMenu(list, indexWith(list, title), "Unhide This");
        QVERIFY(!showsHidden.isVisible());
        QVERIFY(!list.current()->isHidden);
        QVERIFY(Settings().hiddenFindings(sourcePath("sample-logs")).empty());
    }

    void findingsAreGroupedInTheOrderOfTheirRank()
    {
        const Rule big{.name = "big"};
        const Rule slow{.name = "slow"};
        const std::vector<Finding> ranked{{.rule = &slow, .method = MethodName{"B", "b", "()V"}},
                                          {.rule = &big, .method = MethodName{"A", "a", "()V"}},
                                          {.rule = &slow, .method = MethodName{"A", "c", "()V"}},
                                          {.rule = &big, .isNegligible = true}};
        const auto listed = [&](const FindingArrangement& arrangement) {
            QString text;
            for (const ListedFinding& each : arrangeFindings(ranked, arrangement))
                text += (each.heading.empty() ? "" : "[" + q(each.heading) + "]") + QString::number(each.position);
            return text;
        };
        QCOMPARE(listed({}), "012");
        QCOMPARE(listed({.grouping = FindingGrouping::ByKind}), "[slow · 2 findings]02[big · 1 finding]1");
        QCOMPARE(listed({.grouping = FindingGrouping::ByClass, .showsFolded = true}),
                 "[B · 1 finding]0[A · 2 findings]12[The whole run · 1 finding]3");
        QCOMPARE(listed({.hiddenKeys = {hidingKeyOf(slow)}}), "1");
        for (const Rule& rule : findingRules())
            QVERIFY2(kindTitleOf(rule) != rule.name, rule.name.data());
        const Finding inLambda{.rule = &slow,
                               .method = MethodName{"Q$$Lambda/0x0800", "run", "()V"},
                               .cost = Cost{.samples = 30, .base = 100}};
        QCOMPARE(q(arrangeFindings({inLambda}, {.grouping = FindingGrouping::ByClass}).front().heading),
                 "Q · 1 finding");
        const FindingArrangement hiding{.hiddenKeys = {hidingKeyOf(slow)}};
        QCOMPARE(q(hiding.qualified("30%.", {inLambda})), "30%. That includes 1 hidden finding.");

        WindowDriver user;
        user.open(sampleLog(17));
        user.showPage("findings");
        auto& list = *user.find<FindingsPage>().findChild<FindingList*>();
        user.chooseFromMenu(list, indexWith(list, "Hash.scramble is too big"), "Group by method");
        VERIFY_CONTAINS(q(list.current()->heading), "demo.Tour.score(");
    }

    void compareWaitsToBeAskedAndForgetsWithItsLog()
    {
        WindowDriver user;
        user.open(sampleLog(17), "Tour::score");
        user.showPage("compare");
        const auto& changes = user.find<TableView>("changes");
        QVERIFY(!changes.isVisible());
        VERIFY_CONTAINS(user.labelsIn("compareStart"), "Tour.score(Shape[], int) has ");
        user.find<QPushButton>("compareCompilations").click();
        user.waitForPages();
        VERIFY_CONTAINS(user.find<QComboBox>("newCompilation").currentText(), "C2");
        user.find<QPushButton>("closeComparison").click();
        QVERIFY(!changes.isVisible());

        user.window.compareWith(sampleLog(11));
        VERIFY_SOON(changes.isVisible());
        user.open(sampleLog(21));
        user.showPage("compare");
        QVERIFY(!changes.isVisible());
    }

    void aTrapsReasonIsInSightOnASmallScreen()
    {
        WindowDriver user;
        user.window.resize(1366, 768);
        user.open(sampleLog(17));
        user.showPage("deopts");
        const auto& traps = user.find<TableView>("firedTraps");
        const QTableView& rows = traps.rows();
        for (const char* key : {"cause", "reason"}) {
            const auto& columns = traps.table().columns;
            const auto column = static_cast<int>(std::ranges::find(columns, key, &Column::key) - columns.begin());
            QVERIFY2(rows.columnWidth(column) > 0, key);
            QVERIFY2(rows.columnViewportPosition(column) + rows.columnWidth(column) <= rows.viewport()->width(), key);
        }
    }

    void theOverviewTellsTheRecordersFlagsFromTheUsers()
    {
        const Workspace folder;
        const QString own = "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints -Xbatch";
        folder.jitlens(QStringList{"record", "--asm", "score", jdksFrom(17).front().home + "/bin/java"}
                       + own.split(u' ') + QStringList{"-cp", sourcePath("sample-logs/classes"), "demo.Tour"});
        WindowDriver user;
        user.open(folder.path("jit-1.log"));
        user.showPage("overview");
        VERIFY_CONTAINS(user.labelsIn("overview"), "Your flags\n" + own + "\nAdded by JITLens\n");
        VERIFY_CONTAINS(user.labelsIn("overview").section("Added by JITLens", 1), "-XX:+LogCompilation");

        user.open(sampleLog(17));
        user.showPage("overview");
        QVERIFY(!user.labelsIn("overview").contains("Added by JITLens"));
    }

    void aLogOpensOnItsOverviewWhoseFindingsLeadToCode()
    {
        WindowDriver user;
        user.whileLoading([&] { user.window.openLog(sampleLog(17)); });
        user.waitForPages();
        VERIFY_CONTAINS(user.labelsIn("overview"), "demo.Tour\n");
        VERIFY_CONTAINS(user.labelsIn("overview"),
                        QString::number(readFile(sampleLog(17)).count("<uncommon_trap thread=")) + "\ntraps fired");
        auto& top = user.find<FindingList>("topFindings");
        user.click(top, indexWith(top, "Hash.scramble is too big"));
        QVERIFY(user.bytecode().isVisible());
        VERIFY_CONTAINS(user.currentRow(), "invokestatic Hash.scramble");
        user.find<QAction>("back").trigger();
        user.find<QPushButton>("allFindings").click();
        QVERIFY(user.find<FindingsPage>().isVisible());
    }

    void findingsHaveDetailsFollowTheFilterAndExport()
    {
        const Workspace folder;
        WindowDriver user;
        user.open(sampleLog(17));
        user.showPage("findings");
        const auto details = user.find<QTextBrowser>("findingDetails").toPlainText();
        VERIFY_CONTAINS(details, "Tour.java:67 in Tour.score(Shape[], int), bci 21\nint hash = Hash.scramble(round);");
        VERIFY_CONTAINS(details, "Try:");
        user.find<FindingsPage>().exportTo(folder.path("report.html"));
        VERIFY_SOON(QFile::exists(folder.path("report.html")));
        QVERIFY(readFile(folder.path("report.html")).contains("<section class=chart>"));

        user.press(Qt::Key_L, Qt::ControlModifier);
        user.type("tier:1\r");
        user.waitForPages();
        VERIFY_CONTAINS(user.labelsIn("findings"), "The filter leaves no finding.");
    }

    void aTrapLeadsToItsMethodsStoryAndToItsCode()
    {
        WindowDriver user;
        user.open(sampleLog(17));
        user.showPage("deopts");
        auto& traps = user.find<TableView>("firedTraps").rows();
        const auto& story = user.find<TableView>("story");
        const auto root = user.find<TableView>("firedTraps").table().location(1)->method;
        user.click(traps, traps.model()->index(1, 0));
        QCOMPARE(story.table().title, "The story of " + root.brief());
        QCOMPARE(cell(story.rows(), 0, 2), "queued");
        user.press(Qt::Key_Return);
        VERIFY_CONTAINS(user.currentRow(), "deoptimised");

        user.find<QAction>("back").trigger();
        emit user.find<MethodTree>().methodPicked({"demo.Hash", "scramble", "(I)I"});
        user.waitForPages();
        QVERIFY(story.isVisible());
        QCOMPARE(q(story.table().title), "The story of Hash.scramble");
    }

    void theTimelineZoomsPansFiltersAndLeadsToCode()
    {
        WindowDriver user;
        user.open(sampleLog(17), "Hash::scramble");
        user.showPage("timeline");
        auto& view = user.find<ChartPanel>("timelineChart").view();
        const Viewport whole = view.viewport();
        const QPoint middle = view.chartPainter().area().center();
        QWheelEvent turn(middle, view.mapToGlobal(middle), {}, {0, 480}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&view, &turn);
        const Viewport zoomed = view.viewport();
        QVERIFY(zoomed.width() < whole.width() / 2 && zoomed.from > 0);
        drag(view, middle, middle - QPoint(60, 0), Qt::ShiftModifier);
        QVERIFY(view.viewport().from > zoomed.from);
        user.press(Qt::Key_Home);
        QCOMPARE(view.viewport(), whole);

        const auto compilations = [&] {
            user.showPage("reports");
            const auto count = user.find<FiguresView>("report").table().table().rowCount;
            user.showPage("timeline");
            return count;
        };
        drag(view, middle, middle + QPoint(60, 0));
        QVERIFY(user.find<QLineEdit>("filter").text().startsWith("time:0."));
        const auto all = user.window.run()->log().compilations().size();
        QVERIFY(compilations() < all);
        user.press(Qt::Key_Escape);
        QCOMPARE(compilations(), all);

        const Track& lane = trackNamed(view, "scramble()");
        const QPoint last = middleOf(view, lane, lane.spans.back());
        QCOMPARE(q(view.linesAt(last).at(0)), "Hash.scramble(int)");
        const Track& deopts = trackNamed(view, "Deopts");
        QTest::mouseClick(&view, Qt::LeftButton, {}, middleOf(view, deopts, deopts.spans.back()));
        QVERIFY(user.bytecode().isVisible());
        VERIFY_CONTAINS(user.currentRow(), "deoptimised");
    }

    void theCodeCacheMapShowsAChosenTime()
    {
        WindowDriver user;
        user.open(sampleLog(17));
        user.showPage("codeCache");
        auto& use = user.find<ChartPanel>("cacheUse").view();
        auto& map = user.find<ChartPanel>("cacheMap").view();
        const auto atTheEnd = trackNamed(map, "Profiled").spans.size();
        const QRect area = use.chartPainter().area();
        QTest::mouseClick(&use, Qt::LeftButton, {}, {area.center().x(), area.top() + 5});
        user.waitForPages();
        QVERIFY(qAbs(user.find<QSlider>("mapTime").value() - use.viewport().to / 2) <= 1);
        const Track& heap = trackNamed(map, "Profiled");
        QVERIFY(heap.spans.size() < atTheEnd);
        const auto expected = q(heap.describe(heap.spans.back().item).front());
        QTest::mouseClick(&map, Qt::LeftButton, {}, middleOf(map, heap, heap.spans.back()));
        QCOMPARE(user.title(), expected);
    }

    void reportsSortSearchAndExport()
    {
        const Workspace folder;
        WindowDriver user;
        user.open(sampleLog(17));
        user.showPage("reports");
        auto& list = user.find<QListWidget>("reportList");
        auto& figures = user.find<FiguresView>("report");
        QTableView& rows = figures.table().rows();
        const QAbstractItemModelTester tester(rows.model());
        user.click(list, indexWith(list, "Largest bytecode"));
        user.waitForPages();
        figures.table().findChild<QLineEdit*>()->setText("demo.");
        QCOMPARE(cell(rows, 0, 1), "Hash.scramble(int)");
        emit rows.horizontalHeader()->sectionClicked(0);
        emit rows.horizontalHeader()->sectionClicked(0);
        QCOMPARE(cell(rows, rows.model()->rowCount() - 1, 0), "395 B");
        figures.table().exportTo(folder.path("rows.csv"));
        VERIFY_SOON(QFile::exists(folder.path("rows.csv")));
        QVERIFY(
            readFile(folder.path("rows.csv")).trimmed().split('\n').back().startsWith("395,demo.Hash::scramble(I)I"));

        user.click(list, indexWith(list, "Native size"));
        user.waitForPages();
        QVERIFY(figures.chart().isVisible());
        figures.chart().exportTo(folder.path("chart.svg"));
        VERIFY_SOON(QFile::exists(folder.path("chart.svg")));
        QVERIFY(readFile(folder.path("chart.svg")).contains("median: "));
    }

    void aTableKeepsItsSelectedRowWhileRowsArrive()
    {
        const auto tableOf = [](std::vector<std::string> names) {
            return TableOf(std::move(names))
                .column("name", "Name", [](const std::string& name) { return name; })
                .table();
        };
        TableView view;
        view.setTable(tableOf({"b", "c"}));
        view.rows().selectRow(0);
        view.setTable(tableOf({"a", "b", "c"}));
        QCOMPARE(view.rows().currentIndex().data().toString(), "b");
        view.setTable(tableOf({"a", "c"}));
        QVERIFY(!view.rows().currentIndex().isValid());
    }

    void theExportKeyTakesThePageInSight()
    {
        WindowDriver user;
        user.open(sampleLog(17));
        user.showPage("timeline");
        user.press(Qt::Key_E, Qt::ControlModifier);
        QCOMPARE(user.find<QFileDialog>().selectedNameFilter(), "PNG (*.png)");
    }

    void theScanForgetsWhatTheLastLogOffered()
    {
        const Workspace folder;
        WindowDriver user;
        user.open(sampleLog(17));
        user.showPage("scan");
        QCOMPARE(user.find<QLineEdit>("scanPaths").text(), sourcePath("sample-logs/classes"));
        user.open(folder.write("other.log", logText({}, {})));
        QCOMPARE(user.find<QLineEdit>("scanPaths").text(), "");
    }

    void pagesWithoutDataSayWhy()
    {
        const Workspace folder;
        WindowDriver user;
        user.open(folder.write("printed.txt", "    31    1       3       java.lang.String::hashCode (55 bytes)\n"));
        for (const char* page : {"overview", "findings", "deopts"}) {
            user.showPage(page);
            VERIFY_CONTAINS(user.labelsIn(page), "-XX:+LogCompilation");
        }
        user.showPage("codeCache");
        VERIFY_CONTAINS(q(user.find<ChartPanel>("cacheUse").view().chart()->whyEmpty), "-XX:+LogCompilation");
    }

    void pastedTextOpensAsALog()
    {
        WindowDriver user;
        // As a web page gives it: with spaces that do not break, and no last line end.
        QGuiApplication::clipboard()->setText(QString("   812  431       4       a.Sum::of (30 bytes)\n"
                                                      "    @ 20   a.Sum::add (400 bytes)   hot method too big")
                                                  .replace(u' ', QChar::Nbsp));
        user.whileLoading([&] { user.find<QAction>("openClipboard").trigger(); });
        user.showPage("overview");
        QVERIFY(indexWith(user.find<FindingList>("topFindings"), "Sum.add is too big to inline").isValid());
    }

    void aGuestFunctionShowsItsSource()
    {
        const Workspace folder;
        folder.write("sums.py",
                     "def square(value):\n    return value * value\n\n\ndef sum_of_squares(first, second):\n");
        WindowDriver user;
        user.open(folder.write("trace.log", readFile(sourcePath("tests/fixtures/logs/truffle/python-trace.log"))),
                  "sum_of_squares");
        const SourceView& source = *user.find<QWidget>("code").findChild<SourceView*>();
        QVERIFY(source.isVisible());
        QCOMPARE(source.source().lines.at(5).annotations.size(), 2U);
    }

    void aScanNeedsNoLogAndShowsItsRowsCode()
    {
        WindowDriver user;
        user.find<QAction>("scanClasses").trigger();
        user.type(sourcePath("sample-logs/classes") + u'\r');
        QTableView& rows = user.find<FiguresView>("scanResult").table().rows();
        COMPARE_SOON(cell(rows, 0, 1), "Hash.scramble(int)");
        user.find<QComboBox>("scans").setCurrentText("Search for a sequence");
        user.type("iconst_3 invokestatic\r");
        COMPARE_SOON(cell(rows, 0, 0), "Tour.score(Shape[], int)");
        user.click(rows, rows.model()->index(0, 0));
        QCOMPARE(user.find<BytecodeView>("scanBytecode").currentRow()->line->instruction.bci, 14);

        user.find<ScanPage>().scan({"/no/such.jar"});
        VERIFY_SOON(user.labelsIn("scan").contains("There is no /no/such.jar"));
    }
};

JITLENS_TEST(PagesTest)
#include "pages_test.moc"
#include "views/code/source_view.h"
