#include "parsers/profile/frame_names.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "tests/support/workspace.h"

#include <QAction>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <numeric>

using namespace jitlens;
using namespace jitlens::test;

namespace {

using CountsByName = QMap<QString, qint64>;

QString perfFixture(const QString& name)
{
    return sourcePath("tests/fixtures/perf/" + name);
}

SharedRun perfRunWith(const QByteArray& profile)
{
    const Workspace folder;
    return openRun(perfFixture("run.log"), {.profile = folder.write("profile.txt", profile)});
}

QString remarksOnProfile(const Run& run)
{
    QString text;
    for (const auto& lines : {run.log().warnings(), run.profile()->info().notes, run.profile()->info().warnings}) {
        for (const std::string& line : lines)
            text += q(line) + u'\n';
    }
    return text;
}

// "mix@7 inlined < work@1 < ", without the classes, whose hidden ones are spelled in many ways.
QString ourStackText(const Profile& profile, StackId stack)
{
    QString text;
    for (; stack != StackId::None; stack = profile.frame(stack).caller) {
        const StackFrame& frame = profile.frame(stack);
        text += QStringLiteral("%1@%2%3 < ")
                    .arg(q(profile.methodAt(stack).name.name))
                    .arg(frame.bci)
                    .arg(frame.isInlined ? " inlined" : "");
    }
    return text;
}

QString printedStackText(const QJsonValue& stackTrace)
{
    QString text;
    for (const QJsonValue frame : stackTrace["frames"].toArray()) {
        text += QStringLiteral("%1@%2%3 < ")
                    .arg(frame["method"]["name"].toString())
                    .arg(frame["type"] == "Native" ? EntryBci : frame["bytecodeIndex"].toInt())
                    .arg(frame["type"] == "Inlined" ? " inlined" : "");
    }
    return text;
}

CountsByName samplesByStack(const Run& run)
{
    CountsByName counts;
    run.heat()->forEachSpot(
        [&](const Spot& spot, std::int64_t samples) { counts[ourStackText(*run.profile(), spot.stack)] += samples; });
    return counts;
}

// "int Profiled.work(int)" gives its number of samples.
CountsByName perfReportCounts()
{
    CountsByName counts;
    static const QRegularExpression row(R"(% +(\d+) +\[.\] (.*))");
    for (const auto& match : row.globalMatch(QString::fromUtf8(readFile(perfFixture("report.txt")))))
        counts[match.captured(2).trimmed()] = match.captured(1).toInt();
    return counts;
}

qint64 samplesInCodeOf(const Run& run, std::string_view methodName)
{
    qint64 samples = 0;
    for (const Compilation& each : run.log().compilations())
        samples += run.log().name(each.method).name == methodName ? run.heat()->in(run.log().idOf(each)) : 0;
    return samples;
}

} // namespace

class ProfileFilesTest : public QObject
{
    Q_OBJECT

    Workspace m_folder;
    QString m_jfr;
    QString m_log;

    void compareWithJfrPrint(const Jdk& jdk, const Run& run, const QString& sampleType)
    {
        const auto json = m_folder.tool(jdk, "jfr",
                                        {"print", "--json", "--stack-depth", "64", "--events",
                                         sampleType + ",jdk.ObjectAllocationSample,jdk.Deoptimization", m_jfr});
        CountsByName samples;
        CountsByName bytes;
        CountsByName traps;
        for (const QJsonValue event : QJsonDocument::fromJson(json.toUtf8())["recording"]["events"].toArray()) {
            const QJsonValue values = event["values"];
            if (event["type"] == sampleType)
                ++samples[printedStackText(values["stackTrace"])];
            else if (event["type"] == "jdk.ObjectAllocationSample")
                bytes[printedStackText(values["stackTrace"])] += values["weight"].toInteger();
            else
                ++traps[QStringLiteral("%1 %2").arg(values["compileId"].toInt()).arg(values["bci"].toInt())];
        }
        QVERIFY(!samples.isEmpty() && !bytes.isEmpty());
        QCOMPARE(samplesByStack(run), samples);
        CountsByName ourBytes;
        for (const AllocationSample& each : run.profile()->allocations())
            ourBytes[ourStackText(*run.profile(), each.stack)] += each.bytes;
        QCOMPARE(ourBytes, bytes);
        CountsByName ourTraps;
        for (const Deopt& each : run.log().deopts())
            ++ourTraps
                [QStringLiteral("%1 %2").arg(run.log().compilation(each.compilation).compileId).arg(each.event.bci)];
        QCOMPARE(ourTraps, traps);
    }

private slots:
    // The oldest comes last, and the later tests use its files.
    void jfrCountsEqualJfrPrints_data()
    {
        QTest::addColumn<QString>("home");
        auto jdks = jdksFrom(RequiredJdk);
        std::ranges::sort(jdks, std::greater(), &Jdk::feature);
        for (const Jdk& jdk : jdks)
            QTest::addRow("%d", jdk.feature()) << jdk.home;
    }

