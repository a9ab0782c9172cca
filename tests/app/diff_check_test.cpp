#include "model/compare/alignment.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QXmlStreamReader>

using namespace jitlens;
using namespace jitlens::test;

// The diff and check commands, on runs of a program whose edits have known effects.
class DiffCheckTest : public QObject
{
    Q_OBJECT

    Workspace m_folder;
    Jdk m_jdk;

    void compile(const QStringList& edits, const QList<std::pair<QByteArray, QByteArray>>& replacements = {}) const
    {
        auto source = readFile(sourcePath("tests/fixtures/java/Edited.java"));
        for (const auto& [before, after] : replacements)
            source.replace(before, after);
        for (const auto& edit : edits) {
            source.replace("//" + edit.toUtf8() + ' ', "");
            source.replace("/*" + edit.toUtf8() + "*/", QByteArray("value ^= value >>> 7;").repeated(60));
        }
        m_folder.compile(m_jdk, "Edited", source);
    }

    // What it printed. It throws unless the command succeeds, since a crash must not read as "no changes".
    QString succeed(const QStringList& arguments) const
    {
        const Finished run = m_folder.jitlens(arguments);
        if (run.status != 0)
            throw std::runtime_error(QStringLiteral("%1 gave status %2: %3")
                                         .arg(arguments.join(u' '), QString::number(run.status), run.err)
                                         .toStdString());
        return run.out;
    }

    void record(const QString& log, const QStringList& flags = {}) const
    {
        succeed(
            QStringList{"record", "--force", "-o", log, m_jdk.home + "/bin/java", "-Xbatch", "-cp", "classes"} + flags
            << "Edited");
    }

    // With no copy of its classes.
    void recordPlain(const QString& log) const
    {
        m_folder.write(log, readFile(m_folder.record(m_jdk, {"-Xbatch", "-cp", "classes", "Edited"})));
    }

    QJsonValue diff(const QStringList& arguments) const
    {
        const auto json =
            QJsonDocument::fromJson(succeed(QStringList{"diff", "--format", "json"} + arguments).toUtf8());
        if (!json["changes"].isArray())
            throw std::runtime_error("diff printed no list of changes");
        return json.object();
    }

    // "inline_lost hot step", sorted; changes of code size are left out.
    QStringList changes(const QStringList& arguments) const
    {
        const auto name = [](const QJsonValue& method) {
            return method.toString().section("::", 1).section(u'(', 0, 0);
        };
        QStringList lines;
        for (const QJsonValue change : diff(arguments)["changes"].toArray()) {
            if (change["effect"] != "neutral")
                lines += (change["change"].toString() + u' ' + name(change["method"]) + u' ' + name(change["callee"]))
                             .trimmed();
        }
        lines.sort();
        return lines;
    }

    int bciFromJavap(const QString& method, const QString& instruction) const
    {
        const auto code =
            m_folder.tool(m_jdk, "javap", {"-c", "-p", "-cp", "classes", "Edited"}).section(u' ' + method + u'(', 1);
        return QRegularExpression(R"((\d+): .*)" + instruction).match(code).captured(1).toInt();
    }

    // "pass", or what it printed.
    QString check(const QString& arguments) const
    {
        const auto run = m_folder.jitlens(("check " + arguments).split(u' '));
        if (run.status == 0)
            return "pass";
        if (run.status == 1)
            return run.out;
        if (run.status == 2)
            return "unusable: " + run.err;
        throw std::runtime_error(("check " + arguments + " crashed: " + run.err).toStdString());
    }

private slots:
    // The logs that several tests read. A test that records more compiles the classes for it first.
    void initTestCase()
    {
        init();
        compile({});
        record("base.log");
        recordPlain("plain.log");
        record("flags.log", {"-XX:DisableIntrinsic=_bitCount_i", "-Dkinds=3", "-DnegativeFrom=20000"});
        record("short.log", {"-Drounds=3000"});
        compile({"grow", "move"});
        record("grown.log");
        compile({"escape", "move"});
        record("escape.log");
    }

