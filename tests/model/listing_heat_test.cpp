// Samples on listings, from profiles whose every sample is written down here.

#include "model/log/method_history.h"
#include "model/log/method_pattern.h"
#include "model/queries/heat_query.h"
#include "parsers/profile/profile_builder.h"
#include "tests/support/logs.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"
#include "views/code/code_page.h"
#include "views/export/json_output.h"
#include "views/export/listing_export.h"

#include <QAction>

#include <sstream>

using namespace jitlens;
using namespace jitlens::test;

namespace {

class WrittenProfile : public ProfileSource
{
public:
    explicit WrittenProfile(const QString& log = sampleLog(17))
        : plain(OpenLog(log).run)
        , builder(plain->log())
    {
    }

    // "Tour::score@1 +Tour::totalArea@27", outermost first. + marks a frame that was seen inlined.
    void add(std::uint32_t count, const QString& stack, Spot spot = {.where = Where::Java})
    {
        for (QString frame : stack.split(u' ')) {
            const bool isInlined = frame.startsWith(u'+');
            const auto pattern = frame.remove(u'+').section(u'@', 0, 0);
            const auto logged = matchingMethods(plain->log(), pattern.toStdString());
            const MethodName name =
                logged.empty()
                    ? MethodName{pattern.section("::", 0, 0).toStdString(), pattern.section("::", 1).toStdString(), {}}
                    : plain->log().name(logged.front());
            spot.stack = builder.frame({.caller = spot.stack,
                                        .method = builder.method(name),
                                        .bci = frame.contains(u'@') ? frame.section(u'@', 1).toInt() : EntryBci,
                                        .tier = spot.where,
                                        .isInlined = isInlined});
        }
        builder.add(Sample{.thread = builder.thread("main"), .spot = builder.spot(spot), .count = count});
    }

    const Run& run()
    {
        if (!m_run) {
            m_profile = std::move(builder).finish();
            Run::Inputs inputs = plain->inputs();
            inputs.profile = {plain, this};
            m_run.emplace(std::move(inputs));
        }
        return *m_run;
    }

    std::string exported(const std::string& pattern, ListingFormat format, std::optional<int> compileId = {})
    {
        std::ostringstream out;
        exportListings(out, format, run(),
                       withMethodsThatRan(run(), pattern, chooseListings(run().log(), pattern, compileId)),
                       {.source = true, .assembly = true, .onlyCompilationsSamples = compileId.has_value()});
        return out.str();
    }

    Json json(const std::string& pattern, std::optional<int> compileId = {})
    {
        return Json::parse(exported(pattern, ListingFormat::Json, compileId))["listings"].at(0);
    }

    SampledListing sampled(const std::string& pattern)
    {
        return withSamples(run(), run().listings().build(matchingMethods(run().log(), pattern).front()));
    }

    // "totalArea@27 5/8" for each row that has samples, with all calls expanded.
    QStringList rows(const std::string& pattern)
    {
        const SampledListing listing = sampled(pattern);
        const auto all =
            listingRows(run().listings(), listing.listing, [](FrameId) { return true; }, listing.heat.get());
        const HeatColumn column = heatColumn(listing.heat.get(), all);
        QStringList texts;
        for (int i = 0; i < std::ssize(all); ++i) {
            if (const RowHeat heat = column.at(i); heat.total > 0) {
                texts += QString("%1@%2 %3/%4")
                             .arg(q(all[i].listing->method.name))
                             .arg(all[i].bci())
                             .arg(heat.samples)
                             .arg(heat.total);
            }
        }
        return texts;
    }

    std::shared_ptr<const Profile> profile() const override { return m_profile; }

    SharedRun plain;
    ProfileBuilder builder;

private:
    std::shared_ptr<const Profile> m_profile;
    std::optional<Run> m_run;
};

// "27 5/8" for each that has samples.
QStringList sampledEntries(const Json& list, const char* key)
{
    QStringList texts;
    for (const Json& each : list) {
        if (const int total = each.at("total_samples"); total > 0)
            texts += QString("%1 %2/%3").arg(each[key].get<int>()).arg(each.at("samples").get<int>()).arg(total);
    }
    return texts;
}

// In the sample, C2 inlined totalArea at bci 1 of score, and two kinds of area() at bci 27 of that. It did not inline
// scramble at bci 21.
void addScoreSamples(WrittenProfile& profile)
{
    profile.add(40, "Tour::main@9 Tour::score@1 +Tour::totalArea@27 +Square::area@8");
    profile.add(3, "Tour::main@9 Tour::score@1 Tour::totalArea@27 Circle::area@7");
    profile.add(7, "Tour::main@9 Tour::score@1 Tour::totalArea@27 Other::area@0");
    profile.add(5, "Tour::main@9 Tour::score@1 Tour::totalArea@27 ::stub", {.where = Where::Dispatch});
    profile.add(2, "Tour::main@9 Tour::score@1 Tour::totalArea");
    profile.add(11, "Tour::main@9 Tour::score@4");
    profile.add(20, "Tour::main@9 Tour::score@21 Hash::scramble@0");
    profile.add(1, "Tour::main@9 Tour::score");
    profile.add(11, "Tour::main@12 Tour::totalArea@21");
}

} // namespace

