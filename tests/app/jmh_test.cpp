#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "tests/support/workspace.h"
#include "views/export/json_output.h"

#include <QCheckBox>
#include <QComboBox>

using namespace jitlens;
using namespace jitlens::test;

class JmhTest : public QObject
{
    Q_OBJECT

    Workspace m_folder;

    QString recordForks(const Jdk& jdk, const QStringList& options, const QStringList& forks) const
    {
        QStringList sources{"-g", "-d", "."};
        for (const auto& file : QDir(sourcePath("tests/fixtures/java/harness")).entryInfoList({"*.java"}))
            sources += file.filePath();
        m_folder.tool(jdk, "javac", sources);
        return m_folder
            .jitlens(QStringList{"record", "--force"} + options
                     + QStringList{jdk.home + "/bin/java", "org.openjdk.jmh.runner.ForkedMain", "launch"} + forks)
            .err;
    }

    // "owner" of each method with samples.
    QMap<QString, QString> sampled(const QStringList& arguments) const
    {
        const auto run = m_folder.jitlens(QStringList{"report", "hot-methods", "--format", "json"} + arguments);
        const Json report = Json::parse(run.out.toStdString());
        QMap<QString, QString> owners;
        for (const Json& row : report.at("rows"))
            owners[q(row.value("method", "")).section("::", 1).section(u'(', 0, 0)] = q(row.value("owner", ""));
        return owners;
    }

private slots:
    void initTestCase()
    {
        recordForks(jdksFrom(RequiredJdk).front(), {"-o", "jmh.log"},
                    {"add_up:1000", "roots:1000", "roots:1000", "roots:2000"});
    }

    void forksAreNamedAndPicked()
    {
        const QString offer = m_folder.jitlens({"summary", "jmh.log"}).err;
        for (const QString name :
             {"add_up size=1000", "roots size=1000 fork=1", "roots size=1000 fork=2", "roots size=2000"})
            VERIFY_CONTAINS(offer, "--jvm 'My_Sums." + name + u'\'');
        const auto status = [&](const char* jvm) {
            return m_folder.jitlens({"summary", "jmh.log", "--jvm", jvm}).status;
        };
        for (const auto* jvm : {"add_up", "add", "size=2000", "bench.My_Sums.roots size=1000", "roots fork=2"})
            QCOMPARE(status(jvm), 0);
        QCOMPARE(status("roots"), 2);
    }

    void withoutTheAgentTheLogNamesTheBenchmark()
    {
        VERIFY_CONTAINS(recordForks(jdksFrom(RequiredJdk).front(), {"--no-agent", "-o", "plain.log"}, {"add_up:1000"}),
                        "  My_Sums.add_up on JDK");
        VERIFY_CONTAINS(m_folder.jitlens({"findings", "plain.log", "--jvm", "add_up", "--skip-warm-up"}).err,
                        "does not tell when a warm-up ended");
    }

    void theHottestLoopIsTheBenchmarks()
    {
        const auto loop = [&](const char* jvm) {
            return m_folder.jitlens({"asm", "jmh.log", "--jvm", jvm, "--skip-warm-up"}).out;
        };
        VERIFY_CONTAINS(loop("add_up"), "popcnt");
        VERIFY_CONTAINS(loop("size=2000"), "sqrtsd");
        VERIFY_CONTAINS(loop("size=2000"), "Only the hottest loop");
        QVERIFY(!loop("size=2000").contains(" ret"));
        VERIFY_CONTAINS(m_folder.jitlens({"asm", sampleLog(17)}).err, "Name a METHOD");
    }

    void theWindowSwitchesBetweenForks()
    {
        const FreshUser fresh;
        WindowDriver user;
        user.open(m_folder.path("jmh.log"));
        auto& list = user.find<QComboBox>("jvmList");
        VERIFY_SOON(list.isVisible());
        VERIFY_CONTAINS(list.itemText(4), "My_Sums.roots size=2000");
        user.whileLoading([&] { QTest::keyClick(&list, Qt::Key_End); });
        VERIFY_CONTAINS(list.itemText(4), q(user.window.run()->fileName()));
        const auto all = user.window.run()->heat()->allSamples();
        VERIFY_SOON(user.find<QCheckBox>("skipWarmUp").isVisible());
        user.whileLoading([&] { user.find<QCheckBox>("skipWarmUp").click(); });
        QVERIFY(user.window.run()->heat()->allSamples() < all);
    }

    void warmUpAndHarnessAreToldApartOnEachJdk()
    {
        for (const Jdk& jdk : jdksFrom(8)) {
            VERIFY_CONTAINS(recordForks(jdk, {"-o", "each.log"}, {"add_up:77"}), "My_Sums.add_up size=77");
            QVERIFY(sampled({"each.log", "--jvm", "add_up"}).contains("onlyInWarmUp"));
            const auto measured = sampled({"each.log", "--jvm", "add_up", "--skip-warm-up"});
            QVERIFY(!measured.contains("onlyInWarmUp"));
            QCOMPARE(measured["add_up"], "app");
            QCOMPARE(measured["add_up_avgt_jmhStub"], "library");
            QCOMPARE(measured["runBenchmark"], "library");
        }
    }
};

JITLENS_TEST(JmhTest)
#include "jmh_test.moc"
