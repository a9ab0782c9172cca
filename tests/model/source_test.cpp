#include "model/source/source_listing.h"
#include "model/source/source_map.h"
#include "parsers/source/source_path.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"

#include <QStringEncoder>

using namespace jitlens;
using namespace jitlens::test;

namespace {

QByteArray tourSource()
{
    return readFile(sourcePath("sample-logs/src/demo/Tour.java"));
}

// Tour.score, with this text as the only source there is.
SourceListing scoreWith(OpenLog& open, const QByteArray& text)
{
    const Workspace folder;
    folder.write("demo/Tour.java", text);
    SourcePath sources({folder.path()}, {});
    return sourceListing(*open.log, std::make_shared<Listing>(open.listing("Tour::score")), sources);
}

QString summaryOf(const SourceListing& source)
{
    QString text;
    for (const auto& [number, line] : source.lines) {
        for (const Annotation& annotation : line.annotations)
            text += q(source.file->lines[number - 1]).trimmed() + " // " + q(annotation.text()) + u'\n';
    }
    return text;
}

// "k:class l:1": each token with its kind's initial.
QString tokensOf(const QString& text, std::string_view fileName)
{
    std::vector<std::string> lines;
    for (const auto& line : text.split(u'\n'))
        lines.push_back(line.toStdString());
    const auto tokens = highlight(lines, fileName);
    QStringList words;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        for (const Token& token : tokens[i])
            words +=
                QString(u"klca"[toIndex(token.kind)]) + u':' + q(lines[i].substr(token.start, token.end - token.start));
    }
    return words.join(u' ');
}

} // namespace

class SourceTest : public QObject
{
    Q_OBJECT

private slots:
    void findsSourceNextToTheClasses_data()
    {
        QTest::addColumn<QString>("classFile");
        QTest::addColumn<QString>("source");
        const auto row = [](const char* name, const char* classFile, const char* source) {
            QTest::newRow(name) << classFile << source;
        };
        row("javac", "p/a/b/C.class", "p/a/b/C.java");
        row("Maven", "p/target/classes/a/b/C.class", "p/src/main/java/a/b/C.java");
        row("Maven jar", "p/target/p.jar!/a/b/C.class", "p/src/main/java/a/b/C.java");
        row("Gradle", "p/build/classes/java/test/a/b/C.class", "p/src/test/java/a/b/C.java");
        row("Kotlin", "p/build/classes/kotlin/main/a/b/C.class", "p/src/main/kotlin/b/C.kt");
        row("sbt", "p/target/scala-2.13/classes/a/b/C.class", "p/src/main/scala/C.scala");
        row("repository", "m2/x/1/x-1.jar!/a/b/C.class", "m2/x/1/x-1-sources.jar!/a/b/C.java");
        row("Gradle's cache", "files-2.1/x/1/aa/x-1.jar!/a/b/C.class", "files-2.1/x/1/bb/x-1-sources.jar!/a/b/C.java");
        row("JDK", "jdk/lib/modules!/m/a/b/C.class", "jdk/lib/src.zip!/m/a/b/C.java");
    }

    void findsSourceNextToTheClasses()
    {
        QFETCH(QString, classFile);
        QFETCH(QString, source);
        const Workspace folder;
        const QByteArray text = "package a.b;\nclass C {}\n";
        folder.write("jdk/release", "JAVA_VERSION=\"17.0.1\"\n");
        folder.write(classFile.section("!/", 0, 0), "");
        folder.write(source.section("!/", 0, 0),
                     source.contains("!/") ? zipOf({{source.section("!/", 1), text}}) : text);
        const auto found = SourcePath({}, {}).find("a.b.C", source.section(u'/', -1).toStdString(),
                                                   folder.path(classFile).toStdString());
        QVERIFY2(found.file, found.problem.c_str());
        QCOMPARE(q(found.file->origin), folder.path(source));
    }

    void saysWhyThereIsNoSource()
    {
        const Workspace folder;
        const auto origin = folder.write("classes/a/C.class", "").toStdString();
        const auto problem = [&](const QStringList& places, const char* fileName = "C.java") {
            return q(SourcePath(places, {}).find("a.C", fileName, origin).problem);
        };
        folder.write("src/C.java", "package another;\nclass C {}\n");
        VERIFY_CONTAINS(problem({}), "C.java was not found");
        VERIFY_CONTAINS(problem({folder.path("nowhere")}), "nowhere does not exist");
        VERIFY_CONTAINS(problem({folder.write("bad-sources.jar", "PK")}), "bad-sources.jar cannot be read");
        folder.write("classes/a/up/D.java", "package a;\n");
        VERIFY_CONTAINS(problem({}, "up/D.java"), "D.java was not found");
    }

