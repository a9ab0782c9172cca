#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"

#include <QRegularExpression>

using namespace jitlens;
using namespace jitlens::test;

namespace {

// JFR and the log spell a hidden class's address differently, and JFR adds a number.
QString withoutAddresses(QString line)
{
    static const QRegularExpression address(QStringLiteral(R"([/.+]0x[0-9a-f]+([./]\d+)?)"));
    return line.remove(address);
}

// Our events in PrintJfr's form, counted.
QHash<QString, int> ourEvents(const JitLog& log, QSet<QString>& c1Ids)
{
    QHash<QString, int> counts;
    for (const Compilation& compilation : log.compilations()) {
        const auto id = QString::number(compilation.compileId);
        const bool isC1 = compilation.compiler == Compiler::C1;
        if (isC1)
            c1Ids += id;
        log.forEachEvent(log.idOf(compilation), [&](const EventView& view) {
            const Event& event = *view.event;
            QStringList fields{
                "", id, q(log.name(view.site().method).exact()), QString::number(event.bci), q(log.text(event.reason)),
                ""};
            if (event.kind == EventKind::Deopt) {
                fields[0] = "deopt";
                fields[5] = q(log.text(event.action()));
            } else if (event.call()) {
                const bool failed = event.kind == EventKind::InlineFail;
                fields[0] = failed ? "failure" : "success";
                fields[5] = failed && isC1 ? "" : q(log.name(event.call()->callee).exact());
            }
            ++counts[withoutAddresses(fields.join(u'\t'))];
        });
    }
    return counts;
}

} // namespace

// JFR reports the same decisions through other code of the JVM, with their sites spelled out.
class JfrTest : public QObject
{
    Q_OBJECT

private slots:
    void everyJfrEventIsOneOfOurs_data()
    {
        QTest::addColumn<QString>("home");
        QTest::addColumn<QStringList>("program");
        // A file of javac arguments, for a longer run than the samples give.
        const auto javacArguments = qEnvironmentVariable("JITLENS_JAVAC_ARGUMENTS");
        for (const Jdk& jdk : jdksFrom(17)) {
            QTest::addRow("tour on %d", jdk.feature())
                << jdk.home << QStringList{"-Xbatch", "-cp", sourcePath("sample-logs/classes"), "demo.Tour"};
            QTest::addRow("javac on %d", jdk.feature())
                << jdk.home
                << QStringList{"com.sun.tools.javac.Main",
                               "-d",
                               ".",
                               "-sourcepath",
                               sourcePath("sample-logs/src"),
                               javacArguments.isEmpty() ? sourcePath("sample-logs/src/demo/Tour.java")
                                                        : u'@' + javacArguments.arg(jdk.feature())};
        }
    }

    void everyJfrEventIsOneOfOurs()
    {
        QFETCH(QString, home);
        QFETCH(QStringList, program);
        const Jdk jdk = *jdkAt(home);
        const Workspace folder;
        const auto log =
            loadLog(
                folder.record(jdk, QStringList{"-XX:StartFlightRecording=filename=run.jfr,settings=none,"
                                               "+jdk.CompilerInlining#enabled=true,+jdk.Deoptimization#enabled=true"}
                                       + program))
                .log;
        QSet<QString> c1Ids;
        auto ours = ourEvents(*log, c1Ids);

        QMap<QString, int> seen;
        QStringList missing;
        const auto printed = folder.tool(jdk, "java", {sourcePath("tests/fixtures/java/PrintJfr.java"), "run.jfr"});
        for (const auto& line : printed.split(u'\n', Qt::SkipEmptyParts)) {
            auto fields = line.split(u'\t');
            // For a C1 failure, JFR names the resolved callee and the log the declared one.
            if (fields[0] == u"failure" && c1Ids.contains(fields[1]))
                fields[5].clear();
            ++seen[fields[0]];
            if (--ours[withoutAddresses(fields.join(u'\t'))] < 0)
                missing += line;
        }
        qInfo() << seen << "missing:" << missing.size();
        QVERIFY2(missing.isEmpty(), qPrintable(missing.mid(0, 5).join(u'\n')));
        QVERIFY(seen["success"] > 50 && seen["failure"] > 10 && seen["deopt"] > 0);
    }
};

JITLENS_TEST(JfrTest)
#include "jfr_test.moc"
