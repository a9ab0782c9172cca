#include "model/bytecode/format_error.h"
#include "model/bytecode/instruction.h"
#include "parsers/classfile/class_reader.h"
#include "parsers/classpath/jdk_image.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"

#include <QRegularExpression>

#include <algorithm>

using namespace jitlens;
using namespace jitlens::test;

namespace {

// Both sides are brought to lines such as "12 getfield a.B::x:I", "line 3 0" and "catch 0 4 7 any".

// javap trims and escapes strings in its own way, so only their letters and digits are compared.
QString stringKey(QString text)
{
    static const QRegularExpression other(QStringLiteral(R"(\\u[0-9a-f]{4}|\\[nrtbf\\]|[^A-Za-z0-9])"));
    return "string " + text.remove(other);
}

QString realKey(QString text, bool isFloat)
{
    text.replace("Infinity", "inf");
    return isFloat ? "float " + QString::number(static_cast<float>(text.toDouble()), 'g', 9)
                   : "double " + QString::number(text.toDouble(), 'g', 17);
}

QString javapConstant(const QString& comment, const QString& ownClass)
{
    const auto kind = comment.section(u' ', 0, 0);
    auto value = comment.section(u' ', 1);
    if (kind == u"String")
        return stringKey(value);
    if (kind == u"float" || kind == u"double")
        return realKey(value.chopped(1), kind == u"float");
    if (kind == u"int" || kind == u"long")
        return value.toUpper();
    value.remove(u'"');
    if (kind == u"class")
        return value.replace(u'/', u'.');
    if (kind == u"InvokeDynamic")
        return value.section(u':', 1, 1) + value.section(u':', 2);
    auto member = value.section(u':', 0, 0);
    const auto holder = member.contains(u'.') ? member.section(u'.', 0, 0).replace(u'/', u'.') : ownClass;
    return holder + "::" + member.section(u'.', -1) + (kind == u"Field" ? ":" : "") + value.section(u':', 1);
}

QList<QStringList> parseJavap(const QString& output, const QStringList& classNames)
{
    static const QRegularExpression instruction(QStringLiteral(R"(^ +(\d+): ([a-z]\w*) *([^/]*?) *(?:// (.*))?$)"));
    static const QRegularExpression switchCase(QStringLiteral(R"(^ +(-?\d+|default): (\d+)$)"));
    static const QRegularExpression handler(QStringLiteral(R"(^ +(\d+) +(\d+) +(\d+) +(?:Class )?(\S+)$)"));
    static const QRegularExpression lineNumber(QStringLiteral(R"(^ +line (\d+): (\d+)$)"));
    QList<QStringList> classes;
    for (const auto& line : output.split(u'\n')) {
        if (!line.startsWith(u' ') && line.endsWith(u'{')) {
            classes.emplace_back();
        } else if (const auto found = instruction.match(line); found.hasMatch()) {
            auto operands = found.captured(3);
            if (operands == u"{")
                operands.clear();
            else if (!found.captured(4).isEmpty())
                operands = javapConstant(found.captured(4), classNames[classes.size() - 1])
                           + (found.captured(2) == u"multianewarray" ? ", " + operands.section(u',', 1).trimmed() : "");
            classes.back() += found.captured(1) + u' ' + found.captured(2) + u' ' + operands;
        } else if (const auto target = switchCase.match(line); target.hasMatch()) {
            classes.back().back() +=
                target.captured(1) + ": " + target.captured(2) + (target.captured(1) == u"default" ? "" : ", ");
        } else if (const auto range = handler.match(line); range.hasMatch()) {
            classes.back() += "catch " + range.capturedTexts().mid(1).join(u' ').replace(u'/', u'.');
        } else if (const auto number = lineNumber.match(line); number.hasMatch()) {
            classes.back() += "line " + number.capturedTexts().mid(1).join(u' ');
        }
    }
    return classes;
}

QString ourOperands(const Instruction& instruction)
{
    static const QRegularExpression real(QStringLiteral(R"(^-?(\d.*[.e].*|\de.*|\d\..*|NaN|Infinity)$)"));
    auto operands = q(instruction.operands.exact);
    if (operands.startsWith(u'"'))
        return stringKey(operands);
    if (instruction.mnemonic().starts_with("ldc") && real.match(operands).hasMatch())
        return realKey(operands.endsWith(u'f') ? operands.chopped(1) : operands, instruction.mnemonic() != "ldc2_w");
    return operands.section(" -> ", 0, 0);
}

QStringList ourLines(const ClassFile& file)
{
    QStringList lines;
    for (const ClassMethod& method : file.methods) {
        for (const Instruction& instruction : decodeInstructions(file, method))
            lines +=
                QString::number(instruction.bci) + u' ' + q(instruction.mnemonic()) + u' ' + ourOperands(instruction);
        for (const auto& [start, end, handler, className] : method.handlers)
            lines += QStringLiteral("catch %1 %2 %3 ").arg(start).arg(end).arg(handler)
                     + (className.empty() ? "any" : q(className));
        for (const auto& [bci, line] : method.lines)
            lines += QStringLiteral("line %1 %2").arg(line).arg(bci);
    }
    return lines;
}

} // namespace

