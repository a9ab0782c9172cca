#include "model/analysis/reasons.h"
#include "model/analysis/refusal.h"
#include "model/analysis/refusal_limit.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"

#include <QDirIterator>
#include <QRegularExpression>

using namespace jitlens;
using namespace jitlens::test;

class ReasonsTest : public QObject
{
    Q_OBJECT

    // A program of tests/fixtures/java/cases, compiled by one JDK.
    class Program
    {
    public:
        Program(Jdk jdk, QString name)
            : m_jdk(std::move(jdk))
            , m_name(std::move(name))
        {
            m_folder.compile(m_jdk, m_name, readFile(sourcePath("tests/fixtures/java/cases/" + m_name + ".java")));
        }

        QString record(const QStringList& options = {}) const
        {
            return m_folder.record(m_jdk, options + QStringList{"-Xbatch", "-cp", "classes", m_name});
        }

        std::shared_ptr<const JitLog> run(const QStringList& options = {}) const
        {
            return loadLog(record(options)).log;
        }

        QString printedFlag(const QString& name) const
        {
            const auto flags =
                m_folder.tool(m_jdk, "java", {"-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintFlagsFinal", "-version"});
            return QString::number(
                QRegularExpression(u' ' + name + R"( +:?= ([\d.]+))").match(flags).captured(1).toDouble());
        }

    private:
        Workspace m_folder;
        Jdk m_jdk;
        QString m_name;
    };

    // A line for each verdict on the callee in the root's C2 code: our words for a refusal, the JVM's for an inline.
    static QString verdicts(const JitLog& log, std::string_view root, std::string_view calleeStart)
    {
        QString lines;
        for (const Compilation& compilation : log.compilations()) {
            if (!compilation.isTopTier() || log.name(compilation.method).name != root)
                continue;
            for (const Event& event : compilation.decisions.events) {
                if (!event.call() || !log.name(event.call()->callee).name.starts_with(calleeStart))
                    continue;
                if (event.kind == EventKind::InlineFail)
                    lines += q(refusalText(log, {&compilation, &event})) + u'\n';
                else if (event.kind == EventKind::InlineSuccess)
                    lines += q(log.text(event.reason)) + u'\n';
            }
        }
        return lines;
    }

    // Our brief for each failed compilation of the method.
    static QString failures(const JitLog& log, std::string_view method)
    {
        QString lines;
        for (const Compilation& compilation : log.compilations()) {
            const auto words = log.text(compilation.failure);
            if (compilation.outcome == Outcome::Failed && log.name(compilation.method).name == method)
                lines += q(briefOf(failureReason(words), words)) + u'\n';
        }
        return lines;
    }

    static bool reachesTopTier(const JitLog& log, std::string_view method)
    {
        return std::ranges::any_of(log.compilations(), [&](const Compilation& each) {
            return each.isTopTier() && each.hasNmethod && log.name(each.method).name == method;
        });
    }

    // The JVM's phrases in this log for which we have no explanation.
    static QStringList unexplained(const JitLog& log)
    {
        QStringList phrases;
        const auto expect = [&](const Reason* reason, StringId words) {
            if (words != StringId::Empty && (!reason || reason->meaning.empty())
                && !phrases.contains(q(log.text(words))))
                phrases += q(log.text(words));
        };
        for (const Compilation& compilation : log.compilations()) {
            expect(failureReason(log.text(compilation.failure)), compilation.failure);
            expect(retireReason(log.text(compilation.retireReason)), compilation.retireReason);
            log.forEachEvent(log.idOf(compilation), [&](const EventView& view) {
                const Event& event = *view.event;
                if (event.kind == EventKind::InlineSuccess || event.kind == EventKind::InlineFail)
                    expect(inlineReason(log.text(event.reason), compilation.compiler), event.reason);
                if (event.kind == EventKind::Trap || event.kind == EventKind::Deopt) {
                    expect(trapReason(log.text(event.reason)), event.reason);
                    expect(trapAction(log.text(event.action())), event.action());
                }
            });
        }
        for (const GivenUp& each : log.vmEvents().givenUp)
            expect(failureReason(log.text(each.reason)), each.reason);
        return phrases;
    }

private slots:
    void everyReasonOfAJavacRunIsExplainedAndFitsItsLimit()
    {
        const Workspace folder;
        for (const Jdk& jdk : anyJdksFrom(8)) {
            // Lower thresholds bring C2 into a short run.
            const auto log = loadLog(folder.recordJavac(jdk, {"-J-Xbatch", "-J-XX:Tier4InvocationThreshold=1500",
                                                              "-J-XX:Tier4CompileThreshold=4000"}))
                                 .log;
            QCOMPARE(unexplained(*log), QStringList());

            int limits = 0;
            int virtualDespiteShare = 0;
            for (const Compilation& compilation : log->compilations()) {
                for (const Event& event : compilation.decisions.events) {
                    if (event.kind != EventKind::InlineFail)
                        continue;
                    const EventView refusal{&compilation, &event};
                    const auto limit = limitOf(*log, refusal);
                    // On other processors we do not know every default, and the log has to tell.
                    if (limit.isShownByLog && log->text(event.reason) == "virtual call")
                        ++virtualDespiteShare;
                    else if (log->vm().cpu == "amd64" && flagValue(log->vm(), "MaxInlineLevel").value)
                        QVERIFY2(!limit.isShownByLog, qPrintable(jdk.version + u' ' + describe(*log, refusal)));
                    limits += limit.value ? 1 : 0;
                }
            }
            QVERIFY(limits > 500);
            // Now and then C2 keeps a call virtual although its share is enough. A wrong limit would give many.
            QVERIFY(virtualDespiteShare <= 3);
        }
    }

