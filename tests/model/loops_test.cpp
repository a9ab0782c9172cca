// The verdicts on kernels, against objdump's text and against the same kernels with an optimisation turned off.

#include "tests/support/inspected_runs.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"

#include <QRegularExpression>

using namespace jitlens;
using namespace jitlens::test;

namespace {

// objdump's text for each kernel.
std::map<QString, QString> disassembledKernels(const Workspace& folder, const QString& log)
{
    std::map<QString, QString> texts;
    const Json all = jsonOutput(folder, {"asm", log, "Kernels::k*"});
    for (const Json& code : all.at("compilations")) {
        QByteArray bytes;
        for (const Json& instruction : code.at("instructions"))
            bytes += QByteArray::fromHex(instruction.at("bytes").get<std::string>().c_str());
        const Finished dump =
            folder.run("x86_64-linux-gnu-objdump", {"-Dz", "-b", "binary", "-mi386:x86-64", "-Mintel",
                                                    "--no-show-raw-insn", folder.write("code", bytes)});
        texts[q(code.at("method").get<std::string>()).section("::", 1).section(u'(', 0, 0)] = dump.out;
    }
    return texts;
}

qsizetype matchesIn(const QString& text, const QString& pattern)
{
    return text.count(QRegularExpression(pattern));
}

// Those that move several elements between a register and an array.
qsizetype vectorAccessesIn(const QString& text)
{
    return matchesIn(text, R"(MMWORD PTR \[r(?!sp|ip)|movq .*QWORD PTR \[r(?!sp|ip))");
}

const Json& innermostLoopOf(const std::vector<Json>& rows)
{
    return *std::ranges::max_element(rows, {}, [](const Json& row) { return row.at("bci").get<int>(); });
}

// What keeps a kernel scalar, wherever it is.
const std::map<QString, QString>& plantedCauses()
{
    static const std::map<QString, QString> causes{{"kAllocate", "allocation"},
                                                   {"kBytesToInts", "mixed_types"},
                                                   {"kCall", "call"},
                                                   {"kCallAndGather", "call"},
                                                   {"kChoose", "branch"},
                                                   {"kChooseCured", "operation"},
                                                   {"kClamp", "branch"},
                                                   {"kDivInts", "operation"},
                                                   {"kEquals", "branch"},
                                                   {"kEveryOther", "stride"},
                                                   {"kFloatsToDoubles", "mixed_types"},
                                                   {"kFourBack", "carried_value"},
                                                   {"kGather", "indirect_index"},
                                                   {"kHash", "carried_value"},
                                                   {"kLarge", "large_body"},
                                                   {"kLinked", "not_counted"},
                                                   {"kList", "objects"},
                                                   {"kLongCounter", "not_counted"},
                                                   {"kMasked", "indirect_index"},
                                                   {"kMaxInts", "operation"},
                                                   {"kMinFloats", "stride branch"},
                                                   {"kObjects", "objects"},
                                                   {"kPrefix", "carried_value"},
                                                   {"kReverse", "stride"},
                                                   {"kScatter", "indirect_index"},
                                                   {"kSearch", "branch"},
                                                   {"kSine", "call"},
                                                   {"kSqrt", "operation"},
                                                   {"kSumDoubles", "float_reduction"},
                                                   {"kSumInts", "plain_sum"},
                                                   {"kTemporary", "operation"},
                                                   {"kTwoBack", "carried_value"},
                                                   {"kVariableStep", "not_counted"}};
    return causes;
}

} // namespace

class LoopsTest : public QObject
{
    Q_OBJECT

    Workspace m_folder;
    Jdk m_jdk = jdksFrom(RequiredJdk).front();

    static void compareWithObjdump(const QString& kernel, const Json& loop, const QString& text,
                                   const QString& scalarText)
    {
        const auto about = (kernel + ": " + q(loop.dump())).toUtf8();
        const int bits = loop.value("vector_bits", 0);
        QVERIFY2((bits > 0) == (vectorAccessesIn(text) > vectorAccessesIn(scalarText)), about);
        QVERIFY2(bits == 0 || (bits == 256) == (matchesIn(text, "YMMWORD") > 0), about);
        if (const int elements = loop.value("elements_per_pass", 1); elements > 1) {
            const int stride =
                std::map<QString, int>{{"kEveryOther", 2}, {"kMinFloats", 3}}.emplace(kernel, 1).first->second;
            const int step = elements * stride;
            const auto moves = QStringLiteral(R"((add|lea) +\w+,(\[\w+\+)?0x(%1|f*%2)\b)")
                                   .arg(step, 0, 16)
                                   .arg(static_cast<quint32>(-step), 0, 16);
            QVERIFY2(matchesIn(text, moves) > 0, about);
        }
    }