    void init() { m_jdk = jdksFrom(8).back(); }

    void aGrownCalleeComesFirstAndFailsTheBaseline()
    {
        for (const Jdk& jdk : jdksFrom(8)) {
            m_jdk = jdk;
            compile({});
            const int oldBci = bciFromJavap("hot", "Method step");
            record("own-base.log");
            recordPlain("own-plain.log");
            compile({"grow", "move"});
            const int newBci = bciFromJavap("hot", "Method step");
            QVERIFY(newBci > oldBci);
            record("own-grown.log");

            // The plain log's classes are gone, so its sites are matched by callee and order alone.
            for (const QString base : {"own-base.log", "own-plain.log"}) {
                const auto first = diff({base, "own-grown.log"})["changes"][0];
                QCOMPARE(first["change"], "inline_lost");
                QCOMPARE(first["method"], "Edited::hot(I)I");
                QCOMPARE(first["callee"], "Edited::step(I)I");
                QCOMPARE(first["reason"], "hot method too big");
                QCOMPARE(first["bci"], newBci);
                QCOMPARE(first["old"]["bci"], oldBci);
                VERIFY_CONTAINS(succeed({"diff", base, "own-grown.log"}).section(u'\n', 0, 0),
                                "inline lost: Edited.step at Edited.java:62 in Edited.hot(int)");

                VERIFY_CONTAINS(check("own-grown.log --baseline " + base),
                                QStringLiteral("bci %1 (was %2) [hot method too big]").arg(newBci).arg(oldBci));
            }
            QCOMPARE(changes({"own-grown.log", "own-base.log", "Edited::hot"}), QStringList{"inline_gained hot step"});
            QCOMPARE(check("own-grown.log --in allocate --baseline own-base.log"), "pass");

            // The lambda's class and its body both get new numbers.
            compile({"lambda", "swell"});
            record("lambda.log");
            QCOMPARE(changes({"own-plain.log", "lambda.log", "Edited::apply"}),
                     QStringList{"inline_lost lambda$main$1 next"});

            compile({});
            record("undone.log");
            QCOMPARE(check("undone.log --baseline own-base.log"), "pass");
            // JDK 11 resolves its modules at each start, in a random order, so its own code really differs.
            QCOMPARE(diff({"own-base.log", "undone.log", jdk.feature() == 11 ? "Edited" : "*"})["regressions"], 0);
            QCOMPARE(diff({"own-base.log", "undone.log"})["settings"], QJsonArray());
        }
    }

    void aSiteThatOneRunDidNotCompileIsNoChange()
    {
        compile({});
        record("negative.log", {"-DnegativeFrom=0"});
        QCOMPARE(changes({"negative.log", "base.log", "Edited::hot"}), QStringList());
        // seldom() and Pair's constructor, with Object's in it.
        QCOMPARE(diff({"negative.log", "base.log", "Edited::hot"})["calls"]["only_old"], 3);
        VERIFY_CONTAINS(succeed({"diff", "negative.log", "base.log", "Edited::hot"}),
                        "invokestatic Edited.seldom(int)                           ?");
    }

    void anOsrEntryThatOneRunOutgrewIsNoChange()
    {
        m_folder.compile(m_jdk, "WarmedUp", readFile(sourcePath("tests/fixtures/java/WarmedUp.java")));
        for (const QString sign : {"+", "-"}) {
            succeed({"record", "-o", "osr" + sign + ".log", m_jdk.home + "/bin/java", "-Xbatch",
                     "-XX:" + sign + "UseOnStackReplacement", "-XX:TypeProfileMajorReceiverPercent=100",
                     "-XX:CompileCommand=dontinline,WarmedUp::sum", "-cp", "classes", "WarmedUp"});
        }
        VERIFY_CONTAINS(succeed({"events", "osr+.log", "--method", "WarmedUp::sum", "--compiler", "c2"}),
                        "inline_success");
        QCOMPARE(changes({"osr+.log", "osr-.log", "WarmedUp::sum"}).filter("inline"), QStringList());
        QCOMPARE(changes({"osr-.log", "osr+.log", "WarmedUp::sum"}).filter("inline"), QStringList());
    }

