#include "model/compare/compile_order.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "tests/support/workspace.h"
#include "views/code/assembly_view.h"
#include "views/code/source_view.h"
#include "views/compare/pair_view.h"
#include "views/pages/filter_bar.h"
#include "views/tables/table_view.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLineEdit>
#include <QRegularExpression>
#include <QTableView>
#include <QToolButton>

using namespace jitlens;
using namespace jitlens::test;

// What diff and check set apart, what they count, and what a change costs.
class DiffNoiseTest : public QObject
{
    Q_OBJECT

    Workspace m_folder;
    Jdk m_jdk = jdksFrom(8).back();

    Finished jitlens(const QString& arguments) const { return m_folder.jitlens(arguments.split(u' ')); }

    void record(const QString& log, const QStringList& flags) const
    {
        const QStringList java{m_jdk.home + "/bin/java",
                               "-Xbatch",
                               "-XX:-TieredCompilation",
                               "-XX:InlineSmallCode=100",
                               "-XX:-UseOnStackReplacement",
                               "-cp",
                               "classes"};
        const Finished run =
            m_folder.jitlens(QStringList{"record", "--interval", "4", "-o", log} + java + flags << "Ordered");
        if (run.status != 0)
            throw std::runtime_error(run.err.toStdString());
    }

    QJsonObject diff(const QString& arguments) const
    {
        const Finished run = jitlens("diff --format json " + arguments);
        if (run.status != 0)
            throw std::runtime_error(run.err.toStdString());
        return QJsonDocument::fromJson(run.out.toUtf8()).object();
    }

    // "inline_lost caller", with the reason if it is set apart.
    QStringList regressions(const QString& arguments) const
    {
        QStringList lines;
        for (const QJsonValue change : diff(arguments + " --owner app")["changes"].toArray()) {
            const auto method = change["method"].toString().section("::", 1).section(u'(', 0, 0);
            if (change["effect"] == "regression")
                lines += QStringList{change["change"].toString(), method, change["set_apart"]["reason"].toString()}
                             .join(u' ')
                             .trimmed();
        }
        return lines;
    }

private slots:
    void initTestCase()
    {
        auto source = javaFixture("Ordered.java");
        m_folder.compile(m_jdk, "Ordered", source);
        record("base.log", {});
        record("first.log", {"-DcalleeRounds=30000"});
        record("mega.log", {"-Dmegamorphic=true"});
        record("both.log", {"-Dmegamorphic=true", "-Dhuge=true"});
        record("forced.log", {"-DcalleeRounds=30000", "-XX:CompileCommand=inline,Ordered::mix"});
        record("unrelated.log", {"-XX:CompileCommand=inline,Ordered::sides"});
        m_folder.compile(m_jdk, "Ordered", QByteArray(source).replace(" ^ value >>> ", " | value >>> "));
        record("operator.log", {"-DcalleeRounds=30000"});
        m_folder.compile(m_jdk, "Ordered", source.replace("/*grow*/", "value ^= value << 9;"));
        record("edited.log", {"-DcalleeRounds=30000"});
    }

    void aCalleeThatWasCompiledFirstIsSetApart()
    {
        QCOMPARE(regressions("base.log first.log"), QStringList{"inline_lost caller callee_compiled_first"});
        QCOMPARE(diff("base.log first.log --owner app")["regressions"], 0);
        QCOMPARE(jitlens("check first.log --baseline base.log").status, 0);

        const auto folded = jitlens("diff base.log first.log --owner app").out;
        VERIFY_CONTAINS(folded, "1  one run had compiled the callee first");
        QVERIFY(!folded.contains("inline lost"));
        VERIFY_CONTAINS(jitlens("diff base.log first.log --all").out, "inline lost: Ordered.mix");
        VERIFY_CONTAINS(jitlens("diff base.log first.log --format html").out.section("<details>", 1), "Ordered.mix");
    }

    void theSameRefusalCountsAfterAnEdit()
    {
        QCOMPARE(regressions("base.log edited.log"), QStringList{"inline_lost caller"});
        VERIFY_CONTAINS(jitlens("check edited.log --baseline base.log").out, "[already compiled into a big method]");
    }

    void anotherOperatorIsAnEdit()
    {
        QCOMPARE(regressions("base.log operator.log"), QStringList{"inline_lost caller"});
    }

    void anEditOfEqualLengthShowsItsAllocation()
    {
#ifndef JITLENS_AGENT
        QSKIP("Only the agent keeps all machine code");
#endif
        const auto recordSpread = [&](const QString& log, const QByteArray& source) {
            m_folder.compile(m_jdk, "Spread", source, "spread");
            return m_folder
                .jitlens({"record", "-o", log, m_jdk.home + "/bin/java", "-Xbatch", "-cp", "spread", "Spread"})
                .status;
        };
        const auto lastInstruction = [&] {
            return m_folder.tool(m_jdk, "javap", {"-c", "-cp", "spread", "Spread"})
                .section(": lreturn", 0, 0)
                .section(u' ', -1);
        };
        auto source = javaFixture("Spread.java");
        QCOMPARE(recordSpread("objects.log", source), 0);
        const QString lastBci = lastInstruction();
        QCOMPARE(recordSpread("locals.log", source.replace("/*objects*/", "/*").replace("/*locals", "*/")), 0);
        QCOMPARE(lastInstruction(), lastBci);

        VERIFY_CONTAINS(regressions("locals.log objects.log").join(u'\n'), "allocation_added spread");
        const auto text = jitlens("diff objects.log locals.log Spread::spread").out;
        VERIFY_CONTAINS(text, "+ allocation removed: Spread$Span");
        QVERIFY2(text.contains(QRegularExpression(R"(\nThe Java threads: [\d,]+ → [\d,]+ samples\. 0 regressions)")),
                 qPrintable(text));

        WindowDriver user;
        user.open(m_folder.path("locals.log"));
        user.window.compareWith(m_folder.path("objects.log"));
        VERIFY_SOON(user.find<QWidget>("compare").isVisible());
        user.waitForPages();
        auto& changes = user.find<TableView>("changes").rows();
        changes.selectRow(indexWith(changes, "allocation removed").row());
        const auto widen = indexWith(user.find<PairView>(), "Span.widen").data().toString().split(u'\t');
        VERIFY_CONTAINS(widen.value(0), "allocat");
        QCOMPARE(widen.value(1), "better");
        user.find<QToolButton>("compareSource").click();
        VERIFY_CONTAINS(indexWith(user.find<SourceView>("oldSource"), "span.widen(amount)").data().toString(),
                        "allocat");
    }

