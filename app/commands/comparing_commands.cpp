#include "app/commands/command.h"

#include "model/log/method_history.h"
#include "parsers/input_error.h"
#include "views/export/check_output.h"
#include "views/export/diff_output.h"

#include <QFileInfo>

namespace jitlens {
namespace {

ComparedLog otherLog(Invocation& call, const QString& path)
{
    const auto log = path == call.logPath() && path != u"-" ? call.log() : call.load(path).log;
    return {log, call.classOpener(log, path)};
}

// For each matching method that either run compiled: the chosen compilations, or else the best.
std::vector<FramePair> chooseFrames(Comparison& comparison, const std::string& pattern, Both<std::optional<int>> ids)
{
    std::vector<FramePair> pairs;
    for (const int side : {New, Old}) {
        const int other = opposite(side);
        for (const MethodId method : matchingMethods(comparison.log(side), pattern)) {
            const auto otherMethod = comparison.counterpart(side, method);
            const auto frameOf = [&](int each, MethodId of) {
                return ids[each] ? frameInCompilation(comparison.log(each), of, *ids[each])
                                 : bestFrame(comparison.log(each), of);
            };
            const auto own = frameOf(side, method);
            if (!own || (side == Old && otherMethod && bestFrame(comparison.log(New), *otherMethod)))
                continue;
            const FramePair pair =
                paired(side, own,
                       ids[other] && otherMethod ? frameOf(other, *otherMethod) : comparison.counterpart(side, *own));
            if ((!ids[Old] && !ids[New]) || (pair[Old] && pair[New]))
                pairs.push_back(pair);
        }
    }
    return pairs;
}

ExitStatus runDiff(Invocation& call)
{
    const auto given = call.arguments().positionalArguments();
    const std::array ids{call.number("old-id"), call.number("new-id")};
    const bool hasIds = ids[Old] || ids[New];
    const auto limit = call.limit();
    const auto pattern = given.value(2, "*").toStdString();
    const ComparedLog before = otherLog(call, given[Old]);
    Comparison comparison(before, {call.log(), call.classOpener(call.log())});

    auto listings = given.size() > 2 || hasIds ? chooseFrames(comparison, pattern, ids) : std::vector<FramePair>();
    if (hasIds) {
        if (listings.empty())
            return call.reportNoMatch(QStringLiteral("Those compilations have no matching method in common. \"jitlens "
                                                     "report story LOG --method METHOD\" lists a method's ids."));
        const auto depth = [](const FramePair& each) { return std::pair(each[New]->frame, each[Old]->frame); };
        listings = {
            *std::min_element(listings.begin(), listings.end(), [&](const FramePair& left, const FramePair& right) {
                return depth(left) < depth(right);
            })};
    } else if (given.size() > 2 && listings.empty()) {
        return call.reportUnknownMethod(pattern);
    }
    const Diff diff = hasIds ? comparison.ofFrames({*listings[0][Old], *listings[0][New]})
                             : comparison.ofRuns(MethodPattern(pattern));
    call.warn(diff.notes);
    call.output([&](std::ostream& out) {
        writeDiff(out, call.listingFormat(),
                  {comparison,
                   diff,
                   {QFileInfo(given[Old]).fileName().toStdString(), QFileInfo(given[New]).fileName().toStdString()},
                   listings,
                   limit});
    });
    return ExitStatus::Done;
}

ExitStatus runCheck(Invocation& call)
{
    const auto& arguments = call.arguments();
    const QStringList rules{"compiled", "tier", "inlined", "intrinsic", "eliminated", "max-deopts", "baseline"};
    if (std::none_of(rules.begin(), rules.end(), [&](const QString& rule) { return arguments.isSet(rule); }))
        throw InputError("There is nothing to check. Give a rule: --" + rules.join(", --").toStdString() + '.');
    if (arguments.values("in").size() > 1)
        throw InputError("--in holds for all rules, and can be given once. Run one check for each pattern.");
    const auto tier = call.number("tier");
    if (tier && (*tier < 1 || *tier > TopTier))
        throw InputError("--tier takes 1 to 4. C2 is 4.");
    const auto mostDeopts = call.number("max-deopts");
    const auto pattern = arguments.isSet("in") ? std::optional(arguments.value("in").toStdString()) : std::nullopt;

    Checker checker({call.log(), call.classOpener(call.log())}, pattern);
    std::vector<CheckResult> results;
    if (arguments.isSet("compiled"))
        results.push_back(checker.compiled({}));
    if (tier)
        results.push_back(checker.compiled(tier));
    for (const auto& callee : arguments.values("inlined"))
        results.push_back(checker.inlined(callee.toStdString()));
    for (const auto& name : arguments.values("intrinsic"))
        results.push_back(checker.intrinsic(name.toStdString()));
    for (const auto& className : arguments.values("eliminated"))
        results.push_back(checker.eliminated(className.toStdString()));
    if (mostDeopts)
        results.push_back(checker.maxDeopts(*mostDeopts));
    for (const auto& path : arguments.values("baseline"))
        results.push_back(checker.baseline(otherLog(call, path), path.toStdString()));

    call.output([&](std::ostream& out) {
        if (call.format() == u"junit")
            writeCheckJunit(out, results, QFileInfo(call.logPath()).fileName().toStdString(), pattern.value_or("*"));
        else
            writeCheckText(out, results, call.listingFormat() == ListingFormat::ColoredText);
    });
    // A build's own output should say why it failed.
    for (const CheckResult& result : results) {
        if (!result.hasPassed() && arguments.isSet("output"))
            call.say(result.rule + " failed: " + result.failures.front());
    }
    return std::all_of(results.begin(), results.end(), std::mem_fn(&CheckResult::hasPassed)) ? ExitStatus::Done
                                                                                             : ExitStatus::CheckFailed;
}

} // namespace

std::vector<Command> comparingCommands()
{
    return {
        {"diff",
         "OLD NEW [METHOD]",
         "List what changed between two logs; with METHOD, side by side too.",
         {"text", "html", "json"},
         {{"old-id", "Compare this compilation of OLD, which can be the same log as NEW.", "N"},
          {"new-id", "Compare this compilation of NEW.", "N"},
          {"limit", "Only the first N changes.", "N"}},
         runDiff},
        {"check",
         "LOG",
         "Fail unless the compiled code keeps the given rules.",
         {"text", "junit"},
         {{"in", "The methods to judge; by default all.", "METHOD"},
          {"compiled", "Each was compiled."},
          {"tier", "Each reached this tier; C2 is 4.", "N"},
          {"inlined", "Every call to this method is inlined. Can be repeated, like the next two.", "CALLEE"},
          {"intrinsic", "This method (Math::max) or id (_max) is an intrinsic.", "NAME"},
          {"eliminated", "Every allocation of this class is eliminated.", "CLASS"},
          {"max-deopts", "At most this many traps fired.", "N"},
          {"baseline", "No hot code does worse than in this log.", "OLD"}},
         runCheck},
    };
}

} // namespace jitlens