    void aLoopWithAnEditedHeaderIsStillCompared()
    {
        auto source = readFile(sourcePath("tests/fixtures/java/WarmedUp.java"));
        const auto recordWithLoop = [&](const QString& log, const QByteArray& header) {
            m_folder.compile(m_jdk, "WarmedUp",
                             QByteArray(source).replace("do {", header + " {").replace("while (--times > 0);", ""));
            succeed({"record", "-o", log, m_jdk.home + "/bin/java", "-Xbatch",
                     "-XX:TypeProfileMajorReceiverPercent=100", "-XX:CompileCommand=dontinline,WarmedUp::sum", "-cp",
                     "classes", "WarmedUp"});
        };
        recordWithLoop("up.log", "for (int i = 0; i < times; i++)");
        source.replace("return 3;", "int n = 3;" + QByteArray("n ^= n >>> 7;").repeated(60) + "return n;");
        recordWithLoop("down.log", "for (int i = times; i > 0; i--)");

        // Only the OSR code ever inlined it.
        VERIFY_CONTAINS(check("down.log --baseline up.log"), "[hot method too big]");
        QCOMPARE(changes({"down.log", "up.log", "WarmedUp::sum"}).filter("inline"),
                 QStringList{"inline_gained sum sides"});
    }

    void findsEachKindOfChange()
    {
        QCOMPARE(changes({"base.log", "flags.log", "Edited"}),
                 (QStringList{"deopt_new hot", "inline_lost sides sides", "inline_lost sides sides",
                              "intrinsic_lost hot bitCount"}));
        const auto setting = diff({"base.log", "flags.log"})["settings"][0];
        QCOMPARE(setting["name"], "-Dkinds");
        QCOMPARE(setting["new"], "-Dkinds=3");

        QCOMPARE(changes({"base.log", "short.log", "Edited::hot"}), QStringList{"tier_lost hot"});

        compile({"escape", "move"});
        QCOMPARE(changes({"base.log", "escape.log", "allocate"}),
                 (QStringList{"elimination_lost allocate", "elimination_lost allocate"}));
        QCOMPARE(diff({"base.log", "escape.log", "allocate"})["changes"][2]["change"], "code_grew");
        const auto ofPair = [&](const QString& base) {
            const auto found = diff({base, "escape.log", "allocate"})["changes"];
            return found[found[0]["old"]["bci"] == 0 ? 0 : 1];
        };
        const int bci = bciFromJavap("allocate", "class Edited.Pair");
        QCOMPARE(ofPair("base.log")["bci"], bci);
        // Without the old class file, the new instruction can be unknown, but never wrong.
        QCOMPARE(ofPair("plain.log")["change"], "elimination_lost");
        QCOMPARE(ofPair("plain.log")["bci"].toInt(bci), bci);
    }

    void followsCodeThroughRefactorings()
    {
        const auto lost = [&](const QString& scope) {
            record("refactored.log");
            return changes({"base.log", "refactored.log", scope}).join(", ")
                   + (check("refactored.log --baseline base.log") == "pass" ? " (passes)" : "");
        };
        compile({"grow"}, {{"step(int value)", "step(int value, int unused)"},
                           {"step(value)", "step(value, 0)"},
                           {"hot(int value)", "hot(int value, int unused)"},
                           {"? -i : i)", "? -i : i, 0)"}});
        QCOMPARE(lost("Edited::hot"), "inline_lost hot step");
        compile({"swell"}, {{"value -> next(value) + 2", "value -> next(value) + args.length"}});
        QCOMPARE(lost("Edited::apply"), "inline_lost lambda$main$0 next");
        compile({"swell"}, {{"+ Integer.bitCount(value)", "+ Integer.bitCount(value) + next(value)"}});
        QCOMPARE(lost("Edited::hot"), "call_added hot next");

        compile({}, {{"/*grow*/", QByteArray("value ^= value >>> 7;").repeated(1200)}});
        QCOMPARE(lost("Edited::hot"), "inline_lost hot step");
        VERIFY_CONTAINS(check("refactored.log --in Edited::s* --compiled"),
                        "Edited.step(int) was not compiled: too huge");

        compile({}, {{"hot(int value) {",
                      "hot(int value, int unused) {" + QByteArray("value ^= value >>> 7;").repeated(1200)},
                     {"? -i : i)", "? -i : i, 0)"}});
        record("refactored.log");
        VERIFY_CONTAINS(check("refactored.log --baseline base.log"), "Edited.hot(int");

        // Here constructors are also compiled on their own, where nothing can be eliminated.
        compile({});
        record("untiered.log", {"-XX:-TieredCompilation"});
        QCOMPARE(check("untiered.log --baseline base.log"), "pass");
    }

