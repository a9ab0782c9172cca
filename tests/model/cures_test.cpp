// Each piece of advice, on a real JVM: a program provokes the finding, and the cure makes it go.

#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"
#include "views/export/json_output.h"

#include <QRegularExpression>
#include <map>

using namespace jitlens;
using namespace jitlens::test;

namespace {

constexpr const char* ItsFlags = "its flags";
constexpr const char* Mend = "-Dmend=true";
constexpr const char* FirstAdvice = "-Dmend=1";
constexpr const char* SecondAdvice = "-Dmend=2";

struct Problem
{
    const char* name;
    // The JVM's options, the class in tests/fixtures/java/cures, and its argument.
    QString command;
    // The rule and the method.
    QString finding;
    // In the message, the advice or the flags.
    QStringList says;
    // Each an option to add, or ItsFlags.
    QStringList cures;
    int firstJdk = 8;
    int lastJdk = INT_MAX;
};

const std::vector<Problem>& problems()
{
    static const std::vector<Problem> all{
        {"new paths", "Storms paths", "repeated_deopt Storms::paths", {"keeps meeting new ones"}, {ItsFlags, Mend}},
        {"new classes",
         "Storms classes",
         "repeated_deopt Storms::classes",
         {"new ones keep arriving"},
         {ItsFlags, Mend}},
        {"classes that are not ready",
         "-XX:PerMethodTrapLimit=0 Storms lazy",
         "repeated_deopt Storms::lazy",
         {"before the classes that it uses were ready"},
         {Mend}},
        {"an initialiser that threw",
         "Storms broken",
         "repeated_deopt Storms::readsBroken",
         {"initialisation of Storms$Broken did not finish"},
         {Mend}},
        {"an initialiser that still runs",
         "Storms table",
         "repeated_deopt Storms::fillTable",
         {"initialisation of Storms$Table did not finish"},
         {Mend},
         8,
         8},
        {"a missing class", "Storms missing", "repeated_deopt Storms::readsMissing", {"load Storms$Missing"}, {Mend}},
        {"the cutoff is near",
         "-XX:PerMethodRecompilationCutoff=4 Storms paths",
         "repeated_deopt Storms::paths",
         {"PerMethodRecompilationCutoff, which is 4 in this run", "-XX:PerMethodRecompilationCutoff=400"},
         {ItsFlags}},
        {"the cutoff is passed",
         "-XX:PerMethodRecompilationCutoff=0 Storms paths",
         "compilation_failed Storms::paths",
         {"The JVM gave up on Storms.paths", "decompile_count > PerMethodRecompilationCutoff", "C1 tier 1"},
         {ItsFlags}},
        {"a trap for each throw",
         "-XX:-OmitStackTraceInFastThrow Storms throws",
         "repeated_deopt Storms::readsPastTheEnd",
         {"at each ArrayIndexOutOfBoundsException", "-XX:+OmitStackTraceInFastThrow"},
         {ItsFlags, Mend}},
        {"an intrinsic that traps",
         "Storms overflows",
         "repeated_deopt Storms::overflows",
         {"Math.multiplyExact", "DisableIntrinsic=_multiplyExactI"},
         {ItsFlags, Mend},
         8,
         21},
        {"late subclasses",
         "Storms subclasses",
         "forced_deopt Storms::bound",
         {"loading Storms$Sub8 broke the assumption that Storms$Base8.get has one implementation"},
         {Mend}},
        {"a changing call site", "Storms callSite", "forced_deopt Storms::readsSetting", {"setTarget"}, {Mend}},
        {"shared arenas", "Arenas", "forced_deopt Arenas::sum", {"shared arena"}, {FirstAdvice, SecondAdvice}, 21},
        {"a thrown range check",
         "Storms throws",
         "hot_throw Storms::readsPastTheEnd",
         {"Hot code throws ArrayIndexOutOfBoundsException"},
         {Mend}},
        {"a thrown null check", "Calls nulls", "hot_throw Calls::unboxes", {"NullPointerException"}, {FirstAdvice}},
        {"a big callee",
         "Calls big",
         "callee_too_big Calls::callsBig",
         {"-XX:CompileCommand=inline,Calls::big"},
         {ItsFlags, FirstAdvice}},
        {"a big callee in the JDK",
         "Calls map",
         "callee_too_big java.util.HashMap::putVal",
         {"-XX:CompileCommand=inline,java.util.HashMap::resize"},
         {ItsFlags}},
        {"big machine code",
         "Calls bigNatively",
         "callee_already_big Calls::callsBigNatively",
         {"inline,Calls::bigNatively"},
         {ItsFlags}},
        {"a huge callee", "Calls huge", "stuck_below_top_tier Calls::callsHuge", {"too huge"}, {ItsFlags, FirstAdvice}},
        {"a deep chain", "Calls deep", "inlining_too_deep Calls::level", {"MaxInlineLevel"}, {ItsFlags, FirstAdvice}},
        {"too many bytes", "Calls wide", "inlining_budget Calls::wide", {"-XX:-ClipInlining"}, {ItsFlags, FirstAdvice}},
        {"too many nodes",
         "-XX:LiveNodeCountInliningCutoff=10 -Dmend=true Vectors operator",
         "inlining_budget jdk.incubator.vector",
         {"-XX:LiveNodeCountInliningCutoff=40000"},
         {ItsFlags},
         17},
        {"an unloaded class",
         "Calls options",
         "unloaded_signature_class Calls::passesNoOptions",
         {"Load Calls$Options"},
         {FirstAdvice}},
        {"three receivers",
         "Calls shapes",
         "megamorphic_call Calls::sidesOf",
         {"others 60%"},
         {FirstAdvice, SecondAdvice}},
        {"three lambdas",
         "Calls lambdas",
         "megamorphic_call Calls::operate",
         {"lambda at Calls.java:", "f == ADD"},
         {FirstAdvice}},
        {"a common receiver", "Calls commonFirst", "megamorphic_call Calls::sidesOf", {"Pentagon 60%"}, {ItsFlags}},
        {"a late majority",
         "Calls lateMajority",
         "missed_receiver Calls::sidesOf",
         {"not the commonest"},
         {ItsFlags, FirstAdvice, SecondAdvice}},
        {"a loose handle",
         "Calls handle",
         "handle_not_constant Calls::viaHandle",
         {"MethodHandle", "loose.invokeExact"},
         {FirstAdvice}},
        {"a handle of other types",
         "Calls otherTypes",
         "handle_not_constant Calls::viaOtherTypes",
         {"exact types"},
         {FirstAdvice}},
        {"a loose Method",
         "Calls reflection",
         "handle_not_constant Calls::viaReflection",
         {"Keep the Method"},
         {FirstAdvice},
         21},
        {"a loose VarHandle", "VarHandles", "handle_not_constant VarHandles::read", {"Keep the VarHandle"}, {Mend}, 11},
        {"a loose species", "Vectors species", "vector_fallback Vectors::species", {"IntVector.zero"}, {Mend}, 17},
        {"a loose operator", "Vectors operator", "vector_fallback Vectors::operator", {"lanewise"}, {Mend}, 17},
        {"narrowed vectors",
         "-XX:MaxVectorSize=16 Vectors wide",
         "vector_fallback Vectors::wide",
         {"-XX:MaxVectorSize=64"},
         {ItsFlags, Mend},
         17},
        {"vectors without AVX2",
         "-XX:UseAVX=1 Vectors wide",
         "vector_fallback Vectors::wide",
         {"-XX:UseAVX=3"},
         {ItsFlags},
         17},
        {"an even branch", "Calls coin", "unpredictable_branch Calls::tossesCoin", {"taken 50%"}, {FirstAdvice}},
        {"unbalanced monitors",
         "Calls locked",
         "compilation_failed Calls$Locked::length",
         {"unbalanced monitors", "release the lock on every path"},
         {FirstAdvice}},
        {"too large a graph",
         "-XX:MaxNodeLimit=1000 -XX:NodeLimitFudgeFactor=100 Calls wide",
         "compilation_failed Calls::wide",
         {"MaxNodeLimit"},
         {ItsFlags}},
        {"one lock taken twice",
         "Calls locksTwice",
         "compilation_failed Calls::locks",
         {"Remove the inner"},
         {FirstAdvice}},
        {"a big callee behind a handle",
         "Calls bigViaHandle",
         "callee_too_big Calls::bigViaHandle",
         {"BIG.invokeExact"},
         {ItsFlags}},
        {"a handle passed to a helper",
         "Calls passedHandle",
         "handle_not_constant Calls::invokes",
         {"static final"},
         {FirstAdvice}},
        {"an allocation that throws",
         "Storms negative",
         "forced_deopt Storms::allocates",
         {"at one allocation"},
         {Mend},
         11,
         17},
        {"an index check in C1's code",
         "Storms text",
         "forced_deopt Storms::readsPastTheText",
         {"loses C1's code"},
         {Mend},
         21},
        {"C2 is off", "-XX:TieredStopAtLevel=1 Calls big", "stuck_below_top_tier", {"TieredStopAtLevel"}, {ItsFlags}},
        {"a small code cache",
         "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=3m -XX:-UseCodeCacheFlushing Calls crowd",
         "code_cache_full",
         {"ReservedCodeCacheSize=240m"},
         {ItsFlags}},
    };
    return all;
}

QString programOf(const Problem& problem)
{
    return problem.command.split(u' ').filter(QRegularExpression("^[A-Z]")).front();
}

QStringList optionsForProgram(const QString& program, const Jdk& jdk)
{
    if (program == u"Vectors")
        return {"--add-modules=jdk.incubator.vector"};
    return program == u"Arenas" && jdk.feature() == 21 ? QStringList{"--enable-preview"} : QStringList();
}

bool hasAvx2()
{
    return QFile::exists("/proc/cpuinfo") && readFile("/proc/cpuinfo").contains(" avx2");
}

} // namespace

