// Findings by what they cost.

#include "model/findings/costs.h"
#include "model/findings/ranking.h"
#include "parsers/profile/profile_builder.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"
#include "views/export/json_output.h"

using namespace jitlens;
using namespace jitlens::test;

class CostTest : public QObject
{
    Q_OBJECT

    static Json findingsOfRecording(const Workspace& folder, const QStringList& arguments)
    {
        const auto java = jdksFrom(RequiredJdk).front().home + "/bin/java";
        folder.jitlens(QStringList{"record", "--force", "--interval", "2", "-o", "run.log", java} + arguments);
        return Json::parse(folder.jitlens({"findings", "run.log", "--format", "json"}).out.toStdString());
    }

    static Finding costing(std::int64_t samples, std::int64_t base, const std::string& cause = {})
    {
        static const Rule rule{.name = "any"};
        return {.rule = &rule,
                .count = samples,
                .commonCause = cause,
                .cost = Cost{samples, samples, base, Footprint::Kind::Call}};
    }

private slots:
    void aFootprintHoldsTheProblemAndNotTheCalleesWork()
    {
        const auto log =
            loadText(logText("<nmethod compile_id='1' compiler='c2' method='T caller ()V' stamp='1'/>\n", {}));
        ProfileBuilder builder(*log);
        const SampledMethodId callee = builder.method({"T", "callee", "()V"});
        const StackId call = builder.frame({.method = builder.method({"T", "caller", "()V"}), .bci = 4});
        const StackId body = builder.frame({.caller = call, .method = callee, .bci = 2});
        const auto add = [&](std::uint32_t count, const Spot& spot, std::uint32_t time = 0) {
            builder.add(Sample{time, builder.thread("main"), builder.spot(spot), count});
        };
        add(1, {.stack = call, .where = Where::C2});
        add(2, {.stack = call, .where = Where::Dispatch});
        add(4, {.stack = body, .where = Where::C2, .isCallOverhead = true});
        add(8, {.stack = body, .where = Where::C2});
        add(16, {.stack = body, .where = Where::Interpreter}, 100);
        add(32, {.stack = body, .where = Where::C1}, 200);
        add(64, {.stack = call, .where = Where::Interpreter}, 200);
        const Heat heat(std::move(builder).finish());
        const Costs costs(*log, heat);

        const Site site{log->compilations().front().method, 4};
        const MethodName name = heat.profile().method(callee).name;
        QCOMPARE(costs.samplesIn({Footprint::Kind::Call, {site}}), 1 + 2 + 4);
        QCOMPARE(costs.samplesIn({Footprint::Kind::Branch, {site}}), 1);
        QCOMPARE(costs.samplesIn(slowCodeOf(name)), 16 + 32);
        QCOMPARE(costs.samplesIn(slowCodeOf(std::nullopt, 150)), 32 + 64);
        QCOMPARE(costs.samplesIn({.spells = {{name, {0, 150}}, {name, {50, 250}}}}), 16 + 32);
    }

    // The agent often has no copy of the JVM's own code for invokeBasic, which the log calls a native method.
    void aMethodHandlesGlueIsDispatchAndNotNativeCode()
    {
        const Workspace folder;
        folder.compile(jdksFrom(RequiredJdk).front(), "Glue", R"(import java.lang.invoke.*;
            public class Glue {
                static MethodHandle handle = MethodHandles.identity(int.class);
                public static void main(String[] a) throws Throwable {
                    for (long end = System.nanoTime() + 700_000_000; System.nanoTime() < end;)
                        for (int i = 0; i < 100_000; i++) i = (int) handle.invokeExact(i);
                }
            })");
        VERIFY_CONTAINS(q(findingsOfRecording(folder, {"-cp", "classes", "Glue"}).dump()), "handle_not_constant");
        const OpenLog open(folder.path("run.log"));
        const auto profile = open.run->profile();
        for (const Spot& spot : profile->spots()) {
            if (spot.where == Where::Native && spot.stack != StackId::None)
                QVERIFY(profile->methodAt(spot.stack).name.name != "invokeBasic");
        }
    }

    void oneCauseIsOneFindingAndTheCheapOnesAreFolded()
    {
        std::vector findings{costing(0, 1000), costing(50, 1000), costing(30, 1000, "big"), costing(40, 1000, "big")};
        rankFindings(findings);
        QList<std::int64_t> samples;
        for (const Finding& each : findings)
            samples += each.cost.value().samples;
        QCOMPARE(samples, (QList<std::int64_t>{70, 50, 0, 0}));
        QVERIFY(!findings[1].isFolded() && findings[2].isNegligible);
        QCOMPARE(findings[3].groupedUnder, 0U);
        QCOMPARE(findings[3].cost.value().ownSamples, 30);
    }

    void aShortRunFoldsNothing()
    {
        std::vector findings{costing(0, 200), costing(9, 200)};
        rankFindings(findings);
        QVERIFY(std::ranges::none_of(findings, &Finding::isFolded));
    }

#ifdef JITLENS_AGENT
    void theServicesLargestProblemsComeFirst_data()
    {
        QTest::addColumn<QString>("sizes");
        QTest::addColumn<QStringList>("expected");
        QTest::newRow("calls") << "tariff=6 rules=60 plugin=200"
                               << QStringList{"handle_not_constant shop.Plugin", "megamorphic_call shop.Rules",
                                              "stuck_below_top_tier shop.Tariff"};
        QTest::newRow("traps") << "total=12 layers=600 rounding=400"
                               << QStringList{"callee_too_big shop.Rounding", "inlining_too_deep shop.Layers",
                                              "repeated_deopt shop.Total"};
    }

    // The other five are there too, but taken seldom or never.
    void theServicesLargestProblemsComeFirst()
    {
        QFETCH(QString, sizes);
        QFETCH(QStringList, expected);
        const Workspace folder;
        const Finished built = folder.run(sourcePath("tests/bench/build-service.sh"), {folder.path()});
        QVERIFY2(built.status == 0, qPrintable(built.err));
        QStringList arguments{"-cp", built.out.trimmed()};
        for (const auto& size : ("tariff=0 rules=1 plugin=1 total=0 layers=1 rounding=1 " + sizes).split(u' '))
            arguments += "-D" + size;
        if (jdksFrom(RequiredJdk).front().feature() > 21 && expected.last().startsWith("repeated_deopt"))
            QSKIP("This JDK's multiplyExact does not trap.");

        const Json findings = findingsOfRecording(folder, arguments << "shop.Service" << "40000")["findings"];
        QStringList first;
        for (std::size_t i = 0; i < 3; ++i) {
            first += q(findings[i]["rule"].get<std::string>()) + u' '
                     + q(findings[i].value("method", "")).section("::", 0, 0);
            QCOMPARE(q(findings[i].value("owner", "")), "app");
        }
        first.sort();
        QCOMPARE(first, expected);
    }

    void samplesFindAHugeMethodThatTheLogNeverNames()
    {
        const Workspace folder;
        folder.compile(jdksFrom(RequiredJdk).front(), "LongLoop", javaFixture("LongLoop.java"));
        const Json first = findingsOfRecording(folder, {"-cp", "classes", "LongLoop"})["findings"][0];
        QCOMPARE(q(first.value("method", "")), "LongLoop::spin(JI)J");
        QVERIFY(first.value("cost", 0.0) > 0.5);

        const Json cured =
            findingsOfRecording(folder, {q(first["flags"][0].get<std::string>()), "-cp", "classes", "LongLoop"});
        QVERIFY(!q(cured.dump()).contains("too huge"));
    }
#endif
};

JITLENS_TEST(CostTest)
#include "cost_test.moc"
