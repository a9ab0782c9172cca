#include "model/log/method_pattern.h"
#include "model/text/wording.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"

using namespace jitlens;
using namespace jitlens::test;

class NamesTest : public QObject
{
    Q_OBJECT

private slots:
    void spellsForPeople()
    {
        const MethodName name{"a.b.Map$Entry", "put", "(J[[Ljava/util/Map;Z)V"};
        QCOMPARE(q(name.java()), "Map$Entry.put(long, Map[][], boolean)");
        QCOMPARE(q(name.exact()), "a.b.Map$Entry::put(J[[Ljava/util/Map;Z)V");
        QCOMPARE(q(javaClassName("a.W$$Lambda/0x800")), "W$$Lambda/0x800");
    }

    void wordsNumbers()
    {
        QCOMPARE(q(grouped(1234567) + ' ' + grouped(-123) + ' ' + seconds(1020)), "1,234,567 -123 1.020 s");
        QCOMPARE(q(percent(1, 1000) + percent(999, 1000) + percent(0, 5) + percent(5, 5)), "<1%>99%0%100%");
        QCOMPARE(q(printable("a\x1b[2J\n\xc2\x9b\xc2\xa0")), "a\\u001b[2J\\u000a\\u009b\u00a0");
    }

    void matchesPatterns_data()
    {
        QTest::addColumn<bool>("matches");
        for (const char* pattern : {"*", "Map$Entry::get", "java.util.Map$Entry.get", "java/util/Map$Entry::get",
                                    "Entry.get", "Map.Entry::g*t", "java.*", "*::get(I)J", "*Entry::get(int)",
                                    "*::get(I)", "get", "Map$Entry", "java.util.Map$Entry::*"})
            QTest::newRow(pattern) << true;
        for (const char* pattern :
             {"Map::get", "ntry::get", "util.Map$Entry::get", "*::get()J", "*::ge", "javax.*", "*::g*t*t", ""})
            QTest::addRow("%s", pattern) << false;
    }

    void matchesPatterns()
    {
        QTEST(MethodPattern(QTest::currentDataTag()).matches({"java.util.Map$Entry", "get", "(I)J"}), "matches");
    }

    void suggestsTheNearestName()
    {
        const auto log = loadLog(sampleLog(17)).log;
        QCOMPARE(q(nearestMethods(*log, "Tour::totlAera", 3).front().brief()), "Tour.totalArea");
    }

    void readsLoggedNames_data()
    {
        QTest::addColumn<QByteArray>("logged");
        QTest::addColumn<QString>("exact");
        const auto row = [](const char* name, const QByteArray& logged, const QString& exact) {
            QTest::newRow(name) << logged << exact;
        };
        row("JDK 8", "java/util/Map &lt;init&gt; (La/B;)V", "java.util.Map::<init>(La/B;)V");
        row("hidden", "a.W$$Lambda/0x800 run ()V", "a.W$$Lambda/0x800::run()V");
        row("spaces", "a.T adds (two) numbers (La/my B;)V", "a.T::adds (two) numbers(La/my B;)V");
        row("escapes", R"(T gr\u00f6\u00dfe\ud83d\ude00\u0041 ()V)", R"(T::größe😀\u0041()V)");
        row("modified UTF-8", "\xc3\x9c\xed\xa0\xbd\xed\xb8\x80 m ()V", "Ü😀::m()V");
        row("local code page", "Caf\xe9 m ()V", "Caf\ufffd::m()V");
    }

    void readsLoggedNames()
    {
        QFETCH(QByteArray, logged);
        const auto log = loadText(logText("<nmethod compile_id='1' method='" + logged + "'/>", ""));
        QTEST(q(log->name(log->compilations().at(0).method).exact()), "exact");
    }

    void splitsAfterAClassWithSpaces()
    {
        const auto log = loadText(logText(
            "<nmethod compile_id='1' method='T$my test$1 run it ()V'/><task_queued compile_id='2' method='T$my test$1 "
            "other ()V'/>",
            "<task compile_id='1' method='T$my test$1 run it ()V'><type id='1' name='void'/><klass id='2' name='T$my "
            "test$1'/>"
            "<method id='3' holder='2' name='run it' return='1' flags='1' bytes='1'/><task_done success='1'/></task>"));
        QCOMPARE(log->methodCount(), 2U);
        QCOMPARE(q(log->name(MethodId{0}).exact()), "T$my test$1::run it()V");
        QCOMPARE(q(log->name(MethodId{1}).exact()), "T$my test$1::other()V");
    }
};

JITLENS_TEST(NamesTest)
#include "names_test.moc"