    void everyReasonOfTheSampleLogsIsExplained()
    {
        for (const int jdk : {8, 11, 17, 21, 25})
            QCOMPARE(unexplained(*loadLog(sampleLog(jdk)).log), QStringList());
    }

    // Few of these can be provoked, but the JVM's library holds their words.
    void theFailuresInTheJvmsLibraryAreExplained()
    {
        const QRegularExpression family(
            R"(^(out of (nodes|virtual)|retry (without|class)|OSR (starts|in) |unsupported .*calling|LinearScan: |\w+ schedule failed)[ -~]*$)");
        for (const Jdk& jdk : anyJdksFrom(8)) {
            QDirIterator libraries(jdk.home, {"libjvm.so", "libjvm.dylib", "jvm.dll"}, QDir::Files,
                                   QDirIterator::Subdirectories | QDirIterator::FollowSymlinks);
            QVERIFY(libraries.hasNext());
            const QByteArray library = readFile(libraries.next());
            int found = 0;
            for (const auto text : QLatin1String(library).tokenize(QChar(0), Qt::SkipEmptyParts)) {
                if (text.size() < 15 || text.size() > 80 || !text.contains(u' ')
                    || !family.match(QString(text)).hasMatch())
                    continue;
                QVERIFY2(failureReason({text.data(), static_cast<std::size_t>(text.size())}),
                         qPrintable(QString(text)));
                ++found;
            }
            QVERIFY(found > 20);
        }
    }

    void refusalsGiveThisJdksRuleAndNumbers()
    {
        for (const Jdk& jdk : anyJdksFrom(8)) {
            const Program program(jdk, "Refusals");
            const auto log = program.run();
            const auto level = program.printedFlag("MaxInlineLevel");
            VERIFY_CONTAINS(
                verdicts(*log, "level0", "level"),
                QStringLiteral("inlined %1 levels deep, and MaxInlineLevel is %2").arg(level.toInt() + 1).arg(level));
            VERIFY_CONTAINS(verdicts(*log, "factorial", "factorial"), "recursive, and MaxRecursiveInlineLevel is 1");

            QCOMPARE(verdicts(*log, "always", "mix"), "inline (hot)\n");
            const auto rare = verdicts(*log, "oneInFiveHundred", "mix");
            VERIFY_CONTAINS(rare, "MaxInlineSize is 35. The call is not hot: it ran ");
            VERIFY_CONTAINS(verdicts(*log, "oneInFiveHundred", "<init>"), "inline (hot)");
            QVERIFY(!verdicts(*log, "oneInFiveHundred", "<init>").contains("bytes"));
            QCOMPARE(verdicts(*log, "oneInFiveHundred", "setValue") == u"accessor\n", jdk.feature() > 8);
            if (jdk.feature() <= 17) {
                QCOMPARE(verdicts(*log, "oneInFive", "mix"), "inline (hot)\n");
                VERIFY_CONTAINS(rare, "InlineFrequencyCount is 100");
            } else if (jdk.feature() >= 21) {
                const auto text = verdicts(*log, "oneInFive", "mix");
                VERIFY_CONTAINS(text, "InlineFrequencyRatio is " + program.printedFlag("InlineFrequencyRatio"));
                const auto numbers =
                    QRegularExpression(R"(ran (\d+) times in at least (\d+) calls)").match(QString(text).remove(u','));
                QVERIFY2(qAbs(numbers.captured(1).toDouble() / numbers.captured(2).toDouble() - 0.2) < 0.02,
                         qPrintable(text));
            }

            if (jdk.feature() > 8) {
                VERIFY_CONTAINS(verdicts(*log, "lateMajority", "apply"),
                                "records only the first classes that it meets");
                VERIFY_CONTAINS(verdicts(*program.run({"-XX:TypeProfileWidth=3"}), "lateMajority", "apply"),
                                "inline (hot)");
            }
        }
    }

