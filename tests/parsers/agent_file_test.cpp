#include "model/assembly/missing_code.h"
#include "model/base/input_error.h"
#include "parsers/agent/agent_classes.h"
#include "parsers/assembly/agent_code_reader.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "tests/support/workspace.h"
#include "views/export/log_output.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QtEndian>

#include <sstream>

using namespace jitlens;
using namespace jitlens::test;

namespace {

// Cut down from a run of the sample on JDK 17: two nmethods, three samples and two allocations.
QString storedAgentFile()
{
    return sourcePath("tests/fixtures/agent-version-1.agent");
}

struct StoredRecord
{
    int kind = 0;
    qsizetype start = 0; // of its fields
    qsizetype end = 0;
};

QList<StoredRecord> recordsIn(const QByteArray& file)
{
    QList<StoredRecord> records;
    for (qsizetype at = 12; at < file.size(); at = records.back().end)
        records.push_back({file[at], at + 5, at + 5 + qFromLittleEndian<quint32>(file.data() + at + 1)});
    return records;
}

QByteArray agentRecord(char kind, const QByteArray& fields)
{
    const quint32 length = qToLittleEndian<quint32>(fields.size());
    return kind + QByteArray(reinterpret_cast<const char*>(&length), sizeof length) + fields;
}

QJsonObject summaryOfRun(const Run& run)
{
    std::ostringstream out;
    writeSummary(out, DataFormat::Json, run.log(), run.agentSummary());
    return QJsonDocument::fromJson(QByteArray::fromStdString(out.str())).object();
}

QString framesAt(const MachineCode& code, const MachineInstruction& instruction)
{
    QString text;
    for (PositionId id = instruction.position; id != PositionId::None; id = code.position(id).caller) {
        const CodePosition& each = code.position(id);
        text += QStringLiteral(" %1::%2@%3:%4").arg(q(each.holder), q(each.name)).arg(each.bci).arg(each.line);
    }
    return text;
}

class NothingPrinted : public MachineCodeSource
{
public:
    MachineCode read(const Compilation& /*compilation*/, Architecture /*architecture*/,
                     Syntax /*syntax*/) const override
    {
        return {};
    }
};

// Empty where the agent is not built.
QString agentLibrary()
{
#ifdef JITLENS_AGENT
    return QStringLiteral(JITLENS_AGENT);
#else
    return {};
#endif
}

QString recordTourWithAgent(const Workspace& folder, const Jdk& jdk, const QStringList& flags = {})
{
    return folder.record(jdk, flags
                                  + QStringList{"-agentpath:" + agentLibrary() + "=file=" + folder.path("run.agent"),
                                                "-Xbatch", "-cp", sourcePath("sample-logs/classes"), "demo.Tour"});
}

// The address of the code that each of the log's compilations gets.
QMap<int, QString> codeByCompileId(const OpenLog& open)
{
    QMap<int, QString> all;
    for (const Compilation& each : open.log->compilations()) {
        if (const auto code = open.assemblies.build(open.log->idOf(each)); !code->instructions.empty())
            all[each.compileId] = QString::number(code->instructions.front().address, 16);
    }
    return all;
}

} // namespace

class AgentFileTest : public QObject
{
    Q_OBJECT

private slots:
    void opensVersion1OnItsOwn()
    {
        OpenLog open(storedAgentFile());
        QCOMPARE(open.log->vm().feature(), 17);
        QCOMPARE(open.log->compilations().size(), 2U);
        QCOMPARE(open.log->warnings().size(), 1U);
        VERIFY_CONTAINS(warningsOf(*open.log), "the agent's file alone");

        // Tour.twice calls its lambda at bci 3 and 8.
        const Listing twice = open.listing("Tour::twice");
        QStringList inlinedAt;
        for (const ListingLine& line : twice.lines) {
            if (!line.events.empty())
                inlinedAt += QString::number(line.instruction.bci) + u' ' + q(line.instruction.mnemonic());
        }
        QVERIFY(!inlinedAt.isEmpty());
        for (const auto& each : inlinedAt)
            QVERIFY2(each == u"3 invokeinterface" || each == u"8 invokeinterface", qPrintable(each));
        VERIFY_CONTAINS(noticesOf(twice), "from the JVM's memory");

        const auto code = open.code("Tour::totalCorners");
        const auto call = std::ranges::find(code->instructions, MachineRole::JavaCall, &MachineInstruction::role);
        QVERIFY(call != code->instructions.end());
        QCOMPARE(q(call->remark), "corners, virtual");

        const auto summary = summaryOfRun(*open.run);
        QCOMPARE(summary["samples"].toInt(), 3);
        QCOMPARE(summary["allocation_samples"].toInt(), 2);
        QVERIFY(!summary.contains("deopts"));
        QVERIFY(!summaryOfRun(*openRun(sampleLog(17))).contains("samples"));
    }