class ListingHeatTest : public QObject
{
    Q_OBJECT

private slots:
    void samplesFollowTheInlineTree()
    {
        WrittenProfile profile;
        addScoreSamples(profile);
        QCOMPARE(profile.rows("Tour::score"),
                 QStringList({"score@-1 1/1", "score@1 50/57", "totalArea@-1 2/2", "totalArea@27 48/55", "area@8 40/40",
                              "area@7 3/3", "score@4 11/11", "score@21 0/20"}));
        // Its own listing has those of all its callers.
        QCOMPARE(profile.rows("Tour::totalArea").filter("totalArea@21"), QStringList{"totalArea@21 11/11"});

        const Json listing = profile.json("Tour::score");
        QCOMPARE(sampledEntries(listing["instructions"], "bci"), QStringList({"1 50/57", "4 11/11", "21 0/20"}));
        QCOMPARE(sampledEntries(listing["source"]["lines"], "line"), QStringList({"63 61/68", "67 0/20"}));
        QCOMPARE(listing["entry_samples"].get<int>(), 1);
        QCOMPARE(listing["samples"].get<int>(), 62);
        QCOMPARE(listing["total_samples"].get<int>(), 89);
        QCOMPARE(listing["java_samples"].get<int>(), 100);
    }

    void textAndHtmlGiveSharesButCountFewSamples()
    {
        WrittenProfile profile;
        addScoreSamples(profile);
        const auto text = q(profile.exported("Tour::score", ListingFormat::Text)).simplified();
        VERIFY_CONTAINS(text, "62% (62 samples) here and in inlined callees, 89% with its calls");
        VERIFY_CONTAINS(text, "61% 68% 63 double score");
        VERIFY_CONTAINS(text, "3 samples | | 7 dmul");
        const auto html = q(profile.exported("Tour::score", ListingFormat::Html));
        VERIFY_CONTAINS(html, ">61%</span><span class=line>63<");
        VERIFY_CONTAINS(html, ">(20%)</span><span class=line>67<");
    }

    void aCompilationWithoutSamplesNamesTheCodeThatRan_data()
    {
        QTest::addColumn<int>("interpreted");
        QTest::addColumn<bool>("isNamed");
        QTest::newRow("most in the copy") << 5 << true;
        QTest::newRow("most in the interpreter") << 50 << false;
    }

    void aCompilationWithoutSamplesNamesTheCodeThatRan()
    {
        QFETCH(int, interpreted);
        QFETCH(bool, isNamed);
        WrittenProfile profile;
        const JitLog& log = profile.plain->log();
        const auto caller = bestCompilation(log, matchingMethods(log, "Tour::score").front());
        QVERIFY(caller);
        profile.add(20, "Tour::score@1 +Tour::totalArea@27",
                    {.address = 1, .compilation = caller.value_or(CompilationId::None), .where = Where::C2});
        profile.add(interpreted, "Tour::totalArea@27", {.where = Where::Interpreter});
        const auto text = q(profile.exported("Tour::totalArea", ListingFormat::Text)).simplified();
        QCOMPARE(text.contains("choose #92 C2, inlined into Tour.score: 20 samples"), isNamed);
    }

    void aRunWithoutSamplesHasNoFieldsForThem()
    {
        WrittenProfile profile;
        QVERIFY(!q(profile.exported("Tour::score", ListingFormat::Json)).contains("samples\""));
        QVERIFY(!q(profile.exported("Tour::score", ListingFormat::Text)).contains("samples"));
    }

    void theHottestPlacesComeFirst()
    {
        WrittenProfile profile;
        addScoreSamples(profile);
        const SampledListing listing = profile.sampled("Tour::score");
        const auto bcisOf = [](const std::vector<HotPlace>& places) {
            QList<int> bcis;
            for (const HotPlace& place : places)
                bcis += place.bci;
            return bcis;
        };
        QCOMPARE(bcisOf(hottestInstructions(profile.run(), listing)), QList({8, 4, 27, 7, EntryBci, EntryBci, 21}));
        // The entry of totalArea counts for the line of its call, and that of score for none.
        QCOMPARE(bcisOf(hottestLines(profile.run(), listing)), QList({8, 4, 27, 7, 21}));
    }

    void recursionCountsASampleOnceForAnInstructionAndForALine()
    {
        WrittenProfile profile;
        profile.add(10, "Tour::score@1 Other::f@0 Tour::score@1 Tour::score@4 Tour::score@8");
        profile.add(5, "Tour::score@1 Other::f@0 Tour::score@4");
        const Json listing = profile.json("Tour::score");
        QCOMPARE(sampledEntries(listing["instructions"], "bci"), QStringList({"1 0/15", "4 5/15", "8 10/10"}));
        QCOMPARE(sampledEntries(listing["source"]["lines"], "line"), QStringList({"63 5/15", "64 10/10"}));
        QCOMPARE(listing["total_samples"].get<int>(), 15);
    }

