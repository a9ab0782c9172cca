#include "model/listing/call_tree.h"
#include "model/log/method_pattern.h"
#include "model/log/synthetic_names.h"
#include "model/queries/inspection_query.h"
#include "model/source/source_listing.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "tests/support/workspace.h"

#include <QRegularExpression>

using namespace jitlens;
using namespace jitlens::test;

// Listings speak of the source. The answers follow from how Speech.java is written.
class SpeechTest : public QObject
{
    Q_OBJECT

    Workspace m_folder;
    QByteArray m_source = javaFixture("Speech.java");

    int lineWith(const QByteArray& text) const
    {
        return static_cast<int>(m_source.first(m_source.indexOf(text)).count('\n')) + 1;
    }

    QString placeWith(const QByteArray& text) const { return "Speech.java:" + QString::number(lineWith(text)); }

    static std::vector<Annotation> annotationsOn(const OpenLog& open, const Listing& listing, int line)
    {
        const auto shared = std::make_shared<const Listing>(withRemarks(*open.run, listing));
        auto annotations = sourceListing(*open.log, shared, open.run->sources()).lines[line].annotations;
        // They point into the listing.
        std::erase_if(annotations, [](const Annotation& each) { return each.remark != nullptr; });
        return annotations;
    }

    QString textOn(OpenLog& open, const char* method, const QByteArray& marker) const
    {
        QStringList texts;
        for (const Annotation& each : annotationsOn(open, open.listing(method), lineWith(marker)))
            texts += q(each.text());
        return texts.join(" | ");
    }

    static void addLogs()
    {
        QTest::addColumn<QString>("log");
        for (const Jdk& jdk : anyJdksFrom(RequiredJdk)) {
            for (const char* kind : {"plain", "recorded"})
                QTest::addRow("%s %d", kind, jdk.feature()) << QStringLiteral("%1-%2.log").arg(kind).arg(jdk.feature());
        }
    }

private slots:
    void initTestCase()
    {
        m_folder.compile(jdksFrom(RequiredJdk).front(), "Speech", m_source);
        for (const Jdk& jdk : anyJdksFrom(RequiredJdk)) {
            const auto name = QStringLiteral("-%1.log").arg(jdk.feature());
            const QStringList arguments{"-Xbatch",
                                        "-XX:CompileCommand=dontinline,Speech::far",
                                        "-XX:CompileCommand=dontinline,Speech::apply",
                                        "-cp",
                                        "classes",
                                        "Speech"};
            QVERIFY(QFile::rename(m_folder.record(jdk, arguments), m_folder.path("plain" + name)));
            const QStringList record{"record", "-o", "recorded" + name, "--", jdk.home + "/bin/java"};
            QCOMPARE(m_folder.jitlens(record + arguments).status, 0);
        }
    }

    void namesLambdasByTheirSource_data() { addLogs(); }

    void namesLambdasByTheirSource()
    {
        QFETCH(QString, log);
        OpenLog open(m_folder.path(log));
        const auto receivers = textOn(open, "Speech::apply", "int apply(");
        // The JVM keeps the first two classes that it meets once it profiles.
        const QStringList lambdas{"Speech::twice", "lambda at " + placeWith("// second"),
                                  "lambda at " + placeWith("// third")};
        QCOMPARE(std::ranges::count_if(lambdas, [&](const QString& each) { return receivers.contains(each + " 33%"); }),
                 2);
        QVERIFY2(receivers.startsWith("virtual call to IntUnaryOperator.applyAsInt: ") && !receivers.contains(u'|'),
                 qPrintable(receivers));
        VERIFY_CONTAINS(textOn(open, "Speech::threeReceivers", "apply(Speech::twice"), "creation of Speech::twice");
        VERIFY_CONTAINS(textOn(open, "Speech::measure", "int measure("), "inlined CharSequence::length");
        VERIFY_CONTAINS(textOn(open, "Speech::applyOne", "int applyOne("),
                        "inlined lambda at " + placeWith("// triple"));

        const auto pair = placeWith("// pair").toStdString();
        const auto hasRemainder = [&](const std::string& name) {
            return std::ranges::count(open.listing(name).lines, "irem",
                                      [](const ListingLine& each) { return each.instruction.mnemonic(); });
        };
        QCOMPARE(hasRemainder("lambda 1 at " + pair), 0);
        QCOMPARE(hasRemainder("lambda 2 at " + pair), 1);
        QCOMPARE(matchingMethods(*open.log, pair).size(), 3U);
        const auto events = m_folder.jitlens({"events", log, "--method", placeWith("int callsFar(")}).out;
        QVERIFY2(events.contains("Speech::callsFar") && !events.contains("\"method\":\"Speech::seldom"),
                 qPrintable(events));
    }

