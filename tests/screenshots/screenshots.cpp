// Makes the manual's pictures again, by using the real window.

#include "tests/support/inspected_runs.h"
#include "tests/support/window_driver.h"
#include "tests/support/workspace.h"

#include <QAction>
#include <QApplication>
#include <QPushButton>
#include <QScopeGuard>
#include <QTest>

#include <iostream>

using namespace jitlens;
using namespace jitlens::test;

namespace {

void settle(WindowDriver& user)
{
    constexpr int settlingMilliseconds = 300;
    user.waitForPages();
    QTest::qWait(settlingMilliseconds);
}

void save(WindowDriver& user, const QString& name)
{
    settle(user);
    if (!user.window.grab().save(sourcePath("docs/images/" + name + ".png")))
        throw std::runtime_error("Cannot write the picture " + name.toStdString());
}

void makePictures()
{
    const Workspace folder;
    // The pictures show this path.
    QDir demo(QDir::temp().filePath("demo"));
    if (!QDir().mkdir(demo.path()))
        throw std::runtime_error(demo.path().toStdString() + " is in the way. Move it, or set TMPDIR.");
    const auto tidy = qScopeGuard([&] { demo.removeRecursively(); });
    folder.run("cp", {"-r", sourcePath("sample-logs") + "/.", demo.path()});
    const Jdk jdk = jdksFrom(17).front();
    const QStringList tour{"-Xbatch", "-cp", demo.filePath("classes"), "demo.Tour"};
    folder.jitlens(QStringList{"record", "-o", "old.log", jdk.home + "/bin/java"} + tour);
    folder.jitlens(QStringList{"record", "-o", "new.log", jdk.home + "/bin/java", "-XX:FreqInlineSize=500"} + tour);
    folder.run(jdk.home + "/bin/javac",
               {"-g", "-d", demo.filePath("classes"), demo.filePath("src/shop/Checkout.java")});
    folder.jitlens({"record", "--interval", "4", "-o", demo.filePath("checkout.log"), jdk.home + "/bin/java",
                    "-XX:CompileCommand=dontinline,shop.Checkout::total", "-cp", demo.filePath("classes"),
                    "shop.Checkout"});

    WindowDriver user;
    user.window.resize(1300, 780);
    user.open(demo.filePath("jdk17.log"), "Tour::score");
    settle(user);
    user.bytecode().selectRow(indexWith(user.bytecode(), "Hash.scramble").row());
    save(user, "panes");
    user.showPage("deopts");
    save(user, "deopts");
    user.find<QAction>("darkTheme").trigger();
    user.showPage("overview");
    save(user, "overview");
    user.find<QAction>("lightTheme").trigger();

    user.open(demo.filePath("checkout.log"), "Checkout::total");
    user.window.resize(1860, 900);
    settle(user);
    user.bytecode().selectRow(indexWith(user.bytecode(), "invokeinterface").row());
    save(user, "code");
    user.window.resize(1300, 780);
    user.showPage("profile");
    save(user, "profile");

    compileFixture(folder, jdk, "Kernels");
    recordKernels(folder, jdk, "kernels.log", {"-XX:UseAVX=2", "Kernels"});
    user.open(folder.path("kernels.log"), "Kernels::kChoose");
    user.find<QAction>("showAssembly").setChecked(false);
    user.clickRow("scalar:");
    user.find<QAction>("bytecodeAsGraph").trigger();
    settle(user);
    save(user, "loops");
    user.find<QAction>("bytecodeAsGraph").trigger();

    user.open(folder.path("new.log"), "Tour::score");
    user.window.compareWith(folder.path("old.log"));
    if (!QTest::qWaitFor([&] { return user.find<QWidget>("compare").isVisible(); }))
        throw std::runtime_error("The old log does not open");
    save(user, "compare");

    user.open(folder.recordJavac(jdk));
    user.showPage("timeline");
    save(user, "timeline");

    user.showPage("sandbox");
    user.whileLoading([&] { user.find<QPushButton>("runSandbox").click(); });
    user.showPage("sandbox");
    save(user, "sandbox");
}

} // namespace

int main(int argc, char** argv)
try {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    const FreshUser user;
    makePictures();
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
