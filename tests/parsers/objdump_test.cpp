#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"

#include <QRegularExpression>

#include <map>

using namespace jitlens;
using namespace jitlens::test;

namespace {

// By compile id: the hex of each method that C2 compiled, read with none of our code.
std::map<int, QByteArray> hexOfC2(const QString& path)
{
    std::map<int, QByteArray> methods;
    QByteArray* bytes = nullptr;
    bool isInCode = false;
    QFile log(path);
    for (const bool isOpen = log.open(QIODevice::ReadOnly); isOpen && !log.atEnd();) {
        const auto line = log.readLine();
        if (line.startsWith("Compiled method ("))
            bytes = line.contains("(c2)") ? &methods[line.simplified().split(' ').at(4).toInt()] : nullptr;
        else if (line.contains("MachCode]"))
            isInCode = line.startsWith("[MachCode]");
        else if (bytes && isInCode && line.startsWith("  0x") && !line.contains(';'))
            *bytes += QByteArray::fromHex(line.mid(line.indexOf(':') + 1));
    }
    return methods;
}

// Each instruction's text, by its offset.
std::map<std::uint64_t, QString> objdump(const QByteArray& bytes, bool isArm)
{
    const Workspace folder;
    const QString tool = isArm ? "aarch64-linux-gnu-objdump" : "x86_64-linux-gnu-objdump";
    const auto dump =
        folder.run(tool, QStringList{"-Dz", "-b", "binary", "--no-show-raw-insn", folder.write("code", bytes)}
                             + (isArm ? QStringList{"-maarch64"} : QStringList{"-mi386:x86-64", "-Mintel"}));
    if (dump.status != 0)
        throw std::runtime_error("This test needs " + tool.toStdString() + "; ./dev test installs it.");
    std::map<std::uint64_t, QString> instructions;
    for (const auto line : QStringView(dump.out).tokenize(u'\n')) {
        if (const auto colon = line.indexOf(u":\t"); colon > 0)
            instructions[line.left(colon).trimmed().toULongLong(nullptr, 16)] = line.mid(colon + 2).toString();
    }
    return instructions;
}

// The registers and the displacement: what all spellings of a vector instruction share.
QStringList operandsOf(QString text)
{
    static const QRegularExpression operand(R"(\b([xyz]mm\d+|k\d|r\w\w?d?|e\w\w)\b|([-+])(\d\w*)\])");
    QStringList operands;
    text = text.section(u'#', 0, 0).replace(" + ", "+").replace(" - ", "-");
    for (const auto& match : operand.globalMatch(text)) {
        const auto size = static_cast<qint64>(match.captured(3).toULongLong(nullptr, 0));
        if (match.capturedLength(1) > 0)
            operands += match.captured(1);
        else if (size != 0)
            operands += QString::number(match.captured(2) == u'-' ? -size : size);
    }
    return operands;
}

} // namespace

class ObjdumpTest : public QObject
{
    Q_OBJECT

    static void compare(const QString& path, int leastInstructions)
    {
        OpenLog open(path);
        const bool isArm = open.log->vm().cpu == "aarch64";
        const auto hex = hexOfC2(path);
        QByteArray joined;
        std::map<int, std::uint64_t> starts;
        for (const auto& [compileId, bytes] : hex) {
            starts[compileId] = joined.size();
            // Nops, which bring objdump back in step before the next method.
            joined += bytes + QByteArray(32 - bytes.size() % 16, '\x90');
        }
        const auto theirs = objdump(joined, isArm);

        int ours = 0;
        int agreed = 0;
        int onlyTheirs = 0;
        int vectors = 0;
        QMap<QString, int> dataBytes;
        for (const Compilation& compilation : open.log->compilations()) {
            if (!hex.contains(compilation.compileId))
                continue;
            const auto code = open.assemblies.build(open.log->idOf(compilation));
            // Code that is retired before it is printed has a jump written over a part of its first instruction.
            const auto isJump = [](const MachineInstruction& each) { return each.bytes.starts_with('\xe9'); };
            const auto head = std::span(code->instructions).first(std::min<std::size_t>(code->instructions.size(), 10));
            if (compilation.isRetired && !isArm && std::ranges::any_of(head, isJump))
                continue;
            const auto start = starts.at(compilation.compileId);
            std::string bytes;
            for (const MachineInstruction& instruction : code->instructions) {
                const auto same = theirs.find(start + bytes.size());
                const auto inside = theirs.upper_bound(start + bytes.size());
                bytes += instruction.bytes;
                ++ours;
                agreed += same != theirs.end();
                onlyTheirs += static_cast<int>(std::distance(inside, theirs.lower_bound(start + bytes.size())));
                if (!instruction.whyData.empty()) {
                    QVERIFY2(!q(instruction.whyData).contains("does not know"),
                             qPrintable(q(instruction.text()) + " after "
                                        + QByteArray::fromStdString(bytes).right(24).toHex()));
                    dataBytes[q(instruction.whyData)] += static_cast<int>(instruction.size);
                } else if (same != theirs.end() && same->second.contains(QRegularExpression("^v.*[xyz]mm"))) {
                    QCOMPARE(operandsOf(q(instruction.text())).join(u' '), operandsOf(same->second).join(u' '));
                    ++vectors;
                }
            }
            QCOMPARE(QByteArray::fromStdString(bytes), hex.at(compilation.compileId));
        }
        qInfo() << "methods" << hex.size() << "instructions" << ours << "agreed" << agreed << "only objdump's"
                << onlyTheirs << "vector operands compared" << vectors << "bytes shown as data" << dataBytes;
        QVERIFY(ours >= leastInstructions);
        QVERIFY(agreed >= 0.999 * (ours + onlyTheirs));
    }

private slots:
    void javacsCode_data()
    {
        QTest::addColumn<QString>("home");
        for (const Jdk& jdk : jdksFrom(17))
            QTest::addRow("JDK %d", jdk.feature()) << jdk.home;
    }

    void javacsCode()
    {
        QFETCH(QString, home);
        const Jdk jdk = *jdkAt(home);
        const Workspace folder;
        folder.recordJavac(jdk, {"-J-XX:+PrintAssembly", "-J-XX:-DisplayVMOutput"});
        if (readFile(folder.path("run.log")).contains("[Disassembly]\n---"))
            QSKIP("This JDK has hsdis, and prints no hex.");
        compare(folder.path("run.log"), 1000);
    }

    void aarch64() { compare(sourcePath("tests/fixtures/logs/jdk17-aarch64.log"), 500); }
    void avx512() { compare(sourcePath("tests/fixtures/logs/jdk25-avx512.log"), 500); }
};

JITLENS_TEST(ObjdumpTest)
#include "objdump_test.moc"
