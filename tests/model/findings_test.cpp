#include "model/findings/finding.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"
#include "views/export/json_output.h"

#include <QRegularExpression>

#include <algorithm>

using namespace jitlens;
using namespace jitlens::test;

namespace {

Json printedFindings(const Workspace& folder, const QString& log, const QStringList& options = {})
{
    return Json::parse(
        folder.jitlens(QStringList{"findings", log, "--format", "json"} + options).out.toStdString())["findings"];
}

// "callee_too_big Planted::callsBig", each once.
QStringList headlines(const Json& findings)
{
    QStringList lines;
    for (const Json& each : findings)
        lines +=
            (q(each["rule"].get<std::string>()) + u' ' + q(each.value("method", "")).section(u'(', 0, 0)).trimmed();
    lines.removeDuplicates();
    return lines;
}

QStringList headlinesOf(const QByteArray& runtimeEvents, const QByteArray& tasks = {})
{
    const Workspace folder;
    return headlines(printedFindings(folder, folder.write("run.log", logText(runtimeEvents, tasks))));
}

QByteArray c2Task(const QByteArray& decisions, int id = 1, const char* attributes = "")
{
    return QStringLiteral(
               "<task compile_id='%1' %2 method='T m ()V' bytes='9' stamp='%1'><type id='1' name='void'/>"
               "<klass id='2' name='T' flags='1'/><method id='3' holder='2' name='m' return='1' flags='8' bytes='9'/>"
               "<parse method='3' uses='1'>%3</parse><task_done success='1' stamp='%1'/></task>\n")
        .arg(id)
        .arg(attributes, decisions)
        .toUtf8();
}

// Of a method with two null checks whose throws are compiled in. C2 notes that the second had failed.
Json throwFindings(int calls, const QByteArray& traps = {})
{
    const Workspace folder;
    const auto life =
        QStringLiteral("<task_queued compile_id='1' method='T m ()V' bytes='9' count='%1' iicount='%1' stamp='0'/>\n"
                       "<nmethod compile_id='1' compiler='c2' level='4' method='T m ()V' bytes='9' stamp='1'/>\n")
            .arg(calls)
            .toUtf8();
    const auto task =
        c2Task("<bc code='180' bci='2'/><hot_throw preallocated='1' reason='null_check'/><bc code='180' "
               "bci='6'/><observe trap='null_check' count='1'/><hot_throw preallocated='1' reason='null_check'/>");
    return printedFindings(folder, folder.write("run.log", logText(life + traps, task)));
}

QByteArray lostCode(int id, double installed, double lost, const char* method = "T m ()V")
{
    return QStringLiteral(
               "<nmethod compile_id='%1' compiler='c2' level='4' method='%4' bytes='9' stamp='%2'/>\n"
               "<uncommon_trap thread='1' reason='unstable_if' action='reinterpret' compile_id='%1' stamp='%3'>\n"
               "<jvms bci='3' method='%4' bytes='9'/>\n</uncommon_trap>\n"
               "<make_not_entrant thread='1' compile_id='%1' stamp='%3'/>\n")
        .arg(id)
        .arg(installed)
        .arg(lost)
        .arg(method)
        .toUtf8();
}

} // namespace

class FindingsTest : public QObject
{
    Q_OBJECT

private slots:
    void eachPlantedProblemIsFoundAndGoesWhenMended_data()
    {
        QTest::addColumn<QString>("home");
        for (const Jdk& jdk : jdksFrom(8))
            QTest::addRow("JDK %d", jdk.feature()) << jdk.home;
    }

