#include "parsers/classpath/class_owners.h"
#include "parsers/run/run_reader.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "tests/support/workspace.h"

#include <QContextMenuEvent>
#include <QMenu>
#include <QToolButton>

using namespace jitlens;
using namespace jitlens::test;

// Whose code a class is.
class OwnerTest : public QObject
{
    Q_OBJECT

    static QString nameOf(Owner owner) { return q(OwnerNames[toIndex(owner)]); }

    // The application is in two packages that share nothing, so only the class path tells it from the library.
    static void build(const Workspace& folder, const Jdk& jdk)
    {
        folder.compile(jdk, "Hash",
                       "package acme.lib; public class Hash { public static int of(int n) { return n * 31; } }", "lib");
        folder.tool(jdk, "jar", {"cf", "lib.jar", "-C", "lib", "."});
        folder.write("Util.java", "package tools; public class Util { public static int of(int n) { return n + 1; } }");
        folder.write("Main.java",
                     "package acme.app; public class Main { public static void main(String[] args) {"
                     "int n = 0; for (int i = 0; i < 5000; i++) n += acme.lib.Hash.of(i) + tools.Util.of(i); } }");
        QDir().mkpath(folder.path("classes"));
        folder.tool(jdk, "javac", {"-cp", "lib.jar", "-d", "classes", "Main.java", "Util.java"});
    }

    static QString ownersIn(const QString& log)
    {
        const SharedRun run = openRun(log);
        QStringList owners;
        for (const char* className : {"acme.app.Main", "tools.Util", "acme.lib.Hash", "java.util.Map"})
            owners += nameOf(run->ownerOf(className));
        return owners.join(u' ');
    }

private slots:
    void guesses_data()
    {
        QTest::addColumn<QString>("launch"); // the class path, then the command
        QTest::addColumn<QString>("className");
        QTest::addColumn<QString>("location");
        QTest::addColumn<QString>("patterns");
        QTest::addColumn<QString>("owner");
        const auto row = [](const char* name, const char* launch, const char* className, const char* location,
                            const char* owner, const char* patterns = "") {
            QTest::newRow(name) << launch << className << location << patterns << owner;
        };
        const char* thin = "app.jar:lib.jar com.acme.shop.Main";
        const char* fat = "app.jar com.acme.shop.Main";
        const char* boot = "app.jar app.jar";
        row("folder", thin, "org.apache.Patched", "file:/w/classes/", "app");
        row("thin jar", thin, "util.Text", "file:/w/app.jar", "app");
        row("other jar", thin, "com.acme.money.Euro", "file:/h/.m2/repository/money-1.jar", "library");
        row("own package elsewhere", thin, "com.acme.shop.db.Row", "file:/w/lib.jar", "app");
        row("fat jar, own", fat, "com.acme.util.Text", "file:/w/app.jar", "app");
        row("fat jar, foreign", fat, "com.other.Text", "file:/w/app.jar", "library");
        row("Spring Boot 2", boot, "a.B", "jar:file:/w/app.jar!/BOOT-INF/classes!/", "app");
        row("Spring Boot 3", boot, "a.B", "jar:nested:/w/app.jar/!BOOT-INF/classes/!/", "app");
        row("inner jar", boot, "a.B", "jar:nested:/w/app.jar/!BOOT-INF/lib/b.jar!/", "library");
        row("JMH, own", "app.jar org.openjdk.jmh.runner.ForkedMain", "a.B", "file:/w/app.jar", "app");
        row("JMH", "app.jar org.openjdk.jmh.runner.ForkedMain", "org.openjdk.jmh.A", "file:/w/app.jar", "library");
        row("Windows", thin, "a.B", R"(file:/C:/my%20libs/b.jar)", "library");
        row("source launch", ". jdk.compiler/com.sun.tools.javac.launcher.Main A.java", "a.B", "file:/w/A.java", "app");
        row("lambda", thin, "util.Text$$Lambda$5/0x0000000800c01000", "file:/w/app.jar", "app");
        row("nowhere, own", thin, "com.acme.util.Text", "", "app");
        row("nowhere, foreign", thin, "util.Text", "", "library");
        row("nowhere, no jars", "classes com.acme.shop.Main", "util.Text", "", "app");
        row("JDK", thin, "java.util.Map", "jrt:/java.base", "jdk");
        row("replaced", thin, "com.acme.shop.Main", "file:/w/app.jar", "library", "a.*");
        row("named", thin, "a.b.C$D", "file:/w/lib.jar", "app", "a.b.C");
        row("added", thin, "com.acme.shop.Main", "file:/w/app.jar", "app", "+a.*");
        row("taken away", thin, "a.gen.B", "file:/w/classes/", "library", "+a.* -a.gen.*");
        row("JDK as app", thin, "com.sun.tools.javac.Main", "", "app", "com.sun.tools.javac.*");
    }

