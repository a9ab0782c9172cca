#include "model/analysis/refusal.h"
#include "model/analysis/vm_flags.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"

#include <QRegularExpression>

using namespace jitlens;
using namespace jitlens::test;

class VmFlagsTest : public QObject
{
    Q_OBJECT

    // Each match gives a flag's name and value.
    static void compareDefaults(const VmInfo& vm, const QString& printed, const QString& pattern)
    {
        int compared = 0;
        for (const auto& match :
             QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(printed)) {
            // C2's flags do not matter in a run that has no C2.
            if (match.captured(1) == u"InlineSmallCode"
                && (vm.flag("TieredStopAtLevel") || vm.flag("CompilationMode") == "quick-only"))
                continue;
            if (const auto ours = flagValue(vm, match.captured(1).toStdString()); ours.value) {
                QVERIFY2(*ours.value == match.captured(2).toDouble(),
                         qPrintable(q(vm.javaVersion + vm.arguments) + match.captured()));
                ++compared;
            }
        }
        QVERIFY(compared >= (vm.cpu == "amd64" ? 8 : 7));
    }

private slots:
    void defaultsEqualTheRecordedFlags()
    {
        for (const int jdk : {8, 11, 17, 21, 25}) {
            auto vm = loadLog(sampleLog(jdk)).log->vm();
            QCOMPARE(vm.feature(), jdk);
            const auto recorded = readFile(sourcePath(QStringLiteral("tests/fixtures/flags/jdk%1.txt").arg(jdk)));
            compareDefaults(vm, recorded, R"(^\+ (\w+) (\S+))");
            vm.arguments += " -XX:-TieredCompilation";
            compareDefaults(vm, recorded, R"(^- (\w+) (\S+))");
        }
    }

    void defaultsEqualTheInstalledJdks()
    {
        const Workspace folder;
        for (const Jdk& jdk : jdksFrom(8)) {
            for (const char* tiering :
                 {"-XX:+TieredCompilation", "-XX:-TieredCompilation", "-XX:TieredStopAtLevel=1",
                  "-XX:TieredStopAtLevel=3", "-XX:CompilationMode=quick-only", "-XX:CompilationMode=high-only"}) {
                if (jdk.feature() < 17 && QString(tiering).contains("Mode"))
                    continue;
                const auto vm = loadLog(folder.record(jdk, {tiering, "-version"})).log->vm();
                const auto printed = folder.tool(
                    jdk, "java", {"-XX:+UnlockDiagnosticVMOptions", tiering, "-XX:+PrintFlagsFinal", "-version"});
                compareDefaults(vm, printed, R"((\w+) +:?= ([\d.]+))");
            }
        }
    }

    void theLastSettingWins()
    {
        const VmInfo vm{.javaVersion = "17",
                        .cpu = "amd64",
                        .arguments = "-XX:FreqInlineSize=10 -XX:InlineSmallCode=2k -XX:FreqInlineSize=500"};
        QCOMPARE(q(flagValue(vm, "FreqInlineSize").statement()), "FreqInlineSize is 500");
        QCOMPARE(q(flagValue(vm, "InlineSmallCode").statement()), "InlineSmallCode is 2048");
    }

    void namesAndDoubtsFollowTheJdk()
    {
        QCOMPARE(
            q(flagValue({.javaVersion = "11.0.2", .arguments = "-XX:MaxInlineSize=50"}, "C1MaxInlineSize").statement()),
            "MaxInlineSize is 50");
        QVERIFY(!flagValue({.javaVersion = "17", .cpu = "ppc64le"}, "FreqInlineSize").value);
    }

    // The JVM's own verdicts show where its limit lies at each depth.
    void c1SizeLimitSeparatesTheVerdicts()
    {
        int compared = 0;
        for (const int jdk : {8, 17, 25}) {
            const auto log = loadLog(sampleLog(jdk)).log;
            for (const Compilation& compilation : log->compilations()) {
                for (const Event& event : compilation.decisions.events) {
                    const auto reason = log->text(event.reason);
                    const bool isTooLarge = reason == "callee is too large";
                    if ((!isTooLarge && reason != "inline") || event.call()->mayBeOverridden)
                        continue;
                    const auto depth = static_cast<int>(EventView{&compilation, &event}.path().size());
                    if (!q(log->name(event.call()->callee).name).contains(QRegularExpression("^(linkTo|invokeBasic)")))
                        QCOMPARE(event.call()->calleeBytes > c1SizeLimit(35, 6, depth), isTooLarge);
                    ++compared;
                }
            }
        }
        QVERIFY(compared > 300);
    }
};

JITLENS_TEST(VmFlagsTest)
#include "vm_flags_test.moc"