    QString annotated(const QString& kernel, const QStringList& options = {}) const
    {
        return m_folder.jitlens(QStringList{"annotate", "kernels.log", "Kernels::" + kernel} + options).out;
    }

private slots:
    void initTestCase()
    {
#if !defined(JITLENS_AGENT) || !defined(__x86_64__)
        QSKIP("Loops are read from the agent's x86-64 code");
#endif
        compileFixture(m_folder, m_jdk, "Kernels");
        recordKernels(m_folder, m_jdk, "kernels.log", {"Kernels"});
    }

    void noVerdictIsWrong_data()
    {
        QTest::addColumn<QString>("home");
        QTest::addColumn<QString>("avx");
        for (const Jdk& jdk : jdksFrom(RequiredJdk)) {
            QTest::addRow("SSE, JDK %d", jdk.feature()) << jdk.home << "-XX:UseAVX=0";
            if (readFile("/proc/cpuinfo").contains(" avx2"))
                QTest::addRow("AVX2, JDK %d", jdk.feature()) << jdk.home << "-XX:UseAVX=2";
        }
    }

    void noVerdictIsWrong()
    {
        QFETCH(QString, home);
        QFETCH(QString, avx);
        const Jdk jdk = *jdkAt(home);
        recordKernels(m_folder, jdk, "on.log", {avx, "Kernels"});
        recordKernels(m_folder, jdk, "scalar.log", {avx, "-XX:-UseSuperWord", "Kernels"});
        recordKernels(m_folder, jdk, "checked.log",
                      {avx, "-XX:-RangeCheckElimination", "-XX:-UseLoopPredicate", "Kernels"});
        const auto loops = reportRows(m_folder, "loops", "on.log", "Kernels::k*");
        const auto scalarLoops = reportRows(m_folder, "loops", "scalar.log", "Kernels::k*");
        const auto checkedLoops = reportRows(m_folder, "loops", "checked.log", "Kernels::k*");
        const auto texts = disassembledKernels(m_folder, "on.log");
        const auto scalarTexts = disassembledKernels(m_folder, "scalar.log");
        QCOMPARE(std::ssize(loops), javaFixture("Kernels.java").count("static void k"));

        const QStringList keepACheck{"kGather",        "kScatter",     "kMasked",
                                     "kCallAndGather", "kLongCounter", "kVariableStep"};
        for (const auto& [kernel, rows] : loops) {
            const Json& loop = innermostLoopOf(rows);
            const auto about = (kernel + ": " + q(loop.dump())).toUtf8();
            if (kernel == u"kShort") {
                QCOMPARE(q(loop.value("state", "")), "no_machine_loop");
                continue;
            }
            compareWithObjdump(kernel, loop, texts.at(kernel), scalarTexts.at(kernel));
            QVERIFY2(innermostLoopOf(scalarLoops.at(kernel)).at("vector_bits") == 0, about);
            QVERIFY2(loop.at("range_checks") == (keepACheck.contains(kernel) ? 1 : 0), about);
            QVERIFY2(loop.at("calls")
                         == (kernel == u"kSine" || kernel == u"kCall" || kernel == u"kCallAndGather" ? 1 : 0),
                     about);
            QVERIFY2(loop.at("allocations") == (kernel == u"kAllocate" ? 1 : 0), about);
            if (loop.at("vector_bits") == 0) {
                QVERIFY2(plantedCauses().contains(kernel)
                             && plantedCauses().at(kernel).contains(q(loop.value("why", "?"))),
                         about);
                continue;
            }
            // The bounds of a loop to its array's length prove that array's check needless, but not another's.
            const Json& checked = innermostLoopOf(checkedLoops.at(kernel));
            QVERIFY2((checked.at("range_checks") > 0) == (checked.at("vector_bits") == 0), checked.dump().c_str());
        }
        QVERIFY(innermostLoopOf(checkedLoops.at("kAddInts")).at("range_checks") > 0);

        const char* withoutBranch = jdk.feature() > 17 ? "kChooseCured" : "kChooseByMasks";
        for (const char* cured : {"kCallCured", withoutBranch, "kLongCounterCured", "kBytesToIntsCured", "kLargeCured"})
            QVERIFY2(loops.at(cured).front().at("vector_bits") > 0, cured);
    }

