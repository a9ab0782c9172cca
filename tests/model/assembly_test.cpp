#include "model/assembly/code_positions.h"
#include "model/assembly/machine_help.h"
#include "model/assembly/missing_code.h"
#include "model/source/source_listing.h"
#include "parsers/source/source_path.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"

#include <QRegularExpression>

#include <algorithm>

using namespace jitlens;
using namespace jitlens::test;

namespace {

// Overloads and two calls on one line, which neither a name nor a line number tells apart.
constexpr auto Calls = R"(public class Calls {
    static int refused(int x) { return x * 31; }
    static int refused(long x) { return (int) x * 37; }
    static int inner(int x) {
        return refused(x) + refused(x + 1L);
    }
    static int inner(long x) {
        return refused(x);
    }
    static int middle(int x) {
        return inner(x) ^ inner(x * 3L);
    }
    static int outer(int x) {
        int first = refused(x);
        return first + middle(x);
    }
    public static void main(String[] args) {
        for (int i = 0; i < 30_000; i++) outer(i);
    }
})";

std::vector<const MachineInstruction*> withRole(const MachineCode& code, MachineRole role)
{
    std::vector<const MachineInstruction*> found;
    for (const MachineInstruction& instruction : code.instructions) {
        if (instruction.role == role)
            found.push_back(&instruction);
    }
    return found;
}

} // namespace

class AssemblyTest : public QObject
{
    Q_OBJECT

private slots:
    void aRefusedCallLinksToItsInvokeAndLine_data()
    {
        QTest::addColumn<QString>("home");
        QTest::addColumn<QString>("flag");
        for (const Jdk& jdk : jdksFrom(17)) {
            for (const auto* flag : {"-XX:+DebugNonSafepoints", "-XX:-DebugNonSafepoints", "-XX:TieredStopAtLevel=1"})
                QTest::addRow("JDK %d %s", jdk.feature(), flag) << jdk.home << flag;
        }
    }

    void aRefusedCallLinksToItsInvokeAndLine()
    {
        QFETCH(QString, home);
        QFETCH(QString, flag);
        const Jdk jdk = *jdkAt(home);
        const Workspace folder;
        folder.compile(jdk, "Calls", Calls);
        OpenLog open(folder.record(jdk, {"-Xbatch", flag, "-XX:CompileCommand=dontinline,Calls::refused",
                                         "-XX:CompileCommand=print,Calls::outer", "-cp", "classes", "Calls"}));
        const auto code = open.code("Calls::outer");
        SourcePath sources({}, {});
        QStringList links;
        for (const MachineInstruction* call : withRole(*code, MachineRole::JavaCall)) {
            QCOMPARE(call->certainty, Certainty::Exact);
            QCOMPARE(q(call->remark), "Calls.refused");
            const CodeSpot spot = spotOf(*code, *call);
            const auto listing = std::make_shared<Listing>(open.builder.build(FrameRef{code->compilation, spot.frame}));
            const auto invoke = std::ranges::find_if(
                listing->lines, [&](const auto& line) { return line.instruction.bci == spot.bcis.front(); });
            const auto source = sourceListing(*open.log, listing, sources);
            links += q(listing->method.java() + " calls " + invoke->instruction.callee.value().java() + " in ")
                     + q(source.file->lines.at(source.lineOf(spot.bcis.front()) - 1)).trimmed();

            // And back: of all calls, only this one is that invoke's.
            const auto strengths = linksTo(*code, spot);
            for (const MachineInstruction* other : withRole(*code, MachineRole::JavaCall))
                QCOMPARE(strengths[other - code->instructions.data()],
                         other == call ? LinkStrength::Certain : LinkStrength::None);
        }
        QCOMPARE(links,
                 QStringList({"Calls.outer(int) calls Calls.refused(int) in int first = refused(x);",
                              "Calls.inner(int) calls Calls.refused(int) in return refused(x) + refused(x + 1L);",
                              "Calls.inner(int) calls Calls.refused(long) in return refused(x) + refused(x + 1L);",
                              "Calls.inner(long) calls Calls.refused(long) in return refused(x);"}));
    }

    void marksAVectorisedLoop()
    {
        for (const auto* name : {"jdk25-avx512.log", "jdk17-aarch64.log"}) {
            OpenLog open(sourcePath("tests/fixtures/logs/") + name);
            const auto code = open.code("Shapes::scale");
            const auto vectors = withRole(*code, MachineRole::Vector);
            const auto multiply = std::ranges::find_if(vectors, [](const auto* each) {
                return q(each->text()).contains(QRegularExpression(R"(^vpmulld zmm|^mul v\d+\.4s)"));
            });
            QVERIFY(multiply != vectors.end());
            QVERIFY((*multiply)->loopDepth > 0);
            QVERIFY(!mnemonicHelp(**multiply, code->architecture).empty());
            QCOMPARE(code->instructions.front().loopDepth, 0);
            QVERIFY(!withRole(*code, MachineRole::Poll).empty());
            QVERIFY(!withRole(*code, MachineRole::Trap).empty());
        }
    }

