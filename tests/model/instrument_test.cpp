#include "model/instrument/replay.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"

using namespace jitlens;
using namespace jitlens::test;

namespace {

// T.leaf has a branch. It is compiled by itself, and inlined twice into T.root, whose first attempt fails.
QByteArray copiesLog()
{
    const QByteArray names = "<type id='1' name='void'/><klass id='2' name='T' flags='1'/>"
                             "<method id='3' holder='2' name='root' return='1' flags='8' bytes='20'/>"
                             "<method id='4' holder='2' name='leaf' return='1' flags='8' bytes='9'/>\n";
    const QByteArray leaf = "<parse method='4' uses='1'><bc code='153' bci='1'/>"
                            "<branch target_bci='5' taken='1' not_taken='2'/></parse>\n";
    const auto call = [&](const char* bci) {
        return "<bc code='184' bci='" + QByteArray(bci) + "'/><call method='4' count='9'/>"
               + "<inline_success reason='inline (hot)'/>" + leaf;
    };
    const QByteArray root = "<parse method='3' uses='1'>" + call("2") + call("7")
                            + "<bc code='154' bci='12'/><branch target_bci='0' taken='3' not_taken='4'/></parse>\n";
    return logText("a line of text\n"
                   "<nmethod compile_id='1' compiler='c2' level='4' method='T leaf ()V' bytes='9' stamp='1.000'/>\n"
                   "<nmethod compile_id='3' compiler='c2' level='4' method='T root ()V' bytes='20' stamp='3.000'/>\n"
                   "a &lt; b\n"
                   "<uncommon_trap thread='1' reason='unstable_if' action='reinterpret' compile_id='3' stamp='4.000'>\n"
                   "<jvms bci='1' method='T leaf ()V' bytes='9'/>\n<jvms bci='7' method='T root ()V' bytes='20'/>\n"
                   "</uncommon_trap>\n<make_not_entrant thread='1' compile_id='3' stamp='4.000'/>",
                   "<task compile_id='3' method='T root ()V' bytes='20' stamp='2.500'>\n" + names + root
                       + "<task_done success='1' stamp='3.000'/>\n</task>\n"
                         "<task compile_id='1' method='T leaf ()V' bytes='9' stamp='0.500'>\n"
                       + names + leaf
                       + "<task_done success='1' stamp='1.000'/>\n</task>\n"
                         "<task compile_id='2' method='T root ()V' bytes='20' stamp='1.500'>\n"
                       + names + root
                       + "<failure reason='out of nodes'/><task_done success='0' stamp='2.000'/>\n</task>");
}

class CountedClassPath : public ClassPath
{
public:
    using ClassPath::ClassPath;

    const std::vector<ClassCandidate>& find(const std::string& className) override
    {
        ++classesAskedFor;
        return ClassPath::find(className);
    }

    int classesAskedFor = 0;
};

struct Playback
{
    explicit Playback(const QString& path)
        : loaded(loadLog(path))
        , classes(std::make_shared<CountedClassPath>(*loaded.log, QFileInfo(path).path(), RunAdditions()))
        , probes(loaded.log, classes)
        , replay(probes, {}, loaded.openText)
    {
    }

    QString name(MethodId method) const { return q(probes.log().name(method).name); }

    Listener recorder(QStringList& heard) const
    {
        return {.event = [&](const EventView& event) { heard += describe(probes.log(), event).section(u' ', 0, 1); },
                .enter = [&](const FrameView& frame) { heard += '(' + name(frame.frame().method); },
                .leave = [&](const FrameView& /*frame*/) { heard += ")"; },
                .fail = [&](const FrameView& /*frame*/, std::string_view reason) { heard += q(reason) + "!)"; }};
    }

    LoadedLog loaded;
    std::shared_ptr<CountedClassPath> classes;
    Probes probes;
    Replay replay;
};

Listener counter(int& count)
{
    return {.event = [&count](const EventView& /*event*/) { ++count; }};
}

} // namespace

class InstrumentTest : public QObject
{
    Q_OBJECT

    Workspace m_folder;
    QString m_copies = m_folder.write("copies.log", copiesLog());

private slots:
    void deliversNestedFramesInTheOrderOfTime()
    {
        Playback run(m_copies);
        QStringList heard;
        Listener listener = run.recorder(heard);
        listener.newClass = [&](std::string_view name) { heard += "class " + q(name); };
        listener.newMethod = [&](MethodId method) { heard += "method " + run.name(method); };
        listener.installed = [&](const Compilation& each) { heard += "installed " + QString::number(each.compileId); };
        listener.retired = [&](const Compilation& each) { heard += "retired " + QString::number(each.compileId); };
        listener.thread = [&](const CompilerThread& thread) { heard += q(run.probes.log().text(thread.name)); };
        listener.output = [&](const VmTextLine& line) { heard += q(line.text); };
        run.replay.attach({}, listener);
        run.replay.finish();
        QCOMPARE(heard.join(", "),
                 "a line of text, CompilerThread0, class T, method leaf, (leaf, T.leaf@1 branch, ), installed 1, "
                 "method root, (root, out of nodes!), "
                 "(root, T.root@2 inline_success, (leaf, T.root@2>T.leaf@1 branch, ), T.root@7 inline_success, (leaf, "
                 "T.root@7>T.leaf@1 branch, ), T.root@12 branch, ), installed 3, a < b, "
                 "(root, (leaf, T.root@7>T.leaf@1 deopt, ), ), retired 3");
        QCOMPARE(run.classes->classesAskedFor, 0);
    }

