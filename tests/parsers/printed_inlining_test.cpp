#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"

#include <QRegularExpression>

#include <set>

using namespace jitlens;
using namespace jitlens::test;

namespace {

// A verdict by its compilation, inline path and kind. The two logs name a callee differently when the call is bound to
// an override or goes through a method handle, but they agree on the methods that hold the sites.
std::string siteOfVerdict(const JitLog& log, const EventView& view)
{
    std::string text = std::to_string(view.compilation->compileId);
    for (const Site& site : view.path())
        text += ' ' + log.name(site.method).name + '@' + std::to_string(site.bci);
    return text + ' ' + log.name(view.site().method).name + '@' + std::to_string(view.event->bci) + ' '
           + std::string(EventKindNames[toIndex(view.event->kind)]);
}

std::set<std::string> verdictsIn(const JitLog& log, const std::function<bool(const EventView&)>& isWanted)
{
    std::set<std::string> verdicts;
    for (const Compilation& compilation : log.compilations()) {
        log.forEachEvent(log.idOf(compilation), [&](const EventView& view) {
            const EventKind kind = view.event->kind;
            if ((kind == EventKind::InlineSuccess || kind == EventKind::InlineFail || kind == EventKind::Intrinsic)
                && isWanted(view))
                verdicts.insert(siteOfVerdict(log, view));
        });
    }
    return verdicts;
}

constexpr auto TwoCalls = R"(
public class Two {
    static int big(int v) {
        for (int i = 0; i < 3; i++) v = v * 31 + (v >>> 7) ^ (v << 3) + i * 1001 - (v & 77777);
        return v;
    }
    static int small(int v) { return v + 1; }
    static long small(long v) { return v + 1; }
    static int both(int v) { return big(v) + small(v); }
    public static void main(String[] arguments) { for (int i = 0; i < 20000; i++) both(i); }
})";

QByteArray newCaseEachRound()
{
    QByteArray source = "public class Storm { static int pick(int v) { int r = 0;";
    for (int i = 1; i <= 8; ++i)
        source += "if (v == " + QByteArray::number(i) + ") r += 2;";
    return source + R"( return r; }
        public static void main(String[] arguments) {
            for (int round = 0; round < 9; round++) {
                for (int i = 0; i < 30000; i++) pick(0);
                for (int i = 0; i < 2000; i++) pick(round);
            }
        }})";
}

// What the JVM prints for the program, as a file.
QString printedBy(const Workspace& folder, const Jdk& jdk, const QStringList& arguments)
{
    const QStringList common{"-XX:+UnlockDiagnosticVMOptions", "-Xbatch", "-cp", "classes"};
    return folder.write("printed.txt", folder.tool(jdk, "java", common + arguments).toUtf8());
}

QByteArray wholeTree()
{
    const QByteArray blanks(30, ' ');
    return "    812  431       4       a.Sum::of (30 bytes)\n" + blanks
           + "@ 7   a.Shape::area (12 bytes)   inline (hot)\n" + blanks
           + "  @ 2   java.lang.Math::sqrt (5 bytes)   (intrinsic)\n" + blanks
           + "@ 20   a.Sum::add (400 bytes)   hot method too big\n";
}

QStringList eventsOfText(const QByteArray& text)
{
    const Workspace folder;
    return describeEvents(openRun(folder.write("excerpt", text))->log());
}

} // namespace

class PrintedInliningTest : public QObject
{
    Q_OBJECT

private slots:
    void everyPlacedDecisionIsInTheXml_data()
    {
        QTest::addColumn<QString>("home");
        QTest::addColumn<QStringList>("flags");
        QTest::addColumn<int>("leastPercent");
        const QStringList print{"-J-XX:+PrintCompilation", "-J-XX:+PrintInlining"};
        // Otherwise their number depends on the machine.
        const QStringList twoThreads{"-J-XX:CICompilerCount=2"};
        const QStringList xlog{"-J-Xlog:jit+compilation=debug,jit+inlining=debug"};
        for (const Jdk& jdk : jdksFrom(8)) {
            QTest::addRow("%d batch", jdk.feature()) << jdk.home << print + QStringList{"-J-Xbatch"} << 95;
            QTest::addRow("%d background", jdk.feature()) << jdk.home << print + twoThreads << 25;
            QTest::addRow("%d six threads", jdk.feature())
                << jdk.home << print + QStringList{"-J-XX:CICompilerCount=6"} << 25;
            if (jdk.feature() > 8)
                QTest::addRow("%d Xlog", jdk.feature()) << jdk.home << xlog + twoThreads << 25;
        }
    }