    void showsNoPlumbingUnlessAsked_data() { addLogs(); }

    void showsNoPlumbingUnlessAsked()
    {
        QFETCH(QString, log);
        static const QRegularExpression madeUp(
            R"(LambdaForm\$\w*MH|\$Holder|\$\$Lambda|/0x0|(?<!Invokers\.)linkTo|invokeBasic\b)");
        for (const QStringList& command : {QStringList{"annotate", log, "Speech*", "--source", "--asm"},
                                           {"annotate", log, "Speech*", "--format", "html"},
                                           {"methods", log},
                                           {"findings", log, "--all"},
                                           {"report", "virtual-calls", log},
                                           {"report", "refused-calls", log},
                                           {"report", "hot-lines", log},
                                           {"report", "flame", log},
                                           {"report", "allocations", log}}) {
            const Finished result = m_folder.jitlens(command);
            QCOMPARE(result.status, 0);
            for (const QString& line : result.out.split(u'\n'))
                QVERIFY2(!line.contains(madeUp), qPrintable(command.join(u' ') + ": " + line));
        }
        const auto folded = m_folder.jitlens({"annotate", log, "Speech$Key::hashCode"}).out;
        VERIFY_CONTAINS(folded, "inlined the record's hashCode, with ");
        VERIFY_CONTAINS(folded, "| Integer.hashCode(int)");
        VERIFY_CONTAINS(m_folder.jitlens({"annotate", log, "Speech::label"}).out, "inlined string concatenation");
        VERIFY_CONTAINS(m_folder.jitlens({"annotate", log, "Speech::oneReceiver"}).out,
                        "inlined creation of lambda at " + placeWith("// triple"));

        VERIFY_CONTAINS(m_folder.jitlens({"annotate", log, "Speech$Key::hashCode", "--plumbing"}).out, "| LambdaForm$");
        VERIFY_CONTAINS(m_folder.jitlens({"events", log, "--method", "Speech::label"}).out, "linkToTargetMethod");
        VERIFY_CONTAINS(m_folder.jitlens({"report", "virtual-calls", log, "--format", "json"}).out, "Speech$$Lambda");
        const auto csv = m_folder.jitlens({"report", "virtual-calls", log, "--format", "csv"}).out;
        QVERIFY2(csv.startsWith("count,method,bci,callee"), qPrintable(csv.left(80)));

        OpenLog open(m_folder.path(log));
        const CallTree tree(open.builder, open.listing("Speech$Key::hashCode"));
        QCOMPARE(q(tree.annotationOf(0).detail).left(21), "the record's hashCode");
        for (int node = 1; node < std::ssize(tree.calls()); ++node)
            QVERIFY(!isPlumbingOnly(open.log->name(tree.calls()[node].event->call()->callee)));
    }

    void theWindowOpensPlumbingOnlyOnRequest()
    {
        const FreshUser fresh;
        WindowDriver user;
        user.open(m_folder.path(QStringLiteral("recorded-%1.log").arg(RequiredJdk)), "Speech$Key::hashCode");
        const auto rowsWith = [&](const char* text) {
            return std::ranges::count_if(user.bytecode().listingModel().rows(),
                                         [&](const ListingRow& row) { return plainText(row).contains(text); });
        };
        user.bytecode().expandAllCalls();
        QCOMPARE(rowsWith("Integer.hashCode(int)"), 1);
        QCOMPARE(rowsWith("LambdaForm"), 0);
        user.clickRow("method-handle plumbing");
        user.press(Qt::Key_Right);
        QVERIFY(rowsWith("LambdaForm") > 0);
        user.clickRow("invokedynamic hashCode");
        user.press(Qt::Key_Left);
        QCOMPARE(rowsWith("LambdaForm"), 0);

        user.press(Qt::Key_K, Qt::ControlModifier);
        user.type(placeWith("// triple"));
        user.press(Qt::Key_Return);
        VERIFY_SOON(user.title() == "lambda at " + placeWith("// triple"));
    }

    void greenMeansThatAllIsWellBelow_data() { addLogs(); }

