#include "app/sandbox/languages.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "tests/support/workspace.h"
#include "views/common/code_editor.h"
#include "views/compare/pair_view.h"
#include "views/findings/finding_list.h"
#include "views/pages/page.h"
#include "views/recording/output_pane.h"
#include "views/sandbox/sandbox_page.h"
#include "views/sandbox/switch_panel.h"
#include "views/tables/table_view.h"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QScopeGuard>
#include <QSpinBox>
#include <QStandardPaths>
#include <QTableView>

#include <algorithm>

using namespace jitlens;
using namespace jitlens::test;

namespace {

QString storeFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/jitlens/sandbox/";
}

class SandboxUser : public WindowDriver
{
public:
    SandboxUser() { showPage("sandbox"); }

    CodeEditor& editor() const { return find<CodeEditor>("sandboxEditor"); }
    QString output() const { return find<OutputPane>("sandboxOutput").toPlainText(); }
    void choose(const QString& file) const { find<QComboBox>("sandboxFile").setCurrentText(file); }

    void replace(const QString& before, const QString& after)
    {
        showPage("sandbox");
        editor().moveCursor(QTextCursor::Start);
        if (!editor().find(before))
            throw std::runtime_error("The editor has no " + before.toStdString());
        type(after);
    }

    void run()
    {
        whileLoading([&] { find<QPushButton>("runSandbox").click(); });
    }

    QString annotations() const { return annotationsOf(window.run()->log(), *bytecode().listingModel().listing()); }
};

} // namespace

