#include "model/log/method_history.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"

#include <QRegularExpression>

using namespace jitlens;
using namespace jitlens::test;

namespace {

constexpr auto Program = R"(public class App {
    static int left(int x) { return x + 1; }
    static int right(int x) { return x + 2; }
    static class Other { static int left(int x) { return x; } }
    static int hot(int x) { return BODY; }
    public static void main(String[] a) { int s = 0; for (int i = 0; i < 50_000; i++) s += hot(i); }
})";
constexpr auto Body = "x % 4 == 0 ? left(x) : x - 1";

} // namespace

class ListingTest : public QObject
{
    Q_OBJECT

    Workspace m_app;
    QString m_appLog;

    void compileApp(const QByteArray& body, const QString& into = "classes")
    {
        m_app.compile(jdksFrom(11).front(), "App", QByteArray(Program).replace("BODY", body), into);
    }

private slots:
    void initTestCase()
    {
        compileApp(Body);
        m_appLog = m_app.record(jdksFrom(11).front(), {"-Xbatch", "-cp", "classes", "App"});
    }

    // The answers follow from how Tour.java is written.
    void samplesNeedNoJdk_data()
    {
        QTest::addColumn<int>("jdk");
        for (const int jdk : {8, 11, 17, 21, 25})
            QTest::addRow("%d", jdk) << jdk;
    }

    void samplesNeedNoJdk()
    {
        QFETCH(int, jdk);
        const auto before = qgetenv("JITLENS_JDKS");
        qputenv("JITLENS_JDKS", ":");
        const Workspace elsewhere;
        auto text = readFile(sampleLog(jdk));
        OpenLog open(elsewhere.write(
            "a.log", text.replace("/opt/jdk-", "/gone/jdk-")
                         .replace("path=classes", "path=" + sourcePath("sample-logs/classes").toUtf8())));
        before.isEmpty() ? qunsetenv("JITLENS_JDKS") : qputenv("JITLENS_JDKS", before);

        const auto annotations = [&](const std::string& method) {
            const auto listing = open.listing(method);
            return listing.isFromClassFile() ? annotationsOf(*open.log, listing) : noticesOf(listing);
        };
        const auto hashBytes = open.listing("Hash::scramble").bytes;
        QVERIFY(hashBytes > 325);
        VERIFY_CONTAINS(
            annotations("Tour::score"),
            QStringLiteral("invokestatic: not inlined: %1 bytes, and FreqInlineSize is 325").arg(hashBytes));
        VERIFY_CONTAINS(annotations("Tour::score"), "invokestatic: intrinsic Math.max");
        VERIFY_CONTAINS(annotations("Tour::score"), "invokestatic: inlined Tour.totalArea");
        QVERIFY(annotations("Tour::score").contains(QRegularExpression("ifeq: taken 1[23]%")));
        VERIFY_CONTAINS(annotations("Tour::totalArea"), "invokeinterface: inlined Shape$Square.area");
        VERIFY_CONTAINS(annotations("Tour::totalCorners"), "invokeinterface: virtual call Shape$");
        VERIFY_CONTAINS(annotations("Tour::totalCorners"), "33%, others 33%");
        VERIFY_CONTAINS(annotations("Tour::distance"), "new: allocation eliminated: Point");
        VERIFY_CONTAINS(annotations("Tour::countTwice"), "monitorenter: lock eliminated: the object does not escape");
        VERIFY_CONTAINS(annotations("Tour::elementOrZero"), "iaload: hot throw: ArrayIndexOutOfBoundsException");
        VERIFY_CONTAINS(annotations("Tour::label"), "invokevirtual: call removed");
        VERIFY_CONTAINS(annotations("Tour::label"), "new: concatenation fused: 2 parts");
        VERIFY_CONTAINS(noticesOf(open.listing("java.lang.Object::<init>")), "is not on this machine");

        QString everyCopy;
        for (const auto& name :
             {MethodName{"demo.Tour", "totalArea", "([Ldemo/Shape;)D"}, MethodName{"demo.Counter", "add", "(I)I"}}) {
            for (const FrameRef frame : open.log->framesOf(*open.log->findMethod(name)))
                everyCopy += annotationsOf(*open.log, open.builder.build(frame));
        }
        QVERIFY(everyCopy.contains(QRegularExpression("invokeinterface: deoptimised.*another class")));
        VERIFY_CONTAINS(everyCopy, "entry: lock eliminated");
    }

    void staleClassIsNotAnnotated_data()
    {
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("difference");
        QTest::newRow("length") << QByteArray("x") << "has 2 bytes in the file and 17 in the log";
        QTest::newRow("opcode") << QByteArray("x % 4 != 0 ? left(x) : x - 1")
                                << "the log has ifne, but the file has ifeq";
        QTest::newRow("callee") << QByteArray("x % 4 == 0 ? right(x) : x - 1")
                                << "a call to App.left(int), but the file has invokestatic App.right(int)";
        QTest::newRow("callee's class") << QByteArray("x % 4 == 0 ? Other.left(x) : x - 1")
                                        << "the file has invokestatic App$Other.left(int)";
        QTest::newRow("branch target") << QByteArray("x % 4 == 0 ? -left(x) : -x") << "the log has a branch to 13";
    }

    void staleClassIsNotAnnotated()
    {
        QFETCH(QByteArray, body);
        QFETCH(QString, difference);
        compileApp(body);
        OpenLog open(m_appLog);
        const auto listing = open.listing("App::hot");
        QVERIFY(!listing.isFromClassFile());
        VERIFY_CONTAINS(noticesOf(listing), m_app.path("classes/App.class") + " does not match the log");
        VERIFY_CONTAINS(noticesOf(listing), difference);
        // The log's own instructions keep every annotation.
        VERIFY_CONTAINS(annotationsOf(*open.log, listing), "ifne: taken 75%");
        VERIFY_CONTAINS(annotationsOf(*open.log, listing), "invokestatic: inlined App.left");
    }