    void claimsNothingThatOnlyALogTells()
    {
        const Workspace folder;
        const auto findings = folder.jitlens({"findings", storedAgentFile()});
        VERIFY_CONTAINS(findings.out, "alone does not show");
        QVERIFY(!findings.out.contains("No findings"));
        const QList<QStringList> rules{{"--max-deopts", "0"},
                                       {"--inlined", "*::applyAsInt"},
                                       {"--eliminated", "Point"},
                                       {"--baseline", storedAgentFile()}};
        for (const auto& rule : rules) {
            const auto check = folder.jitlens(QStringList{"check", storedAgentFile(), "--in", "Tour::twice"} + rule);
            QVERIFY2(check.status == 1, qPrintable(rule.front() + check.out + check.err));
        }
    }

    void opensInTheWindow()
    {
        WindowDriver user;
        user.open(storedAgentFile(), "Tour::twice");
        user.clickRow("inlined");
        for (const auto* page : {"findings", "deopts", "timeline", "codeCache", "reports", "overview"})
            user.showPage(page);
        VERIFY_CONTAINS(user.labelsIn("overview"), "alone does not show");
        QVERIFY(!user.labelsIn("overview").contains("traps fired"));
    }

    void givesTheWholeRecordsOfACutFile()
    {
        const auto whole = readFile(storedAgentFile());
        const auto records = recordsIn(whole);
        const Workspace folder;
        const auto path = folder.write("cut.agent", whole);
        for (qsizetype length = whole.size(); length >= 0; --length) {
            QVERIFY(QFile::resize(path, length));
            const auto input = std::make_shared<const InputFile>(path);
            if (length < 12) {
                QVERIFY(throws<InputError>([&] { readAgentFile(input, "cut"); }));
                continue;
            }
            const AgentFile file = readAgentFile(input, "cut");
            const auto count = [&](int kind) {
                return std::ranges::count_if(records,
                                             [&](auto each) { return each.kind == kind && each.end <= length; });
            };
            QCOMPARE(std::ssize(file.code), count(7));
            QCOMPARE(std::ssize(file.bytecodes), count(6));
            QCOMPARE(file.samples, count(12));
            QCOMPARE(file.hasEnd, length == whole.size());
            QVERIFY(file.warnings.empty());
        }
        VERIFY_CONTAINS(warningsOf(*loadText(whole.chopped(1))), "cut off");
    }

    void skipsWhatItDoesNotKnowAndTellsOfDamage()
    {
        const auto whole = readFile(storedAgentFile());
        const auto log = loadText(whole.left(12) + agentRecord(99, "new") + agentRecord(7, "short")
                                  + agentRecord(14, QByteArray("\4\0\0\0fullmore", 12)) + whole.mid(12));
        QCOMPARE(log->compilations().size(), 2U);
        VERIFY_CONTAINS(warningsOf(*log), "The agent says: full");
        VERIFY_CONTAINS(warningsOf(*log), "damaged in 1 record, the first at byte 20");
        VERIFY_CONTAINS(refusalOf(QByteArray(whole).replace(8, 1, "\2")), "has version 2");
    }

    void agreesWithTheCodeThatTheJvmPrints()
    {
        if (agentLibrary().isEmpty())
            QSKIP("The agent is not built here.");
        for (const Jdk& jdk : jdksFrom(17)) {
            const Workspace folder;
            const OpenLog open(recordTourWithAgent(folder, jdk, {"-XX:+PrintAssembly", "-XX:-DisplayVMOutput"}));
            const auto link = std::make_shared<AgentLink>(open.log->vm(), folder.path());
            const AssemblyBuilder fromAgent(
                open.log, std::make_shared<AgentCodeReader>(open.log, link, std::make_shared<NothingPrinted>()));
            QMap<QString, int> counts;
            QStringList differences;
            for (const Compilation& each : open.log->compilations()) {
                const auto printed = open.assemblies.build(open.log->idOf(each));
                const auto ours = fromAgent.build(open.log->idOf(each));
                // A native method's wrapper has polls of its own kind.
                if (each.kind == CompileKind::NativeWrapper || printed->isFromAgent || printed->instructions.empty()
                    || ours->instructions.empty())
                    continue;
                ++counts["nmethods"];
                compareCode(*printed, *ours, each.compileId, counts, differences);
            }
            qInfo() << "JDK" << jdk.version << counts;
            QVERIFY2(differences.isEmpty(), qPrintable(differences.mid(0, 30).join(u'\n')));
            QVERIFY(counts["nmethods"] > 50 && counts["frames"] > 1000);
            QVERIFY(counts["trap"] > 10 && counts["poll"] > 50 && counts["call"] > 20);
            QVERIFY(counts["patched"] * 100 < counts["instructions"]);
        }
    }