    void linesCarryTheirDecisions()
    {
        OpenLog open(sampleLog(17));
        const auto summary = summaryOf(scoreWith(open, tourSource()));
        VERIFY_CONTAINS(summary, "score += distance(round, 3); // inlined Tour.distance");
        VERIFY_CONTAINS(summary, "int hash = Hash.scramble(round); // not inlined");
        VERIFY_CONTAINS(summary, "if (round % 8 != 0) { // true 87%");

        QStringEncoder utf16(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom);
        for (const QByteArray& saved : {QByteArray("\xef\xbb\xbf" + tourSource().replace("\n", "\r\n")),
                                        tourSource().replace("One small", "Caf\xe9"), tourSource().trimmed(),
                                        QByteArray(utf16(QString(tourSource())))})
            QCOMPARE(summaryOf(scoreWith(open, saved)), summary);
    }

    void changedSourceIsNeverMarked()
    {
        OpenLog open(sampleLog(17));
        for (const auto& [text, sign] :
             {std::pair(QByteArray("// A new first line.\n" + tourSource()), "the class calls totalArea on line 63"),
              std::pair(tourSource().left(400), "the class has code on line 63")}) {
            const auto source = scoreWith(open, text);
            QVERIFY(source.lines.empty());
            VERIFY_CONTAINS(q(source.notices.at(0).text), sign);
        }
    }

    void tellsMovedCallsFromImplicitOnes()
    {
        const auto jdks = anyJdksFrom(21);
        if (jdks.empty())
            QSKIP("Record patterns need JDK 21 or later.");
        const QByteArray text = "/* header */ package p; public class R { record Circle(int radius) {}\n"
                                "static int a(int x) { return x; }\n"
                                "static int call(int x) { return a(x); }\n"
                                "static int area(Object o) { return o instanceof Circle(int r) ? r : 0; }\n"
                                "public static void main(String[] s) { for (int i = 0; i < 9000; i++)\n"
                                "call(area(new Circle(i))); } }\n";
        const Workspace folder;
        folder.compile(jdks.back(), "R", text);
        OpenLog open(folder.record(jdks.back(), {"-Xbatch", "-cp", "classes", "p.R"}));
        const auto isMarked = [&](const char* method, const QByteArray& saved) {
            SourcePath sources({folder.write("elsewhere/R.java", saved)}, {});
            return !sourceListing(*open.log, std::make_shared<Listing>(open.listing(method)), sources).lines.empty();
        };
        QVERIFY(isMarked("R::area", text));
        QVERIFY(isMarked("R::call", text));
        QVERIFY(!isMarked("R::call", "// one more line\n" + text));
    }

    void kotlinsInlineLinesLeadToTheirCall()
    {
        const SourceMap map("SMAP\nMain.kt\nKotlin\n*S Kotlin\n*F\n+ 1 Main.kt\nMainKt\n+ 2 Util.kt\nUtilKt\n*L\n"
                            "1#1,20:1\n7#2,3:21\n*E\n*S KotlinDebug\n*F\n+ 1 Main.kt\nMainKt\n*L\n5#1,3:21\n*E\n");
        QCOMPARE(map.find(20).file, "");
        QCOMPARE(map.find(22).file, "Util.kt");
        QCOMPARE(map.find(22).callLine, 5);
        QCOMPARE(map.find(24).file, "");
    }

    void highlightsEachLanguage()
    {
        QCOMPARE(tokensOf("@Override int val = 0x1F; // \"a\"\n/* if\n*/ \"b\\\"//\" '\"'", "A.java"),
                 "a:@Override k:int l:0x1F c:// \"a\" c:/* if c:*/ l:\"b\\\"//\" l:'\"'");
        QCOMPARE(tokensOf("fun int() /* /* */ if */ = \"\"\"a\nb\\\"\"\" as", "A.kt"),
                 "k:fun c:/* /* */ if */ l:\"\"\"a l:b\\\"\"\" k:as");
        QCOMPARE(tokensOf("def fun = 'name match", "A.scala"), "k:def k:match");
        QCOMPARE(tokensOf("(if 1)", "a.clj"), "");
    }
};

JITLENS_TEST(SourceTest)
#include "source_test.moc"