    void aLoopOfAnotherCpuIsNeverCalledScalar()
    {
        const Workspace folder;
        folder.compile(jdksFrom(RequiredJdk).front(), "Shapes", javaFixture("Shapes.java"));
        const auto verdictIn = [&](const QString& log) {
            return folder
                .jitlens(
                    {"annotate", sourcePath("tests/fixtures/logs/") + log, "Shapes::scale", "--classpath", "classes"})
                .out;
        };
        VERIFY_CONTAINS(verdictIn("jdk17-aarch64.log"), "loop not analysed: JITLens reads loops only in x86-64 code");
        VERIFY_CONTAINS(verdictIn("jdk25-avx512.log"), "vectorised: 512-bit");
    }

    void saysThatAtomicsAndSveAreNotDecoded()
    {
        const Workspace folder;
        // "casal w0, w1, [x2]" in place of each nop.
        QByteArray text = readFile(sourcePath("tests/fixtures/logs/jdk17-aarch64.log"));
        OpenLog open(folder.write("atomics.log", text.replace("1f20 03d5", "41fc e088")));
        const auto code = open.code("Shapes::scale");
        if (std::ranges::count(code->instructions, "casal", &MachineInstruction::mnemonic) > 0)
            QSKIP("This Capstone decodes them.");
        VERIFY_CONTAINS(q(code->notices.at(0).text), "neither AArch64's atomics nor its SVE");
    }

    void aMethodWithNoLoopHasNoneMarked()
    {
        for (const int jdk : {17, 21, 25}) {
            OpenLog open(sampleLog(jdk));
            const auto loopsIn = [&](const char* method) {
                const auto code = open.code(method);
                return std::ranges::count_if(code->instructions, [](const auto& each) { return each.loopSize > 0; });
            };
            QCOMPARE(loopsIn("Tour::countTwice"), 0);
            QCOMPARE(loopsIn("Tour::totalCorners"), 1);
        }
    }

    void aTrapCallNamesItsOwnReason()
    {
        // The interface call has two traps: for a null receiver, and for a third class.
        for (const int jdk : {17, 21, 25}) {
            OpenLog open(sampleLog(jdk));
            const auto code = open.code("Tour::score");
            QSet<QString> reasons;
            for (const MachineInstruction* trap : withRole(*code, MachineRole::Trap)) {
                if (code->position(trap->position).bytecode == "invokeinterface area")
                    reasons += q(trap->remark).section("_or_", 0, 0);
            }
            QCOMPARE(reasons, QSet<QString>({"bimorphic", "null_check"}));
        }
    }

    void aFramesBytesIncludeItsCallees()
    {
        OpenLog open(sampleLog(17));
        const auto code = open.code("Tour::score");
        const auto frames = open.log->compilation(code->compilation).decisions.frames;
        const auto bytes = bytesByFrame(*code, frames.size());
        auto own = bytes;
        for (std::size_t i = 1; i < frames.size(); ++i)
            own[toIndex(frames[i].parent)] -= bytes[i];
        QVERIFY(*std::ranges::min_element(own) >= 0);
        QVERIFY(own.front() < bytes.front());
        QVERIFY(std::cmp_less_equal(bytes.front(), code->stubsAddress - code->instructions.front().address));
    }

    void saysWhyThereIsNoCode()
    {
        const auto why = [](int jdk, const char* method) {
            OpenLog open(sampleLog(jdk));
            const auto listing = open.listing(method);
            return machineCodeOf(open.assemblies, listing.method, listing.frame).missing;
        };
        QCOMPARE(why(17, "Tour::score").reason, "");
        VERIFY_CONTAINS(q(why(8, "Tour::score").reason), "JDK 8 prints machine code only with the hsdis plugin");
        VERIFY_CONTAINS(q(why(17, "String::hashCode").reason), "asked to print other compilations");
        VERIFY_CONTAINS(q(why(17, "String::hashCode").flags), "-XX:CompileCommand=print,java.lang.String::hashCode");
    }

    void anInlinedMethodLeadsToItsCallersAndTheFlagsWork()
    {
        const Jdk jdk = jdksFrom(17).front();
        const Workspace folder;
        folder.compile(jdk, "Calls", Calls);
        const QStringList program{"-Xbatch",
                                  "-XX:CompileCommand=compileonly,Calls::outer",
                                  "-XX:CompileCommand=inline,Calls::middle",
                                  "-cp",
                                  "classes",
                                  "Calls"};
        OpenLog before(folder.record(jdk, program));
        const auto inlined = before.listing("Calls::middle");
        const auto missing = machineCodeOf(before.assemblies, inlined.method, inlined.frame).missing;
        VERIFY_CONTAINS(q(missing.reason), "only inlined");
        QCOMPARE(before.log->name(before.log->compilation(missing.places.at(0).compilation).method).name, "outer");

        OpenLog after(folder.record(jdk, q(missing.flags).split(u' ') + program));
        QVERIFY(!after.code("Calls::outer")->instructions.empty());
    }
};

JITLENS_TEST(AssemblyTest)
#include "assembly_test.moc"
