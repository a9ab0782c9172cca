#include "tests/support/conversation.h"
#include "tests/support/registry.h"
#include "tests/support/tour_project.h"

#include <QDateTime>
#include <QUrl>

using namespace jitlens;
using namespace jitlens::test;

class LspTest : public QObject
{
    Q_OBJECT

    std::optional<TourProject> m_project;
    std::optional<Conversation> m_server;

    std::string uri() const
    {
        return QUrl::fromLocalFile(m_project->path(TourProject::Source)).toEncoded().toStdString();
    }

    void start(const QStringList& arguments = {})
    {
        m_server.emplace(*m_project, JITLENS_PROGRAM, QStringList{"lsp"} + arguments, Conversation::Framing::Headers);
        m_server->ask("initialize",
                      {{"rootUri", QUrl::fromLocalFile(m_project->path()).toString().toStdString()},
                       {"capabilities", Json::parse(R"({"workspace": {"inlayHint": {"refreshSupport": true}}})")}});
        m_server->notify("initialized");
        m_server->notify("textDocument/didOpen",
                         {{"textDocument", {{"uri", uri()}, {"text", m_project->source().toStdString()}}}});
    }

    void type(const QByteArray& text)
    {
        m_server->notify("textDocument/didChange", {{"textDocument", {{"uri", uri()}}},
                                                    {"contentChanges", Json::array({{{"text", text.toStdString()}}})}});
    }

    // By their lines, from 1.
    QMap<int, QString> hints()
    {
        const Json range{{"start", {{"line", 0}, {"character", 0}}}, {"end", {{"line", 1000}, {"character", 0}}}};
        const Json answer =
            m_server->ask("textDocument/inlayHint", {{"textDocument", {{"uri", uri()}}}, {"range", range}});
        QMap<int, QString> byLine;
        for (const Json& hint : answer.at("result"))
            byLine[hint["position"].value("line", 0) + 1] = q(hint.value("label", ""));
        return byLine;
    }

    int lineOfDiagnostic(const char* rule)
    {
        const Json message = m_server->await("textDocument/publishDiagnostics");
        for (const Json& each : message["params"]["diagnostics"]) {
            if (each["code"] == rule)
                return each["range"]["start"].value("line", 0) + 1;
        }
        return 0;
    }

private slots:
    void init() { m_project.emplace(); }
    void cleanup() { m_server.reset(); }

    void notesFollowTheirLinesAndLeaveEditedOnes()
    {
        m_project->recordAs("build/jit/tour.log");
        start();
        const int refused = m_project->lineWith("Hash.scramble(round)");
        const int inlined = m_project->lineWith("distance(round, 3)");
        QCOMPARE(lineOfDiagnostic("callee_too_big"), refused);
        VERIFY_CONTAINS(hints()[refused], "not inlined Hash.scramble");
        VERIFY_CONTAINS(hints()[inlined], "inlined Tour.distance");
        VERIFY_CONTAINS(hints()[m_project->lineWith("for (Shape shape")], "scalar");
        const Json hover =
            m_server->ask("textDocument/hover", {{"textDocument", {{"uri", uri()}}},
                                                 {"position", {{"line", refused - 1}, {"character", 12}}}});
        VERIFY_CONTAINS(q(hover["result"]["contents"].value("value", "")), "FreqInlineSize is 325");

        type("// Two more\r\n// lines\r\n"
             + m_project->source().replace("distance(round, 3)", "distance(round, 4)").replace("\n", "\r\n"));
        QCOMPARE(lineOfDiagnostic("callee_too_big"), refused + 2);
        VERIFY_CONTAINS(hints()[refused + 2], "not inlined Hash.scramble");
        QVERIFY(!hints().contains(inlined + 2));
        type(m_project->source().replace("scramble(round)", "scramble(-round)"));
        QCOMPARE(lineOfDiagnostic("callee_too_big"), 0);
        for (const QByteArray& gone :
             {m_project->source().replace(" score(Shape", " other(Shape"),
              m_project->source().replace("    static double score(", "/*\n    static double score("), QByteArray()}) {
            type(gone);
            QCOMPARE(lineOfDiagnostic("callee_too_big"), 0);
            QVERIFY(!hints().contains(refused) && !hints().contains(refused + 1));
        }
        type(m_project->source());
        QCOMPARE(lineOfDiagnostic("callee_too_big"), refused);

        QVERIFY(m_server->ask("shutdown").contains("result"));
        m_server->notify("exit");
        QCOMPARE(m_server->finish(), 0);
    }

    void picksUpEachNewRecording()
    {
        start();
        QVERIFY(hints().isEmpty());
        const int line = m_project->lineWith("distance(round, 3)");
        m_project->recordAs("jit-1.log");
        VERIFY_SOON(hints()[line].contains("inlined Tour.distance"));
        m_server->await("workspace/inlayHint/refresh");
        m_project->recordAs("jit-2.log", {"-XX:CompileCommand=dontinline,demo.Tour::distance"});
        VERIFY_SOON(hints()[line].contains("not inlined Tour.distance"));
    }

    void aFileSavedAfterAPlainLogIsQuiet()
    {
        const auto log = m_project->record(jdksFrom(RequiredJdk).front(),
                                           {"-Xbatch", "-cp", "the core/target/classes", "demo.Tour"});
        start({log});
        VERIFY_CONTAINS(hints()[m_project->lineWith("Hash.scramble(round)")], "not inlined");
        QFile source(m_project->path(TourProject::Source));
        QVERIFY(source.open(QIODevice::ReadWrite));
        QVERIFY(source.setFileTime(QDateTime::currentDateTime().addSecs(60), QFile::FileModificationTime));
        start({log});
        QVERIFY(hints().isEmpty());
        VERIFY_CONTAINS(q(m_server->await("window/showMessage").dump()), "Tour.java has changed");
    }

    void survivesBadMessages()
    {
        start();
        m_server->sendRaw("nonsense\r\n\r\nContent-Length: -5\r\n\r\n");
        m_server->sendRaw("Content-Length: 3\r\n\r\n{\"too\": \"short\"}");
        m_server->sendText(QByteArray(17 << 20, 'x'));
        m_server->notify("textDocument/didChange",
                         {{"textDocument", {{"uri", uri()}}}, {"contentChanges", Json::array()}});
        m_server->notify("textDocument/didOpen", 7);
        QCOMPARE(m_server->ask("textDocument/hover")["error"].value("code", 0), -32602);
        QCOMPARE(m_server->ask("textDocument/rename")["error"].value("code", 0), -32601);
        QVERIFY(
            m_server->ask("textDocument/hover", {{"textDocument", {{"uri", uri()}}}, {"position", {{"line", 1e30}}}})
                .at("result")
                .is_null());
        QCOMPARE(std::ranges::count_if(m_server->unasked, [](const Json& each) { return each.contains("error"); }), 2);
        QCOMPARE(m_server->finish(), 1);
    }
};

JITLENS_TEST(LspTest)
#include "lsp_test.moc"