    void theVerdictStandsOnTheLoopsLine()
    {
        const Json listing =
            jsonOutput(m_folder, {"annotate", "kernels.log", "Kernels::kRows", "--source"})["listings"][0];
        QStringList verdicts;
        for (const Json& line : listing["source"]["lines"]) {
            for (const Json& summary : line.value("summary", Json::array())) {
                if (const QString text = q(summary.get<std::string>());
                    text.contains("loop:") || text.contains("vectorised:"))
                    verdicts += q(line["text"].get<std::string>()).trimmed().left(10) + " " + text.section(u':', 0, 0);
            }
        }
        QCOMPARE(verdicts, QStringList({"for (int[] outer loop", "for (int i vectorised"}));
        VERIFY_CONTAINS(annotated("kGather"), "a range check stays at line");
    }

    void aPlantedTrapSaysWhatBecameOfItsCheck()
    {
        const Json listing = jsonOutput(m_folder, {"annotate", "kernels.log", "Kernels::kGather"})["listings"][0];
        QStringList fates;
        for (const Json& instruction : listing["instructions"]) {
            for (const Json& event : instruction["events"]) {
                if (event.value("reason", "") == "range_check")
                    fates += q(event.value("check", ""));
            }
        }
        // ib[i] = ia[order[i]]
        QCOMPARE(fates, QStringList({"hoisted", "stays", "hoisted"}));
        VERIFY_CONTAINS(annotated("kGather"), "range_check (stays)");
    }

    void theAssemblyNamesLoopsAndJumpsToTraps()
    {
        const QString code = m_folder.jitlens({"asm", "kernels.log", "Kernels::kAddInts"}).out;
        for (const char* name :
             {"pre-loop of line", "main loop of line", "post-loop of line", "strip-mining loop of line"})
            VERIFY_CONTAINS(code, name);
        VERIFY_CONTAINS(m_folder.jitlens({"asm", "kernels.log", "Kernels::kGather"}).out, "to trap: range_check");
    }

    void aPlainLogHasNoVerdicts()
    {
        m_folder.write("plain/kernels.log", readFile(m_folder.path("kernels.log")));
        const Json rows = jsonOutput(m_folder, {"report", "loops", "plain/kernels.log", "--method", "Kernels::kAddInts",
                                                "--classpath", "classes"})["rows"];
        QCOMPARE(q(rows.at(0).value("state", "")), "not_analysed");
        QVERIFY(!rows.at(0).contains("vector_bits"));
        const Finished check = m_folder.jitlens(
            {"check", "plain/kernels.log", "--in", "Kernels::kAddInts", "--vectorised", "--classpath", "classes"});
        QCOMPARE(check.status, 1);
        VERIFY_CONTAINS(check.out, "no machine code");
    }

    void checkAndDiffSeeALostVectorisation()
    {
        QCOMPARE(m_folder.jitlens({"check", "kernels.log", "--in", "Kernels::kRows", "--vectorised"}).status, 0);
        const Finished scalar = m_folder.jitlens({"check", "kernels.log", "--in", "Kernels::kClamp", "--vectorised"});
        QCOMPARE(scalar.status, 1);
        VERIFY_CONTAINS(scalar.out, "likely cause: a branch");
        VERIFY_CONTAINS(m_folder.jitlens({"check", "kernels.log", "--in", "Kernels::far", "--vectorised"}).out,
                        "has no loop");

        const Workspace edited;
        compileFixture(edited, m_jdk, "Kernels", "ib[i] = ia[i] >>> 3;", "ib[i] = ia[i] / three;");
        recordKernels(edited, m_jdk, "edited.log", {"Kernels"});
        const QString baseline = m_folder.path("kernels.log");
        const Json changes = jsonOutput(edited, {"diff", baseline, "edited.log", "--owner", "app"})["changes"];
        QCOMPARE(q(changes.at(0).value("change", "")), "vectorisation_lost");
        VERIFY_CONTAINS(q(changes.at(0).value("method", "")), "kShift");
        QCOMPARE(edited.jitlens({"check", "edited.log", "--baseline", baseline, "--in", "Kernels::kShift"}).status, 1);
        QCOMPARE(edited.jitlens({"check", "edited.log", "--baseline", baseline, "--in", "Kernels::kCopy"}).status, 0);
    }