class JavapTest : public QObject
{
    Q_OBJECT

    qsizetype m_compared = 0;

    void compareWithJavap(const Workspace& folder, const Jdk& jdk, const std::vector<ClassFile>& files)
    {
        QStringList names;
        for (const ClassFile& file : files)
            names += q(file.name);
        const auto expected =
            parseJavap(folder.tool(jdk, "javap", QStringList{"-c", "-p", "-l", "-cp", "classes"} + names), names);
        QCOMPARE(expected.size(), names.size());
        for (qsizetype i = 0; i < names.size(); ++i) {
            const auto ours = ourLines(files[i]);
            for (qsizetype line = 0; line < std::max(ours.size(), expected[i].size()); ++line)
                QCOMPARE(names[i] + ": " + ours.value(line), names[i] + ": " + expected[i].value(line));
            m_compared += std::ranges::count_if(ours, [](const QString& line) { return line[0].isDigit(); });
        }
    }

private slots:
    void javaBaseEqualsJavap()
    {
        const std::size_t step = qEnvironmentVariableIsSet("JITLENS_ALL_CLASSES") ? 1 : 40;
        const Workspace folder;
        for (const Jdk& jdk : jdksFrom(11)) {
            JdkImage image(jdk.home + "/lib/modules");
            auto entries = image.entries();
            std::erase_if(entries, [&](const std::string& each) {
                return image.read(each)->origin.find("!/java.base/") == std::string::npos;
            });
            std::ranges::sort(entries);
            std::erase(entries, "module-info.class");
            QVERIFY(entries.size() > 5000);
            m_compared = 0;
            std::vector<ClassFile> batch;
            for (std::size_t i = 0; i < entries.size() && !QTest::currentTestFailed(); i += step) {
                batch.push_back(readClassFile(image.read(entries[i])->bytes));
                if (batch.size() == 500 || i + step >= entries.size())
                    compareWithJavap(folder, jdk, std::exchange(batch, {}));
            }
            qInfo() << "JDK" << jdk.version << entries.size() / step << "classes," << m_compared << "instructions";
        }
    }

    void rareInstructionsEqualJavap()
    {
        QByteArray source = "class Rare { static Object f(int n) {";
        for (int i = 0; i < 140; ++i)
            source += "long v" + QByteArray::number(i) + " = n;";
        source += "int far = n; float g = 1.5e10f; double d = -2e-9; Object o = new int[2][3][]; far += 300; n -= 1000;"
                  "if (n > 0) {"
                  + QByteArray("far += (int) (g * d + v139);").repeated(1500) + "} return o; } }";
        const Workspace folder;
        const Jdk jdk = jdksFrom(11).front();
        folder.compile(jdk, "Rare", source);
        const auto file = readClassFile(readFile(folder.path("classes/Rare.class")).toStdString());
        for (const auto* mnemonic : {" lload_w ", " istore_w ", " iinc_w ", " goto_w ", " multianewarray "})
            VERIFY_CONTAINS(ourLines(file).join(u'\n'), mnemonic);
        compareWithJavap(folder, jdk, {file});
    }

    // No javac since 6 emits these. The bytes follow the JVM specification.
    void decodesSubroutines()
    {
        const ClassMethod method{.code = std::string("\xa8\x00\x08\xc9\x00\x00\x00\x07\xa9\x01\xc4\xa9\x01\x00", 14)};
        QCOMPARE(ourLines({.methods = {method}}), (QStringList{"0 jsr 8", "3 jsr_w 10", "8 ret 1", "10 ret_w 256"}));
    }

    void readsNamesAndModifiedUtf8()
    {
        const Workspace folder;
        folder.compile(jdksFrom(11).front(), "Names",
                       R"(class Names { String größe(int 数) { String s = "a\0😀\n"; return s; } })");
        const auto file = readClassFile(readFile(folder.path("classes/Names.class")).toStdString());
        QCOMPARE(q(file.sourceFile), "Names.java");
        const ClassMethod* method = file.findMethod("größe", "(I)Ljava/lang/String;");
        QVERIFY(method);
        const auto instructions = decodeInstructions(file, *method);
        QCOMPARE(q(instructions[0].operands.exact), R"("a\u0000😀\n")");
        QCOMPARE(q(instructions[1].localName), "s");
        QCOMPARE(instructions[1].line, 1);
    }

    void refusesEveryTruncation()
    {
        const auto bytes = readFile(sourcePath("sample-logs/classes/demo/Point.class")).toStdString();
        for (std::size_t length = 0; length < bytes.size(); ++length)
            QVERIFY(throws<FormatError>([&] { readClassFile(bytes.substr(0, length)); }));
    }
};

JITLENS_TEST(JavapTest)
#include "javap_test.moc"