    void comparesTwoCompilationsOfOneLog()
    {
        const auto events = succeed({"events", "base.log", "--method", "Edited::allocate", "--compiler", "c1"});
        const auto id =
            QString::number(QJsonDocument::fromJson(events.section(u'\n', 0, 0).toUtf8())["compile_id"].toInt());
        QStringList expected(3, "elimination_gained allocate");
        // Newer JDKs also eliminate the object that Triple's constructor makes.
        const QRegularExpression inACallee(R"(<eliminate_allocation .*\n<jvms .*\n<jvms )");
        if (QString::fromUtf8(readFile(m_folder.path("base.log"))).contains(inACallee))
            expected.prepend("elimination_gained <init>");
        QCOMPARE(changes({"base.log", "base.log", "--old-id", id}), expected);
        QCOMPARE(m_folder.jitlens({"diff", "base.log", "base.log", "sides", "--old-id", id}).status, 1);
        const auto text = succeed({"diff", "base.log", "base.log", "allocate", "--old-id", id});
        QVERIFY2(text.contains(QRegularExpression("Old: #" + id + R"( C1 tier 3 +\| New: #\d+ C2)")), qPrintable(text));
    }

    void htmlKeepsALogsTextAsText()
    {
        compile({});
        record("odd.log", {"-Dx=<script>alert(1)</script>"});
        const auto html = succeed({"diff", "odd.log", "grown.log", "--format", "html"});
        VERIFY_CONTAINS(html, "&lt;script&gt;alert");
        QVERIFY(!html.contains("<script>alert"));
        VERIFY_CONTAINS(html, "<b class=red>worse</b>");
        VERIFY_CONTAINS(html, "<b class=accent>added</b>");
    }