    void guesses()
    {
        QFETCH(QString, launch);
        QFETCH(QString, className);
        QFETCH(QString, location);
        QFETCH(QString, patterns);
        VmInfo vm{.command = launch.section(u' ', 1).toStdString()};
        vm.properties["java.class.path"] = launch.section(u' ', 0, 0).toStdString();
        ClassLocations locations{{className.section("$$", 0, 0).toStdString(), location.toStdString()}};
        if (launch.contains("app.jar"))
            locations.emplace(vm.command, "file:/w/app.jar");
        const Workspace empty;
        ClassOwners owners(vm, empty.path(), {.appPatterns = patterns.split(u' ', Qt::SkipEmptyParts)}, locations, {});
        QTEST(nameOf(owners.of(className.toStdString())), "owner");
    }

    void aRecordingKnowsOnAnyMachine()
    {
        for (const Jdk& jdk : jdksFrom(8)) {
            const Workspace folder;
            build(folder, jdk);
            const QStringList java{"-Xbatch", "-cp", "classes:lib.jar", "acme.app.Main"};
            QCOMPARE(folder.jitlens(QStringList{"record", "-o", "a.log", jdk.home + "/bin/java"} + java).status, 0);
            const auto plain = folder.record(jdk, java);
            QCOMPARE(ownersIn(plain), "app app library jdk");
            QCOMPARE(ownersIn(folder.path("a.log")), "app app library jdk");

            QVERIFY(QDir(folder.path("classes")).removeRecursively() && QFile::remove(folder.path("lib.jar")));
            QCOMPARE(ownersIn(folder.path("a.log")), "app app library jdk");
            QCOMPARE(ownersIn(plain), "app library app jdk");

            const auto events = [&](const QString& options) {
                return folder.jitlens(("report compilations a.log " + options).split(u' ')).out;
            };
            VERIFY_CONTAINS(events("--owner library"), "Hash.of");
            QVERIFY(!events("--owner library").contains("Util.of"));
            VERIFY_CONTAINS(events("--owner library --app acme.*"), "Util.of");
        }
    }

    void theTreeTakesACorrectionAndRemembersIt()
    {
        const FreshUser fresh;
        const Workspace folder;
        const auto log = folder.write("a.log", readFile(sampleLog(17)));
        {
            WindowDriver user;
            user.open(log, "Point::length");
            auto& tree = user.find<QTreeView>("methodTree");
            QContextMenuEvent request(QContextMenuEvent::Keyboard, {}, {});
            QCoreApplication::sendEvent(tree.viewport(), &request);
            QAction* correction = user.find<QMenu>("ownerMenu").actions().at(4);
            QCOMPARE(correction->text(), "demo.Point Is Not My Code");
            user.whileLoading([&] { correction->trigger(); });
        }
        WindowDriver again;
        again.open(log, "Tour::score");
        again.find<QToolButton>("myCode").click();
        auto& tree = again.find<QTreeView>("methodTree");
        QVERIFY(indexWith(tree, "Tour").isValid());
        QVERIFY(throws<std::runtime_error>([&] { indexWith(tree, "length("); }));
    }
};

JITLENS_TEST(OwnerTest)
#include "owner_test.moc"