    void eachPlantedProblemIsFoundAndGoesWhenMended()
    {
        QFETCH(QString, home);
        const Jdk jdk = *jdkAt(home);
        const Workspace folder;
        folder.compile(jdk, "Planted", javaFixture("Planted.java"));
        const auto run = [&](const QStringList& flags, const QStringList& arguments = {}) {
            return printedFindings(folder,
                                   folder.record(jdk, flags + QStringList{"-cp", "classes", "Planted"} + arguments));
        };

        const Json planted = run({"-Xbatch"});
        QCOMPARE(headlines(planted).mid(0, 10),
                 QStringList(
                     {"repeated_deopt Planted::storm", "callee_too_big Planted::callsBig",
                      "megamorphic_call Planted::callsShape", "compilation_failed Planted::manyArguments",
                      "stuck_below_top_tier Planted::callsHuge", "hot_throw Planted::readsPastTheEnd",
                      jdk.feature() == 8 ? "inlining_too_deep Planted::level10" : "inlining_too_deep Planted::level16",
                      "inlining_budget Planted$Wide::applyAsInt", "callee_already_big Planted::callsBigNatively",
                      "unpredictable_branch Planted::tossesCoin"}));
        QCOMPARE(q(planted[1]["callee"].get<std::string>()), "Planted::big(I)I");
        VERIFY_CONTAINS(q(planted[1]["message"].get<std::string>()), "362 bytes, and FreqInlineSize is 325");
        QCOMPARE(q(planted[2]["source"].get<std::string>()),
                 "static int callsShape(Shape shape) { return shape.sides(); }");
        QCOMPARE(headlines(run({"-Xbatch", "-Dmended=true"})).filter("Planted"), QStringList());

        const Json cramped =
            run({"-Xbatch", "-XX:ReservedCodeCacheSize=3m", "-XX:-UseCodeCacheFlushing", "-XX:TieredStopAtLevel=1"},
                {"3000"});
        QCOMPARE(headlines(cramped).mid(0, 2), QStringList({"code_cache_full", "stuck_below_top_tier"}));
    }

    // How long a real queue waits depends on the machine. So the log's clock is slowed, and its own stamps give the
    // answer.
    void theLongWaitsOfARealQueueAreCounted()
    {
        const Jdk jdk = jdksFrom(8).back();
        const Workspace folder;
        folder.compile(jdk, "Planted", javaFixture("Planted.java"));
        auto log = QString::fromUtf8(
            readFile(folder.record(jdk, {"-XX:CICompilerCount=2", "-cp", "classes", "Planted", "100"})));
        log.replace(QRegularExpression(R"(stamp='(\d+)[.,](\d{3})')"), R"(stamp='\1\2.000')");

        const auto stampsOf = [&](const QString& tag) {
            QMap<int, int> byId;
            for (const auto& match :
                 QRegularExpression(u'<' + tag + R"( compile_id='(\d+)'.* stamp='(\d+))").globalMatch(log))
                byId[match.captured(1).toInt()] = match.captured(2).toInt();
            return byId;
        };
        const auto queued = stampsOf("task_queued");
        const auto started = stampsOf("task");
        int end = 0;
        for (const auto& match :
             QRegularExpression(R"(<(?:task\w*|nmethod|make_not_entrant|uncommon_trap) .* stamp='(\d+))")
                 .globalMatch(log))
            end = std::max(end, match.captured(1).toInt());
        const auto longWaits =
            std::ranges::count_if(queued.keys(), [&](int id) { return started.value(id, end) > queued[id]; });

        const Json found = printedFindings(folder, folder.write("slow.log", log.toUtf8()));
        const auto queue =
            std::ranges::find_if(found, [](const Json& each) { return each["rule"] == "long_compile_queue"; });
        QVERIFY(queue != found.end());
        QCOMPARE((*queue)["count"].get<qsizetype>(), longWaits);
    }

    void aQueueIsLongWhenTwentyWaitASecond()
    {
        const auto queue = [](int count, const char* queued) {
            QByteArray events;
            QByteArray tasks;
            for (int id = 1; id <= count; ++id) {
                const auto record = QStringLiteral("compile_id='%1' method='T m ()V' bytes='9'").arg(id).toUtf8();
                events += "<task_queued " + record + " stamp='" + queued + "'/>\n";
                tasks += "<task " + record + " stamp='2.000'><task_done success='1' stamp='2.000'/></task>\n";
            }
            return headlinesOf(events, tasks);
        };
        QCOMPARE(queue(20, "1.000"), QStringList{"long_compile_queue"});
        QCOMPARE(queue(19, "1.000"), QStringList());
        QCOMPARE(queue(20, "1.001"), QStringList());
    }

