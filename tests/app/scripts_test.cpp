#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "tests/support/workspace.h"
#include "views/scripts/scripts_page.h"
#include "views/tables/table_view.h"

#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QPushButton>
#include <QTableView>

using namespace jitlens;
using namespace jitlens::test;

namespace {

Finished runScript(const QByteArray& script, const QStringList& options = {})
{
    const Workspace folder;
    folder.write("my.js", script);
    return folder.jitlens(QStringList{"run", "my.js", sampleLog(17)} + options);
}

// A table's rows, without the bci that follows the method.
QStringList printedRows(const Finished& finished)
{
    QStringList rows;
    for (const auto& line : finished.out.split(u'\n', Qt::SkipEmptyParts).mid(3))
        rows += line.simplified().remove(QRegularExpression("(?<=[)]) [0-9]+"));
    return rows;
}

void startScript(WindowDriver& user, const QString& path)
{
    user.find<QAction>("show_scripts").trigger();
    user.find<ScriptsPage>().chooseFile(path);
    user.find<QPushButton>("runScript").click();
}

} // namespace

class ScriptsTest : public QObject
{
    Q_OBJECT

private slots:
    void examplesGiveTheKnownAnswers_data()
    {
        QTest::addColumn<int>("index");
        for (int index = 0; const Jdk& jdk : jdksFrom(8))
            QTest::addRow("%s", qPrintable(jdk.home)) << index++;
    }

    void examplesGiveTheKnownAnswers()
    {
        QFETCH(int, index);
        const Jdk jdk = jdksFrom(8).at(index);
        const Workspace folder;
        folder.compile(jdk, "Probed", readFile(sourcePath("tests/fixtures/java/Probed.java")));
        const auto log = folder.record(jdk, {"-Xbatch", "-cp", "classes", "Probed"});
        const auto rows = [&](const QString& script, const QString& methods = "Probed") {
            return printedRows(folder.jitlens({"run", script, log, "--method", methods, "--exclude", "main"}));
        };

        // javac jumps over each if's body.
        const auto branches = rows("branch-coverage", "Probed::branches");
        QCOMPARE(branches.size(), 3);
        VERIFY_CONTAINS(branches[0], "Probed.branches(int) 13 both");
        VERIFY_CONTAINS(branches[1], "15 taken");
        VERIFY_CONTAINS(branches[2], "17 not taken 0");
        const auto count = [&](int field) { return branches[0].section(u' ', field, field).remove(u',').toInt(); };
        QVERIFY(qAbs(count(-2) - 3 * count(-1)) <= 4 && count(-1) + count(-2) <= 20000);

        QCOMPARE(rows("allocation-sites"),
                 QStringList({"Probed.allocations(int) 23 Probed$Pair object for all copies 1",
                              "Probed.allocations(int) 25 int[] array for all copies 1",
                              "Probed.allocations(int) 27 Probed$Pair object no 1",
                              "Probed.allocations(int) 28 java.lang.String[] array no 1"}));
        QCOMPARE(rows("array-checks.js"), QStringList({"Probed.read(int[], int) 35 iaload range 1 no",
                                                       "Probed.store(Object[], Object) 39 aastore store 1 no"}));
        const auto receivers = rows("receiver-types");
        QCOMPARE(receivers.size(), 3);
        VERIFY_CONTAINS(receivers[0], "Probed.three(Probed$Animal) 48 3 or more");
        VERIFY_CONTAINS(receivers[1], "Probed.two(Probed$Animal) 47 2");
        VERIFY_CONTAINS(receivers[2], "Probed.one(Probed$Animal) 46 1");
        // Three branches, of which two plant a trap; the remainder by a constant needs none.
        QCOMPARE(rows("events-by-tag", "Probed::branches"), QStringList({"branch 3 5"}));
    }

