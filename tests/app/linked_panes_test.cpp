#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "tests/support/workspace.h"
#include "views/code/code_panes.h"
#include "views/methods/method_tree.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QPushButton>
#include <QTextBrowser>

using namespace jitlens;
using namespace jitlens::test;

namespace {

using Trigger = LinkedView::Trigger;

// The rows that are marked as certain counterparts.
QString marked(const LinkedView& view, Trigger trigger = Trigger::Selection)
{
    QStringList rows;
    for (int row = 0; row < view.model()->rowCount(); ++row) {
        if (view.markOf(trigger, row) == LinkStrength::Certain)
            rows += view.model()->index(row, 0).data().toString().section(u'\n', 0, 0).simplified();
    }
    return rows.join(u'\n');
}

bool shows(const LinkedView& view, const QString& text)
{
    return view.isInSight(indexWith(view, text).row());
}

} // namespace

class LinkedPanesTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings(QSettings::IniFormat, QSettings::UserScope, "jitlens", "jitlens").clear(); }

    void bytecodeLeadsToSourceAndAssembly()
    {
        WindowDriver user;
        user.open(sampleLog(17), "Tour::score");
        user.clickRow("invokestatic Hash.scramble");
        QCOMPARE(marked(user.find<SourceView>()), "int hash = Hash.scramble(round);");
        VERIFY_CONTAINS(marked(user.find<AssemblyView>()), "call Hash.scramble");
        QVERIFY(!marked(user.find<AssemblyView>()).contains("totalArea"));
        QVERIFY(shows(user.find<SourceView>(), "Hash.scramble(round)"));
        QVERIFY(shows(user.find<AssemblyView>(), "Hash.scramble"));
    }

    void sourceLeadsToBytecodeAndAssembly()
    {
        WindowDriver user;
        user.open(sampleLog(17), "Tour::score");
        auto& source = user.find<SourceView>();
        user.click(source, indexWith(source, "int hash ="));
        QCOMPARE(marked(user.bytecode()).remove(QRegularExpression(" .*")), "iload_1\ninvokestatic\nistore");
        VERIFY_CONTAINS(user.currentRow(), "invokestatic Hash.scramble");
        VERIFY_CONTAINS(marked(user.find<AssemblyView>()), "call Hash.scramble");
        QVERIFY(shows(user.find<AssemblyView>(), "Hash.scramble"));
    }

    void assemblyLeadsIntoTheInlinedCallee()
    {
        WindowDriver user;
        user.open(sampleLog(17), "Tour::score");
        auto& assembly = user.find<AssemblyView>();
        user.click(assembly, indexWith(assembly, "i2d  Point.java:"));
        QCOMPARE(user.currentRow(), "i2d");
        QCOMPARE(user.bytecode().currentRow()->depth, 2);
        VERIFY_CONTAINS(user.labelsIn("sourcePane"), "Point.java");
        VERIFY_CONTAINS(marked(user.find<SourceView>()), "Math.sqrt");
        VERIFY_CONTAINS(user.find<QTextBrowser>("details").toPlainText(), "Tour.distance");

        user.press(Qt::Key_6, Qt::ControlModifier);
        user.press(Qt::Key_Left);
        QCOMPARE(marked(user.find<SourceView>()), "return new Point(x, y).length();");
        user.press(Qt::Key_2, Qt::ControlModifier);
        VERIFY_CONTAINS(indexWith(user.find<QTreeView>("inlineTree"), "Tour.distance").data(Qt::ToolTipRole).toString(),
                        "bytes of machine code");
    }

    void anUncertainLinkIsFaintInEveryPaneAndSurvivesAnotherSyntax()
    {
        WindowDriver user;
        user.open(sampleLog(17), "Tour::score");
        auto& assembly = user.find<AssemblyView>();
        // The prologue belongs to no bytecode.
        user.click(assembly, indexWith(assembly, "push"));
        QVERIFY(!user.bytecode().selectionModel()->hasSelection());

        const int row = indexWith(assembly, "r11, rsi").row();
        QCOMPARE(assembly.instructionAt(row)->certainty, Certainty::Inferred);
        user.click(assembly, assembly.model()->index(row, 0));
        QCOMPARE(user.bytecode().markOf(Trigger::Selection, user.bytecode().currentIndex().row()), LinkStrength::Weak);
        QCOMPARE(marked(user.bytecode()) + marked(user.find<SourceView>()), "");

        user.find<QAction>("attSyntax").trigger();
        QCOMPARE(assembly.currentIndex().row(), row);
    }

    void hoveringMarksAndRevealsAndLeavesTheSelection()
    {
        WindowDriver user;
        user.open(sampleLog(17), "Tour::score");
        user.clickRow("invokestatic Tour.totalArea");
        auto& assembly = user.find<AssemblyView>();
        const auto call = indexWith(user.bytecode(), "invokestatic Hash.scramble");
        user.bytecode().scrollTo(call);
        QVERIFY(!shows(assembly, "Hash.scramble"));
        const QPoint place = user.bytecode().viewport()->mapTo(&user.window, user.bytecode().visualRect(call).center());
        QTest::mouseMove(user.window.windowHandle(), place);
        COMPARE_SOON(marked(user.find<SourceView>(), Trigger::Hover), "int hash = Hash.scramble(round);");
        VERIFY_CONTAINS(marked(assembly, Trigger::Hover), "call Hash.scramble");
        VERIFY_SOON(shows(assembly, "Hash.scramble"));

        QTest::mouseMove(user.window.windowHandle(), {1, 1});
        VERIFY_SOON(!shows(assembly, "Hash.scramble"));
        QCOMPARE(marked(assembly, Trigger::Hover), "");
        VERIFY_CONTAINS(user.currentRow(), "Tour.totalArea");
    }

    void jumpsAreFollowedAndStubsUnfold()
    {
        WindowDriver user;
        user.open(sampleLog(17), "Tour::score");
        auto& assembly = user.find<AssemblyView>();
        const auto jump = indexWith(assembly, "jmp    L");
        const auto label = jump.data().toString().simplified().section(u' ', 1, 1);
        user.click(assembly, jump);
        user.press(Qt::Key_Return);
        QVERIFY(assembly.indexAbove(assembly.currentIndex()).data().toString().startsWith(label + u':'));
        user.press(Qt::Key_Left);
        QCOMPARE(assembly.currentIndex(), jump);

        const int folded = assembly.model()->rowCount();
        user.click(assembly, indexWith(assembly, "Stubs"));
        QVERIFY(indexWith(assembly, "Deopt Handler").row() >= folded);
    }

    void panesAndSyntaxAreRemembered()
    {
        {
            WindowDriver user;
            user.open(sampleLog(17), "Tour::score");
            QVERIFY(indexWith(user.find<AssemblyView>(), "push   rbp").isValid());
            user.find<QAction>("attSyntax").trigger();
            user.press(Qt::Key_1, Qt::AltModifier);
            user.press(Qt::Key_2, Qt::AltModifier);
            user.window.close();
        }
        WindowDriver user;
        user.open(sampleLog(17), "Tour::score");
        QVERIFY(!user.find<SourceView>().isVisible());
        QVERIFY(!user.bytecode().isVisible());
        QVERIFY(indexWith(user.find<AssemblyView>(), "%rbp").isValid());
        user.press(Qt::Key_3, Qt::AltModifier);
        QVERIFY(user.bytecode().isVisible());
    }

    void emptyPanesTakeNoRoomAndTheirSwitchesTellWhy()
    {
        WindowDriver user;
        user.open(sampleLog(17), "Tour::score");
        const auto& source = user.find<QWidget>("sourcePane");
        const auto& assembly = user.find<QWidget>("assemblyPane");
        QVERIFY(source.isVisible() && assembly.isVisible());

        // A class that no class file stands for.
        const auto showMethodWithoutSource = [&] {
            emit user.find<MethodTree>().methodPicked({"gone.Gone", "run", "()V"});
            user.waitForMachineCode();
        };
        showMethodWithoutSource();
        QVERIFY(!source.isVisible() && !assembly.isVisible());
        QCOMPARE(user.find<QAction>("showSource").iconText(), "No source");
        user.press(Qt::Key_1, Qt::AltModifier);
        VERIFY_CONTAINS(user.labelsIn("sourcePane"), "source");
        QVERIFY(!user.find<SourceView>().isVisible());

        // To close the reason is not to hide the pane.
        user.press(Qt::Key_1, Qt::AltModifier);
        user.press(Qt::Key_Left, Qt::AltModifier);
        QVERIFY(source.isVisible() && assembly.isVisible());
        QCOMPARE(user.find<QAction>("showSource").iconText(), "Source");

        user.press(Qt::Key_1, Qt::AltModifier);
        showMethodWithoutSource();
        user.press(Qt::Key_Left, Qt::AltModifier);
        QVERIFY(!source.isVisible() && assembly.isVisible());
    }

    void anEmptyInlineTreeGivesWayToTheDetails()
    {
        WindowDriver user;
        user.open(sampleLog(11), "Tour::score");
        const auto& tree = user.find<QTreeView>("inlineTree");
        const auto& details = user.find<QTextBrowser>("details");
        QVERIFY(tree.isVisible() && details.isVisible());
        emit user.find<MethodTree>().methodPicked({"demo.Hash", "scramble", "(I)I"});
        QVERIFY(!tree.isVisible());
        COMPARE_SOON(details.width() > user.find<CodePanes>().width() * 9 / 10, true);
        user.press(Qt::Key_2, Qt::ControlModifier);
        QVERIFY(tree.isVisible() && details.isVisible());
    }

    void threePanesStayWideEnoughToRead()
    {
        WindowDriver user;
        user.open(sampleLog(17), "Tour::score");
        const auto corner = [&](const char* pane) { return user.find<QWidget>(pane).mapTo(&user.window, QPoint()); };
        user.window.resize(1366, 768);
        user.clickRow("invokestatic Hash.scramble");
        COMPARE_SOON(corner("assemblyPane").x(), corner("bytecodePane").x());
        for (const char* pane : {"sourcePane", "bytecodePane", "assemblyPane"})
            QVERIFY2(user.find<QWidget>(pane).width() > 480, pane);
        QVERIFY(!user.labelsIn("bytecodePane").contains("sample-logs"));

        user.window.resize(2400, 900);
        COMPARE_SOON(corner("assemblyPane").y(), corner("bytecodePane").y());
        QVERIFY(user.bytecode().hasFocus());
        VERIFY_CONTAINS(user.currentRow(), "invokestatic Hash.scramble");
    }

    void aPaneWithNoCodeGivesTheFlags()
    {
        WindowDriver user;
        user.open(sampleLog(11), "Tour::score");
        QVERIFY(!user.find<QWidget>("assemblyPane").isVisible());
        user.press(Qt::Key_3, Qt::AltModifier);
        VERIFY_CONTAINS(user.labelsIn("assemblyPane"), "JDK 11 prints machine code only with the hsdis plugin");
        user.find<QPushButton>("copyCodeFlags").click();
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "-XX:CompileCommand=print,demo.Tour::score");
    }

    void aLibrarysLoopIsOneKeyAwayAndItsMissingSourceTakesNoRoom()
    {
        const Workspace folder;
        const Jdk jdk = jdksFrom(17).front();
        folder.compile(
            jdk, "Walk",
            "public class Walk { Walk next; boolean isLast() { return next == null; }"
            "static int depth(Walk at) { int n = 0; while (!at.isLast()) { at = at.next; n++; } return n; }"
            "public static void main(String[] a) { Walk w = new Walk(); w.next = new Walk(); w.next.next = new Walk();"
            "for (int i = 0; i < 20000; i++) depth(w); } }");
        QFile::remove(folder.path("Walk.java"));
        folder.jitlens({"record", "--asm", "depth", jdk.home + "/bin/java", "-Xbatch", "-cp", "classes", "Walk"});
        WindowDriver user;
        user.open(folder.path("jit-1.log"), "Walk::depth");
        QVERIFY(!user.find<SourceView>().isVisible());
        user.press(Qt::Key_F6);
        const auto& assembly = user.find<AssemblyView>();
        QVERIFY(assembly.hasFocus());
        QVERIFY(assembly.instructionAt(assembly.currentIndex().row())->loopDepth > 0);
        // The loop's test is parsed twice, and is still one call.
        VERIFY_CONTAINS(indexWith(user.bytecode(), "isLast").data().toString(), "made 2 copies");
        QCOMPARE(user.find<QTreeView>("inlineTree").model()->rowCount(), 1);

        user.open(sampleLog(17));
        QVERIFY(user.find<SourceView>().isVisible());
    }
};

JITLENS_TEST(LinkedPanesTest)
#include "linked_panes_test.moc"