// Runs that are made in the window, and the Compare page.
class SandboxTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QDir(storeFolder()).removeRecursively(); }

    void goesFromAnEditToItsResultAndToTheComparison()
    {
        SandboxUser user;
        user.choose("Polymorphism.java");
        user.run();
        VERIFY_CONTAINS(user.title(), "Polymorphism.hot(");
        QVERIFY(user.bytecode().isVisible());
        VERIFY_CONTAINS(user.annotations(), "inlined Polymorphism$Train.cents");
        QVERIFY(!user.find<QAction>("compareWithPrevious").isEnabled());

        user.press(Qt::Key_K, Qt::ControlModifier);
        user.type("Polymorphism.main");
        user.press(Qt::Key_Return);
        user.replace("KINDS = 2", "KINDS = 3");
        user.run();
        VERIFY_CONTAINS(user.title(), "Polymorphism.main(");
        QVERIFY(user.bytecode().isVisible());

        user.find<QWidget>("comparisonOffer").findChild<QPushButton*>()->click();
        VERIFY_SOON(user.find<QWidget>("compare").isVisible());
        auto& pair = user.find<PairView>();
        const QAbstractItemModelTester tester(pair.model());
        user.waitForPages();
        auto& changes = user.find<TableView>("changes").rows();
        VERIFY_CONTAINS(changes.model()->index(0, 0).data().toString(), "inline lost");
        const auto row = pair.currentIndex().data().toString().split(u'\t');
        VERIFY_CONTAINS(row.value(0), "inlined Polymorphism$Bus.cents");
        QCOMPARE(row.value(1), "worse");
        VERIFY_CONTAINS(row.value(2), "virtual call");

        user.find<QPushButton>("swapLogs").click();
        user.waitForPages();
        VERIFY_CONTAINS(changes.model()->index(0, 0).data().toString(), "inline gained");
        pair.setFocus();
        user.press(Qt::Key_Return);
        VERIFY_CONTAINS(user.currentRow(), "virtual call");
    }

    void eachExampleShowsItsPoint_data()
    {
        QTest::addColumn<QString>("expected");
        QTest::newRow("Inlining.java") << "inlined Inlining.scramble";
        QTest::newRow("EscapeAnalysis.java") << "allocation eliminated";
        QTest::newRow("Locks.java") << "allocation eliminated: Locks$Tally";
        QTest::newRow("Intrinsics.java") << "intrinsic Integer.bitCount";
        QTest::newRow("Vectorising.java") << "Vector";
        QTest::newRow("Deoptimisation.java") << "inlined Deoptimisation.refund";
    }

    void eachExampleShowsItsPoint()
    {
        QFETCH(QString, expected);
        SandboxUser user;
        user.choose(QTest::currentDataTag());
        user.run();
        if (expected != "Vector") {
            VERIFY_CONTAINS(user.annotations(), expected);
        } else {
            const auto code = OpenLog(q(user.window.run()->path())).code("Vectorising::hot");
            QVERIFY(std::ranges::any_of(
                code->instructions, [](const MachineInstruction& each) { return each.role == MachineRole::Vector; }));
        }
    }

    void switchesReachTheJvmAndTwoCompilationsCompare()
    {
        SandboxUser user;
        user.find<QSpinBox>("freqInlineSize").setValue(40);
        user.run();
        VERIFY_CONTAINS(user.annotations(), "56 bytes, and FreqInlineSize is 40");

        user.choose("EscapeAnalysis.java");
        user.run();
        user.showPage("compare");
        user.find<QPushButton>("compareCompilations").click();
        user.waitForPages();
        VERIFY_CONTAINS(user.find<QComboBox>("oldCompilation").currentText(), "C1");
        VERIFY_CONTAINS(user.find<QComboBox>("newCompilation").currentText(), "C2");
        VERIFY_CONTAINS(indexWith(user.find<PairView>(), "better").data().toString(), "allocation eliminated");
    }

    void aCompilerErrorLeadsToItsLine()
    {
        SandboxUser user;
        user.replace("twice(value) + ", "thrice(value) + ");
        const int line = user.editor().textCursor().blockNumber();
        user.editor().goToLine(1);
        user.press(Qt::Key_R, Qt::ControlModifier);
        COMPARE_SOON(user.find<QLabel>("sandboxStatus").text(), "It does not compile.");
        VERIFY_CONTAINS(user.output(), "thrice");
        QCOMPARE(user.editor().textCursor().blockNumber(), line);
    }

    void anEndlessProgramIsStoppedAndItsLogRead()
    {
        SandboxUser user;
        user.replace("System.out.println(sum);", "while (true) System.out.println(\"on and on\");");
        user.find<QPushButton>("runSandbox").click();
        VERIFY_SOON(user.output().contains("on and on"));
        user.whileLoading([&] { user.find<QPushButton>("stopSandbox").click(); });
        VERIFY_CONTAINS(user.annotations(), "inlined Inlining.scramble");
        QVERIFY(user.window.run()->log().isClosed());
    }

    void editsAreStoredAtOnceAndCanBeReverted()
    {
        {
            SandboxUser user;
            user.choose("Locks.java");
            user.replace("class Tally", "class Abacus");
            // With the window still open, as when it crashes.
            VERIFY_SOON(QFile::exists(storeFolder() + "Locks.java"));
            user.type(" /* last */");
        }
        SandboxUser again;
        VERIFY_CONTAINS(again.editor().toPlainText(), "class Abacus /* last */");
        again.find<QPushButton>("discardSandboxFile").click();
        VERIFY_CONTAINS(again.editor().toPlainText(), "class Tally");
        again.press(Qt::Key_Z, Qt::ControlModifier);
        VERIFY_CONTAINS(again.editor().toPlainText(), "class Abacus");

        emit again.find<SandboxPage>().newFileRequested("../Locks.java");
        VERIFY_CONTAINS(again.output(), "is no class name");
    }

    // The files as the first release wrote them. Every later one must read them.
    void readsASandboxOfVersion1()
    {
        QDir().mkpath(storeFolder());
        for (const QString name : {"sandbox.ini", "Mine.java"})
            QVERIFY(QFile::copy(sourcePath("tests/fixtures/sandbox-version-1/" + name), storeFolder() + name));
        const SandboxUser user;
        QCOMPARE(user.editor().toPlainText(), "public class Mine {}\n");
        QCOMPARE(user.find<SwitchPanel>().flags().join(u' '),
                 "-XX:-TieredCompilation -XX:FreqInlineSize=40 -XX:CompileThreshold=1000 -XX:-UseOnStackReplacement "
                 "-XX:-UseCompressedOops -Da=1 -Db=2,3");
        QVERIFY(!user.find<SwitchPanel>().wantsAssembly());
    }

    void otherLanguagesRunOrSayWhatIsMissing_data()
    {
        QTest::addColumn<QString>("file");
        for (const auto* file : {"Try.kt", "Try.scala", "Try.groovy"})
            QTest::newRow(file) << file;
    }

    void otherLanguagesRunOrSayWhatIsMissing()
    {
        QFETCH(QString, file);
        SandboxUser user;
        emit user.find<SandboxPage>().newFileRequested(file);
        if (languageOf(file)->compilerPath({}).isEmpty()) {
            user.find<QPushButton>("runSandbox").click();
            VERIFY_CONTAINS(user.output(), "put it on PATH");
            return;
        }
        user.run();
        VERIFY_CONTAINS(user.title(), ".hot(int)");
        QVERIFY(user.bytecode().listingModel().listing()->isFromClassFile());
    }

    void withoutAJdkThePageSaysSo()
    {
        const auto before = qgetenv("JITLENS_JDKS");
        const auto restore =
            qScopeGuard([&] { before.isNull() ? qunsetenv("JITLENS_JDKS") : qputenv("JITLENS_JDKS", before); });
        qputenv("JITLENS_JDKS", "/nowhere");
        const SandboxUser user;
        VERIFY_CONTAINS(user.labelsIn("sandbox"), "No JDK was found");
        QVERIFY(!user.find<QPushButton>("runSandbox").isEnabled());
    }

    void aFindingsFlagsAreTriedAndCompared_data()
    {
        QTest::addColumn<bool>("isRecording");
        QTest::newRow("a recording") << true;
        QTest::newRow("a plain log") << false;
    }

    void aFindingsFlagsAreTriedAndCompared()
    {
        QFETCH(bool, isRecording);
        const Workspace scratch;
        const Jdk jdk = jdksFrom(17).front();
        scratch.run("cp", {"-r", sourcePath("sample-logs/classes"), "."});
        const QStringList tour{"-Xbatch", "-cp", "classes", "demo.Tour"};
        if (isRecording)
            scratch.jitlens(QStringList{"record", "--no-agent", "-o", "old.log", jdk.home + "/bin/java"} + tour);
        WindowDriver user;
        user.open(isRecording ? scratch.path("old.log") : scratch.record(jdk, tour));
        user.showPage("findings");
        auto& list = *user.find<QWidget>("findings").findChild<FindingList*>();
        list.setCurrentIndex(indexWith(list, "Hash.scramble is too big"));
        user.find<QPushButton>("tryFlags").click();

        // Nothing runs before the user has seen it.
        const QString shown = user.find<OutputPane>("runOutput").toPlainText();
        VERIFY_CONTAINS(shown, "-cp classes demo.Tour");
        VERIFY_CONTAINS(shown, "-XX:CompileCommand=inline,demo.Hash::scramble");
        QVERIFY(!user.find<QPushButton>("stopRun").isEnabled());
        user.whileLoading([&] { user.find<QPushButton>("startRun").click(); });
        VERIFY_SOON(user.find<QWidget>("compare").isVisible());
        QVERIFY(!user.labelsIn("comparisonOffer").contains("The run before"));
        OpenLog tried(q(user.window.run()->path()));
        VERIFY_CONTAINS(annotationsOf(*tried.log, tried.listing("Tour::score")), "inlined Hash.scramble");
    }

    void runRecordsACommandWithLiveOutputAndListsItsForks()
    {
        const Workspace scratch;
        const Jdk jdk = jdksFrom(8).front();
        scratch.compile(jdk, "Recorded", readFile(sourcePath("tests/fixtures/java/Recorded.java")), "my classes");
        WindowDriver user;
        user.find<QAction>("record").trigger();
        const auto start = [&](const QString& task) {
            user.find<QLineEdit>("runCommand")
                .setText(QStringLiteral("\"%1/bin/java\" -cp \"my classes\" Recorded %2").arg(jdk.home, task));
            user.find<QLineEdit>("runFolder").setText(scratch.path());
            user.find<QPushButton>("startRun").click();
        };
        start("wait");
        VERIFY_SOON(user.find<OutputPane>("runOutput").toPlainText().contains("waiting"));
        user.whileLoading([&] { user.find<QPushButton>("stopRun").click(); });
        QCOMPARE(q(user.window.run()->log().vm().command), "Recorded wait");

        user.whileLoading([&] { start("fork"); });
        QVERIFY(user.find<QAction>("compareWithPrevious").isEnabled());
        auto& jvms = user.find<QListWidget>("recordedJvms");
        VERIFY_CONTAINS(jvms.item(1)->text(), "Recorded$Forked");
        user.whileLoading([&] { jvms.setCurrentRow(1); });
        QCOMPARE(q(user.window.run()->log().vm().command), "Recorded$Forked");
        const auto agentFiles = [&](const QString& log) {
            return QDir(scratch.path(log + ".jitlens"), "*.agent").count();
        };
        QCOMPARE(agentFiles("jit-2.log"), 2);

        user.find<QCheckBox>("runAgent").setChecked(false);
        user.whileLoading([&] { start("once"); });
        QCOMPARE(q(user.window.run()->log().vm().command), "Recorded once");
        QCOMPARE(agentFiles("jit-3.log"), 0);

        user.find<QCheckBox>("runCount").setChecked(true);
        user.whileLoading([&] { start("once"); });
        QVERIFY(user.window.run()->counts());
        QVERIFY(!user.find<QAction>("compareWithPrevious").isEnabled());
    }
};

JITLENS_TEST(SandboxTest)
#include "sandbox_test.moc"