    void hasTheCodeAndBytecodeOfEveryMethod()
    {
        if (agentLibrary().isEmpty())
            QSKIP("The agent is not built here.");
        for (const Jdk& jdk : jdksFrom(8)) {
            const Workspace folder;
            OpenLog open(recordTourWithAgent(folder, jdk));
            const QString text = readFile(folder.path("run.log"));
            for (const Compilation& each : open.log->compilations()) {
                const MethodName name = open.log->name(each.method);
                if (!each.hasNmethod || !name.holder.starts_with("demo."))
                    continue;
                const auto code = open.assemblies.build(open.log->idOf(each));
                QVERIFY2(code->isFromAgent && !code->instructions.empty(), name.exact().c_str());
                const auto logged =
                    QRegularExpression(
                        QStringLiteral(
                            "<nmethod compile_id='%1' .* entry='0x(\\w+)'.* insts_offset='(\\d+)' stub_offset='(\\d+)'")
                            .arg(each.compileId))
                        .match(text);
                const auto entry = logged.captured(1).toULongLong(nullptr, 16);
                QCOMPARE(code->instructions.front().address, entry);
                QCOMPARE(code->stubsAddress, entry + logged.captured(3).toInt() - logged.captured(2).toInt());
                // Elsewhere, C2 can report frames that its inline tree lacks.
                for (const MachineInstruction& call : code->instructions) {
                    if (call.role == MachineRole::JavaCall || call.role == MachineRole::Trap)
                        QVERIFY(call.position != PositionId::None
                                && code->position(call.position).frame != FrameId::None);
                }
            }
            QStringList remarks;
            for (const auto* method : {"Tour::score", "Tour::totalCorners"}) {
                for (const auto code = open.code(method); const MachineInstruction& each : code->instructions)
                    remarks += q(MachineRoleNames[toIndex(each.role)]) + u' ' + q(each.remark);
            }
            for (const auto* expected :
                 {"call Hash.scramble", "call Shape.corners, virtual", "trap null_check", "poll on return"})
                QVERIFY2(remarks.contains(expected), expected);
            QCOMPARE(open.listing("Tour$$Lambda*::applyAsInt").isFromClassFile(), jdk.feature() >= 17);
            QVERIFY(summaryOfRun(*open.run).contains("samples"));
            compareWithJavap(folder, jdk);
        }
    }

    void joinsOnlyTheFileOfTheSameRun()
    {
        if (agentLibrary().isEmpty())
            QSKIP("The agent is not built here.");
        const Workspace first;
        const auto log = readFile(recordTourWithAgent(first, jdksFrom(17).front()));
        const auto agent = readFile(first.path("run.agent"));
        const auto expected = codeByCompileId(OpenLog(first.path("run.log")));
        QVERIFY(expected.size() > 50);
        QVERIFY(QFile::remove(first.path("run.agent")));

        const Workspace copy;
        const auto path = copy.write("copy.log", log);
        const auto whyNoCode = [&] {
            OpenLog open(path);
            const Listing score = open.listing("Tour::score");
            return q(machineCodeOf(open.assemblies, score.method, score.frame).missing.reason);
        };
        VERIFY_CONTAINS(whyNoCode(), "Copy it beside the log");
        // The Start record's time, then its process.
        for (const int changed : {21, 25}) {
            auto other = agent;
            other[changed] = static_cast<char>(other[changed] ^ 1);
            copy.write("run.agent", other);
            VERIFY_CONTAINS(whyNoCode(), "of another run");
        }
        // As from a JVM whose structures the agent cannot read.
        auto withoutIds = agent;
        for (const StoredRecord& record : recordsIn(agent)) {
            if (record.kind == 7)
                withoutIds.replace(record.start + 24, 24, QByteArray(24, '\xff'));
        }
        for (const auto& bytes : {agent, withoutIds}) {
            copy.write("run.agent", bytes);
            QCOMPARE(codeByCompileId(OpenLog(path)), expected);
        }
    }