    void theJdksCodeAndVanishedLoopsMisleadNoVerdict_data()
    {
        QTest::addColumn<QString>("home");
        for (const Jdk& jdk : jdksFrom(RequiredJdk))
            QTest::addRow("JDK %d", jdk.feature()) << jdk.home;
    }

    void theJdksCodeAndVanishedLoopsMisleadNoVerdict()
    {
        QFETCH(QString, home);
        compileFixture(m_folder, m_jdk, "LibraryLoops");
        recordKernels(m_folder, *jdkAt(home), "library.log", {"LibraryLoops"});
        recordKernels(m_folder, *jdkAt(home), "scalar.log", {"-XX:-UseSuperWord", "LibraryLoops"});
        const auto loops = reportRows(m_folder, "loops", "library.log", "*");
        for (const auto& [compiled, rows] : loops) {
            for (const Json& row : rows) {
                // It walks a linked list.
                if (q(row.value("method", "")).contains("::wrapSink"))
                    QCOMPARE(row.value("vector_bits", 0), 0);
            }
        }
        QCOMPARE(q(loops.at("farBufferHash").front().value("why", "")), "carried_value");
        QVERIFY(loops.at("farPairs").front().value("why", "") != "carried_value");
        QVERIFY(!q(loops.at("farHalf").front().value("verdict", "")).startsWith("vectorised"));
        for (const Json& row : loops.at("farQuads"))
            QVERIFY(row.value("why", "") != "branch");
        const Finished lost =
            m_folder.jitlens({"check", "scalar.log", "--baseline", "library.log", "--in", "LibraryLoops::farSetAll"});
        VERIFY_CONTAINS(lost.out, "vectorisation lost");
    }

    void aPatternSwitchHasNoLoopAndNoAllocation()
    {
        const auto jdks = anyJdksFrom(21);
        if (jdks.empty())
            QSKIP("Pattern switches need JDK 21");
        const Jdk& jdk = jdks.front();
        const QString source = m_folder.write("PatternSwitch.java", javaFixture("PatternSwitch.java"));
        m_folder.tool(jdk, "javac", {"-g", "-d", "classes", source});
        recordKernels(m_folder, jdk, "switch.log", {"PatternSwitch"});
        const QString listing = m_folder.jitlens({"annotate", "switch.log", "PatternSwitch::farArea"}).out;
        VERIFY_CONTAINS(listing, "trap planted: class_check");
        QVERIFY(!listing.contains("loop not analysed"));
        QVERIFY(reportRows(m_folder, "allocations", "switch.log", "PatternSwitch::farArea").empty());
    }

    void aHotScalarLoopIsAFindingUntilItIsCured()
    {
        compileFixture(m_folder, m_jdk, "HotWaste");
        const auto firstFinding = [&](const QString& cure) {
            recordKernels(m_folder, m_jdk, "waste.log", {"HotWaste", "loop", cure});
            const Json findings = jsonOutput(m_folder, {"findings", "waste.log", "--owner", "app"})["findings"];
            return findings.empty() ? Json::object() : findings.front();
        };
        const Json found = firstFinding("none");
        QCOMPARE(q(found.value("rule", "")), "scalar_loop");
        QCOMPARE(q(found.value("advice", "")), "Count with an int.");
        QVERIFY(found.value("cost", 0.0) > 0.5);
        QVERIFY(firstFinding("cured").value("rule", "") != "scalar_loop");
    }
};

JITLENS_TEST(LoopsTest)
#include "loops_test.moc"
