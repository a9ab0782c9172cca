#include "parsers/run/run_reader.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "tests/support/workspace.h"
#include "views/dialogs/class_path_dialog.h"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QRadioButton>
#include <QSignalSpy>
#include <QSplitter>
#include <QTextBrowser>
#include <QToolButton>

#include <algorithm>

using namespace jitlens;
using namespace jitlens::test;

class WindowTest : public QObject
{
    Q_OBJECT

    static QString settingsFile()
    {
        return QSettings(QSettings::IniFormat, QSettings::UserScope, "jitlens", "jitlens").fileName();
    }

private slots:
    void init() { QFile::remove(settingsFile()); }

    void opensSearchesExpandsGoesBackAndExports()
    {
        WindowDriver user;
        const QAbstractItemModelTester bytecodeTester(user.bytecode().model());
        const QAbstractItemModelTester treeTester(user.find<QTreeView>("inlineTree").model());
        const auto buttons = user.window.findChildren<QPushButton*>();
        auto* sample = *std::ranges::find_if(buttons, [](auto* button) { return button->text() == u"JDK 17"; });
        user.whileLoading([&] { QTest::mouseClick(sample, Qt::LeftButton); });

        user.press(Qt::Key_K, Qt::ControlModifier);
        user.type("tour sco");
        VERIFY_CONTAINS(user.find<QLabel>("methodCount").text(), "1 of ");
        auto& methods = user.find<QTreeView>("methodTree");
        user.click(methods, indexWith(methods, "score"));
        QCOMPARE(user.title(), "Tour.score(Shape[], int)");

        user.clickRow("inlined Tour.distance");
        const int collapsedRows = user.bytecode().model()->rowCount();
        user.press(Qt::Key_Right);
        user.press(Qt::Key_Down);
        user.press(Qt::Key_Down);
        QCOMPARE(user.currentRow(), "new Point\nallocation eliminated: Point");
        VERIFY_CONTAINS(user.find<QTextBrowser>("details").toPlainText(), "Allocates an object");

        user.clickRow("FreqInlineSize is 325");
        user.press(Qt::Key_Return);
        QCOMPARE(user.title(), "Hash.scramble(int)");
        user.press(Qt::Key_Left, Qt::AltModifier);
        QCOMPARE(user.title(), "Tour.score(Shape[], int)");
        VERIFY_CONTAINS(user.currentRow(), "FreqInlineSize is 325");
        QVERIFY(user.bytecode().model()->rowCount() > collapsedRows);
        user.press(Qt::Key_C, Qt::ControlModifier);
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "invokestatic Hash.scramble(int)  x not inlined");
        user.press(Qt::Key_Right, Qt::AltModifier);
        QCOMPARE(user.title(), "Hash.scramble(int)");
        user.press(Qt::Key_Left, Qt::AltModifier);