    void greenMeansThatAllIsWellBelow()
    {
        QFETCH(QString, log);
        OpenLog open(m_folder.path(log));
        const auto calls = annotationsOn(open, open.listing("Speech::outer"), lineWith("int outer("));
        QCOMPARE(calls.size(), 3U);
        QCOMPARE(q(calls[0].detail), "Speech.callsFar: 1 call remains");
        QCOMPARE(q(calls[1].detail),
                 log.startsWith("plain") ? "Speech.keeps: 1 possible allocation" : "Speech.keeps: 1 allocation");
        QCOMPARE(q(calls[2].detail), "Speech.twice");
        QVERIFY(calls[0].tone == Tone::Caution && calls[1].tone == Tone::Caution && calls[2].tone == Tone::Usual);

        const auto hot = annotationsOn(open, open.listing("Speech::callsFar"), lineWith("int callsFar("));
        const auto cold = annotationsOn(open, open.listing("Speech::seldom"), lineWith("  return far(x);"));
        QVERIFY(hot.at(0).mark == Mark::Refused && hot.at(0).tone == Tone::Usual);
        QVERIFY(cold.at(0).mark == Mark::Refused && cold.at(0).tone == Tone::Quiet);
        const auto once = annotationsOn(open, open.listing("Speech::afterLoop"), lineWith("far(x + 1)"));
        QVERIFY(once.at(0).mark == Mark::Refused && once.at(0).tone == Tone::Usual);
        VERIFY_CONTAINS(textOn(open, "Speech::make", "int make("), " allocation");
    }

    void branchesSpeakOfTheCondition_data()
    {
        QTest::addColumn<QByteArray>("method");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* marker, const char* method, const char* expected) {
            QTest::newRow(marker) << QByteArray(method) << expected;
        };
        row("quarter", "branches", "true 25%");
        row("negated", "branches", "true 75%");
        row("both", "branches", "x % 2 == 0: true 50% | x % 8 == 0: true 25%");
        row("either", "branches", "x % 4 == 0: true 25% | x % 3 == 0: true 33%");
        row("choice", "branches", "true 20%");
        row("twelve", "loops", "about 12 iterations");
        row("skips", "loops", "true 25%");
        row("five", "loops", "about 5 iterations");
        row("early", "loops", "about 3 iterations");
        row("cut", "loops", "about 8 iterations");
    }

    void branchesSpeakOfTheCondition()
    {
        QFETCH(QByteArray, method);
        QFETCH(QString, expected);
        OpenLog open(m_folder.path(QStringLiteral("plain-%1.log").arg(RequiredJdk)));
        QStringList headlines;
        for (const Annotation& each : annotationsOn(open, open.listing("Speech::" + method.toStdString()),
                                                    lineWith(QByteArray("// ") + QTest::currentDataTag())))
            headlines += q(each.headline);
        QCOMPARE(headlines.join(" | "), expected);
    }

    void anUncertainConditionIsNotCalledTrue()
    {
        OpenLog open(m_folder.path(QStringLiteral("plain-%1.log").arg(RequiredJdk)));
        for (const char* marker : {"// mixed", "// split"}) {
            const auto text = textOn(open, "Speech::branches", marker);
            QVERIFY2(text.startsWith("a test goes") && !text.contains("true"), qPrintable(text));
        }
        for (const char* marker : {"// pattern", "// hollow", "// constant"}) {
            const auto text = textOn(open, "Speech::traps", marker);
            QVERIFY2(text.contains("a test") && !text.contains("true"), qPrintable(text));
        }
        const auto thrown = textOn(open, "Speech::thrownOut", "// thrown");
        QVERIFY2(thrown.startsWith("true") && !thrown.contains("iteration"), qPrintable(thrown));
    }

    void namesLambdasWithNoClassFile_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("expected");
        QTest::newRow("javac") << "lambda$run$0" << "lambda in App.run";
        QTest::newRow("a field's") << "lambda$static$0" << "lambda in App";
        QTest::newRow("Kotlin") << "run$lambda$1" << "lambda in App.run";
        QTest::newRow("Scala 2") << "$anonfun$run$1" << "lambda in App.run";
        QTest::newRow("Scala 3") << "run$$anonfun$1" << "lambda in App.run";
        QTest::newRow("Scala's boxing") << "$anonfun$run$3$adapted" << "adapter of lambda in App.run";
        QTest::newRow("no lambda") << "access$000" << "App.access$000";
    }

    void namesLambdasWithNoClassFile()
    {
        QFETCH(QString, name);
        QTEST(q(MethodName{"acme.App", name.toStdString(), "()V"}.brief()), "expected");
    }
};

JITLENS_TEST(SpeechTest)
#include "speech_test.moc"
