#include "model/analysis/log_summary.h"
#include "parsers/input_limits.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"

#include <QRegularExpression>
#include <QStringEncoder>

using namespace jitlens;
using namespace jitlens::test;

namespace {

QByteArray task(int id, const QByteArray& name, const QByteArray& started = "1.000")
{
    return "<task compile_id='" + QByteArray::number(id) + "' method='T " + name + " ()V' bytes='9' stamp='" + started
           + "'>\n<type id='1' name='void'/>\n<klass id='2' name='T' flags='1'/>\n<method id='3' holder='2' name='"
           + name
           + "' return='1' flags='9' bytes='9'/>\n<parse method='3' uses='1'>\n<bc code='184' bci='1'/>\n<call "
             "method='3'/>\n"
             "<inline_fail reason='first'/>\n<bc code='184' bci='4'/>\n<call method='3'/>\n<inline_fail "
             "reason='second'/>\n"
             "</parse>\n<task_done success='1' nmsize='8' stamp='"
           + started.chopped(3) + "900'/>\n</task>\n";
}

QByteArray nmethod(int id, const QByteArray& name, const QByteArray& stamp = "1.500")
{
    return "<nmethod compile_id='" + QByteArray::number(id) + "' compiler='c2' level='4' method='T " + name
           + " ()V' bytes='9' stamp='" + stamp + "'/>\n";
}

constexpr auto FiredTrap = "<uncommon_trap thread='1' reason='x' action='none' compile_id='1' stamp='2.000'>\n"
                           "<jvms bci='4' method='T m ()V' bytes='9'/>\n</uncommon_trap>\n";

} // namespace