        const Workspace folder;
        user.press(Qt::Key_E, Qt::ControlModifier);
        user.find<QRadioButton>("thisClass").click();
        user.find<QLineEdit>("path").setText(folder.path("tour.txt"));
        QTest::keyClick(&user.find<QLineEdit>("path"), Qt::Key_Return);
        VERIFY_SOON(QFile::exists(folder.path("tour.txt")));
        QCOMPARE(QString(readFile(folder.path("tour.txt"))),
                 folder.jitlens({"annotate", sampleLog(17), "demo.Tour::*", "--source", "--asm"}).out);
    }

    void thePanesLeadToCode()
    {
        WindowDriver user;
        user.open(sampleLog(17), "Tour::score");
        user.press(Qt::Key_2, Qt::ControlModifier);
        auto& inlineTree = user.find<QTreeView>("inlineTree");
        user.click(inlineTree, indexWith(inlineTree, "intrinsic Math.sqrt"));
        VERIFY_CONTAINS(user.currentRow(), "invokestatic Math.sqrt(double)");
        QCOMPARE(user.bytecode().currentRow()->depth, 2);

        user.press(Qt::Key_4, Qt::ControlModifier);
        QVERIFY(indexWith(user.find<QTreeView>("journal"), "reason='hot method too big'").isValid());

        user.press(Qt::Key_K, Qt::ControlModifier);
        user.type("scramble");
        user.press(Qt::Key_Return);
        user.press(Qt::Key_3, Qt::ControlModifier);
        auto& callers = user.find<QTreeView>("inlinedInto");
        user.click(callers, indexWith(callers, "Tour.java:67 in Tour.score, bci 21"));
        user.press(Qt::Key_Return);
        VERIFY_SOON(user.currentRow().contains("invokestatic Hash.scramble(int)\nnot inlined"));
    }

    void choosesACompilationAndFinds()
    {
        WindowDriver user;
        user.open(sampleLog(17), "Tour::score");
        user.press(Qt::Key_F, Qt::ControlModifier);
        QCOMPARE(user.find<QWidget>("findBar").findChild<QLineEdit*>()->placeholderText(), "Find in the bytecode");
        user.type("not inl");
        VERIFY_CONTAINS(user.find<QLabel>("findCount").text(), "1 of 1");
        VERIFY_CONTAINS(user.currentRow(), "FreqInlineSize");
        user.press(Qt::Key_Escape);
        QVERIFY(user.bytecode().hasFocus());

        auto& chooser = user.find<QComboBox>("compilationChooser");
        VERIFY_CONTAINS(chooser.currentText(), "best");
        QTest::keyClick(&chooser, Qt::Key_Home);
        VERIFY_CONTAINS(chooser.currentText(), "C1 tier 3");
        VERIFY_CONTAINS(user.currentRow(), "C1MaxInlineSize is 35");
    }

    void leadsToADeoptimisationAndKeepsItOnReload()
    {
        WindowDriver user;
        user.open(sampleLog(17), "Tour::score");
        VERIFY_CONTAINS(user.labelsIn("notices"), "Traps fired in other compilations");
        QTest::keyClick(&user.find<QComboBox>("compilationChooser"), Qt::Key_Up);
        user.clickRow("times inside: Tour.java:");
        user.press(Qt::Key_Right);
        user.clickRow("times: another class");
        user.whileLoading([&] { user.press(Qt::Key_F5); });
        VERIFY_CONTAINS(user.currentRow(), "times: another class");
    }

    void filtersAndShowsUncompiledMethods()
    {
        WindowDriver user;
        user.open(sampleLog(17), "Point::length");
        auto& methods = user.find<QTreeView>("methodTree");
        const QAbstractItemModelTester tester(methods.model());
        const auto pointClass = methods.currentIndex().parent();
        user.click(methods, methods.model()->index(methods.model()->rowCount(pointClass) - 1, 0, pointClass));
        user.click(methods, indexWith(methods, "mirrored"));
        QCOMPARE(user.title(), "Point.mirrored()");
        VERIFY_CONTAINS(user.labelsIn("notices"), "The log never names this method");

        user.find<QToolButton>("myCode").click();
        QCOMPARE(methods.model()->rowCount(), 1);
        user.find<QToolButton>("deoptimised").click();
        QVERIFY(indexWith(methods, "totalArea").isValid());
        QVERIFY(throws<std::runtime_error>([&] { indexWith(methods, "scramble"); }));
    }

    void offersAClassPathAndRemembersIt()
    {
        const Workspace folder;
        const auto log = folder.write("moved.log", readFile(sampleLog(17)));
        {
            WindowDriver user;
            user.open(log, "Tour::score");
            VERIFY_CONTAINS(user.labelsIn("notices"), "No class file for demo.Tour");
            user.clickRow("FreqInlineSize is 325");
            user.find<QWidget>("notices").findChild<QPushButton*>()->click();
            user.find<ClassPathDialog>().add(ClassPathDialog::Classes, {sourcePath("sample-logs/classes")});
            user.whileLoading([&] { user.find<ClassPathDialog>().accept(); });
            QVERIFY(!user.labelsIn("notices").contains("class file"));
            VERIFY_CONTAINS(user.currentRow(), "FreqInlineSize is 325");
            user.find<QSplitter>("methodSplitter").setSizes({1000, 1000});
            user.window.close();
        }
        WindowDriver again;
        again.open(log, "Tour::score");
        QVERIFY(again.bytecode().listingModel().listing()->isFromClassFile());
        const auto sizes = again.find<QSplitter>("methodSplitter").sizes();
        QVERIFY(sizes[0] > sizes[1] / 2);
    }

    // The file as the first release wrote it. Every later one must read it.
    void readsSettingsOfVersion1()
    {
        QDir().mkpath(QFileInfo(settingsFile()).path());
        QVERIFY(QFile::copy(sourcePath("tests/fixtures/settings-version-1.ini"), settingsFile()));
        Settings settings;
        QCOMPARE(settings.theme(), Theme::Dark);
        QCOMPARE(settings.zoom(), 2);
        QCOMPARE(settings.recentLogs(), (QStringList{"/logs/a, b.log", "/logs/c.log"}));
        QCOMPARE(settings.classPath("/logs"), (RunAdditions{{"/app/classes", "/app/lib.jar"}, {"/logs/loaded.txt"}}));
        QVERIFY(!settings.editor());
        QVERIFY(settings.hiddenFindings("/logs").empty());
    }

    void aDroppedLogOpensAndABadOneKeepsIt()
    {
        WindowDriver user;
        user.whileLoading([&] { user.drop(sampleLog(8)); });
        const auto title = user.title();
        VERIFY_CONTAINS(title, "Tour.");

        QSignalSpy problem(&user.window, &MainWindow::problemShown);
        user.window.openLog(sourcePath("LICENSE"));
        QVERIFY(problem.wait(Patience));
        VERIFY_SOON(user.labelsIn("warnings").contains("is not a compilation log"));
        QCOMPARE(user.title(), title);
    }

    void aJarThatIsDroppedDuringALoadJoinsThatLog_data()
    {
        QTest::addColumn<bool>("hasLogOpen");
        QTest::newRow("the first log") << false;
        QTest::newRow("a second log") << true;
    }

    void aJarThatIsDroppedDuringALoadJoinsThatLog()
    {
        QFETCH(bool, hasLogOpen);
        const Workspace logs;
        const Workspace jars;
        const auto log = logs.write("run.log", readFile(sampleLog(21)));
        const auto tour = readFile(sourcePath("sample-logs/classes/demo/Tour.class"));
        const auto jar = jars.write("tour.jar", zipOf({{"demo/Tour.class", tour}}));
        WindowDriver user;
        if (hasLogOpen)
            user.open(sampleLog(17));
        user.whileLoading([&] {
            user.window.openLog(log, "Tour::score");
            user.drop(jar);
        });
        QCOMPARE(q(user.window.run()->path()), log);
        VERIFY_CONTAINS(q(user.bytecode().listingModel().listing()->origin), jar);
        QCOMPARE(Settings().classPath(logs.path()).paths, QStringList{jar});
        QCOMPARE(Settings().classPath(sourcePath("sample-logs")).paths, QStringList());
    }

    void followsARunningJvmAndOffersToReloadARerun()
    {
        const Workspace folder;
        const auto text =
            readFile(sampleLog(17)).replace("path=classes", "path=" + sourcePath("sample-logs/classes").toUtf8());
        const auto cut = text.indexOf("<tty_done");
        const auto path = folder.write("run.log", text.left(cut));
        WindowDriver user;
        user.open(path, "Tour::score");
        VERIFY_CONTAINS(user.labelsIn("warnings"), "still running");
        user.clickRow("Hash.scramble");
        auto& methods = user.find<QTreeView>("methodTree");
        methods.expand(indexWith(methods, "Point"));

        QFile log(path);
        QVERIFY(log.open(QIODevice::Append | QIODevice::Unbuffered));
        log.write(text.mid(cut));
        VERIFY_SOON(user.currentRow().contains("FreqInlineSize is 325"));
        COMPARE_SOON(user.labelsIn("warnings"), "");
        QVERIFY(methods.isExpanded(indexWith(methods, "Point")));
        VERIFY_CONTAINS(methods.currentIndex().data().toString(), "score");

        folder.write("run.log",
                     QByteArray(text).replace("process='", "process='9").replace("-Xbatch", "-XX:FreqInlineSize=111"));
        VERIFY_SOON(user.labelsIn("warnings").contains("overwritten"));
        user.whileLoading([&] { user.find<QWidget>("warnings").findChild<QPushButton*>()->click(); });
        VERIFY_CONTAINS(user.currentRow(), "FreqInlineSize is 111");
    }

    void aCancelledLoadShowsNothing()
    {
        WindowDriver user;
        const QSignalSpy shown(&user.window, &MainWindow::runShown);
        user.window.openLog(sampleLog(8));
        user.find<QPushButton>("cancel").click();
        // Time enough for the cancelled load to end.
        for (int i = 0; i < 3; ++i)
            openRun(sampleLog(8));
        QCoreApplication::processEvents();
        QVERIFY(shown.isEmpty());
    }

    void zoomsAndChangesTheme()
    {
        WindowDriver user;
        user.open(sampleLog(17), "Tour::score");
        const auto rowHeight = [&] { return user.bytecode().visualRect(user.bytecode().currentIndex()).height(); };
        const auto background = [&] {
            return user.bytecode().viewport()->grab().toImage().pixelColor(4, 3 * rowHeight() / 2).lightness();
        };
        const int before = rowHeight();
        user.press(Qt::Key_Equal, Qt::ControlModifier);
        user.press(Qt::Key_Equal, Qt::ControlModifier);
        QVERIFY(rowHeight() > before);
        user.find<QAction>("darkTheme").trigger();
        QVERIFY(background() < 60);
        user.find<QAction>("lightTheme").trigger();
        QVERIFY(background() > 220);
    }
};

JITLENS_TEST(WindowTest)
#include "window_test.moc"
