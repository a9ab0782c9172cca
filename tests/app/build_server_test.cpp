#include "tests/support/registry.h"
#include "tests/support/tour_project.h"
#include "views/export/json_output.h"

#include <QTextDocument>

using namespace jitlens;
using namespace jitlens::test;

// SARIF and Markdown.
class BuildServerTest : public QObject
{
    Q_OBJECT

    std::optional<TourProject> m_project;

    // "rule uri:line" for each result. The command runs in a subfolder.
    QStringList results(const QStringList& arguments) const
    {
        const auto run = m_project->run("env", QStringList{"-C", "the core", JITLENS_PROGRAM} + arguments
                                                   + QStringList{"--format", "sarif"});
        const Json sarif = Json::parse(run.out.toStdString()).at("runs").at(0);
        QStringList all;
        for (const Json& result : sarif.at("results")) {
            const Json place = result.at("locations").at(0).at("physicalLocation");
            all += q(sarif["tool"]["driver"]["rules"].at(result.value("ruleIndex", 0)).value("id", "") + ' '
                     + place["artifactLocation"].value("uri", ""))
                   + u':' + QString::number(place.value("/region/startLine"_json_pointer, 0));
        }
        return all;
    }

    QString at(const QByteArray& text) const
    {
        return " the%20core/src/main/java/demo/Tour.java:" + QString::number(m_project->lineWith(text));
    }

private slots:
    void initTestCase()
    {
        m_project.emplace();
        m_project->recordAs("old.log");
        m_project->recordAs("new.log",
                            {"-XX:CompileCommand=dontinline,demo.Tour::distance", "-Dnote=|`<b>*[a](b)@you#1"});
    }

    void resultsAreOnTheRepositorysLines()
    {
        VERIFY_CONTAINS(results({"findings", "../old.log", "--all"}).join(u'\n'),
                        "callee_too_big" + at("Hash.scramble(round)"));
        QCOMPARE(results({"check", "../old.log", "--in", "score", "--inlined", "distance"}), QStringList());
        for (const QString jvm : {"Tour", "all"}) {
            VERIFY_CONTAINS(results({"check", "../new.log", "--jvm", jvm, "--baseline", "../old.log"}).join(u'\n'),
                            "check/baseline" + at("distance(round, 3)"));
        }
        // The allocation is the JDK's, inlined there.
        QCOMPARE(results({"check", "../old.log", "--in", "Tour::label", "--no-allocation"}).value(0),
                 "check/no-allocation" + at("new StringBuilder()"));
        QCOMPARE(results({"check", "../old.log", "--in", "Tour::none", "--compiled"}),
                 QStringList{"check/compiled old.log:0"});
    }

    void aLineFollowsLaterEdits()
    {
        m_project->write(TourProject::Source, "// A new first line\n" + m_project->source());
        QCOMPARE(results({"check", "../old.log", "--in", "score", "--inlined", "scramble"}).value(0),
                 "check/inlined" + at("Hash.scramble(round)"));
    }

    void markdownShowsTheLogsTextAsText()
    {
        QCOMPARE(m_project->jitlens({"diff", "old.log", "new.log", "-o", "comment.md"}).status, 0);
        QTextDocument rendered;
        rendered.setMarkdown(readFile(m_project->path("comment.md")));
        QVERIFY(rendered.toHtml().contains("<table"));
        QVERIFY(!rendered.toHtml().contains("<a "));
        const QString text = rendered.toPlainText().remove(QChar(0x200b));
        VERIFY_CONTAINS(text, "inline lost: Tour.distance");
        VERIFY_CONTAINS(text, "Tour.score(Shape[], int)");
        VERIFY_CONTAINS(text, "|`<b>*[a](b)@you#1");
    }
};

JITLENS_TEST(BuildServerTest)
#include "build_server_test.moc"
