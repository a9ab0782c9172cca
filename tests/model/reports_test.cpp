#include "model/reports/report.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"
#include "views/export/json_output.h"

#include <QImage>
#include <QSvgRenderer>

using namespace jitlens;
using namespace jitlens::test;

namespace {

// A line for each row, with these fields.
QStringList rowsOf(const Workspace& folder, const QStringList& arguments, const QStringList& fields)
{
    const auto finished = folder.jitlens(arguments + QStringList{"--format", "json"});
    if (finished.status != 0)
        return {finished.err};
    const auto json = Json::parse(finished.out.toStdString());
    QStringList lines;
    for (const Json& row : json["rows"]) {
        QStringList cells;
        for (const auto& field : fields) {
            const Json cell = row.value(field.toStdString(), Json("-"));
            cells += q(cell.is_string() ? cell.get<std::string>() : cell.dump());
        }
        lines += cells.join(u' ');
    }
    return lines;
}

QByteArray timedTask(int id, const char* method, int level, double start, double end, int size)
{
    return QStringLiteral("<task compile_id='%1' method='%2 ()V' bytes='%1' level='%3' stamp='%4'><code_cache "
                          "free_code_cache='%7'/><task_done success='%8' nmsize='%6' stamp='%5'/></task>\n")
        .arg(id)
        .arg(method)
        .arg(level)
        .arg(start)
        .arg(end)
        .arg(size)
        .arg(9000 - 100 * id)
        .arg(size > 0)
        .toUtf8();
}

// a.T.hot is compiled by C1, then by C2, traps twice, and is compiled again into the room of its first code.
QByteArray smallRun()
{
    return logText(
        "<task_queued compile_id='1' method='a.T hot ()V' bytes='1' level='3' iicount='200' stamp='1.000'/>\n"
        "<task_queued compile_id='2' method='b.U =cold ()V' bytes='2' level='3' stamp='1.000'/>\n"
        "<nmethod compile_id='1' compiler='c1' level='3' method='a.T hot ()V' bytes='1' size='512' address='0x1000' "
        "stamp='1.010'/>\n"
        "<task_queued compile_id='3' method='a.T hot ()V' bytes='3' iicount='5000' stamp='2.000'/>\n"
        "<make_not_entrant compile_id='1' stamp='2.600'/>\n"
        "<nmethod compile_id='3' compiler='c2' level='4' method='a.T hot ()V' bytes='3' size='256' address='0x1200' "
        "stamp='2.600'/>\n"
        "<uncommon_trap thread='1' reason='null_check' action='maybe_recompile' compile_id='3' stamp='3.000'>\n<jvms "
        "bci='1' method='a.T hot ()V' bytes='3'/>\n</uncommon_trap>\n"
        "<uncommon_trap thread='1' reason='null_check' action='maybe_recompile' compile_id='3' stamp='3.500'>\n<jvms "
        "bci='1' method='a.T hot ()V' bytes='3'/>\n</uncommon_trap>\n"
        "<make_not_entrant compile_id='3' stamp='3.500'/>\n"
        "<nmethod compile_id='4' compiler='c2' level='4' method='a.T hot ()V' bytes='4' size='128' address='0x1080' "
        "stamp='4.020'/>\n"
        "<dependency_failed type='leaf_type' ctxk='a/Shape' witness='a/Blob' stamp='5.000'/>\n"
        "<make_not_entrant compile_id='4' stamp='5.001'/>\n",
        timedTask(1, "a.T hot", 3, 1.0, 1.01, 300) + timedTask(2, "b.U =cold", 3, 1.2, 1.2, 0)
            + timedTask(3, "a.T hot", 4, 2.5, 2.6, 100)
            + timedTask(4, "a.T hot", 4, 4.0, 4.02, 90)
                  .replace(
                      "<task_done",
                      "<klass id='9' name='a.Shape' flags='1'/><dependency type='leaf_type' ctxk='9'/><task_done"));
}

} // namespace

class NoMachineCode : public MachineCodeSource
{
public:
    MachineCode read(const Compilation& /*compilation*/, Architecture /*architecture*/,
                     Syntax /*syntax*/) const override
    {
        return {};
    }
};