    void aNewRuleIsOneFunctionAndOneEntry()
    {
        const auto anyTrap = [](Observations& seen) {
            return Diagnoses{
                diagnosisAt(seen.firedTraps().at(0), 1, {.title = "A trap fired"}, Footprint::Kind::Trips)};
        };
        auto rules = findingRules();
        rules.push_back({"any_trap", 15, Mark::Deopt, anyTrap});

        QByteArray events;
        for (int i = 1; i <= 5; ++i)
            events += lostCode(i, i, i + 0.5);
        const Workspace folder;
        const SharedRun run = openRun(folder.write("run.log", logText(events, {})));
        RunPart part(*run, {});
        const auto found = findingsOf(part, rules);
        QCOMPARE(found.size(), 2U);
        QCOMPARE(q(found[0].rule->name), "any_trap");
        QCOMPARE(q(placeOf(found[0])), "T.m(), bci 3");
        QCOMPARE(found[0].location.value().rowBci, 3);
        QCOMPARE(q(found[1].rule->name), "repeated_deopt");
    }

    void theManualListsTheRulesByRank()
    {
        auto rules = findingRules();
        std::ranges::sort(rules, {}, &Rule::rank);
        QVERIFY(std::ranges::adjacent_find(rules, {}, &Rule::rank) == rules.end());
        QStringList names;
        for (const Rule& rule : rules)
            names += q(rule.name);
        QStringList listed;
        const QRegularExpression row(R"(^\| `(\w+_\w+)` \|)", QRegularExpression::MultilineOption);
        const auto manual = QString::fromUtf8(readFile(sourcePath("docs/findings.md")));
        for (const auto& match : row.globalMatch(manual.section("## Rules", 1)))
            listed += match.captured(1);
        QCOMPARE(listed, names);
    }

    void onlyTheBestCompilationIsJudged()
    {
        const auto task = [](int id, const char* osr, const char* verdict) {
            return c2Task("<method id='4' holder='2' name='big' return='1' flags='8' bytes='400'/><bc code='184' "
                          "bci='2'/><call method='4' count='9000'/><inline_fail reason='"
                              + QByteArray(verdict) + "'/>",
                          id, osr);
        };
        const QStringList found{"callee_too_big T::m"};
        const char* tooBig = "hot method too big";
        const char* osr = "compile_kind='osr' osr_bci='1'";
        QCOMPARE(headlinesOf({}, task(1, "", tooBig) + task(2, "", "native method")), QStringList());
        QCOMPARE(headlinesOf({}, task(1, "", "native method") + task(2, "", tooBig)), found);
        QCOMPARE(headlinesOf({}, task(1, osr, tooBig) + task(2, "", "native method")), found);

        const Workspace folder;
        QCOMPARE(
            printedFindings(folder, folder.write("run.log", logText({}, task(1, osr, tooBig) + task(2, "", tooBig))))
                .size(),
            1U);
    }

    void lossesCountOnlyInARowAndTheUsersCodeComesFirst()
    {
        QByteArray inARow;
        QByteArray sideBySide;
        QByteArray inTheJdk;
        for (int i = 1; i <= 12; ++i) {
            inARow += i <= 5 ? lostCode(i, i, i + 0.5) : "";
            sideBySide += lostCode(i, 1, 2);
            inTheJdk += lostCode(100 + i, i, i + 0.5, "java.util.Map m ()V");
        }
        QCOMPARE(headlinesOf(sideBySide), QStringList());
        QCOMPARE(headlinesOf(inTheJdk + inARow),
                 QStringList({"repeated_deopt T::m", "repeated_deopt java.util.Map::m"}));
    }

    void loopsThatEndOneAfterAnotherAreNoStorm()
    {
        const auto loops = [](int step) {
            QByteArray events;
            for (int i = 1; i <= 6; ++i)
                events += lostCode(i, i, i + 0.5).replace("compile_id", "compile_kind='osr' compile_id");
            QByteArray queued;
            for (int i = 1; i <= 6; ++i)
                queued += QStringLiteral("<task_queued compile_id='%1' compile_kind='osr' osr_bci='%2' method='T m "
                                         "()V' bytes='9' stamp='0'/>\n")
                              .arg(i)
                              .arg(i * step)
                              .toUtf8();
            return headlinesOf(queued + events);
        };
        QCOMPARE(loops(1), QStringList());
        QCOMPARE(loops(0), QStringList{"repeated_deopt T::m"});
    }