    void samplesAreThoseOfTheReports()
    {
        const Jdk jdk = jdksFrom(17).front();
        const Workspace folder;
        folder.compile(jdk, "Profiled", javaFixture("Profiled.java"));
        folder.jitlens({"record", "--interval", "4", "-o", "run.log", "--", jdk.home + "/bin/java", "-cp", "classes",
                        "Profiled", "1500"});
        const auto rowsOf = [&](const QString& report) {
            return Json::parse(
                folder.jitlens({"report", report, "run.log", "--mine", "--format", "json"}).out.toStdString())["rows"];
        };
        const Json hottest = rowsOf("hot-methods").at(0);
        const auto finished = folder.jitlens(
            {"run", folder.write("my.js", "const method = " + QByteArray::fromStdString(hottest["method"].dump()) + R"(;
            const sum = (list, key) => list.reduce((all, each) => all + each[key], 0);
            let heard = 0, onTop = 0, elsewhere = 0, last = 0, isInOrder = true;
            const note = time => { isInOrder = isInOrder && time >= last; last = time; };
            jit.attach({ method, thread: "main" }, { sample(s) {
                heard += s.count;
                onTop += s.stack[0].method === method ? s.count : 0;
                note(s.time);
            } });
            jit.attach({ kinds: "deopt" }, { event(e) { note(e.time); } });
            jit.attach({ method, thread: "none" }, { sample() { elsewhere++; } });
            jit.onEnd(() => {
                const probes = jit.probes({ method }), entry = probes.shift();
                const hot = probes.filter(p => p.total_samples >= 0.02 * jit.java_samples);
                print(JSON.stringify({ heard, onTop, elsewhere, isInOrder, entry: [entry.samples, entry.total_samples],
                    placed: sum(probes, "samples"), hot: hot.map(p => p.bci),
                    filtered: jit.probes({ method, heat: "2%" }).map(p => p.bci).filter(bci => bci >= 0),
                    loops: jit.loops({ mine: true }), allocations: jit.allocations({ mine: true }) }));
            });)"),
             "run.log"});
        QCOMPARE(finished.err, "");
        const Json told = Json::parse(finished.out.toStdString());
        QVERIFY(hottest["self_samples"] >= 10);
        QVERIFY(told["entry"] == Json::array({hottest["self_samples"], hottest["total_samples"]}));
        QVERIFY(told["heard"] == hottest["total_samples"] && told["onTop"] == hottest["self_samples"]);
        QVERIFY(told["placed"] > 0 && told["placed"] <= hottest["self_samples"]);
        QVERIFY(told["elsewhere"] == 0 && told["isInOrder"] == true);
        QVERIFY(!told["hot"].empty() && told["hot"] == told["filtered"]);
        QVERIFY(!told["loops"].empty() && told["loops"] == rowsOf("loops"));
        QVERIFY(told["allocations"] == rowsOf("allocations"));
        VERIFY_CONTAINS(runScript("jit.probes({ heat: 0.01 })").err, "asks for heat, and no sample");
    }

    void eventsAreThoseOfTheEventsCommand()
    {
        auto heard = runScript("jit.attach({}, { event(e) { print(JSON.stringify(e)); } });").out.split(u'\n');
        auto listed = Workspace().jitlens({"events", sampleLog(17)}).out.split(u'\n');
        heard.sort();
        listed.sort();
        QVERIFY(listed.size() > 100);
        QCOMPARE(heard, listed);
    }

    void factoriesFramesAndProbes()
    {
        const auto finished = runScript(R"(
            const sites = [], open = [];
            let frames = 0;
            jit.attach({ tags: ["call"], method: "Tour::score", compiler: "c2", kinds: "inline_fail" }, probe => {
                sites.push(`${probe.opcode} ${probe.file}:${probe.line} ${probe.tags}`);
                return { event() {} };
            });
            jit.attach({}, { enter(f) { open.push(f); frames++; }, leave(f) { if (open.pop() !== f) print("crossed"); },
                             fail(f) { open.pop(); } });
            const once = jit.attach({ kinds: ["deopt"] }, { event(e) { print(e.kind); once.dispose(); } });
            jit.onEnd(() => print(sites[0], frames > 10, open.length, once.disposed));
            print(jit.probes({ method: "Hash::scramble", tags: "root" }).map(probe => probe.bci));)");
        QCOMPARE(finished.err, "");
        QCOMPARE(finished.out, "-1\ndeopt\ninvokestatic Tour.java:67 call true 0 true\n");
    }