    // With no class file, so that the rows are the sampled bcis too.
    void aMethodThatInlinedItselfHasEachSampleInOnePlace()
    {
        const Workspace folder;
        WrittenProfile profile(folder.write(
            "self.log",
            logText("<nmethod compile_id='5' compiler='c2' level='4' method='T f ()V' bytes='90' stamp='1.200'/>",
                    "<task compile_id='5' method='T f ()V' bytes='90' stamp='1.000'><type id='1' name='void'/>"
                    "<klass id='2' name='T' flags='1'/><method id='3' holder='2' name='f' return='1' flags='9' "
                    "bytes='90'/><parse method='3' uses='1'><bc code='184' bci='3'/><call method='3'/>"
                    "<inline_success reason='hot'/><parse method='3'></parse></parse>"
                    "<task_done success='1' nmsize='64' stamp='1.100'/>\n</task>")));
        profile.add(4, "T::f@3 +T::f@7");
        profile.add(2, "T::f@3 T::f@7");
        QCOMPARE(profile.rows("T::f"), QStringList({"f@3 4/6", "f@7 4/4", "f@7 2/2"}));
    }

    void addressesAndCompileIdsNarrowToOneCompilation()
    {
        WrittenProfile profile;
        const auto code = OpenLog(sampleLog(17)).code("Tour::score");
        const int compileId = profile.plain->log().compilation(code->compilation).compileId;
        const auto at = [&](std::uint64_t address) {
            return Spot{.address = address, .compilation = code->compilation, .where = Where::C2};
        };
        profile.add(6, "Tour::score@4", at(code->instructions[9].address));
        profile.add(2, "Tour::score@4", at(code->instructions.back().address));
        profile.add(1, "Tour::score@4", at(code->instructions.front().address - 1));
        profile.add(30, "Tour::score@4", {.where = Where::Interpreter});

        const Json all = profile.json("Tour::score");
        QCOMPARE(sampledEntries(all["instructions"], "bci"), QStringList{"4 39/39"});
        VERIFY_CONTAINS(q(all["samples_note"].get<std::string>()), QString("9 of them in #%1").arg(compileId));
        VERIFY_CONTAINS(q(all["notes"].dump()), "30 of its 39 samples are from the interpreter");
        QCOMPARE(sampledEntries(profile.json("Tour::score", compileId)["instructions"], "bci"), QStringList{"4 9/9"});

        QCOMPARE(all["assembly"]["instructions"][8]["samples"].get<int>(), 0);
        QCOMPARE(all["assembly"]["instructions"][9]["samples"].get<int>(), 6);
        VERIFY_CONTAINS(q(all["assembly"]["notes"].dump()), "1 sample outside these instructions");
        const auto folded = heatColumn(codeHeatOf(profile.run(), *code).get(), assemblyRows(*code, false));
        QCOMPARE(folded.rows.back().samples, 2);
    }

    void theWindowCountsManyStacksOnAnotherThread()
    {
        WrittenProfile profile;
        const MethodName score = OpenLog(sampleLog(17)).listing("Tour::score").method;
        constexpr int depth = 3000;
        StackId stack = StackId::None;
        for (int i = 0; i < depth; ++i) {
            stack = profile.builder.frame({.caller = stack, .method = profile.builder.method(score), .bci = 4});
            profile.builder.add(Sample{.spot = profile.builder.spot({.stack = stack, .where = Where::Java})});
        }
        Navigation navigation;
        QAction unused;
        CodePage page(navigation, &unused, &unused);
        page.setRun({profile.plain, &profile.run()});
        navigation.go({.method = score, .rowBci = 4});
        const auto* view = page.findChild<BytecodeView*>();
        QVERIFY(!view->heat().isShown());
        COMPARE_SOON(view->heat().at(view->currentIndex().row()).total, depth);
    }

    void aSampleBetweenInstructionsIsOnNeither()
    {
        WrittenProfile profile;
        profile.add(12, "Tour::score@2");
        QCOMPARE(profile.rows("Tour::score"), QStringList{"score@-1 12/12"});
        VERIFY_CONTAINS(q(profile.json("Tour::score")["notes"].dump()), "another version of this method");
    }

    void aProfileWithoutBcisGivesTheMethodsFigure()
    {
        WrittenProfile profile;
        profile.builder.info().hasBcis = false;
        profile.add(12, "Tour::score");
        profile.add(8, "Tour::score Tour::totalArea");
        profile.add(5, "app.Unlogged::run");
        const Json listing = profile.json("Tour::score");
        QCOMPARE(sampledEntries(listing["instructions"], "bci"), QStringList());
        QCOMPARE(listing["samples"].get<int>(), 12);
        QCOMPARE(listing["total_samples"].get<int>(), 20);
        VERIFY_CONTAINS(q(listing["notes"].dump()), "no bytecode in them");
        QCOMPARE(profile.json("Unlogged::run")["samples"].get<int>(), 5);
    }
};

JITLENS_TEST(ListingHeatTest)
#include "listing_heat_test.moc"