    void everyPlacedDecisionIsInTheXml()
    {
        QFETCH(QString, home);
        QFETCH(QStringList, flags);
        QFETCH(int, leastPercent);
        const Workspace folder;
        const auto output = folder.tool(*jdkAt(home), "javac", javacWithLog(*jdkAt(home), flags));
        const SharedRun xml = openRun(folder.path("run.log"));
        // With no JDK given, so that it has to be told by its methods' sizes.
        const SharedRun text = openRun(folder.write("printed.txt", output.toUtf8()));

        std::set<int> wholeTasks;
        for (const Compilation& each : xml->log().compilations()) {
            if (each.taskState == TaskState::Whole)
                wholeTasks.insert(each.compileId);
        }
        const auto isComparable = [&](const EventView& view) {
            return view.event->isFinal() && wholeTasks.contains(view.compilation->compileId);
        };
        const auto placed = verdictsIn(text->log(), isComparable);
        const auto logged = verdictsIn(xml->log(), [](const EventView&) { return true; });
        QStringList strays;
        for (const std::string& verdict : placed) {
            if (!logged.contains(verdict))
                strays += q(verdict);
        }
        // Two threads of one compiler can, by a rare chance, print lines that fit each other's trees.
        const int mostStrays = flags.contains("-J-XX:CICompilerCount=6") ? 5 : 0;
        QVERIFY2(strays.size() <= mostStrays, qPrintable(strays.join(u'\n')));

        const auto wanted = verdictsIn(xml->log(), isComparable);
        const auto found = std::ranges::count_if(wanted, [&](const auto& each) { return placed.contains(each); });
        qInfo() << "placed" << found << "of" << wanted.size() << "with" << strays.size() << "strays";
        QVERIFY(wanted.size() > 1000);
        QVERIFY(found * 100 >= std::ssize(wanted) * leastPercent);
    }

    void aVerdictStandsOnItsCall_data()
    {
        QTest::addColumn<QStringList>("flags");
        QTest::newRow("with compilations") << QStringList{"-XX:+PrintInlining", "-XX:+PrintCompilation"};
        QTest::newRow("alone") << QStringList{"-XX:+PrintInlining"};
        QTest::newRow("Xlog") << QStringList{"-Xlog:jit+compilation=debug,jit+inlining=debug"};
    }

    void aVerdictStandsOnItsCall()
    {
        QFETCH(QStringList, flags);
        for (const Jdk& jdk : jdksFrom(11)) {
            const Workspace folder;
            folder.compile(jdk, "Two", TwoCalls);
            const auto printed = printedBy(folder, jdk, flags + QStringList{"-XX:FreqInlineSize=38", "Two"});
            const RunAdditions classes{.paths = {folder.path("classes")}};
            OpenLog open(printed, classes);
            const QString annotations = annotationsOf(*open.log, open.listing("Two::both"));
            VERIFY_CONTAINS(annotations, "invokestatic: not inlined: hot method too big (40 bytes)");
            VERIFY_CONTAINS(annotations, "invokestatic: inlined Two.small");
            // Both overloads have four bytes.
            VERIFY_CONTAINS(folder.jitlens({"events", printed, "--classpath", "classes", "--compiler", "c2"}).out,
                            R"x("method":"Two::both(I)I","bci":5,"path":[],"callee":"Two::small(I)I")x");
            VERIFY_CONTAINS(folder.jitlens({"findings", printed, "--classpath", "classes"}).out,
                            "Two.big is too big to inline");
        }
    }

    void savedCopiesGiveTheSame()
    {
        const Workspace folder;
        const Jdk jdk = jdksFrom(8).front();
        folder.compile(jdk, "Two", TwoCalls);
        const auto printed = printedBy(folder, jdk, {"-XX:+PrintInlining", "-XX:+PrintCompilation", "Two"});
        const RunAdditions classes{.paths = {folder.path("classes"), jdk.home}};
        QCOMPARE(faultWithSavedCopies(printed, [&](const QString& copy) { return openRun(copy, classes); }), "");
    }