    void aVirtualCallToAnUnrelatedClassIsStale()
    {
        const QByteArray source =
            R"(public class V { static class A { int f() { return 1; } } static class B { int f() { return 2; } }
            static A a = new A(); static B b = new B(); static int hot() { return a.f(); } static int cold() { return 3; }
            public static void main(String[] x) { for (int i = 0; i < 50_000; i++) { hot(); cold(); } } })";
        const Workspace folder;
        const Jdk jdk = jdksFrom(11).front();
        folder.compile(jdk, "V", source);
        const auto log = folder.record(jdk, {"-Xbatch", "-cp", "classes", "V"});
        folder.compile(jdk, "V", QByteArray(source).replace("a.f()", "b.f()"));
        VERIFY_CONTAINS(noticesOf(OpenLog(log).listing("V::hot")),
                        "a call to V$A.f(), but the file has invokevirtual V$B.f()");
        folder.compile(jdk, "V", QByteArray(source).replace("cold", "cool"));
        VERIFY_CONTAINS(noticesOf(OpenLog(log).listing("V::hot")),
                        "is not the class as it ran: it has no method cold()");
    }

    void aRefusalForDepthGivesTheLevelThatPassedTheLimit()
    {
        const Workspace folder;
        OpenLog open(folder.record(jdksFrom(17).front(), {"-Xbatch", "-XX:MaxInlineLevel=1", "-cp",
                                                          sourcePath("sample-logs/classes"), "demo.Tour"}));
        QString all;
        for (const FrameRef frame : open.log->framesOf(*open.log->findMethod({"demo.Point", "<init>", "(II)V"})))
            all += annotationsOf(*open.log, open.builder.build(frame));
        VERIFY_CONTAINS(all, "the caller is inlined 2 levels deep, and MaxInlineLevel is 1");
    }

    void aMatchingCopyIsPreferredToAStaleOne()
    {
        compileApp("x");
        VERIFY_CONTAINS(noticesOf(OpenLog(m_appLog).listing("App::left")),
                        "is not the class as it ran: hot(int) has 2 bytes");
        compileApp(Body, "old");
        QCOMPARE(q(OpenLog(m_appLog, {.paths = {m_app.path("classes"), m_app.path("old")}}).listing("App::hot").origin),
                 m_app.path("old/App.class"));
    }

    void corruptAndMissingClassesSayWhy()
    {
        m_app.write("classes/App.class", readFile(m_app.path("classes/App.class")).left(100));
        VERIFY_CONTAINS(noticesOf(OpenLog(m_appLog).listing("App::hot")),
                        "App.class cannot be read: it ends in the middle");
        QVERIFY(QFile::remove(m_app.path("classes/App.class")));
        const auto listing = OpenLog(m_appLog).listing("App::hot");
        VERIFY_CONTAINS(noticesOf(listing), "No class file for App was found in " + m_app.path("classes"));
        QCOMPARE(listing.notices.back().kind, Notice::Kind::NeedsPath);
    }

    void sourceLaunchSaysWhy()
    {
        const Workspace folder;
        folder.write("App.java", QByteArray(Program).replace("BODY", Body).replace("50_000", "500_000_000"));
        OpenLog open(folder.record(jdksFrom(11).front(), {"App.java"}));
        VERIFY_CONTAINS(noticesOf(open.listing("App::main")), "started from its source file");
    }

    void lambdasAndUncompiledMethodsCanBeRead()
    {
        OpenLog open(sampleLog(21));
        const auto lambda = open.listing("Tour$$Lambda*::applyAsInt");
        VERIFY_CONTAINS(noticesOf(lambda), "generated this class");
        VERIFY_CONTAINS(annotationsOf(*open.log, lambda), "invokestatic: inlined lambda at Tour.java:75");
        const auto uncompiled = open.builder.build(MethodName{"demo.Point", "mirrored", "()Ldemo/Point;"});
        VERIFY_CONTAINS(noticesOf(uncompiled), "The log never names this method");
        QCOMPARE(q(uncompiled.lines.front().instruction.mnemonic()), "new");
    }

    void bestIsTheLastOfTheHighestTierAndNormalBeforeOsr()
    {
        const auto log = loadText(logText(
            "<nmethod compile_id='1' level='4' method='T m ()V'/><nmethod compile_id='2' level='4' method='T m ()V'/>"
            "<make_not_entrant compile_id='2'/><nmethod compile_id='3' level='3' method='T m ()V'/>"
            "<nmethod compile_id='4' compile_kind='osr' level='4' method='T m ()V'/>",
            "<task compile_id='5' method='T m ()V'><task_done success='0'/></task>"));
        QCOMPARE(log->compilation(*bestCompilation(*log, MethodId{0})).compileId, 2);
    }

    void graalIsListedWithANote()
    {
        const Workspace folder;
        OpenLog open(
            folder.write(
                "a.log",
                logText(
                    "<nmethod compile_id='1' compiler='jvmci' level='4' method='demo.Point length ()D' bytes='27'/>",
                    "<task compile_id='1' method='demo.Point length ()D' bytes='27'><task_done success='1'/></task>")),
            {.paths = {sourcePath("sample-logs/classes")}});
        const auto listing = open.listing("Point::length");
        VERIFY_CONTAINS(noticesOf(listing), "HotSpot's log has none of its decisions");
        QVERIFY2(listing.isFromClassFile(), qPrintable(noticesOf(listing)));
    }
};

JITLENS_TEST(ListingTest)
#include "listing_test.moc"