    void aLimitThatTheRefusalContradictsIsNotPrinted()
    {
        const Program program(jdksFrom(17).front(), "Refusals");
        // The JVM takes the first four. The others are in a property's value that the log does not repeat.
        const auto log = program.run(
            {"-XX:MaxInlineLevel=4", "-XX:FreqInlineSize=40", "-XX:MaxRecursiveInlineLevel=0",
             "-XX:InlineSmallCode=4000",
             "-Dold=x -XX:MaxInlineLevel=2 -XX:FreqInlineSize=900 -XX:MaxRecursiveInlineLevel=5", "-Dold=y"});
        VERIFY_CONTAINS(verdicts(*log, "level0", "level"), "inlined 5 levels deep, and MaxInlineLevel is 4\n");
        VERIFY_CONTAINS(verdicts(*log, "always", "mix"), "bytes, and FreqInlineSize is the limit\n");
        VERIFY_CONTAINS(verdicts(*log, "factorial", "factorial"), "MaxRecursiveInlineLevel is the limit\n");

        const auto equalLimits = verdicts(*program.run({"-XX:FreqInlineSize=35"}), "always", "mix");
        VERIFY_CONTAINS(equalLimits, "For a hot call, FreqInlineSize is 35");
    }

    void aCompiledCalleeIsMeasuredAgainstInlineSmallCode()
    {
        const Program program(jdksFrom(17).front(), "Refusals");
        const auto path = program.record({"-XX:InlineSmallCode=20"});
        const auto task = QRegularExpression("<task [^>]*method='Refusals mix (?:(?!level=)[^>])*>.*?nmsize='(\\d+)'",
                                             QRegularExpression::DotMatchesEverythingOption)
                              .match(QString::fromUtf8(readFile(path)));
        const auto size = "its machine code has about " + task.captured(1) + " bytes, and ";
        const auto log = loadLog(path).log;
        VERIFY_CONTAINS(verdicts(*log, "always", "mix"), size + "InlineSmallCode is 20");
        VERIFY_CONTAINS(verdicts(*log, "oneInFiveHundred", "mix"),
                        size + "the limit is 5, a quarter of InlineSmallCode");
    }

    void clipInliningLiftsTheBudget()
    {
        // 40 callees of about 250 bytes.
        QString source = "class Budget {\n";
        QString calls;
        for (int i = 0; i < 40; ++i) {
            source += QStringLiteral("static int part%1(int x) { %2 return x; }\n")
                          .arg(i)
                          .arg(QStringLiteral("x = x * 300 + 301;").repeated(25));
            calls += QStringLiteral("x = part%1(x);").arg(i);
        }
        source += "static int all(int x) { " + calls
                  + " return x; }\n"
                    "public static void main(String[] a) { for (int i = 0; i < 10000; i++) all(i); } }";
        const Workspace folder;
        const Jdk jdk = jdksFrom(17).front();
        folder.compile(jdk, "Budget", source.toUtf8());
        const auto verdictsWith = [&](const QStringList& options) {
            return verdicts(
                *loadLog(folder.record(jdk, options + QStringList{"-Xbatch", "-cp", "classes", "Budget"})).log, "all",
                "part");
        };
        VERIFY_CONTAINS(verdictsWith({"-XX:+IgnoreUnrecognizedVMOptions", "-XX:DesiredMethodLimit=20000"}),
                        "DesiredMethodLimit is 8000");
        QCOMPARE(verdictsWith({"-XX:-ClipInlining"}), QStringLiteral("inline (hot)\n").repeated(40));
    }

    void failuresAreNamedAndTheirCuresWork()
    {
        for (const Jdk& jdk : anyJdksFrom(17)) {
            const Program program(jdk, "Bailouts");
            const auto log = program.run({"-XX:CompileCommand=dontinline,Bailouts::takes*"});
            QCOMPARE(unexplained(*log), QStringList());
            VERIFY_CONTAINS(failures(*log, "locksTwice"), "its locks do not pair up");
            VERIFY_CONTAINS(failures(*log, "loopsInExpression"), "on the operand stack");
            VERIFY_CONTAINS(failures(*log, "takesMany"), "too many parameters");
            for (const char* cured : {"locksOnce", "loopsInStatement", "takesArray", "sums"})
                QVERIFY2(reachesTopTier(*log, cured), cured);

            QStringList fewNodes{"-XX:MaxNodeLimit=1000", "-XX:NodeLimitFudgeFactor=100"};
            VERIFY_CONTAINS(failures(*program.run(fewNodes), "sums"), "graph grew too large");
            QVERIFY(reachesTopTier(*program.run(fewNodes << "-XX:CompileCommand=MaxNodeLimit,Bailouts::sums,80000"),
                                   "sums"));

            const auto isGivenUp = [&](const QString& cutoff) {
                return readFile(program.record({"-XX:PerMethodRecompilationCutoff=" + cutoff}))
                    .contains("PerMethodRecompilationCutoff' method='Bailouts turnsLate");
            };
            QVERIFY(isGivenUp("0"));
            QVERIFY(!isGivenUp("-1"));

            if (jdk.feature() >= 25) {
                VERIFY_CONTAINS(failures(*program.run({"-XX:CompileCommand=MemLimit,Bailouts::sums,100k"}), "sums"),
                                "memory limit");
                QVERIFY(reachesTopTier(*program.run({"-XX:CompileCommand=MemLimit,Bailouts::sums,1g"}), "sums"));
            }
        }
    }
};

JITLENS_TEST(ReasonsTest)
#include "reasons_test.moc"
