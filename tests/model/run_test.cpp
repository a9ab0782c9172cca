#include "model/queries/diff_query.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"
#include "views/export/findings_output.h"
#include "views/export/log_output.h"

#include <future>
#include <sstream>

using namespace jitlens;
using namespace jitlens::test;

namespace {

// Questions that need classes, sources, machine code, journals and the index.
std::string answersFrom(const Run& run)
{
    std::ostringstream out;
    exportListings(out, ListingFormat::Json, run, chooseListings(run.log(), "demo.*"),
                   {.source = true, .assembly = true});
    writeFindings(out, ListingFormat::Json, run, queryFindings(run, {}));
    writeEvents(out, DataFormat::Json, run, {parseFilter("file:*.java tag:call")});
    out << run.methods().entries().size() << ' ' << run.journal(CompilationId{}).tags.size() << ' '
        << queryDiff(run, run, {}).value().diff.comparedCalls;
    return out.str();
}

} // namespace

class RunTest : public QObject
{
    Q_OBJECT

private slots:
    void severalThreadsGetTheAnswersOfOne()
    {
        const auto expected = answersFrom(*openRun(sampleLog(17)));
        VERIFY_CONTAINS(q(expected), "int hash = Hash.scramble(round);");
        const SharedRun run = openRun(sampleLog(17));
        std::array<std::future<std::string>, 4> answers;
        for (auto& answer : answers)
            answer = std::async(std::launch::async, [&] { return answersFrom(*run); });
        for (auto& answer : answers)
            QVERIFY(answer.get() == expected);
    }

    void anotherClassPathLeavesTheRunAsItWas()
    {
        const Workspace folder;
        const SharedRun bare = openRun(folder.write("run.log", readFile(sampleLog(17))));
        const SharedRun whole = withClassPath(*bare, {.paths = {sourcePath("sample-logs/classes")}});
        QCOMPARE(whole->classes().find("demo.Tour").size(), 1U);
        QVERIFY(bare->classes().find("demo.Tour").empty());
        QCOMPARE(&whole->log().compilations(), &bare->log().compilations());
        const MethodName score{"demo.Tour", "score", "([Ldemo/Shape;I)D"};
        QCOMPARE(q(whole->log().named(score).lineAt(21)), "Tour.java:67");
        QCOMPARE(q(bare->log().named(score).lineAt(21)), "");
    }
};

JITLENS_TEST(RunTest)
#include "run_test.moc"