    void oneProbeHasAllCopiesAndManyListeners()
    {
        Playback run(m_copies);
        QStringList made;
        QStringList heard;
        run.replay.attachFactory(parseFilter("T::leaf tag:branch"), [&](Site probe) {
            made += run.name(probe.method) + u'@' + QString::number(probe.bci);
            return std::make_shared<const Listener>(run.recorder(heard));
        });
        int shared = 0;
        const auto listener = std::make_shared<const Listener>(counter(shared));
        run.replay.attach(parseFilter("T::leaf kind:branch"), listener);
        run.replay.attach(parseFilter("tag:loop"), listener);
        run.replay.finish();
        QCOMPARE(made, QStringList{"leaf@1"});
        QCOMPARE(heard.join(u' '), "(leaf T.leaf@1 branch ) (leaf T.root@2>T.leaf@1 branch ) (leaf T.root@7>T.leaf@1 "
                                   "branch ) (leaf T.root@7>T.leaf@1 deopt )");
        QCOMPARE(shared, 3 + 1);
        QCOMPARE(run.classes->classesAskedFor, 0);
    }

    void disposalStopsOnlyItsOwnBindingAtOnce()
    {
        Playback run(m_copies);
        int before = 0;
        int victim = 0;
        int all = 0;
        QStringList heard;
        run.replay.attach({}, counter(before))->dispose();
        std::shared_ptr<Binding> self;
        std::shared_ptr<Binding> other;
        Listener listener = run.recorder(heard);
        listener.event = [&](const EventView& /*event*/) {
            self->dispose();
            other->dispose();
        };
        self = run.replay.attach({}, listener);
        other = run.replay.attach({}, counter(victim));
        run.replay.attach({}, counter(all));
        run.replay.finish();
        QCOMPARE(heard, QStringList{"(leaf"});
        QCOMPARE((std::array{before, victim, all}), (std::array{0, 0, 7}));
        QVERIFY(self->isDisposed());
    }

    void aListenerThatThrowsIsReportedAndDetached()
    {
        Playback run(m_copies);
        QStringList reports;
        int all = 0;
        run.replay.onFailure([&](const std::string& message) { reports += q(message); });
        const auto thrower = run.replay.attach({}, {.event = [](const EventView&) { throw std::logic_error("no"); }});
        run.replay.attachFactory({}, [](Site) -> std::shared_ptr<const Listener> { throw std::logic_error("none"); });
        run.replay.attach({}, counter(all));
        run.replay.finish();
        QCOMPARE(reports, QStringList({"no", "none"}));
        QCOMPARE(all, 7);
        QVERIFY(thrower->isDisposed());
    }

    void aLateBindingBeginsWithTheNextStep()
    {
        Playback run(m_copies);
        QStringList late;
        QStringList known;
        const auto attachLate = [&](const EventView& /*event*/) {
            Listener listener = run.recorder(late);
            listener.output = [&](const VmTextLine& line) { late += q(line.text); };
            run.replay.attach({}, listener);
            const Listener methods{.newMethod = [&](MethodId method) { known += run.name(method); }};
            run.replay.attach({}, methods);
            run.replay.attach({}, std::make_shared<const Listener>(methods), Replay::Start::WithKnown);
        };
        run.replay.attach(parseFilter("tag:loop"), {.event = attachLate});
        run.replay.finish();
        QCOMPARE(late.join(u' '), "a < b (root (leaf T.root@7>T.leaf@1 deopt ) )");
        QCOMPARE(known, QStringList({"leaf", "root"}));
    }

    void followingDeliversEachEventOnce()
    {
        const auto whole = readFile(sampleLog(21));
        QFile growing(m_folder.write("growing.log", whole.left(whole.size() / 10)));
        QVERIFY(growing.open(QIODevice::Append | QIODevice::Unbuffered));
        LogReader reader(growing.fileName());
        Probes probes(reader.read().log, {});
        Replay replay(probes);
        QStringList heard;
        replay.attach({}, {.event = [&](const EventView& event) { heard += describe(probes.log(), event); }});
        for (replay.catchUp(); growing.size() < whole.size(); replay.catchUp()) {
            growing.write(whole.mid(growing.size(), whole.size() / 23));
            replay.follow(reader.read().log);
        }
        replay.finish();
        auto expected =
            describeEvents(*loadLog(sampleLog(21)).log).filter(QRegularExpression(R"(^(?!.*\([a-z_]{5,}\)$))"));
        heard.sort();
        expected.sort();
        QCOMPARE(heard, expected);
    }

