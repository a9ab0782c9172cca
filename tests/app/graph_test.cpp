// Graphs, and the way from a loop's verdict to its code, through the commands and the window.

#include "tests/support/inspected_runs.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "views/code/code_panes.h"
#include "views/code/graph_view.h"

#include <QRegularExpression>
#include <QTextBrowser>
#include <QXmlStreamReader>

using namespace jitlens;
using namespace jitlens::test;

class GraphTest : public QObject
{
    Q_OBJECT

    Workspace m_folder;
    Jdk m_jdk = jdksFrom(RequiredJdk).front();

    Json graphOf(const QString& kernel, const QStringList& options = {}) const
    {
        return jsonOutput(m_folder, QStringList{"graph", "kernels.log", "Kernels::" + kernel} + options);
    }

    static QString selectedLoopName(const WindowDriver& user)
    {
        const auto& assembly = user.find<AssemblyView>();
        return q(assembly.instructionAt(assembly.currentIndex().row())->loopName);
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

    void init() { QSettings(QSettings::IniFormat, QSettings::UserScope, "jitlens", "jitlens").clear(); }

    void bytecodeBlocksStartWhereJavapsJumpsLead()
    {
        const QString listing = m_folder.tool(m_jdk, "javap", {"-c", "-p", "-cp", "classes", "Kernels"})
                                    .section(" kChoose(", 1)
                                    .section("\n\n", 0, 0);
        std::set<int> starts{0};
        for (const auto& jump : QRegularExpression(R"((?:if\w+|goto) +(\d+)\s+(\d+):)").globalMatch(listing))
            starts.insert({jump.captured(1).toInt(), jump.captured(2).toInt()});
        const Json graph = graphOf("kChoose");
        std::set<int> firsts;
        for (const Json& block : graph["blocks"])
            firsts.insert(block["first"].get<int>());
        QCOMPARE(firsts, starts);

        // order[i] > 900, of 1,024 values.
        const auto isRareSide = [](const Json& edge) { return std::abs(edge.value("probability", 0.0) - 0.12) < 0.03; };
        QCOMPARE(std::count_if(graph["edges"].begin(), graph["edges"].end(), isRareSide), 1);
        const auto closesLoop = [](const Json& edge) { return edge.contains("closes_loop"); };
        QCOMPARE(std::count_if(graph["edges"].begin(), graph["edges"].end(), closesLoop), 1);
    }

    void machineBlocksHoldEachInstructionAndSampleOnce()
    {
        const Json code = jsonOutput(m_folder, {"asm", "kernels.log", "Kernels::kEquals"})["compilations"][0];
        const Json graph = graphOf("kEquals", {"--asm"});
        auto instruction = code["instructions"].begin();
        for (const Json& block : graph["blocks"]) {
            QCOMPARE(block["first"].dump(), instruction->at("address").dump());
            int samples = 0;
            for (bool isLast = false; !isLast; ++instruction) {
                samples += instruction->value("samples", 0);
                isLast = instruction->at("address") == block["last"];
                QVERIFY(isLast || !instruction->contains("jumps_to"));
            }
            QCOMPARE(block["samples"].get<int>(), samples);
        }
        QVERIFY(instruction == code["instructions"].end() || instruction->contains("stub"));
    }

    void picturesAreWellFormedAndHaveNoTraps()
    {
        const QStringList command{"graph", "kernels.log", "Kernels::kGather", "--asm", "--format"};
        const QString dot = m_folder.jitlens(command + QStringList{"dot"}).out;
        VERIFY_CONTAINS(dot, "to trap: range_check");
        QVERIFY(!dot.contains(QRegularExpression("call +trap")));
        QCOMPARE(m_folder.run("dot", {"-Tplain"}, dot.toUtf8()).status, 0);

        QXmlStreamReader svg(m_folder.jitlens(command + QStringList{"svg"}).out);
        svg.readNextStartElement();
        VERIFY_CONTAINS(svg.readElementText(QXmlStreamReader::IncludeChildElements), "main loop of line");
        QVERIFY(!svg.hasError());
    }

    void whatHasNoGraphSaysWhy()
    {
        const Finished several = m_folder.jitlens({"graph", "kernels.log", "Kernels::kAdd*"});
        QCOMPARE(several.status, 2);
        VERIFY_CONTAINS(several.err, "Name one of them");
        const Finished noGraphviz = m_folder.run(
            "env", {"PATH=/nowhere", JITLENS_PROGRAM, "graph", "kernels.log", "Kernels::kCopy", "-o", "g.svg"});
        QCOMPARE(noGraphviz.status, 2);
        VERIFY_CONTAINS(noGraphviz.err, "Install the package graphviz");
        QVERIFY(!QFile::exists(m_folder.path("g.svg")));
    }

    void theGraphStandsInForItsPaneAndSharesTheSelection()
    {
        WindowDriver user;
        user.open(m_folder.path("kernels.log"), "Kernels::kChoose");
        user.bytecode().selectRow(indexWith(user.bytecode(), "if_icmple").row());
        const auto branch = static_cast<std::uint64_t>(user.bytecode().currentRow()->bci());
        user.press(Qt::Key_4, Qt::AltModifier);
        auto& graph = user.find<GraphView>("bytecodeAsGraphView");
        QTRY_VERIFY(graph.graphLayout());
        QVERIFY(graph.isVisible() && !user.bytecode().isVisible());
        QCOMPARE(graph.marked(), std::set{branch});

        QTest::keyClick(&graph, Qt::Key_Down);
        VERIFY_CONTAINS(user.find<SourceView>().currentIndex().data().toString(), "ib[i] = 900");
        const QPoint firstLine = graph.mapFromScene(graph.graphLayout()->rectOfLine(0, 1).center());
        QTest::mouseClick(graph.viewport(), Qt::LeftButton, {}, firstLine);
        QCOMPARE(user.bytecode().currentRow()->bci(), 0);
    }

    void f6GoesToTheMainLoopFirst()
    {
        WindowDriver user;
        user.open(m_folder.path("kernels.log"), "Kernels::kAddInts");
        user.press(Qt::Key_F6);
        QVERIFY(selectedLoopName(user).startsWith("main loop"));
        user.press(Qt::Key_F6);
        QVERIFY(selectedLoopName(user).startsWith("pre-loop"));
    }

    void whatStaysInALoopLeadsToItsInstructions()
    {
        WindowDriver user;
        user.open(m_folder.path("kernels.log"), "Kernels::kGather");
        user.clickRow("scalar:");
        auto& details = user.find<QTextBrowser>("details");
        QVERIFY(details.find("Stays: range check"));
        emit details.anchorClicked(details.textCursor().charFormat().anchorHref());
        const auto& assembly = user.find<AssemblyView>();
        QTRY_VERIFY(assembly.currentIndex().data().toString().contains("to trap: range_check"));
    }
};

JITLENS_TEST(GraphTest)
#include "graph_test.moc"