    void ofSeveralChecksOnlyTheOneThatFailedIsNamed()
    {
        const Json found = throwFindings(5000);
        QCOMPARE(found.size(), 1U);
        QCOMPARE(found[0]["bci"].get<int>(), 6);
    }

    void aThrowMustBeHotAndIsInDoubtAfterAWrongGuess()
    {
        const auto trap = [](const QByteArray& action) -> QByteArray {
            return "<uncommon_trap thread='1' reason='null_check' action='" + action
                   + "' compile_id='1' stamp='2'>\n"
                     "<jvms bci='6' method='T m ()V' bytes='9'/>\n</uncommon_trap>\n";
        };
        const auto message = [](const Json& found) { return q(found.at(0)["message"].get<std::string>()); };
        VERIFY_CONTAINS(message(throwFindings(5000, trap("maybe_recompile"))), "Hot code throws");
        VERIFY_CONTAINS(message(throwFindings(5000, trap("make_not_entrant"))), "Hot code may be throwing");
        QVERIFY(throwFindings(2, trap("maybe_recompile")).empty());
    }

    void aCalleeOfTheJdkIsNotTheUsersToShrink()
    {
        const Workspace folder;
        const auto found = printedFindings(
            folder,
            folder.write("run.log", logText({}, c2Task("<klass id='5' name='java.util.Map' flags='1'/><method id='6' "
                                                       "holder='5' name='big' return='1' flags='8' bytes='400'/>"
                                                       "<bc code='184' bci='2'/><call method='6' "
                                                       "count='9000'/><inline_fail reason='hot method too big'/>"))));
        QCOMPARE(found.at(0)["mine"].get<bool>(), false);
    }

    void aCacheThatIsNearlyFullCounts()
    {
        const auto task = [](int id, int free) {
            return QStringLiteral("<task compile_id='%1' method='T m ()V' bytes='9' stamp='%1'><code_cache "
                                  "free_code_cache='%2'/><task_done success='1' stamp='%1'/></task>\n")
                .arg(id)
                .arg(free)
                .toUtf8();
        };
        QCOMPARE(headlinesOf({}, task(1, 1000) + task(2, 60)), QStringList());
        QCOMPARE(headlinesOf({}, task(1, 1000) + task(2, 40)), QStringList{"code_cache_full"});
    }

    void manyExclusionsAreOneFinding()
    {
        const auto excluded = [](int count) {
            QByteArray events;
            for (int i = 0; i < count; ++i)
                events += "<make_not_compilable osr='0' level='4' reason='excluded by CompileCommand' method='T m"
                          + QByteArray::number(i) + " ()V' bytes='9' stamp='1'/>\n";
            return headlinesOf(events);
        };
        QCOMPARE(excluded(2), QStringList({"compilation_failed T::m0", "compilation_failed T::m1"}));
        QCOMPARE(excluded(500), QStringList{"compilation_failed"});
    }

    void theHtmlReportStandsAlone()
    {
        const Workspace folder;
        const auto log = folder.write("<b>.log", readFile(sampleLog(17)));
        const auto html =
            folder.jitlens({"findings", log, "--format", "html", "--classpath", sourcePath("sample-logs/classes")}).out;
        VERIFY_CONTAINS(html.section("<header>", 1), "&lt;b&gt;.log");
        QVERIFY(html.contains("Hash.scramble is too big") && html.contains("href=\"#listing0\"")
                && html.contains("<section id=listing0>"));
        QCOMPARE(html.count("<section class=chart>"), 2);
        QVERIFY(html.contains("C2 thread 0") && !html.contains("<?xml"));
        QVERIFY(!html.contains(QRegularExpression("(src|href)=\"[^#]")));
    }
};

JITLENS_TEST(FindingsTest)
#include "findings_test.moc"