    void aCommandGovernsOnlyTheCallThatItNames()
    {
        QCOMPARE(regressions("forced.log first.log"), QStringList{"inline_lost caller"});
        QCOMPARE(regressions("unrelated.log first.log"), QStringList{"inline_lost caller callee_compiled_first"});
    }

    void aCommandToInlineDoesNotExplainATier()
    {
        WindowDriver user;
        const auto runWith = [&](const QString& log, const QString& flag) {
            user.open(m_folder.write(log, readFile(m_folder.record(m_jdk, {flag, "-cp", "classes", "Ordered"}))));
            return user.window.run();
        };
        const SharedRun plain = runWith("plain.log", "-Dplain");
        const auto tiersMayDiffer = [&](const QString& command) {
            const SharedRun other = runWith(command + ".log", "-XX:CompileCommand=" + command + ",Ordered::mix");
            Comparison comparison(*plain, *other);
            return CompileOrder(comparison).tiersMayDiffer();
        };
        QVERIFY(tiersMayDiffer("inline"));
        QVERIFY(!tiersMayDiffer("exclude"));
    }

    void aNewPathToASlowCallIsARegression()
    {
        QCOMPARE(regressions("base.log mega.log"), QStringList{"call_added count"});
        const Finished check = jitlens("check mega.log --baseline base.log");
        QCOMPARE(check.status, 1);
        VERIFY_CONTAINS(check.out, "(in inlined code, at Ordered.java:23 in Ordered.sides, bci");
    }

    // tooHuge() runs 7,000 statements in each round, which is most of that run's time.
    void theCostliestChangeComesFirst()
    {
        QCOMPARE(regressions("base.log both.log"), (QStringList{"call_added rate", "call_added count"}));
        const QJsonValue first = diff("base.log both.log")["changes"][0];
        QCOMPARE(first["cost_is_clear"], true);
        QVERIFY(first["cost_change"].toDouble() > 0.3);
        QVERIFY(first["new"]["samples"].toInt() > first["old"]["samples"].toInt() + 10);
    }

    void aChangeMustDifferFromEveryBaseline()
    {
        const QStringList expected{"call_added rate", "call_added count other_baseline"};
        QCOMPARE(regressions("base.log both.log --baseline mega.log"), expected);
        QCOMPARE(regressions("both.log --baseline base.log --baseline mega.log"), expected);
        for (const QString jvm : {"", " --jvm all"}) {
            const Finished check = jitlens("check both.log --baseline base.log --baseline mega.log" + jvm);
            QCOMPARE(check.status, 1);
            VERIFY_CONTAINS(check.out, "Ordered.tooHuge");
            QVERIFY(!check.out.contains("virtual call"));
            QCOMPARE(jitlens("check mega.log --baseline base.log --baseline both.log" + jvm).status, 0);
        }
    }

    void takesTheFilter()
    {
        QCOMPARE(regressions("base.log both.log --method Ordered::rate"), QStringList{"call_added rate"});
        QCOMPARE(regressions("base.log both.log --exclude Ordered::rate"), QStringList{"call_added count"});
        QCOMPARE(regressions("base.log both.log --kind virtual_call"), QStringList{"call_added count"});
        QCOMPARE(diff("base.log both.log --owner library")["total"], 0);
    }

    void thePageFoldsFiltersAndShowsSourceAndAssembly()
    {
        WindowDriver user;
        user.open(m_folder.path("first.log"));
        user.window.compareWith(m_folder.path("base.log"));
        VERIFY_SOON(user.find<QWidget>("compare").isVisible());
        QVERIFY(user.find<FilterBar>().isVisible());
        user.find<FilterBar>().findChild<QLineEdit*>()->setText("method:Ordered::caller kind:inline_fail");
        QVERIFY(user.find<FilterBar>().apply());
        user.waitForPages();
        auto& changes = user.find<TableView>("changes").rows();
        QCOMPARE(changes.model()->rowCount(), 0);
        user.find<QToolButton>("showSetApart").click();
        COMPARE_SOON(changes.model()->rowCount(), 1);
        changes.selectRow(0);

        user.find<QToolButton>("compareSource").click();
        for (const char* name : {"oldSource", "newSource"})
            VERIFY_CONTAINS(user.find<SourceView>(name).currentIndex().data().toString(), "return mix(value) + 1;");

        user.find<QToolButton>("compareAssembly").click();
        VERIFY_SOON(user.find<AssemblyView>("newAssembly").code() != nullptr);
        const auto javaCalls = [&](const char* name) {
            return std::ranges::count(user.find<AssemblyView>(name).code()->instructions, MachineRole::JavaCall,
                                      &MachineInstruction::role);
        };
        QCOMPARE(javaCalls("oldAssembly"), 0);
        QCOMPARE(javaCalls("newAssembly"), 1);
    }
};

JITLENS_TEST(DiffNoiseTest)
#include "diff_noise_test.moc"
