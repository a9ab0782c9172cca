#include "app/commands/command.h"

#include "app/recording/jvm_choice.h"
#include "model/base/input_error.h"
#include "model/log/method_pattern.h"
#include "model/queries/recording_check_query.h"
#include "model/text/wording.h"
#include "parsers/source/file_places.h"
#include "views/export/check_output.h"
#include "views/export/sarif_output.h"

#include <fmt/format.h>

#include <QFileInfo>

#include <algorithm>
#include <set>

namespace jitlens {
namespace {

// Its baselines are its last rule, and have no way to be opened yet.
CheckRequest checkRequestOf(const Invocation& call)
{
    using Kind = CheckRule::Kind;
    const auto& arguments = call.arguments();
    const QStringList options{"compiled",   "tier",          "inlined",    "intrinsic", "eliminated",
                              "vectorised", "no-allocation", "max-deopts", "baseline"};
    if (std::ranges::none_of(options, [&](const QString& option) { return arguments.isSet(option); }))
        throw InputError("There is nothing to check. Give a rule: --" + options.join(", --").toStdString() + '.');
    if (arguments.values("in").size() > 1)
        throw InputError("--in holds for all rules, and can be given once. Run one check for each pattern.");

    CheckRequest request{
        .cures = {.record = "\"jitlens record\"", .addClasses = "--classpath", .includeJdk = "--in '*'"}};
    if (arguments.isSet("in"))
        request.pattern = arguments.value("in").toStdString();
    if (call.format() == u"sarif") {
        request.placeFailures = [](const Run& run, std::vector<CheckFailure>& failures) {
            FilePlaces places(run);
            for (CheckFailure& failure : failures)
                failure.place = failure.location ? places.of(*failure.location) : FilePlace();
        };
    }
    const auto addNamed = [&](Kind kind, const char* option) {
        for (const auto& value : arguments.values(option))
            request.rules.push_back({kind, fmt::format("--{} {}", option, value.toStdString()), value.toStdString()});
    };
    if (arguments.isSet("compiled"))
        request.rules.push_back({Kind::Compiled, "--compiled"});
    if (const auto tier = call.number("tier")) {
        if (*tier < 1 || *tier > TopTier)
            throw InputError("--tier takes 1 to 4. C2 is 4.");
        request.rules.push_back({.kind = Kind::Tier, .title = fmt::format("--tier {}", *tier), .number = *tier});
    }
    addNamed(Kind::Inlined, "inlined");
    addNamed(Kind::Intrinsic, "intrinsic");
    addNamed(Kind::Eliminated, "eliminated");
    if (arguments.isSet("vectorised"))
        request.rules.push_back({Kind::Vectorised, "--vectorised"});
    if (arguments.isSet("no-allocation"))
        request.rules.push_back({Kind::NoAllocation, "--no-allocation"});
    if (const auto most = call.number("max-deopts"))
        request.rules.push_back(
            {.kind = Kind::MaxDeopts, .title = fmt::format("--max-deopts {}", *most), .number = *most});
    if (const auto paths = arguments.values("baseline"); !paths.isEmpty())
        request.rules.push_back(
            {.kind = Kind::Baseline, .title = "--baseline " + paths.join(" --baseline ").toStdString()});
    return request;
}

// A check of a launcher's JVM must not be taken for one of its forks.
void tellOfOtherJvms(Invocation& call, const CheckRequest& request, std::vector<CheckResult>& results)
{
    if (request.pattern) {
        const auto lines = otherJvmsWithMethod(call.run(), *request.pattern);
        if (lines.empty())
            return;
        for (CheckResult& result : results) {
            // The rule's own words would only offer this JVM's nearest names.
            if (result.hasPassed())
                continue;
            result.failures.clear();
            for (const auto& line : lines)
                result.fail(line);
        }
    } else if (const auto jvms = jvmsBeside(call.logPath());
               !call.arguments().isSet("jvm") && jvms.size() > 1 && jvms.front().log == call.logPath()) {
        call.warn({fmt::format("Only {} was judged, and its recording has {}. Give --jvm all to judge each, or "
                               "--jvm PATTERN for one.",
                               jvmName(jvms.front()), counted(jvms.size(), "JVM"))});
    }
}

std::vector<CheckResult> checkOneJvm(Invocation& call, CheckRequest request)
{
    // Each baseline's classes are kept for their warnings.
    std::vector<std::shared_ptr<ClassSource>> baselineClasses;
    for (const auto& given : call.arguments().values("baseline")) {
        request.rules.back().openBaselines.emplace_back([&call, &baselineClasses, path = call.logOfChosenJvm(given)] {
            SharedRun baseline = call.openOther(path);
            baselineClasses.push_back(baseline->inputs().classes);
            return baseline;
        });
    }
    auto results = queryCheck(call.run(), request);
    for (const auto& classes : baselineClasses)
        call.warnOfClassPath(*classes);
    call.warnOfClassPath(call.run().classes());
    tellOfOtherJvms(call, request, results);
    return results;
}

// A log that names no JVM stands for itself.
QList<LoggedJvm> jvmsToCheck(const QString& log)
{
    const auto jvms = jvmsBeside(log);
    return jvms.isEmpty() ? QList<LoggedJvm>{{.log = log}} : jvms;
}

std::vector<CheckResult> checkAllJvms(Invocation& call, const CheckRequest& request)
{
    const auto opener = [&call](const LoggedJvm& jvm) {
        return [&call, path = jvm.log] { return path == call.logPath() ? call.sharedRun() : call.openOther(path); };
    };
    const auto baselines = call.arguments().values("baseline");
    if (call.logPath() == u"-" && baselines.contains(u"-"))
        throw InputError("Only one log can come from standard input. Give the other as a file.");
    const std::vector<std::function<SharedRun()>> noBaselines(baselines.size());
    auto jvms = jvmsToCheck(call.logPath());
    std::vector<CheckedJvm> checked;
    for (const LoggedJvm& jvm : jvms)
        checked.push_back({jvmName(jvm), opener(jvm), noBaselines});

    for (qsizetype baseline = 0; baseline < baselines.size(); ++baseline) {
        const auto earlier = jvmsToCheck(baselines[baseline]);
        const auto counterparts = counterpartsIn(earlier, jvms);
        for (qsizetype i = 0; i < earlier.size(); ++i) {
            auto position = std::ranges::find(counterparts, std::optional(i)) - counterparts.begin();
            if (position == std::ssize(counterparts)) {
                // The next baselines can have it too.
                position = jvms.size();
                jvms += earlier[i];
                checked.push_back({jvmName(earlier[i]), {}, noBaselines});
            }
            checked[position].openBaselines[baseline] = opener(earlier[i]);
        }
    }

    // The JVMs mostly share their jars, and so their warnings.
    std::set<std::string> warnings;
    auto results = queryRecordingCheck(checked, request, [&](const Run& run) {
        for (auto& warning : run.classes().warnings())
            warnings.insert(std::move(warning));
    });
    call.warn({warnings.begin(), warnings.end()});
    return results;
}

ExitStatus runCheck(Invocation& call)
{
    const CheckRequest request = checkRequestOf(call);
    const auto results = call.wantsAllJvms() ? checkAllJvms(call, request) : checkOneJvm(call, request);
    call.output([&](std::ostream& out) {
        if (call.format() == u"junit")
            writeCheckJunit(out, results, QFileInfo(call.logPath()).fileName().toStdString(),
                            request.pattern.value_or("*"));
        else if (call.format() == u"sarif")
            writeCheckSarif(out, results, sarifPathsFor(call.logPath()));
        else
            writeCheckText(out, results, call.listingFormat() == ListingFormat::ColoredText);
    });
    // A build's own output should say why it failed.
    for (const CheckResult& result : results) {
        if (!result.hasPassed() && call.arguments().isSet("output"))
            call.say(result.rule + " failed: " + result.failures.front().text);
    }
    return std::ranges::all_of(results, &CheckResult::hasPassed) ? ExitStatus::Done : ExitStatus::CheckFailed;
}

} // namespace

Command checkCommand()
{
    return {
        .name = "check",
        .synopsis = "LOG",
        .purpose = "Exit with 1 unless the compiled code follows the given rules.",
        .formats = {"text", "junit", "sarif"},
        .options = {{"in", "The methods to judge; by default all.", "METHOD"},
                    {"compiled", "Each was compiled."},
                    {"tier", "Each reached this tier; C2 is 4.", "N"},
                    {"inlined", "Every call to this method is inlined. Can be repeated, like the next two.", "CALLEE"},
                    {"intrinsic", "This method (Math::max) or id (_max) is an intrinsic.", "NAME"},
                    {"eliminated", "Every allocation of this class is eliminated.", "CLASS"},
                    {"vectorised", "Every innermost loop is vectorised."},
                    {"no-allocation", "The compiled code allocates nothing."},
                    {"max-deopts", "At most this many deoptimisations.", "N"},
                    {"baseline",
                     "No hot code is compiled worse than in this log. With several, it fails only if worse than all.",
                     "OLD"}},
        .run = runCheck,
        .readsAllJvms = true};
}

} // namespace jitlens