    void errorsGiveFileAndLine_data()
    {
        QTest::addColumn<QByteArray>("script");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* name, const char* script, int status, const char* message) {
            QTest::newRow(name) << QByteArray(script) << status << message;
        };
        row("syntax", "\n\nlet = = 3;", 2, "my.js:3: SyntaxError");
        row("saved on Windows", "\xef\xbb\xbf// one\r\n// two\r\nmissing();\r\n", 2, "my.js:3: ReferenceError");
        row("plain value", "\nthrow 'enough';", 2, "my.js:2: enough");
        row("term", "\njit.attach({ tgas: 'call' }, { event() {} });", 2,
            "my.js:2: TypeError: A filter has no term \"tgas\"");
        row("tag", "jit.probes({ tags: 'cal' });", 2, "my.js:1: TypeError: There is no tag \"cal\"");
        row("no callback", "jit.attach({}, { evnt() {} });", 2, "my.js:1: TypeError: jit.attach takes");
        row("table", "\njit.table('t', 3);", 2, "my.js:2: TypeError: jit.table takes");
        row("at the end", "jit.onEnd(() => {\n null.x; });", 2, "my.js:2: TypeError");
        row("recursion", "function f() { return f() + 1; }\nf();", 2, "my.js:1: RangeError");
        row("listener", "jit.attach({}, { event(e) {\n e.no.such; } });", 0, "warning: my.js:2: TypeError");
        row("factory's result", "jit.attach({}, () => e => print(e));", 0, "my.js:1: TypeError: A factory gives");
        row("lines", "jit.probes({ lines: [9, 11, 13] });", 2, "my.js:1: TypeError: The filter's lines is [from, to]");
        row("factory", "\njit.attach({}, () => { throw 7; });", 0, "warning: my.js:2: 7");
    }

    void errorsGiveFileAndLine()
    {
        QFETCH(QByteArray, script);
        QFETCH(QString, message);
        const auto finished = runScript(script);
        VERIFY_CONTAINS(finished.err, message);
        QCOMPARE(finished.err.count(u'\n'), 1);
        QTEST(finished.status, "status");
    }

    void scriptsReachNothingOutside()
    {
        const auto finished =
            runScript("print(Object.getOwnPropertyNames(this).filter(name => /^[a-z]/.test(name)).sort());"
                      "print(typeof Qt, typeof XMLHttpRequest, typeof require, '\\x1b[2J');");
        QCOMPARE(finished.out, "console,decodeURI,decodeURIComponent,encodeURI,encodeURIComponent,escape,eval,isFinite,"
                               "isNaN,jit,parseFloat,parseInt,print,undefined,unescape\n"
                               "undefined undefined undefined \\u001b[2J\n");
    }

    void followsAGrowingLogToTheSameResult()
    {
        const Workspace folder;
        const auto whole = readFile(sampleLog(17));
        folder.write("count.js",
                     "let n = 0, c = 0; print('ready'); jit.attach({}, { event() { n++; }, installed() { c++; } });"
                     "jit.onEnd(() => print(n, c));");
        QFile log(folder.write("run.log", whole.left(whole.size() - 40'000)));
        QProcess process;
        process.start(JITLENS_PROGRAM, {"run", folder.path("count.js"), log.fileName(), "--follow"});
        QVERIFY(process.waitForReadyRead(60'000) && log.open(QIODevice::Append));
        log.write(whole.right(40'000));
        log.close();
        QVERIFY(process.waitForFinished(60'000));
        QCOMPARE(process.readAll(), folder.jitlens({"run", "count.js", sampleLog(17)}).out);
    }

    void anInterruptEndsTheFollowingWithTheResult()
    {
        const Workspace folder;
        folder.write("my.js", "print({ ready: true }); jit.onEnd(() => print('end'));");
        QProcess process;
        process.start(JITLENS_PROGRAM, {"run", folder.path("my.js"),
                                        folder.write("run.log", readFile(sampleLog(17)).left(20'000)), "--follow"});
        QVERIFY(process.waitForReadyRead(60'000));
        folder.run("sh", {"-c", "kill -INT " + QString::number(process.processId())});
        QVERIFY(process.waitForFinished(60'000));
        QCOMPARE(process.readAll(), "{\"ready\":true}\nend\n");
    }

    void thePageShowsOutputAndTablesThatLeadToCode()
    {
        const Workspace folder;
        WindowDriver user;
        user.open(sampleLog(17));
        user.find<QLineEdit>("filter").setText("Tour::score compile-id:92");
        startScript(user,
                    folder.write("my.js",
                                 "const rows = []; jit.attach({ kinds: 'inline_fail' }, { event: e => "
                                 "rows.push(e) }); jit.onEnd(() => { print('<b>done'); jit.table('Mine', rows); });"));
        VERIFY_SOON(user.find<QPushButton>("runScript").isEnabled());
        QCOMPARE(user.find<QPlainTextEdit>("scriptOutput").toPlainText(), "<b>done\n");
        QTableView& rows = user.find<ScriptsPage>().findChild<TableView*>()->rows();
        QCOMPARE(rows.model()->rowCount(), 1);
        user.click(rows, rows.model()->index(0, 0));
        user.press(Qt::Key_Return);
        QVERIFY(user.bytecode().isVisible());
        VERIFY_CONTAINS(user.currentRow(), "invokestatic Hash.scramble");
        user.find<QAction>("back").trigger();
        QVERIFY(rows.isVisible());
    }

    void thePageStopsAScriptThatNeverEnds()
    {
        const Workspace folder;
        WindowDriver user;
        user.open(sampleLog(17));
        startScript(
            user,
            folder.write("my.js", "jit.attach({}, { event() { for (;;) try { print('again'); } catch (e) {} } });"));
        VERIFY_SOON(user.find<QPlainTextEdit>("scriptOutput").toPlainText().contains("again"));
        user.find<QPushButton>("stopScript").click();
        COMPARE_SOON(user.find<QLabel>("scriptStatus").text(), "Stopped");
    }

    void thePageFollowsUntilTheUserFinishes()
    {
        const Workspace folder;
        const auto whole = readFile(sampleLog(17));
        QFile log(folder.write("run.log", whole.left(whole.indexOf("<nmethod"))));
        WindowDriver user;
        user.open(log.fileName());
        startScript(user,
                    folder.write("my.js",
                                 "jit.attach({}, { installed(c) { print('new'); } }); jit.onEnd(() => print('end'));"));
        COMPARE_SOON(user.find<QPushButton>("stopScript").text(), "Finish");
        QVERIFY(log.open(QIODevice::Append));
        log.write(whole.mid(log.size(), 2000));
        log.close();
        const auto output = [&] { return user.find<QPlainTextEdit>("scriptOutput").toPlainText(); };
        VERIFY_SOON(output().contains("new") && user.find<QPushButton>("stopScript").text() == "Finish");
        user.find<QPushButton>("stopScript").click();
        VERIFY_SOON(output().endsWith("end\n"));
    }
};

JITLENS_TEST(ScriptsTest)
#include "scripts_test.moc"
#include "views/export/json_output.h"