    void eachTermSelects_data()
    {
        QTest::addColumn<int>("events");
        for (const auto& [filter, events] :
             std::initializer_list<std::pair<const char*, int>>{{"", 7},
                                                                {"T::root", 3},
                                                                {"lea", 4},
                                                                {"exclude:leaf", 3},
                                                                {"method:root method:leaf exclude:T", 0},
                                                                {"mine", 7},
                                                                {"tag:call", 2},
                                                                {"tags:call,loop", 3},
                                                                {"tag:root", 0},
                                                                {"kind:deopt,branch", 5},
                                                                {"reason:\"inline (hot)\"", 2},
                                                                {"reason:unstable*", 1},
                                                                {"compiler:c1", 0},
                                                                {"compiler:C2", 7},
                                                                {"tier:3", 0},
                                                                {"tier:3,4", 7},
                                                                {"compile_id:1", 1},
                                                                {"time:0-1", 1},
                                                                {"time:3.5-", 1},
                                                                {"time:3.5- time:0-1", 2},
                                                                {"T::leaf kind:branch compile-id:3", 2}})
            QTest::newRow(filter) << events;
    }

    void eachTermSelects()
    {
        Playback run(m_copies);
        int count = 0;
        run.replay.attach(parseFilter(QTest::currentDataTag()), counter(count));
        run.replay.finish();
        QTEST(count, "events");
    }

    void sourceTermsAndTagsComeFromTheClassFile()
    {
        Playback run(sampleLog(17));
        const auto opcodes = [&](const char* filter) {
            QStringList names;
            for (const Site probe : run.replay.probes(parseFilter(filter)))
                names += probe.bci == EntryBci ? "entry" : q(opcodeInfo(run.probes.opcode(probe))->mnemonic);
            return names.join(u' ');
        };
        QCOMPARE(opcodes("Tour::score tag:root"), "entry");
        QCOMPARE(run.classes->classesAskedFor, 0);
        // int hash = Hash.scramble(round);
        QCOMPARE(opcodes("file:Tour.java lines:67"), "iload_1 invokestatic istore");
        QCOMPARE(opcodes("file:src/demo/Tour.java lines:67 tag:variable_read,variable_write"), "iload_1 istore");
        QCOMPARE(opcodes("file:other/Tour.java"), "");
        QCOMPARE(opcodes("mine kind:inline_fail compiler:c2 lines:67"), "invokestatic");
        QCOMPARE(opcodes("Tour::totalArea tag:loop"), "goto");
        QCOMPARE(opcodes("mine method:java.*"), "");
        QCOMPARE(opcodes("Tour::score compiler:c2 reason:none,hot*big"), "invokestatic");

        QSet<QString> classes;
        run.replay.attach(parseFilter("file:Hash.java"), {.installed = [&](const Compilation& code) {
                              classes += q(run.probes.log().name(code.method).holder);
                          }});
        run.replay.finish();
        QCOMPARE(classes, QSet<QString>{"demo.Hash"});
    }

    void tagsFollowTheSpecification()
    {
        const std::map<Tag, std::vector<int>> examples{{Tag::Literal, {1, 16, 20}},
                                                       {Tag::VariableRead, {21, 45, 132}},
                                                       {Tag::ElementRead, {46, 53}},
                                                       {Tag::VariableWrite, {54, 78, 132}},
                                                       {Tag::ElementWrite, {79, 86}},
                                                       {Tag::Arithmetic, {96, 132, 152}},
                                                       {Tag::Branch, {153, 166, 170, 171, 198, 199}},
                                                       {Tag::FieldRead, {178, 180}},
                                                       {Tag::FieldWrite, {179, 181}},
                                                       {Tag::Call, {182, 186}},
                                                       {Tag::Allocation, {187, 189, 197}},
                                                       {Tag::Throw, {191}},
                                                       {Tag::Cast, {192, 193}},
                                                       {Tag::Lock, {194, 195}}};
        for (const auto& [tag, opcodes] : examples) {
            for (const int opcode : opcodes)
                QVERIFY2(tagsOfOpcode(opcode)[toIndex(tag)], qPrintable(QString::number(opcode)));
        }
        for (const int plain : {0, 87, 167, 177, 190, 255, Unknown})
            QVERIFY(tagsOfOpcode(plain).none());
    }

    void aMistakenFilterSaysWhatWouldBeRight()
    {
        for (const auto& [text, message] :
             std::initializer_list<std::pair<const char*, const char*>>{{"colour:red", "Choose from method, exclude"},
                                                                        {"tier:9", "Choose from 0, 1"},
                                                                        {"time:x-2", "takes a number"},
                                                                        {"lines:9-2", "lower end first"},
                                                                        {"kind:", "needs a value"},
                                                                        {"time:nan", "takes a number"}}) {
            QString objection;
            try {
                parseFilter(text);
            } catch (const OptionError& error) {
                objection = error.what();
            }
            VERIFY_CONTAINS(objection, message);
        }
    }
};

JITLENS_TEST(InstrumentTest)
#include "instrument_test.moc"
