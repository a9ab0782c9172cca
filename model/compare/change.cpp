#include "model/compare/change.h"

#include "model/compare/method_keys.h"
#include "model/profile/heat.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace jitlens {
namespace {

std::string whyChanged(const Change& change)
{
    if (change.isSetApart())
        return fmt::format("set apart: {}", change.whySetApart());
    if (change.kind >= ChangeKind::DeoptNew)
        return change.state[New] + "; before: " + change.state[Old];
    if (change.reason.empty())
        return change.state[New];
    return effectOf(change.kind) == Effect::Worse ? change.reason : "before: " + change.reason;
}

std::string whyAndWhere(const Change& change)
{
    const auto copies = change.copiesText();
    return whyChanged(change) + (copies.empty() ? "" : "; in " + copies + " compiled copies of this code");
}

// Counts come first: code that got faster can have a larger share of a shorter run.
std::string movementText(const ChangeCost& cost, std::string_view unit)
{
    if (cost.samples[Old] + cost.samples[New] == 0)
        return {};
    const auto share = [&](int side) {
        return percent(static_cast<double>(cost.samples[side]), static_cast<double>(cost.base[side]));
    };
    const bool hasShares = std::max(cost.samples[Old], cost.samples[New]) >= FewSamples;
    return fmt::format("{} → {}{}{}{}{}", grouped(cost.samples[Old]), grouped(cost.samples[New]), unit,
                       hasShares ? fmt::format(" ({} → {})", share(Old), share(New)) : "",
                       cost.isOfMethod ? " in the method" : "", cost.isClear ? "" : ", no clear change of share");
}

} // namespace

double ChangeCost::share(int side) const
{
    return static_cast<double>(samples[side]) / static_cast<double>(base[side]);
}

std::string ChangeCost::text() const
{
    return movementText(*this, " samples");
}

std::string Change::key() const
{
    // A lambda's class has another number and address in each run.
    const auto lasting = [](const std::string& name) {
        return withoutLambdaNumber(name.substr(0, std::min(name.find("$$Lambda"), name.find("/0x"))));
    };
    return fmt::format("{} {} {} {}", ChangeNames[toIndex(kind)], lasting(method.exact()),
                       bci[New].value_or(bci[Old].value_or(EntryBci)), lasting(subject));
}

std::string Change::title() const
{
    constexpr std::array<std::string_view, ChangeNames.size()> titles{
        "inline lost",        "inline gained",      "intrinsic lost",     "intrinsic gained",    "elimination lost",
        "elimination gained", "call added",         "call removed",       "vectorisation lost",  "vectorisation gained",
        "allocation added",   "allocation removed", "new deoptimisation", "deoptimisation gone", "lower tier",
        "higher tier",        "code grew",          "code shrank"};
    return std::string(titles[toIndex(kind)]);
}

std::string Change::place() const
{
    auto text = method.java();
    if (const auto line = bci[New] ? method.lineAt(*bci[New]) : ""; !line.empty() && !text.ends_with(line))
        text = line + " in " + text;
    if (bci[New])
        text += *bci[New] == EntryBci ? ", at its entry" : fmt::format(", bci {}", *bci[New]);
    if (bci[Old] && bci[Old] != bci[New])
        text += fmt::format(bci[New] ? fmt::runtime(" (was {})") : fmt::runtime(", at the old bci {}"), *bci[Old]);
    return text;
}

std::string Change::headline() const
{
    return title() + ": " + (subject.empty() ? "" : subject + " at ") + place()
           + (reason.empty() || reason == subject ? "" : " [" + reason + ']');
}

std::string Change::copiesText() const
{
    return changedCopies < comparedCopies ? fmt::format("{} of {}", grouped(changedCopies), grouped(comparedCopies))
                                          : "";
}

std::optional<Location> Change::location(const JitLog& log, int side) const
{
    if (!frames[side])
        return std::nullopt;
    Location result = locationOf(log, log.compilation(frames[side]->compilation));
    if (bci[side] || frames[side]->frame != FrameId::Root) {
        result.rowFrame = frames[side]->frame;
        result.rowBci = bci[side].value_or(EntryBci);
    }
    return result;
}

std::int64_t Diff::count(Effect effect) const
{
    return std::ranges::count_if(
        changes, [&](const Change& each) { return effectOf(each.kind) == effect && !each.isSetApart(); });
}

std::int64_t Diff::setApartCount() const
{
    return std::ranges::count_if(changes, &Change::isSetApart);
}

std::string Diff::summary() const
{
    const char* none = notes.empty() ? "No change." : "No change in what could be compared.";
    const auto text = changes.empty() ? none
                                      : fmt::format("{}, {} and {}.", counted(count(Effect::Worse), "regression"),
                                                    counted(count(Effect::Better), "improvement"),
                                                    counted(count(Effect::Neither), "change") + " of code size");
    const auto apart = setApartCount() == 0 ? "" : fmt::format(" Set apart: {}.", grouped(setApartCount()));
    const auto samples = javaSamples ? fmt::format("The Java threads: {} → {} samples. ", grouped((*javaSamples)[Old]),
                                                   grouped((*javaSamples)[New]))
                                     : "";
    const auto unmatched = unmatchedCalls[Old] + unmatchedCalls[New] == 0
                               ? ""
                               : fmt::format(" Calls that only one run compiled: {} in the old, {} in the new.",
                                             grouped(unmatchedCalls[Old]), grouped(unmatchedCalls[New]));
    return samples + text + apart + fmt::format(" Compared {} that both runs compiled.", counted(comparedCalls, "call"))
           + unmatched;
}

void rankChanges(std::vector<Change>& changes)
{
    const auto rank = [](const Change& each) {
        const ChangeCost cost = each.cost.value_or(ChangeCost());
        double moved = cost.isClear ? cost.shareChange() : 0;
        if (effectOf(each.kind) == Effect::Better)
            moved = -moved;
        else if (effectOf(each.kind) == Effect::Neither)
            moved = std::abs(moved);
        const bool isCold = std::max(cost.samples[Old], cost.samples[New]) < FewSamples;
        return std::tuple(each.isSetApart(), effectOf(each.kind), -moved, each.owner, isCold, -each.weight);
    };
    std::ranges::stable_sort(changes, {}, rank);
}

Table tableOf(const Diff& diff, const std::shared_ptr<const JitLog>& log, int side, bool listsSetApart)
{
    std::vector<Change> shown = diff.changes;
    if (!listsSetApart)
        std::erase_if(shown, [](const Change& each) { return each.isSetApart(); });
    const bool hasCosts = !shown.empty() && shown.front().cost;
    TableOf rows(std::move(shown));
    rows.column("change", "Change",
                [](const Change& each) {
                    constexpr std::array signs{"▼ ", "▲ ", "● "};
                    return signs[toIndex(effectOf(each.kind))] + each.title();
                })
        .column("method", "Method", &Change::method)
        .column("bci", "bci", [](const Change& each) { return known(each.bci[New].value_or(Unknown)); })
        .column("subject", "Call, object or trap", &Change::subject);
    if (hasCosts)
        rows.column("cost", "Samples", [](const Change& each) { return movementText(*each.cost, ""); });
    Table table = rows.bar("count", "Count", &Change::count)
                      .column("why", "Why", &whyAndWhere)
                      .locate([log, side](const Change& each) { return each.location(*log, side); })
                      .table(diff.summary(), diff.summary());
    table.title = "Changes";
    return table;
}

} // namespace jitlens