class DamagedLogTest : public QObject
{
    Q_OBJECT

private slots:
    void readsAsTheCleanLog_data()
    {
        QTest::addColumn<QByteArray>("text");
        const auto clean = readFile(sampleLog(17));
        const auto replaced = [&](const char* from, const QByteArray& to) {
            return QByteArray(clean).replace(from, to);
        };
        QTest::newRow("CRLF") << replaced("\n", "\r\n");
        QTest::newRow("BOM") << "\xef\xbb\xbf" + clean;
        QTest::newRow("UTF-16") << QByteArray(
            QStringEncoder(QStringConverter::Utf16LE, QStringConverter::Flag::WriteBom).encode(QString(clean)));
        QTest::newRow("decimal commas")
            << QString(clean).replace(QRegularExpression(R"((='\s*\d+)\.(\d+'))"), "\\1,\\2").toUtf8();
        QTest::newRow("local code page") << replaced("<tty>\n", "<tty>\n\xbe\xaf\xb8\xe6 \xe9\n");
        QTest::newRow("VM text in lines")
            << replaced("<nmethod ", "  12 3 a.B::m &lt;x&gt; (9 bytes)<nmethod ").replace("<call ", "note <call ");
        QTest::newRow("interleaved writers")
            << replaced("\n</uncommon_trap>", "\n<writer thread='9'/>\ntext<!-- safepoint -->\n</uncommon_trap>");
        QTest::newRow("unknown tags") << replaced("<call ", "<novel a='1'><inner/></novel>\n<call future='2' ")
                                             .replace("<nmethod ", "<novel>\n<nmethod ");
        QTest::newRow("unescaped witness")
            << replaced("<task_done ", "<dependency_failed witness='M$a'&<b'/>\n<task_done ")
                   .replace("<tty>\n", "<tty>\n<dependency_failed witness='M$a'&<b'/>\n");
        QTest::newRow("after other text") << QByteArray("chatter\n").repeated(200'000) + clean;
        QTest::newRow("after zeros") << QByteArray(100'000, '\0') + clean;
        QTest::newRow("a hole of zeros") << replaced("<tty>\n", "<tty>\n" + QByteArray(3 << 20, '\0'));
    }

    void readsAsTheCleanLog()
    {
        QFETCH(QByteArray, text);
        const auto log = loadText(text);
        QCOMPARE(describeLog(*log), describeLog(*loadLog(sampleLog(17)).log));
        QCOMPARE(warningsOf(*log), "");
    }

    void aFragmentIsUnfinishedButNoDamage()
    {
        const auto running = task(2, "n");
        const auto log = loadText(logText("", task(1, "m") + "<fragment>\n<![CDATA[\n"
                                                  + running.left(running.indexOf("second")) + "]]>\n</fragment>"));
        QCOMPARE(describeEvents(*log).mid(2), QStringList{"T.n@1 inline_fail T.n first"});
        QCOMPARE(log->compilations().at(1).outcome, Outcome::Unfinished);
        QCOMPARE(summarise(*log).tasks, 1);
        QCOMPARE(warningsOf(*log), "");
    }

    void aCrashSplicesEventsAtAnyByteOfATask()
    {
        const auto events = "<writer thread='7'/>\n" + nmethod(1, "m") + FiredTrap;
        const auto whole = task(1, "m");
        const auto expected = describeLog(*loadText(logText(events, whole)));
        for (qsizetype at = 0; at < whole.size(); ++at) {
            const auto log = loadText(logText("", QByteArray(whole).insert(at, events)));
            // Inside the word that starts a task, nothing shows that one starts. That loss must not be silent.
            if (at > 0 && at < qsizetype(sizeof "<task"))
                VERIFY_CONTAINS(warningsOf(*log), "Damage");
            else
                QVERIFY2(describeLog(*log) == expected && log->warnings().empty(), qPrintable(QString::number(at)));
        }
    }

    // With the <bc> lost, the second verdict would land on the first call.
    void nothingAfterDamageIsAttributed()
    {
        const auto log =
            loadText(logText("", task(1, "m").replace("<bc code='184' bci='4'/>", "<bc code='1##") + task(2, "n")));
        QCOMPARE(describeEvents(*log), (QStringList{"T.m@1 inline_fail T.m first", "T.n@1 inline_fail T.n first",
                                                    "T.n@4 inline_fail T.n second"}));
        VERIFY_CONTAINS(warningsOf(*log), "Damage was found in 1 record");
    }

    // A crashing JVM also splices in pieces of a line. This one leaves the bci's value open.
    void aHalfReadTagIsLeftOut()
    {
        const auto text = task(1, "m").replace("</parse>", "<uncommon_trap bci='1</parse>\n<x a='17' reason='r'/>");
        QCOMPARE(describeEvents(*loadText(logText("", text))).size(), 2);
    }

    // Same id, method and times in both JVMs. Only the installing thread tells whose the nmethod is.
    void theInstallingThreadSettlesWhoseAnNmethodIs()
    {
        for (const QByteArray thread : {"7", "8"}) {
            const auto text = logText(
                "<tty_done stamp='1.000'/>\n<writer thread='" + thread + "'/>\n" + nmethod(1, "m"), task(1, "m"));
            QCOMPARE(loadText(text)->compilations().size(), thread == "7" ? 1U : 2U);
        }
    }

    void twoJvmsAreNeverJoined_data()
    {
        QTest::addColumn<QByteArray>("text");
        const auto other = logText(nmethod(2, "n", "5.500"), task(1, "m", "5.000") + task(2, "n", "5.000"))
                               .replace("process='100'", "process='200'");
        const auto first = logText(nmethod(1, "m"), task(7, "cut"));
        const auto cutFirst = first.left(first.indexOf("reason='second'"));
        QTest::newRow("the launcher wrote over its fork's tasks")
            << cutFirst + other.mid(other.indexOf("compiler='c2'") - 30);
        QTest::newRow("only its tasks are left")
            << first.left(first.indexOf("<tty_done")) + other.mid(other.indexOf("<tty_done"));
        QTest::newRow("one log follows the other") << first + other;
        QTest::newRow("with one process id, as in a container")
            << first + QByteArray(other).replace("process='200'", "process='100'");
    }

    // Both JVMs compiled T.m under id 1. The nmethod is the first's, and the task the second's.
    void twoJvmsAreNeverJoined()
    {
        QFETCH(QByteArray, text);
        const auto log = loadText(text);
        VERIFY_CONTAINS(warningsOf(*log), "Two JVMs");
        const auto copies = log->compilationsOf(*log->findMethod({"T", "m", "()V"}));
        QCOMPARE(copies.size(), 2U);
        for (const CompilationId id : copies)
            QVERIFY(log->compilation(id).hasNmethod != (log->compilation(id).taskState == TaskState::Whole));
    }

    void jdk7CountsOsrOnItsOwn()
    {
        const auto log =
            loadText(logText(nmethod(1, "m") + nmethod(1, "n").replace("compiler=", "compile_kind='osr' compiler="),
                             task(1, "m") + task(1, "n").replace(" method='T n", " compile_kind='osr' method='T n")));
        QCOMPARE(summarise(*log).nmethods, 2);
        QCOMPARE(warningsOf(*log), "");
    }

    void warningsNameCauseAndCure_data()
    {
        QTest::addColumn<QByteArray>("text");
        const auto whole =
            logText("<thread_logfile thread='7' filename='/gone/hs_c7_pid100.log'/>\n" + nmethod(1, "m"), task(1, "m"));
        QTest::newRow("(/gone/hs_c7_pid100.log): put those beside the log") << whole.left(whole.indexOf("<tty_done"));
        QTest::newRow("is cut off, so the decisions of some") << whole.left(whole.indexOf("second"));
        QTest::newRow("beginning is missing") << whole.mid(whole.indexOf("<nmethod") - 9);
        QTest::newRow("one compiler thread's hs_c file")
            << "<start_compile_thread name='C2' thread='7' process='100'/>\n" + task(1, "m");
        QTest::newRow("The decisions of 1 compilation are not in the log") << logText(nmethod(1, "m"), "");
        QTest::newRow("logged no compilations. Run it with") << logText("", "");
    }

    void warningsNameCauseAndCure()
    {
        QFETCH(QByteArray, text);
        const auto log = loadText(text);
        QCOMPARE(log->warnings().size(), 1U);
        VERIFY_CONTAINS(warningsOf(*log), QTest::currentDataTag());
    }

    void limitsAreRefusedClearly()
    {
        const QByteArray start = "<task compile_id='1' method='T m ()V'>";
        VERIFY_CONTAINS(refusalOf(logText("", start + QByteArray("<phase>").repeated(200'000) + "</task>")),
                        "more than 1000 deep");
        VERIFY_CONTAINS(refusalOf(logText("", start + QByteArray(Limits::RecordBytes, 'x') + "</task>")),
                        "longer than 64 MiB");
    }
};

JITLENS_TEST(DamagedLogTest)
#include "damaged_log_test.moc"
