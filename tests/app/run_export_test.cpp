#include "tests/support/conversation.h"
#include "tests/support/registry.h"
#include "tests/support/tour_project.h"

#include <QStandardPaths>
#include <QUrl>

#include <unistd.h>

using namespace jitlens;
using namespace jitlens::test;

namespace {

// A tab of Chromium, driven through its DevTools protocol.
class Browser
{
public:
    Browser(const Workspace& folder, const QString& file)
        : m_pipe(folder, "sh", commandLine(folder), Conversation::Framing::Nul)
    {
        const Json target = m_pipe.ask("Target.createTarget", {{"url", "about:blank"}}, Json::object())["result"];
        m_tab = m_pipe.ask("Target.attachToTarget", {{"targetId", target["targetId"]}, {"flatten", true}},
                           Json::object())["result"];
        for (const auto* domain : {"Page.enable", "Network.enable", "Runtime.enable", "Log.enable"})
            m_pipe.ask(domain, Json::object(), m_tab);
        m_pipe.ask("Page.navigate", {{"url", QUrl::fromLocalFile(folder.path(file)).toEncoded().toStdString()}}, m_tab);
        m_pipe.await("Page.loadEventFired");
    }

    Json evaluate(const QString& script)
    {
        return m_pipe
            .ask("Runtime.evaluate", {{"expression", script.toStdString()}, {"returnByValue", true}},
                 m_tab)["result"]["result"]
            .value("value", Json());
    }

    // Of the elements that are shown.
    QString textOf(const QString& selector)
    {
        return q(evaluate(shown(selector) + ".map(each => each.innerText).join('\\n')").get<std::string>());
    }

    // With the mouse, on the first that is shown and holds the text. False if there is none.
    bool click(const QString& selector, const QString& text = {})
    {
        Json point = evaluate(QStringLiteral(R"({ const target = %1.find(each => each.innerText.includes(%2));
            target?.scrollIntoView({block: "center"}); const box = target?.getClientRects()[0];
            box && {x: box.left + box.width / 2, y: box.top + 5}; })")
                                  .arg(shown(selector), q(Json(text.toStdString()).dump())));
        if (!point.contains("x"))
            return false;
        for (const auto* type : {"mousePressed", "mouseReleased"}) {
            point.update({{"type", type}, {"button", "left"}, {"clickCount", 1}});
            m_pipe.ask("Input.dispatchMouseEvent", point, m_tab);
        }
        return true;
    }

    void type(const QString& text) { m_pipe.ask("Input.insertText", {{"text", text.toStdString()}}, m_tab); }

    // Requests for anything but the file, errors of its script, and what its policy refused.
    QString misdeeds() const
    {
        QString all;
        for (const Json& event : m_pipe.unasked) {
            const auto method = event.value("method", "");
            const auto url = event.value("/params/request/url"_json_pointer, "data:");
            const bool isRequest = method == "Network.requestWillBeSent" && !url.starts_with("data:")
                                   && event["params"]["type"] != "Document";
            if (isRequest || method == "Runtime.exceptionThrown" || method == "Log.entryAdded")
                all += q(event.dump());
        }
        return all;
    }

private:
    static QString shown(const QString& selector)
    {
        return "[...document.querySelectorAll('" + selector + "')].filter(each => each.getClientRects().length > 0)";
    }

    static QStringList commandLine(const Workspace& folder)
    {
        QStringList words{"-c",
                          R"(exec chromium "$@" 3<&0 4>&1 </dev/null >&2)",
                          "sh",
                          "--remote-debugging-pipe",
                          "--headless",
                          "--disable-gpu",
                          "--disable-quic",
                          "--no-first-run",
                          "--disable-background-networking",
                          "--disable-component-update",
                          "--disable-sync",
                          "--window-size=1600,1000",
                          "--user-data-dir=" + folder.path("browser")};
        if (geteuid() == 0)
            words += "--no-sandbox";
        return words;
    }

    Conversation m_pipe;
    Json m_tab;
};

} // namespace

class RunExportTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (QStandardPaths::findExecutable("chromium").isEmpty())
            QSKIP("There is no chromium on the PATH.");
    }

    void aFindingLeadsToThreeLinkedPanes()
    {
        const TourProject project;
        const QByteArray markup = "// </script><img src=x onerror=alert(1)>";
        project.write(TourProject::Source, project.source().replace("scramble(round);", "scramble(round); " + markup));
        project.recordAs("tour.log", {"-Dnote=</script><img/src=x>"});
        VERIFY_CONTAINS(project.jitlens({"export", "tour.log", "Tour::score", "-o", "tour.html"}).err, "source from");
        Browser browser(project, "tour.html");
        VERIFY_CONTAINS(browser.textOf("#overview"), "</script><img/src=x>");
        QVERIFY(browser.click(".tabs a", "Contains"));
        VERIFY_SOON(browser.textOf("#contents li").contains("demo/Tour.java"));

        QVERIFY(browser.click("#search"));
        browser.type("tour sco");
        VERIFY_SOON(browser.textOf("#methods a").startsWith("Tour.score("));
        QVERIFY(browser.click("#methods a"));
        VERIFY_SOON(browser.textOf("#listing h2").contains("Tour.score("));
        QVERIFY(browser.click(".source code", "Hash.scramble(round)"));
        VERIFY_CONTAINS(browser.textOf(".source .chosen"), markup);
        VERIFY_CONTAINS(browser.textOf(".bytecode .linked"), "invokestatic Hash.scramble");
        VERIFY_CONTAINS(browser.textOf(".assembly .linked"), "call");
        // The machine code of an inlined callee leads to its bytecode, and to the call's line.
        QVERIFY(browser.click(".assembly .row", "in Tour.distance"));
        QVERIFY(browser.evaluate("document.querySelector('.bytecode .linked').dataset.depth") != "0");
        VERIFY_CONTAINS(browser.textOf(".source .linked"), "distance(round, 3)");
        QCOMPARE(browser.evaluate("document.images.length").get<int>(), 0);
        QCOMPARE(browser.misdeeds(), "");
    }

    void withoutSourceItHasNone()
    {
        const TourProject project;
        project.recordAs("tour.log");
        QCOMPARE(project.jitlens({"export", "tour.log", "Tour::score", "--no-source", "-o", "tour.html"}).status, 0);
        Browser browser(project, "tour.html");
        browser.evaluate("location.hash = '#code/0'");
        VERIFY_SOON(browser.textOf(".bytecode").contains("Hash.scramble"));
        const QString page = q(browser.evaluate("document.body.textContent").get<std::string>());
        for (const QByteArray& line : project.source().split('\n')) {
            if (line.endsWith(';') && line.trimmed().size() > 20)
                QVERIFY2(!page.contains(line.trimmed()), line);
        }
    }

    void javacCanBeExplored()
    {
        const Workspace folder;
        const QString javac = jdksFrom(RequiredJdk).front().home + "/bin/javac";
        QStringList command{"record", "--interval", "1", "-o", "javac.log", javac, "-J-Xbatch", "-d", "classes"};
        for (const auto& file : QDir(sourcePath("sample-logs/src/demo")).entryInfoList({"*.java"}))
            command += file.filePath();
        QCOMPARE(folder.jitlens(command).status, 0);
        QCOMPARE(folder.jitlens({"export", "javac.log", "-o", "javac.html"}).status, 0);
        QVERIFY(QFileInfo(folder.path("javac.html")).size() < 10'000'000);
        Browser browser(folder, "javac.html");
        QVERIFY(browser.click("#search"));
        browser.type("JavaTokenizer readToken");
        VERIFY_SOON(browser.textOf("#methods > *").startsWith("JavaTokenizer.readToken("));
        QVERIFY(browser.click(".tabs a", "Flame"));
        VERIFY_SOON(browser.textOf("#flame-boxes button").contains("JavaCompiler.compile"));
        QVERIFY(browser.click("#flame-boxes button", "JavaCompiler.compile"));
        VERIFY_SOON(browser.textOf("#flame-focus").startsWith("com.sun.tools.javac.main.JavaCompiler.compile"));

        QVERIFY(browser.click(".tabs a", "Findings"));
        // A call that stays a call has machine code of its own in any compilation.
        const QString links = "#findings a[href*=\":\"]";
        VERIFY_SOON(browser.textOf(links).contains("in Type.hasTag("));
        const auto place = QRegularExpression(R"(:(\d+) in Type\.hasTag\(.*bci (\d+))").match(browser.textOf(links));
        QVERIFY(browser.click(links, place.captured()));
        VERIFY_SOON(browser.textOf(".bytecode .chosen").contains("invokevirtual"));
        QCOMPARE(browser.textOf(".bytecode .chosen .bci"), place.captured(2));
        QCOMPARE(browser.textOf(".source .linked .line"), place.captured(1));
        VERIFY_CONTAINS(browser.textOf(".source .linked"), "getTag()");
        VERIFY_CONTAINS(browser.textOf(".assembly .linked"), "call");
        QCOMPARE(browser.misdeeds(), "");
    }
};

JITLENS_TEST(RunExportTest)
#include "run_export_test.moc"