    void rulesPassAndFailWithTheirSites_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* arguments, const char* expected) {
            QTest::newRow(arguments) << arguments << expected;
        };
        row("base.log --in Edited::hot --compiled --tier 4 --inlined step --inlined Edited.small --max-deopts 0",
            "pass");
        row("base.log --in Edited::hot --intrinsic _bitCount_i --intrinsic Integer::bitCount", "pass");
        row("base.log --in allocate --eliminated Pair --eliminated int[]", "pass");
        row("base.log --in Edited::sides --inlined Square::sides --inlined Shape::sides", "pass");
        row("base.log --in Edited::apply --inlined next", "pass");
        row("short.log --in Edited::hot --compiled", "pass");
        row("short.log --in Edited::hot --tier 4", "ends in tier 3");
        row("short.log --in allocate --eliminated Pair", "Only C2 eliminates");
        row("short.log --baseline base.log", "lower tier: Edited.hot(int)");
        row("grown.log --in Edited::hot --inlined step", "hot method too big");
        row("flags.log --in Edited::sides --inlined Square::sides", "virtual call");
        row("flags.log --in Edited::sides --inlined Circle::sides", "virtual call");
        row("flags.log --in Edited::hot --intrinsic _bitCount_i", "no intrinsic is used");
        row("flags.log --in Edited::hot --max-deopts 0", "unstable_if, 1 time");
        row("flags.log --in Edited::hot --max-deopts 1", "pass");
        row("escape.log --in allocate --eliminated Pair", "stored in the static field kept");
        row("escape.log --in allocate --eliminated int[]", "allocated: int[]");
        row("base.log --in Edited::hot --inlined seldom", "no call to \"seldom\" that ran");
        row("base.log --in Edited::hot --eliminated Pair", "no allocation of Pair");
        row("base.log --in Edited::hot --intrinsic _min", "no intrinsic \"_min\"");
        row("base.log --in Edited::hto --max-deopts 5", "The nearest names are Edited.hot(int)");
        row("base.log --in Edited::hot", "unusable: jitlens: There is nothing to check");
        row("base.log --tier 5", "unusable");
        row("base.log --baseline none.log", "unusable");
    }

    void rulesPassAndFailWithTheirSites()
    {
        QFETCH(QString, arguments);
        QFETCH(QString, expected);
        const auto result = check(arguments);
        QCOMPARE(result == "pass", expected == "pass");
        VERIFY_CONTAINS(result, expected);
    }

    void nothingPassesForWantOfEvidence()
    {
        compile({});
        const auto whole = readFile(m_folder.path("base.log"));
        m_folder.write("cut.log", whole.left(whole.indexOf("</tty>")));
        m_folder.write(
            "printed.txt",
            m_folder.tool(m_jdk, "java", {"-Xbatch", "-XX:+PrintCompilation", "-cp", "classes", "Edited"}).toUtf8());
        record("interpreted.log", {"-Xint"});
        for (const QString log : {"cut.log", "printed.txt", "interpreted.log"}) {
            for (const auto* rule : {"--inlined step", "--eliminated Pair", "--intrinsic Integer::bitCount",
                                     "--max-deopts 9", "--baseline base.log"})
                QVERIFY2(check(log + " --in Edited::hot " + rule).startsWith("FAIL"), qPrintable(log + rule));
            VERIFY_CONTAINS(check("base.log --baseline " + log), "FAIL");
        }
        m_folder.write("late cut.log", whole.left(whole.lastIndexOf("<task ")));
        QCOMPARE(m_folder.jitlens({"check", "late cut.log", "--in", "Edited::hot", "--compiled"}).status, 1);
        record("excluded.log", {"-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,Edited::hot"});
        VERIFY_CONTAINS(check("excluded.log --baseline base.log"), "lower tier: Edited.hot(int) [excluded");
        record("idle.log", {"-Drounds=1"});
        VERIFY_CONTAINS(check("idle.log --baseline base.log"),
                        "Edited.hot(int) has code from C2 in the baseline and none");
        VERIFY_CONTAINS(check("base.log --baseline " + sampleLog(17)), "FAIL");
    }

    void junitHasACaseForEachRule()
    {
        QCOMPARE(check("grown.log --in Edited::hot --compiled --inlined step --inlined <init> -o result.xml"), "");
        QStringList elements;
        QXmlStreamReader xml(readFile(m_folder.path("result.xml")));
        while (!xml.atEnd()) {
            if (xml.readNext() == QXmlStreamReader::StartElement)
                elements += xml.name().toString() + xml.attributes().value("failures").toString()
                            + xml.attributes().value("name").toString().section(u' ', -1);
        }
        QVERIFY(!xml.hasError());
        QCOMPARE(elements, (QStringList{"testsuite2grown.log", "testcase--compiled", "system-out", "testcasestep",
                                        "failure", "testcase<init>", "failure"}));
    }

    void alignmentPrefersWeightToNumber()
    {
        using Pairs = std::vector<Both<int>>;
        using Items = std::vector<AlignedItem>;
        const AlignedItem load{"load"};
        const AlignedItem call{"call", 10};
        QCOMPARE(align({Items{load, load, call}, Items{call, load, load}}), (Pairs{{2, 0}}));
        QCOMPARE(align({Items{load, load}, Items{load, call, load, load}}), (Pairs{{0, 0}, {1, 3}}));
    }
};

JITLENS_TEST(DiffCheckTest)
#include "diff_check_test.moc"
