// Makes the manual's pictures again, by using the real window.

#include "tests/support/window_driver.h"
#include "tests/support/workspace.h"

#include <QAction>
#include <QApplication>
#include <QPushButton>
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
    folder.run("cp", {"-r", sourcePath("sample-logs") + "/.", "."});
    const Jdk jdk = jdksFrom(17).front();
    for (const auto& [log, limit] : {std::pair("old.log", 325), {"new.log", 500}}) {
        folder.jitlens({"record", "-o", log, jdk.home + "/bin/java", "-Xbatch",
                        QStringLiteral("-XX:FreqInlineSize=%1").arg(limit), "-cp", "classes", "demo.Tour"});
    }

    WindowDriver user;
    user.window.resize(1300, 780);
    user.open(folder.path("jdk17.log"), "Tour::score");
    settle(user);
    user.bytecode().selectRow(indexWith(user.bytecode(), "Hash.scramble").row());
    save(user, "panes");
    user.find<QAction>("showAssembly").trigger();
    save(user, "code");
    user.showPage("deopts");
    save(user, "deopts");
    user.find<QAction>("darkTheme").trigger();
    user.showPage("overview");
    save(user, "overview");
    user.find<QAction>("lightTheme").trigger();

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
