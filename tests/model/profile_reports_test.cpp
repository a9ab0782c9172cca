// The profile's reports on samples that are written out here, so that each answer is known.

#include "model/chart/flame_graph.h"
#include "model/queries/profile_query.h"
#include "model/queries/report_query.h"
#include "model/reports/hot_code.h"
#include "model/reports/time_spent.h"
#include "parsers/profile/profile_builder.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "views/export/chart_output.h"
#include "views/export/time_spent_html.h"

#include <sstream>

using namespace jitlens;
using namespace jitlens::test;

namespace {

class WrittenSamples
{
public:
    // "a.B.c" is a method. The last frame was running; the others are its callers.
    void add(const QStringList& frames, Where where, std::uint32_t count, std::uint32_t time = 0)
    {
        StackId stack = StackId::None;
        for (const QString& frame : frames) {
            const MethodName name{frame.section(u'.', 0, -2).toStdString(), frame.section(u'.', -1).toStdString(),
                                  "()V"};
            const bool wasRunning = &frame == &frames.back() && where < Where::Dispatch;
            // Calls from different places must merge.
            stack = builder.frame({.caller = stack,
                                   .method = builder.method(name),
                                   .bci = m_additions % 2,
                                   .tier = wasRunning ? where : Where::Java});
        }
        ++m_additions;
        builder.add(Sample{time, builder.thread("main"), builder.spot({.stack = stack, .where = where}), count});
    }

    // A sample each 10 ms.
    void addStretch(const QString& method, Where where, std::uint32_t from, std::uint32_t to)
    {
        for (std::uint32_t time = from; time < to; time += 10)
            add({method}, where, 1, time);
    }

    SharedRun finish()
    {
        const auto source = std::make_shared<Source>();
        source->finished = std::move(builder).finish();
        return std::make_shared<const Run>(Run::Inputs{
            .log = log, .classes = std::make_shared<ClassPath>(*log, "", RunAdditions()), .profile = source});
    }

    std::shared_ptr<const JitLog> log = loadText(logText({}, {}));
    ProfileBuilder builder{*log};

private:
    struct Source : ProfileSource
    {
        std::shared_ptr<const Profile> finished;

        std::shared_ptr<const Profile> profile() const override { return finished; }
    };

    int m_additions = 0;
};

QString cellsInWords(const Table& table, const QStringList& keys)
{
    QStringList rows;
    for (std::size_t row = 0; row < table.rowCount; ++row) {
        QStringList cells;
        for (const QString& key : keys) {
            const Column& column = *std::ranges::find(table.columns, key.toStdString(), &Column::key);
            cells += q(cellText(column.value(row), column.unit));
        }
        rows += cells.join(u' ');
    }
    return rows.join(", ");
}

Table profileReport(const Run& run, std::string_view name, std::string_view filter = {})
{
    return queryReport(run, {*findReport(name), parseFilter(filter)}).figures.table;
}

TimeSpent timeSpentOf(WrittenSamples& samples)
{
    const SharedRun run = samples.finish();
    RunPart part(*run, {});
    return timeSpentIn(part).value();
}

} // namespace

class ProfileReportsTest : public QObject
{
    Q_OBJECT

private slots:
    void recursionCountsOnceAndNoSampleVanishes()
    {
        WrittenSamples samples;
        samples.add({"A.main", "A.walk", "A.walk"}, Where::C2, 30);
        samples.add({"A.main", "A.walk", "A.walk"}, Where::C1, 10);
        samples.add({"A.main", "A.walk"}, Where::Dispatch, 25);
        samples.add({"A.main", "A.print"}, Where::Interpreter, 20);
        samples.add({}, Where::Runtime, 15);
        samples.add({}, Where::Gc, 100);
        const SharedRun run = samples.finish();
        const ProfileResult result = queryProfile(*run, {});
        QCOMPARE(cellsInWords(result.methods, {"method", "self_samples", "total_samples", "total_share"}),
                 "A.walk() 65 65 65%, A.print() 20 20 20%, A.main() 0 85 85%");
        VERIFY_CONTAINS(q(result.methods.note), "15% (15 samples)");
        const SampledMethodId walk = run->profile()->find({"A", "walk", "()V"});
        QCOMPARE(cellsInWords(callersOf(result.code, walk), {"method", "samples"}), "A.main() 65, A.walk() 40");
        QCOMPARE(cellsInWords(calleesOf(result.code, walk), {"method", "samples"}), "A.walk() 40");
        QCOMPARE(cellsInWords(profileReport(*run, "flame"), {"stack", "samples"}),
                 "[GC threads] 100, A.main;A.walk;A.walk 40, A.main;A.walk;[Dispatch stubs] 25, A.main;A.print 20, "
                 "[JVM runtime, no Java stack] 15");
        QCOMPARE(cellsInWords(profileReport(*run, "flame", "method:A::print"), {"stack", "share"}),
                 "A.main;A.print 20%");

        const FlameGraph& graph = *result.flame.flame;
        const FlameMatches matches = graph.search("WALK");
        QCOMPARE(matches.samples, 65);
        const FlameNode& outer = graph.node(matches.outermost.at(0));
        const FlameNode& inner = graph.childrenOf(matches.outermost.at(0)).front();
        QVERIFY(!outer.isTierSeen && inner.isTierSeen && inner.where == Where::C2);
    }