class CuresTest : public QObject
{
    Q_OBJECT

private slots:
    void theFindingGoesWithEachCure_data()
    {
        QTest::addColumn<QString>("home");
        QTest::addColumn<int>("index");
        for (const Jdk& jdk : jdksFrom(8)) {
            for (int i = 0; i < std::ssize(problems()); ++i) {
                if (const Problem& each = problems()[i];
                    jdk.feature() >= each.firstJdk && jdk.feature() <= each.lastJdk)
                    QTest::addRow("%s, JDK %d", each.name, jdk.feature()) << jdk.home << i;
            }
        }
    }

    void theFindingGoesWithEachCure()
    {
        QFETCH(QString, home);
        QFETCH(int, index);
        const Jdk jdk = *jdkAt(home);
        const Problem& problem = problems()[index];
        if (problem.command.endsWith("Vectors wide") && !hasAvx2())
            QSKIP("This CPU has no vectors of 256 bits.");

        const auto provoked = findingOf(problem, jdk, {});
        QVERIFY2(provoked, "The program did not provoke its finding.");
        for (const QString& words : problem.says)
            VERIFY_CONTAINS(q(provoked->dump()), words);
        QStringList flags;
        for (const Json& flag : provoked->at("flags"))
            flags += q(flag.get<std::string>());
        // No finding offers flags that were not tried.
        QCOMPARE(!flags.isEmpty(), problem.cures.contains(ItsFlags));
        for (const QString& cure : problem.cures) {
            const auto left = findingOf(problem, jdk, cure == ItsFlags ? flags : QStringList{cure});
            QVERIFY2(!left, qPrintable(cure + " leaves " + q(left ? left->dump() : "")));
        }
    }

private:
    const Workspace& folderWith(const QString& program, const Jdk& jdk)
    {
        const auto [entry, isNew] = m_folders.try_emplace({program, jdk.home});
        const Workspace& folder = entry->second;
        if (isNew) {
            auto options = optionsForProgram(program, jdk);
            if (options.contains("--enable-preview"))
                options += "--release=21";
            const auto source = folder.write(program + ".java", javaFixture("cures/" + program + ".java"));
            folder.tool(jdk, "javac", options + QStringList{"-g", "-d", ".", source});
            QFile::remove(folder.path("Storms$Missing.class"));
        }
        return folder;
    }

    std::optional<Json> findingOf(const Problem& problem, const Jdk& jdk, const QStringList& cure)
    {
        const QString program = programOf(problem);
        const Workspace& folder = folderWith(program, jdk);
        QStringList arguments = problem.command.split(u' ');
        for (const QString& option : cure)
            arguments.insert(arguments.indexOf(program), option);
        const auto log =
            folder.record(jdk, optionsForProgram(program, jdk) + QStringList{"-Xbatch", "-cp", "."} + arguments);
        const Json printed = Json::parse(folder.jitlens({"findings", log, "--format", "json"}).out.toStdString());
        if (!printed["warnings"].empty())
            throw std::runtime_error(printed["warnings"].dump());
        for (const Json& each : printed["findings"]) {
            if (q(each["rule"].get<std::string>() + ' ' + each.value("method", "")).startsWith(problem.finding))
                return std::optional<Json>(std::in_place, each);
        }
        return std::nullopt;
    }

    std::map<std::pair<QString, QString>, Workspace> m_folders;
};

JITLENS_TEST(CuresTest)
#include "cures_test.moc"
