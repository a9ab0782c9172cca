#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"

#include <QRegularExpression>

using namespace jitlens;
using namespace jitlens::test;

class OpenJ9Test : public QObject
{
    Q_OBJECT

private slots:
    // The bcis are javap's. OpenJ9 gives an invokeinterface as two more.
    void theTreesStandOnTheBytecode()
    {
        OpenLog open(m_log, m_classes);
        QCOMPARE(
            describeEvents(*open.log),
            QStringList({"Tour.score@1 inline_success Tour.totalArea",
                         "Tour.score@1>Tour.totalArea@27 inline_success Shape$Square.area",
                         "Tour.score@15 inline_success Tour.distance", "Tour.score@21 inline_fail Hash.scramble called",
                         "Tour.twice@3 inline_fail IntUnaryOperator.applyAsInt called"}));
        const Listing score = open.listing("Tour::score");
        VERIFY_CONTAINS(annotationsOf(*open.log, score), "invokestatic: not inlined: OpenJ9 gives no reason");
        QCOMPARE(open.log->compilation(score.frame->compilation).unplaced, 1U);
    }

    void compilationsHaveTheirLevelsAndFailures()
    {
        const Workspace folder;
        const auto story = folder.jitlens({"report", "story", m_log});
        for (const char* row : {R"(length.* OpenJ9 AOT load +compiled +64 bytes)",
                                R"(score.*0\.109 s .* warm +compiled +1,024 bytes in 9 ms)",
                                "totalArea.* profiled very-hot +compiled +512 bytes", "main.* hot, OSR at bci 60",
                                "boxed.*compilationAotClassReloFailure", "scramble.*compilationHeapLimitExceeded"})
            QVERIFY2(story.out.contains(QRegularExpression(row)), qPrintable(row + (u'\n' + story.out)));
        QCOMPARE(story.err.count("no reasons for inlining"), 1);

        // OpenJ9 tries again by itself after the other failure.
        const auto findings = folder.jitlens({"findings", m_log}).out;
        VERIFY_CONTAINS(findings, "1. OpenJ9 failed to compile Hash.scramble");
        QVERIFY(!findings.contains("boxed"));
        QVERIFY(!folder.jitlens({"summary", m_log}).out.contains(QRegularExpression(R"(\b0  deopt)")));
    }

    void levelsAreNoLostTiers()
    {
        const auto diff = Workspace().jitlens({"diff", sampleLog(17), m_log, "--all", "--format", "json"});
        QCOMPARE(diff.status, 0);
        QVERIFY2(!diff.out.contains("tier_lost"), qPrintable(diff.out));
    }

    void savedCopiesGiveTheSame()
    {
        QCOMPARE(faultWithSavedCopies(m_log, [this](const QString& copy) { return openRun(copy, m_classes); }), "");
    }

private:
    QString m_log = sourcePath("tests/fixtures/logs/openj9.vlog");
    RunAdditions m_classes{.paths = {sourcePath("sample-logs/classes")}};
};

JITLENS_TEST(OpenJ9Test)
#include "openj9_test.moc"