    void aVeryDeepStackIsCountedAndDrawn()
    {
        WrittenSamples samples;
        samples.add(QStringList(100'000, "A.again"), Where::C2, 20);
        const SharedRun run = samples.finish();
        const ProfileResult result = queryProfile(*run, {});
        QCOMPARE(cellsInWords(result.methods, {"self_samples", "total_samples"}), "20 20");
        QCOMPARE(result.flame.flame->nodes.back().depth, 100'001U);
        std::ostringstream svg;
        writeChart(svg, ChartFormat::Svg, result.flame);
        VERIFY_CONTAINS(q(svg.str()), "Only 256 rows are drawn.");
    }

    void theSplitGivesNoZeroForWhatTheProfileCannotSee()
    {
        WrittenSamples samples;
        samples.builder.info() = {.format = "jfr", .event = "cycles", .hasAllThreads = false, .notes = {"A note."}};
        samples.add({"A.main"}, Where::Compiled, 50);
        const Table split = profileReport(*samples.finish(), "time-split");
        QCOMPARE(cellsInWords(split, {"where", "samples"}), "interpreter 0, compiled 50");
        for (const char* part : {"50 samples of cycles", "does not sample their threads", "A note."})
            VERIFY_CONTAINS(q(split.note), part);
    }

    void ownLinesTakeTheTimeOfTheJdkCodeThatTheyCall()
    {
        WrittenSamples samples;
        samples.add({"A.main", "A.<b>look", "java.util.HashMap.get"}, Where::C2, 60);
        samples.add({"java.lang.Thread.run", "A.main"}, Where::C2, 30);
        samples.add({"java.lang.Thread.run"}, Where::Interpreter, 10);
        const TimeSpent spent = timeSpentOf(samples);
        QStringList lines;
        for (const CostlyPlace& line : spent.lines)
            lines += q(line.share + ' ' + line.place);
        QCOMPARE(lines.join(", "), "60% A.<b>look, 30% A.main");
        VERIFY_CONTAINS(q(spent.basis), "with no caller of yours, has 10%.");
        std::ostringstream html;
        writeHtmlTimeSpent(html, spent, {});
        VERIFY_CONTAINS(q(html.str()), "A.&lt;b&gt;look");
    }

    void theWarmUpSaysWhenAndWhatRanCold_data()
    {
        QTest::addColumn<QString>("seconds"); // a letter for each: in the interpreter, C1's code or C2's
        QTest::addColumn<QString>("says");
        QTest::addColumn<int>("coldMethods");
        QTest::newRow("warms") << "i12222" << "warm after about 2.0 s. From then on, 0%" << 2;
        QTest::newRow("at once") << "222" << "warm from its first samples" << 0;
        QTest::newRow("cools") << "i22221" << "after about 1.0 s, until about 5.0 s" << 1;
        QTest::newRow("never") << "i11" << "never warm for long: 100%" << 2;
        QTest::newRow("short") << "" << "too few to tell" << 0;
    }

    void theWarmUpSaysWhenAndWhatRanCold()
    {
        QFETCH(QString, seconds);
        QFETCH(QString, says);
        const QMap<QChar, Where> tiers{{u'i', Where::Interpreter}, {u'1', Where::C1}, {u'2', Where::C2}};
        WrittenSamples samples;
        samples.add({"A.main"}, Where::Interpreter, 1);
        for (std::uint32_t i = 0; i < seconds.size(); ++i)
            samples.addStretch("A.in" + seconds.mid(i, 1), tiers[seconds[i]], 1000 * i, 1000 * (i + 1));
        const WarmUp warmUp = timeSpentOf(samples).warmUp;
        VERIFY_CONTAINS(q(warmUp.summary), says);
        QTEST(static_cast<int>(warmUp.delays.size()), "coldMethods");
    }

    void aMomentHasTheShareOfEachTier()
    {
        WrittenSamples samples;
        samples.addStretch("A.main", Where::Interpreter, 0, 750);
        samples.addStretch("A.main", Where::C2, 750, 2000);
        const SharedRun run = samples.finish();
        const QStringList keys{"time", "samples", "interpreter", "c2"};
        QCOMPARE(cellsInWords(profileReport(*run, "warm-up", "time:0-1.2"), keys),
                 "0.000 s 50 100% 0%, 0.500 s 50 50% 50%, 1.000 s 50 0% 100%");
    }
};

JITLENS_TEST(ProfileReportsTest)
#include "profile_reports_test.moc"