    void jfrCountsEqualJfrPrints()
    {
        QFETCH(QString, home);
        const Jdk jdk = *jdkAt(home);
        const bool hasCpuTime = jdk.feature() >= 25;
        m_jfr = m_folder.path(QStringLiteral("run%1.jfr").arg(jdk.feature()));
        m_folder.compile(jdk, "Profiled", javaFixture("Profiled.java"));
        // The second recording starts a new chunk.
        m_log = m_folder.record(
            jdk, {"-XX:+DebugNonSafepoints",
                  "-XX:StartFlightRecording=filename=" + m_jfr
                      + ",settings=profile,+jdk.Compilation#threshold=0ms,+jdk.CompilerInlining#enabled=true"
                      + (hasCpuTime ? ",+jdk.CPUTimeSample#enabled=true" : ""),
                  "-XX:StartFlightRecording=settings=none,delay=1s", "-cp", "classes", "Profiled", "2000"});
        QVERIFY(readFile(m_jfr).count(QByteArray("FLR\0", 4)) > 1);
        const SharedRun run = openRun(m_jfr);
        QCOMPARE(run->log().vm().feature(), jdk.feature());
        compareWithJfrPrint(jdk, *run, hasCpuTime ? "jdk.CPUTimeSample" : "jdk.ExecutionSample");
    }

    void aJfrFilesDecisionsAreTheLogs()
    {
        const auto decisionsOf = [](const JitLog& log) {
            QSet<QString> all;
            for (const Compilation& each : log.compilations()) {
                log.forEachEvent(log.idOf(each), [&](const EventView& view) {
                    QString text = QStringLiteral("#%1 tier %2").arg(each.compileId).arg(each.tier);
                    for (const Site& site : view.path())
                        text += QStringLiteral(" %1@%2").arg(q(log.name(site.method).name)).arg(site.bci);
                    if (view.event->isFinal() && log.name(each.method).holder == "Profiled")
                        all += text
                               + QStringLiteral(" %1 %2")
                                     .arg(view.event->bci)
                                     .arg(q(EventKindNames[toIndex(view.event->kind)]));
                });
            }
            return all;
        };
        const auto ofJfr = decisionsOf(openRun(m_jfr)->log());
        QVERIFY(ofJfr.size() > 3);
        QCOMPARE((ofJfr - decisionsOf(openRun(m_log)->log())).values(), QStringList());
    }

    void aJfrFileOpensAlone()
    {
        VERIFY_CONTAINS(m_folder.jitlens({"methods", m_jfr}).out, "Profiled.main(String[])");
        const auto listing = m_folder.jitlens({"annotate", m_jfr, "Profiled::mix"});
        VERIFY_CONTAINS(listing.out, "imul");
        QCOMPARE(listing.err.count("JFR file alone"), 1);
        const auto allocations = m_folder.jitlens({"report", "sampled-allocations", m_jfr, "--format", "csv"});
        VERIFY_CONTAINS(allocations.out, "Profiled::garbage()V,2,18,long[]");

        const auto findings = m_folder.jitlens({"findings", m_jfr});
        QVERIFY(!(findings.out + findings.err).contains("No findings"));
        QVERIFY(!m_folder.jitlens({"summary", m_jfr, "--format", "json"}).out.contains("nmethods"));
        QCOMPARE(m_folder.jitlens({"check", m_jfr, "--max-deopts", "1000"}).status, 1);
    }