class ReportsTest : public QObject
{
    Q_OBJECT

private slots:
    void aSmallRunGivesItsKnownRows_data()
    {
        QTest::addColumn<QString>("fields");
        QTest::addColumn<QString>("rows");
        const auto row = [](const char* arguments, const char* fields, const char* rows) {
            QTest::newRow(arguments) << fields << rows;
        };
        row("compilations", "compile_id outcome deopts", "1 succeeded 0|2 failed 0|3 succeeded 2|4 succeeded 0");
        row("compilations --tier 4 --time 0-3", "compile_id", "3");
        row("largest-native --limit 2", "compile_id native_bytes", "1 300|3 100");
        row("largest-bytecode", "method bytes", "a.T::hot()V 4|b.U::=cold()V 2");
        row("slowest", "compile_id compile_ms", "3 100|4 20|1 10|2 0");
        row("longest-waits", "compile_id wait_ms", "3 500|2 200|1 0");
        row("most-recompiled", "method compilations top_tier deopts", "a.T::hot()V 3 2 2");
        row("order", "compile_id time", "1 1.01|3 2.6|4 4.02");
        row("osr-order", "compile_id", "");
        row("failed", "compile_id", "2");
        row("packages", "package compilations native_bytes compile_ms", "a 3 490 130");
        row("compile-time", "from count percentiles",
            "8 1 -|16 1 median: 20 ms|32 0 -|64 1 90%: 100 ms, 99%: 100 ms, largest: 100 ms");
        row("deopts", "count bci cause first last", "2 1 a null 3.0 3.5");
        row("dependencies", "class compile_id assumed", "a.Blob 4 Shape has no subclass");
        row("story --method hot --compile-id 1 --limit 4", "step detail",
            "queued after 200 calls|compiled 300 bytes in 10 ms|queued after 5,000 calls|retired replaced by #3 C2 "
            "(not a deoptimisation)");
        row("timeline --limit 4", "time compiled_tier_3 queued_tiers_1_to_3 queued_tier_4",
            "1.0 - 1 -|1.01 1 1 -|1.2 1 0 -|2.0 1 0 1");
        row("code-cache", "time in_use_tier_3 in_use_tier_4 free",
            "1.01 512 - 8900|1.2 512 - 8800|2.6 0 256 8700|3.5 0 0 8700|4.02 0 128 8600|5.001 0 0 8600");
        row("code-cache-map --time 3", "address compile_id state", "0x1000 1 retired|0x1200 3 in use");
        row("code-cache-map --time 4.5", "address compile_id state", "0x1080 4 in use|0x1200 3 retired");
    }

    void aSmallRunGivesItsKnownRows()
    {
        QFETCH(QString, fields);
        const Workspace folder;
        auto arguments = QString(QTest::currentDataTag()).split(u' ');
        arguments.insert(1, folder.write("run.log", smallRun()));
        QTEST(rowsOf(folder, QStringList{"report"} + arguments, fields.split(u' ')).join(u'|'), "rows");
    }

    void decisionsOfTheTourAreGatheredBySite()
    {
        const Workspace folder;
        const auto rows = [&](const char* name, const QStringList& fields) {
            return rowsOf(folder, {"report", name, sampleLog(17), "--mine", "--compiler", "c2"}, fields);
        };
        QVERIFY(rows("refused-calls", {"bci", "callee", "copies"}).contains("21 demo.Hash::scramble(I)I 3"));
        QVERIFY(rows("inline-failures", {"reason", "refusals"}).contains("hot method too big 3"));
        QVERIFY(rows("intrinsics", {"bci", "intrinsic"}).contains("30 _max"));
        QVERIFY(rows("eliminated-allocations", {"method", "bci", "class"})
                    .contains("demo.Tour::distance(II)D 0 demo.Point"));
        QVERIFY(rows("virtual-calls", {"callee"}).contains("demo.Shape::area()D"));
        QCOMPARE(rows("hot-throws", {"reason"}).size(), 1);
        QVERIFY(!rows("eliminated-locks", {"why"}).filter("does not escape").isEmpty());
    }

    void everyRowAndMarkLeadsToCodeAndEveryEmptyReportSaysWhy()
    {
        const QList<std::shared_ptr<const JitLog>> logs{
            loadLog(sampleLog(8)).log, loadLog(sampleLog(25)).log, loadText(logText({}, {})),
            loadText("    31    1       3       java.lang.String::hashCode (55 bytes)\n")};
        for (const auto& log : logs) {
            for (const Report& report : reports()) {
                const Run run({.log = log,
                               .machineCode = std::make_shared<NoMachineCode>(),
                               .classes = std::make_shared<ClassPath>(*log, "", RunAdditions())});
                RunPart part(run, {});
                const auto [table, chart] = report.figures(part);
                QVERIFY2(table.rowCount > 0 || table.whyEmpty.ends_with('.'), table.title.c_str());
                QVERIFY2(chart || table.location || report.group == ProfileGroup, table.title.c_str());
                const auto isSound = [&](const std::optional<Location>& location) {
                    return !location
                           || (log->findMethod(location->method) && (!location->frame || log->holds(*location->frame)));
                };
                for (std::size_t row = 0; row < table.rowCount; ++row) {
                    for (const Column& column : table.columns)
                        QVERIFY(!cellText(column.value(row), column.unit).starts_with("-1 "));
                    QVERIFY(!table.location || isSound(table.location(row)));
                }
                for (const Track& track : chart ? chart->tracks : std::vector<Track>()) {
                    for (const Span& span : track.spans)
                        QVERIFY(!track.describe(span.item).empty()
                                && (!track.locate || isSound(track.locate(span.item))));
                }
            }
        }
    }