    void anExcerptOpensWithNoClassFiles()
    {
        const QByteArray tree = "    @ 7   a.Shape::area (12 bytes)   inline (hot)\n"
                                "     \\-> TypeProfile (90/100 counts) = a/Shape\n"
                                "      @ 2   java.lang.Math::sqrt (5 bytes)   (intrinsic)\n"
                                "    @ 20   a.Sum::add (400 bytes)   hot method too big\n";
        QCOMPARE(eventsOfText("   812  431       4       a.Sum::of (30 bytes)\n" + tree),
                 QStringList({"Sum.of@7 inline_success Shape.area for a.Shape inline (hot)",
                              "Sum.of@7>Shape.area@2 intrinsic Math.sqrt intrinsic",
                              "Sum.of@20 inline_fail Sum.add hot method too big"}));
        QCOMPARE(eventsOfText(tree).filter("unnamed.caller1@").size(), 3);
        // Either of the two could have printed it.
        QCOMPARE(eventsOfText("   812  431       4       a.Sum::of (30 bytes)\n"
                              "   812  432       4       a.Sum::all (30 bytes)\n"
                              + tree)
                     .filter("unnamed.caller1@")
                     .size(),
                 3);

        const Workspace folder;
        const auto receivers = folder.jitlens({"annotate", folder.write("excerpt", tree), "*::caller1"});
        VERIFY_CONTAINS(receivers.out, "inlined Shape.area (90%)");
        VERIFY_CONTAINS(receivers.err, "does not say which methods were compiled");
    }

    void aCopiedTextKeepsItsTree_data()
    {
        QTest::addColumn<QString>("pattern");
        QTest::addColumn<QString>("replacement");
        QTest::newRow("quoted") << "(?m)^(?=.)" << "> ";
        QTest::newRow("from a container") << "(?m)^(?=.)" << "app-1  | ";
        QTest::newRow("with a time") << "(?m)^(?=.)" << "2027-01-02T10:00:00.1234567Z ";
        QTest::newRow("with tabs") << "(?m)^ {24}" << "\t\t\t";
    }

    void aCopiedTextKeepsItsTree()
    {
        QFETCH(QString, pattern);
        QFETCH(QString, replacement);
        QCOMPARE(eventsOfText(wholeTree()).size(), 3);
        QCOMPARE(eventsOfText(QString(wholeTree()).replace(QRegularExpression(pattern), replacement).toUtf8()),
                 eventsOfText(wholeTree()));
    }

    void lostBlanksMoveNoCall()
    {
        QCOMPARE(eventsOfText(wholeTree().mid(wholeTree().indexOf('@'))).filter("@7>Shape.area@2").size(), 1);
        const QByteArray flat = QString(wholeTree()).remove(QRegularExpression("(?m)^ +")).toUtf8();
        QCOMPARE(eventsOfText(flat), QStringList{"Sum.of@7 inline_success Shape.area inline (hot)"});
        VERIFY_CONTAINS(Workspace().jitlens({"summary", "-"}, flat).err, "has lost its indentation");
    }

    void whatWasNotPrintedIsNotDenied()
    {
        const Workspace folder;
        const Jdk jdk = jdksFrom(RequiredJdk).front();
        folder.compile(jdk, "Two", TwoCalls);
        const auto printed =
            printedBy(folder, jdk,
                      {"-XX:+PrintCompilation", "-XX:CompileCommand=PrintInlining,java.lang.String::hashCode", "Two"});
        const QStringList check{"check", printed, "--classpath", "classes", "--in"};
        VERIFY_CONTAINS(folder.jitlens(check + QStringList{"Two::both", "--inlined", "Two::small"}).out, "cannot tell");
        VERIFY_CONTAINS(folder.jitlens(check + QStringList{"Two::big", "--no-allocation"}).out, "cannot tell");
        QVERIFY(!folder.jitlens({"report", "compilations", printed, "--format", "json"})
                     .out.contains(QRegularExpression("inlined_bytes\": ?0")));
    }