    void keepsClassesThatAreGone()
    {
        if (agentLibrary().isEmpty())
            QSKIP("The agent is not built here.");
        const Workspace folder;
        const Jdk jdk = jdksFrom(17).front();
        folder.compile(jdk, "Gone",
                       "class Gone { static int f(int kept) { return kept + 4711; }"
                       "public static void main(String[] a) { for (int i = 0; i < 9999; i++) f(i); } }");
        const auto log = folder.record(jdk, {"-agentpath:" + agentLibrary(), "-Xbatch", "-cp", "classes", "Gone"});
        QCOMPARE(q(OpenLog(log).listing("Gone::f").origin), folder.path("classes/Gone.class"));
        // The log cannot tell this edit.
        folder.write("classes/Gone.class", readFile(folder.path("classes/Gone.class")).replace("\x12\x67", "\x12\x68"));
        const Listing listing = OpenLog(log).listing("Gone::f");
        QVERIFY(q(listing.origin).endsWith(".agent!/Gone.class"));
        QCOMPARE(q(listing.lines.at(0).instruction.localName), "kept");
        QCOMPARE(q(listing.lines.at(1).instruction.operands.exact), "4711");
    }

private:
    static void compareCode(const MachineCode& printed, const MachineCode& ours, int compileId,
                            QMap<QString, int>& counts, QStringList& differences)
    {
        for (const MachineInstruction& theirs : printed.instructions) {
            if (theirs.address >= printed.stubsAddress)
                break;
            ++counts["instructions"];
            const auto index = std::min<std::size_t>(ours.indexFrom(theirs.address), ours.instructions.size() - 1);
            const MachineInstruction& mine = ours.instructions[index];
            // C1 fills in instructions when they first run, and retiring code overwrites its entry.
            if (mine.address != theirs.address || mine.size != theirs.size || mine.mnemonic != theirs.mnemonic) {
                ++counts["patched"];
                continue;
            }
            const auto compare = [&](const QString& expected, const QString& actual) {
                if (expected != actual)
                    differences += QStringLiteral("#%1 %2 %3: printed %4, agent %5")
                                       .arg(compileId)
                                       .arg(theirs.address, 0, 16)
                                       .arg(q(theirs.text()), expected, actual);
            };
            if (theirs.position != PositionId::None && theirs.certainty == Certainty::Exact) {
                ++counts["frames"];
                compare(framesAt(printed, theirs), mine.certainty == Certainty::Exact ? framesAt(ours, mine) : "");
            }
            const auto role = [&](const MachineInstruction& each) {
                const bool isTold = each.role == MachineRole::JavaCall || each.role == MachineRole::Trap
                                    || each.role == MachineRole::Poll;
                return isTold ? q(MachineRoleNames[toIndex(each.role)]) : QString();
            };
            compare(role(theirs), role(mine));
            if (!role(theirs).isEmpty()) {
                ++counts[role(theirs)];
                compare(q(theirs.remark), q(mine.remark));
            }
        }
    }

    // The bytecode from the JVM's memory, which the JVM had rewritten for its interpreter.
    static void compareWithJavap(const Workspace& folder, const Jdk& jdk)
    {
        const AgentFile file = readAgentFile(std::make_shared<const InputFile>(folder.path("run.agent")), "run.agent");
        static const QRegularExpression instruction(R"(^ +(\d+): ([a-z]\w*) *(?:.*// (?:\w*Method|Field) (.*):)?)",
                                                    QRegularExpression::MultilineOption);
        for (const auto* className : {"demo.Tour", "java.lang.String"}) {
            const auto javap =
                folder.tool(jdk, "javap", {"-c", "-p", "-s", "-cp", sourcePath("sample-logs/classes"), className});
            const auto rebuilt = AgentClasses(file).rebuilt(className);
            QCOMPARE(rebuilt.size(), 1U);
            QVERIFY(rebuilt.front().file && rebuilt.front().file->methods.size() >= 3);
            for (const ClassMethod& method : rebuilt.front().file->methods) {
                const QRegularExpression head(
                    QStringLiteral(R"([ .]%1\([^\n]*\n +descriptor: %2\n)")
                        .arg(QRegularExpression::escape(method.name == "<init>" ? "String" : q(method.name)),
                             QRegularExpression::escape(q(method.descriptor))));
                QStringList expected;
                for (const auto& line : instruction.globalMatch(javap.section(head, 1, 1).section("\n\n", 0, 0)))
                    expected += line.captured(1) + u' ' + line.captured(2) + u' '
                                + line.captured(3).section(u'.', -1).remove(u'"');
                QStringList actual;
                static const QRegularExpression member(R"(^[^ ]*?::([^(:]*))");
                for (const Instruction& each : decodeInstructions(*rebuilt.front().file, method))
                    actual += QString::number(each.bci) + u' ' + q(each.mnemonic()) + u' '
                              + member.match(q(each.operands.exact)).captured(1);
                QCOMPARE(actual, expected);
            }
        }
    }
};

JITLENS_TEST(AgentFileTest)
#include "agent_file_test.moc"