    void formulasStayTextAndChartsArePictures()
    {
        const Workspace folder;
        const auto log = folder.write("run.log", smallRun().replace("b.U", "=b.U"));
        VERIFY_CONTAINS(folder.jitlens({"report", "failed", log, "--format", "csv"}).out, "'=b.U::");
        QCOMPARE(folder.jitlens({"report", "timeline", log, "-o", "chart.png"}).status, 0);
        QCOMPARE(QImage(folder.path("chart.png")).width(), 2400);
        const auto svg = folder.jitlens({"report", "compile-time", log, "--format", "svg"}).out;
        QVERIFY(QSvgRenderer(svg.toUtf8()).isValid() && svg.contains("median: 20 ms"));
        VERIFY_CONTAINS(folder.jitlens({"report", "failed", log, "--format", "svg"}).err, "has no chart");
        VERIFY_CONTAINS(folder.jitlens({"report", log}).err, "Its name comes first");
        VERIFY_CONTAINS(folder.jitlens({"report"}).out, "most-recompiled");
    }

    void scansAgreeWithJavap()
    {
        const Workspace folder;
        const auto classes = sourcePath("sample-logs/classes");
        QStringList files;
        QMap<QString, QByteArray> entries;
        for (const auto& file : QDir(classes + "/demo").entryInfoList(QDir::Files)) {
            files += file.filePath();
            entries["demo/" + file.fileName()] = readFile(file.filePath());
        }
        QStringList opcodes;
        const QRegularExpression instruction("^ +[0-9]+: ([a-z][a-z0-9_]*)", QRegularExpression::MultilineOption);
        for (auto each =
                 instruction.globalMatch(folder.tool(jdksFrom(17).front(), "javap", QStringList{"-c", "-p"} + files));
             each.hasNext();)
            opcodes += each.next().captured(1);
        const auto countOf = [&](const QString& sequence) {
            return (u' ' + opcodes.join("  ") + u' ').count(u' ' + QString(sequence).replace(" ", "  ") + u' ');
        };

        const auto jar =
            folder.write("app.jar", zipOf({{"BOOT-INF/lib/demo.jar", zipOf(entries)}, {"Torn.class", "\xca\xfe"}}));
        const auto counted = rowsOf(folder, {"scan", "instructions", jar}, {"opcode", "count"});
        QCOMPARE(counted.size(), QSet(opcodes.begin(), opcodes.end()).size());
        for (const auto& row : counted)
            QCOMPARE(row.section(u' ', 1).toInt(), opcodes.count(row.section(u' ', 0, 0)));
        VERIFY_CONTAINS(folder.jitlens({"scan", "instructions", jar}).err, "Torn.class cannot be read");
        QCOMPARE(rowsOf(folder, {"scan", "instructions", classes, jar}, {"opcode", "count"}), counted);

        const auto rows = [&](QStringList arguments, const QStringList& fields) {
            return rowsOf(folder, QStringList{"scan"} + (arguments << classes), fields);
        };
        QCOMPARE(rows({"sizes"}, {"method", "bytes"}), QStringList{"demo.Hash::scramble(I)I 395"});
        QCOMPARE(rows({"sizes", "--over", "395"}, {"method"}), QStringList());
        QCOMPARE(rows({"search", "--sequence", "aload_0, getf*"}, {"bci"}).size(), countOf("aload_0 getfield"));
        QVERIFY(rows({"next"}, {"opcode", "next", "count"}).contains("new dup " + QString::number(countOf("new dup"))));
        QVERIFY(rows({"sequences", "--length", "2"}, {"sequence", "count"})
                    .contains("new, dup " + QString::number(countOf("new dup"))));
        QCOMPARE(rows({"allocations", "--method", "Tour::distance"}, {"class", "count"}), QStringList{"demo.Point 1"});
        QVERIFY(rows({"invokes"}, {"opcode", "callee", "count"}).contains("invokestatic demo.Hash::scramble(I)I 1"));
        VERIFY_CONTAINS(rows({"size-histogram"}, {"from", "count"}).back(), "256 1");
        VERIFY_CONTAINS(rows({"search", "--sequence", "aload0"}, {}).front(), "No instruction is named \"aload0\"");
        VERIFY_CONTAINS(folder.jitlens({"scan", "sizes", sampleLog(17)}).err, "cannot be read");
    }
};

JITLENS_TEST(ReportsTest)
#include "reports_test.moc"