    void aFailureThatXlogOmitsIsInferred()
    {
        const Workspace folder;
        const Jdk jdk = jdksFrom(RequiredJdk).front();
        folder.compile(jdk, "Two", TwoCalls);
        const auto printed =
            printedBy(folder, jdk,
                      {"-Xlog:jit+compilation=debug", "-XX:MaxNodeLimit=1000", "-XX:NodeLimitFudgeFactor=400", "Two"});
        const auto check = folder.jitlens({"check", printed, "--in", "Two::big", "--tier", "4"});
        VERIFY_CONTAINS(check.out, "ends in tier 1");
        VERIFY_CONTAINS(check.err, "-Xlog does not say that a compilation failed");
    }

    void linesThatTwoThreadsShareAreLeftOut()
    {
        const QByteArray blanks(30, ' ');
        const QStringList events =
            eventsOfText("     20    1       3       a.B::first (50 bytes)\n" + blanks
                         + "@ 1   a.B::sure (5 bytes)   inline\n" + "     21    2       3       a.B::tiny (1 bytes)\n"
                         + "     21    3       3       a.B::small (1 bytes)\n" + blanks + "@ 9   a.B::one (5 bytes)"
                         + blanks + "@ 4   a.C::other (90 bytes)   inline\n" + "   callee is too large\n");
        QVERIFY2(events.filter("B.one").isEmpty() && events.filter("C.other").isEmpty(),
                 qPrintable(events.join(u'\n')));
    }

    void tier4CodeThatGoesWasDeoptimised()
    {
        const Workspace folder;
        const Jdk jdk = jdksFrom(RequiredJdk).front();
        folder.compile(jdk, "Storm", newCaseEachRound());
        const auto printed =
            printedBy(folder, jdk, {"-XX:+PrintCompilation", "-XX:CompileCommand=exclude,Storm::main", "Storm"});
        VERIFY_CONTAINS(folder.jitlens({"findings", printed}).out, "Its tier 4 code was retired 8 times in a row");
        QVERIFY(!folder.jitlens({"report", "story", printed}).out.contains(QRegularExpression("C2 .*replaced by")));
    }

    void printedCodeIsRead_data()
    {
        QTest::addColumn<QStringList>("flags");
        QTest::addColumn<QString>("file");
        const QStringList inXml{"-XX:+LogVMOutput", "-XX:LogFile=output.log"};
        QTest::newRow("text") << QStringList{"-XX:+PrintCompilation"} << "printed.txt";
        QTest::newRow("LogVMOutput") << inXml << "output.log";
        QTest::newRow("both") << inXml + QStringList{"-XX:+PrintCompilation"} << "output.log";
    }

    void printedCodeIsRead()
    {
        QFETCH(QStringList, flags);
        QFETCH(QString, file);
        for (const Jdk& jdk : jdksFrom(RequiredJdk)) {
            const Workspace folder;
            folder.compile(jdk, "Two", TwoCalls);
            printedBy(folder, jdk, flags + QStringList{"-XX:CompileCommand=print,Two::big", "Two"});
            const auto code = folder.jitlens({"asm", file, "Two::big"});
            VERIFY_CONTAINS(code.out, " C2");
            VERIFY_CONTAINS(code.out, "  ret");
            QVERIFY2(!code.err.contains("Two JVMs"), qPrintable(code.err));
        }
    }

    void aFullCodeCacheIsAFinding()
    {
        const Workspace folder;
        const auto java = jdksFrom(RequiredJdk).front().home + "/bin/java";
        const auto run = folder.run(java, {"-XX:+PrintCompilation", "-Xcomp", "-XX:ReservedCodeCacheSize=3m",
                                           "-XX:-UseCodeCacheFlushing", folder.write("Two.java", TwoCalls)});
        VERIFY_CONTAINS(run.out, "is full. Compiler has been disabled");
        VERIFY_CONTAINS(folder.jitlens({"findings", folder.write("printed.txt", run.out.toUtf8())}).out,
                        "1. The code cache was full");
    }
};

JITLENS_TEST(PrintedInliningTest)
#include "printed_inlining_test.moc"
