#include "tests/support/conversation.h"
#include "tests/support/registry.h"
#include "tests/support/tour_project.h"

using namespace jitlens;
using namespace jitlens::test;

class McpTest : public QObject
{
    Q_OBJECT

    std::optional<TourProject> m_project;
    std::optional<Conversation> m_server;

    QString call(const char* tool, const Json& arguments = Json::object())
    {
        const Json result = m_server->ask("tools/call", {{"name", tool}, {"arguments", arguments}}).at("result");
        return (result.at("isError") == true ? "ERROR " : "")
               + q(result.at("content").at(0).at("text").get<std::string>());
    }

    QString placeOf(const QByteArray& text) const
    {
        return m_project->path(TourProject::Source) + u':' + QString::number(m_project->lineWith(text));
    }

private slots:
    void initTestCase()
    {
        m_project.emplace();
        m_project->recordAs("old.log");
        m_project->recordAs("new.log", {"-XX:CompileCommand=dontinline,demo.Tour::distance"});
    }

    void init()
    {
        m_server.emplace(*m_project, JITLENS_PROGRAM, QStringList{"mcp", "old.log"}, Conversation::Framing::Lines);
        const Json greeting = m_server->ask("initialize", {{"protocolVersion", "2025-06-18"}})["result"];
        QCOMPARE(q(greeting.value("protocolVersion", "")), "2025-06-18");
        m_server->notify("notifications/initialized");
    }

    void cleanup() { QCOMPARE(m_server->finish(), 0); }

    void everyToolAnswersAndIsInTheManual()
    {
        const Json tools = m_server->ask("tools/list")["result"]["tools"];
        QVERIFY(!tools.empty());
        for (const Json& tool : tools) {
            const auto name = tool.value("name", "");
            Json arguments = Json::object();
            for (const Json& key : tool["inputSchema"].value("required", Json::array()))
                arguments[key.get<std::string>()] = key == "baseline" ? "new.log" : "Tour::score";
            const QString text = call(name.c_str(), arguments);
            QVERIFY2(!text.isEmpty() && !text.startsWith("ERROR"), qPrintable(text));
            VERIFY_CONTAINS(readFile(sourcePath("docs/coding-agents.md")), u'`' + q(name) + u'`');
        }
    }

    void answersNameTheUsersFileAndLine()
    {
        const QString refused = placeOf("Hash.scramble(round)");
        VERIFY_CONTAINS(call("inlining", {{"method", "Hash::scramble"}}),
                        refused + " in Tour.score(Shape[], int): not inlined");
        VERIFY_CONTAINS(call("explain_method", {{"method", "Tour.score"}}), refused);
        VERIFY_CONTAINS(call("inlining", {{"method", "distance"}, {"caller", "score"}}),
                        placeOf("distance(round, 3)") + " in Tour.score(Shape[], int): inlined");
        VERIFY_CONTAINS(call("deoptimisations", {{"method", "totalArea"}}), placeOf("sum += shape.area()"));
        VERIFY_CONTAINS(call("loops", {{"method", "totalCorners"}}),
                        placeOf("for (Shape shape : shapes) {\n            corners"));
        VERIFY_CONTAINS(call("allocations", {{"method", "distance"}}), placeOf("new Point(x, y)"));
        VERIFY_CONTAINS(call("what_changed", {{"baseline", "old.log"}, {"log", "new.log"}}),
                        placeOf("distance(round, 3)") + "  regression: inline lost");
    }

    void answersFollowAnEdit()
    {
        const Json question{{"method", "Hash::scramble"}};
        const QByteArray source = m_project->source();
        const int line = m_project->lineWith("Hash.scramble(round)");
        VERIFY_CONTAINS(call("inlining", question), QStringLiteral("Tour.java:%1 in").arg(line));
        m_project->write(TourProject::Source, "\n\n" + source);
        const QString answer = call("inlining", question);
        m_project->write(TourProject::Source, source);
        VERIFY_CONTAINS(answer, QStringLiteral("Tour.java:%1 (line %2 in the run)").arg(line + 2).arg(line));
    }

    void pagesHoldEachItemOnce()
    {
        m_project->recordAs("many.log", {"-XX:-TieredCompilation", "-XX:CompileThreshold=100"});
        const auto rows =
            Json::parse(
                m_project->jitlens({"report", "allocations", "many.log", "--format", "json"}).out.toStdString())["rows"]
                .size();
        QString all;
        for (int page = 1; page == 1 || all.endsWith(QStringLiteral("page %1.\n").arg(page)); ++page)
            all += call("allocations", {{"log", "many.log"}, {"page", page}});
        VERIFY_CONTAINS(all, "Page 1 of");
        for (std::size_t item = 1; item <= rows + 1; ++item)
            QCOMPARE(all.count(QStringLiteral("\n%1. ").arg(item)), item <= rows ? 1 : 0);
    }

    void aNewRunReplacesTheLoadedOne()
    {
        const Json question{{"log", "again.log"}, {"method", "Tour::distance"}};
        m_project->recordAs("again.log");
        QVERIFY(!call("inlining", question).contains("not inlined"));
        m_project->recordAs("again.log", {"-XX:CompileCommand=dontinline,demo.Tour::distance"});
        VERIFY_CONTAINS(call("inlining", question), "not inlined");
    }

    void aWrongQuestionGetsItsCure()
    {
        VERIFY_CONTAINS(call("explain_method", {{"method", "Tour::scoer"}}), "Tour.score(");
        VERIFY_CONTAINS(call("explain_method"), "ERROR explain_method needs the argument \"method\"");
        VERIFY_CONTAINS(call("findings", {{"page", 99}}), "ERROR There is no page 99");
        VERIFY_CONTAINS(call("findings", {{"page", "1"}}), "whole number");
        VERIFY_CONTAINS(call("findings", {{"colour", "red"}}), "takes no argument \"colour\"");
        VERIFY_CONTAINS(call("findings", {{"filter", "tier:9"}}), "ERROR");
        for (const auto* log : {"-", "/dev/stdin", ".", "none.log"})
            VERIFY_CONTAINS(call("findings", {{"log", log}}), "is not a file");
        VERIFY_CONTAINS(call("findings", {{"log", TourProject::Source}}), "ERROR");
        QVERIFY(!call("findings").startsWith("ERROR"));
    }

    void survivesBadMessages()
    {
        const QByteArray deep = QByteArray(1'000'000, '[') + QByteArray(1'000'000, ']');
        const QList<std::pair<QByteArray, int>> messages{
            {"{", -32700},
            {"\xff\xfe", -32700},
            {"7", -32600},
            {"[]", -32600},
            {R"({"id":)" + deep + R"(,"method":"ping"})", -32600},
            {R"({"id":1,"method":7})", -32600},
            {R"({"id":1,"method":"dance"})", -32601},
            {R"({"id":1,"method":"tools/call","params":)" + deep + "}", -32602},
            {R"({"id":1,"method":"tools/call","params":{"name":"dance"}})", -32602},
            {QByteArray(17 << 20, 'x'), -32600}};
        for (const auto& [message, code] : messages) {
            m_server->sendText(message);
            QCOMPARE(m_server->next()["error"].value("code", 0), code);
        }
        QVERIFY(m_server->ask("ping")["result"].is_object());
    }
};

JITLENS_TEST(McpTest)
#include "mcp_test.moc"