    void aJfrFileJoinsItsOwnLogOrAnother()
    {
        const SharedRun own = openRun(m_log, {.profile = m_jfr});
        QVERIFY(own->profile()->info().isOfSameRun);
        const Profile& profile = *own->profile();
        const SampledMethodId run = profile.find({"Profiled", "run", "(J)V"});
        QVERIFY(run != SampledMethodId::None && profile.method(run).logged != MethodId::None);
        for (const Sample& sample : profile.samples())
            QVERIFY(sample.time > 0 && sample.time < own->log().endTime() + 10'000);

        const SharedRun other = openRun(perfFixture("run.log"), {.profile = m_jfr});
        QVERIFY(!other->profile()->info().isOfSameRun && !other->profile()->info().hasTimes);
        VERIFY_CONTAINS(remarksOnProfile(*other), "another run");
        QCOMPARE(samplesByStack(*other), samplesByStack(*own));
    }

    void aCutOrDamagedJfrFileGivesWhatIsWhole()
    {
        const QByteArray whole = readFile(m_jfr);
        const CountsByName all = samplesByStack(*openRun(m_jfr));
        const SharedRun cut = openRun(m_folder.write("cut.jfr", whole.chopped(2000)));
        VERIFY_CONTAINS(remarksOnProfile(*cut), "is cut off");
        const CountsByName left = cut->heat() ? samplesByStack(*cut) : CountsByName();
        for (const auto& stack : left.keys())
            QVERIFY2(left[stack] <= all[stack], qPrintable(stack));

        const SharedRun damaged = openRun(m_folder.write("damaged.jfr", whole + QByteArray(500, 'x') + whole));
        VERIFY_CONTAINS(remarksOnProfile(*damaged), "is damaged");
        QCOMPARE(damaged->heat()->allSamples(), 2 * openRun(m_jfr)->heat()->allSamples());
        QCOMPARE(samplesByStack(*openRun(m_folder.write("packed.zip", zipOf({{"a.jfr", whole}})))), all);
    }

    void perfCountsEqualPerfReports()
    {
        const CountsByName report = perfReportCounts();
        const auto text = QString::fromUtf8(readFile(perfFixture("script.txt")));
        const auto withoutSymbols =
            QString(text).replace(QRegularExpression(R"(([0-9a-f]{12}) .* \(/tmp/)"), "\\1 [unknown] (/tmp/");
        const auto withoutChains = QString(text).replace(QRegularExpression(R"(: \n\t(.*)\n(\t.*\n)*\n)"), ": \\1\n");
        const auto withoutHeader =
            QString(text).remove(QRegularExpression("^#.*\n", QRegularExpression::MultilineOption));
        for (const QString& each : {text, withoutSymbols, withoutChains, withoutHeader}) {
            const SharedRun run = perfRunWith(each.toUtf8());
            QVERIFY(run->profile()->info().isOfSameRun);
            QCOMPARE(run->profile()->info().hasTimes, each != withoutHeader);
            QCOMPARE(samplesInCodeOf(*run, "work"), report["int Profiled.work(int)"]);
            QCOMPARE(samplesInCodeOf(*run, "garbage"), report["void Profiled.garbage()"]);
            QCOMPARE(run->heat()->in(each == withoutSymbols ? Where::Java : Where::Interpreter) - report["Interpreter"],
                     each == withoutSymbols ? report["I2C/C2I adapters"] : 0);
            QCOMPARE(run->heat()->allSamples(), std::accumulate(report.begin(), report.end(), qint64{0}));
            // The log has the printed code of work, which does little but what it inlined.
            QVERIFY(2 * run->heat()->of(MethodName{"Profiled", "mix", "(I)I"}).self > report["int Profiled.work(int)"]);
        }
    }

    void perfTextKeepsProcessesAndEventsApart()
    {
        const QByteArray text = readFile(perfFixture("script.txt"));
        const auto all = perfRunWith(text)->heat()->allSamples();
        const QByteArray otherJvm = "java 7 1.000000: 1 cpu-clock: 7f0000001000 int a.B.c()+0x1 (/tmp/perf-7.map)\n";
        const SharedRun mixed = perfRunWith(text + QByteArray(text).replace("cpu-clock:", "branch-misses:u:"));
        QCOMPARE(mixed->heat()->allSamples(), all);
        VERIFY_CONTAINS(remarksOnProfile(*mixed), "Left out: branch-misses");
        QCOMPARE(
            perfRunWith(QByteArray(text).replace("cpu-clock:", "cpu_core/branch-misses/u:"))->profile()->info().event,
            "branch-misses");

        const SharedRun twoJvms = perfRunWith(text + otherJvm.repeated(500));
        QCOMPARE(samplesInCodeOf(*twoJvms, "work"), perfReportCounts()["int Profiled.work(int)"]);
        VERIFY_CONTAINS(remarksOnProfile(*twoJvms), "500 samples of other processes");
        const SharedRun other = perfRunWith(otherJvm.repeated(3));
        QVERIFY(!other->profile()->info().isOfSameRun);
        QCOMPARE(other->heat()->of(MethodName{"a.B", "c", "()I"}).self, 3);
        VERIFY_CONTAINS(remarksOnProfile(*perfRunWith(text.chopped(30))), "is cut off");
    }

    void readsCollapsedStacks()
    {
        const SharedRun run = perfRunWith(
            "\xef\xbb\xbf[main tid=4];start_thread;Profiled.run_[0];Profiled.work_[j];Profiled.mix_[i] 30\r\n"
            "[main tid=4];Profiled.run_[0];Profiled.work_[1];itable stub 5\r\n"
            "[pool 1 tid=5];java/lang/Thread.run_[0] 2\r\n"
            "[C2 CompilerThre tid=6];start_thread;Compile::Compile 7\r\n"
            "[main tid=4];Profiled.r");
        const Heat& heat = *run->heat();
        QCOMPARE(heat.of(MethodName{"Profiled", "mix", "(I)I"}).self, 30);
        QCOMPARE(heat.of(MethodName{"Profiled", "work", "(I)I"}).total, 35);
        QCOMPARE(heat.of(MethodName{"java.lang.Thread", "run", ""}).self, 2);
        QCOMPARE((QList<qint64>{heat.in(Where::C2), heat.in(Where::Dispatch), heat.in(Where::Interpreter),
                                heat.in(Where::Compiler)}),
                 (QList<qint64>{30, 5, 2, 7}));
        QCOMPARE(run->profile()->threads()[1], "pool 1");
        VERIFY_CONTAINS(remarksOnProfile(*run), "1 line without a count");
    }

    void tellsJavaMethodsFromOtherSymbols()
    {
        const auto nameOf = [](std::string_view symbol) { return q(methodOfSymbol(symbol).exact()); };
        QCOMPARE(nameOf("long a.B.c(java.lang.String[], int)"), "a.B::c([Ljava/lang/String;I)J");
        QCOMPARE(nameOf("a/B.c(Ljava/lang/String|)V"), "a.B::c(Ljava/lang/String;)V");
        QCOMPARE(nameOf("La/B;::c"), "a.B::c");
        QCOMPARE(nameOf("a/B$$Lambda$1.0x00007f.run"), "a.B$$Lambda$1/0x00007f::run");
        QCOMPARE(nameOf("java.util.Optional.map"), "java.util.Optional::map");
        for (const auto* symbol : {"libc.so.6", "/usr/lib/libjvm.so", "inflate.cold", "foo.isra.0", "Node::hash"})
            QCOMPARE(methodOfSymbol(symbol).holder, "");
    }

    void refusesWhatIsNoProfile()
    {
        const auto log = perfFixture("run.log");
        const QMap<QString, QString> files{{"does not exist", "missing.jfr"},
                                           {"is empty", m_folder.write("empty", {})},
                                           {"is a compilation log", log},
                                           {"is not a profile", sourcePath("LICENSE")},
                                           {"names no Java method", m_folder.write("c.txt", "main;read 4\n")},
                                           {"perf script --header", m_folder.write("perf.data", "PERFILE2")}};
        for (const auto& message : files.keys()) {
            const auto refused = m_folder.jitlens({"summary", log, "--profile", files[message]});
            QCOMPARE(refused.status, 2);
            VERIFY_CONTAINS(refused.err, message);
        }
        const auto piped = m_folder.jitlens({"diff", sampleLog(17), log, "--profile", "-"}, "Profiled.work 4\n");
        QCOMPARE(piped.status, 0);
        QCOMPARE(piped.err.count("join by method only"), 1);
    }

    void aDroppedProfileStaysWithItsLog()
    {
        const FreshUser settings;
        WindowDriver user;
        user.open(perfFixture("run.log"));
        user.whileLoading([&] { user.drop(m_jfr); });
        QCOMPARE(q(user.window.run()->path()), perfFixture("run.log"));
        VERIFY_CONTAINS(user.labelsIn("warnings"), "another run");
        user.whileLoading([&] { user.drop(m_folder.path("classes")); });
        user.whileLoading([&] { user.find<QAction>("reload").trigger(); });
        QVERIFY(user.window.run()->heat());
        user.open(perfFixture("run.log"));
        QVERIFY(!user.window.run()->heat());

        WindowDriver another;
        another.whileLoading([&] { another.drop(m_jfr); });
        VERIFY_CONTAINS(another.labelsIn("warnings"), "JFR file alone");
    }
};

JITLENS_TEST(ProfileFilesTest)
#include "profile_files_test.moc"
