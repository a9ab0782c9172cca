#include "model/bytecode/count_text.h"

#include "model/bytecode/opcodes.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace jitlens {
namespace {

constexpr std::size_t MostNamedWays = 3;
constexpr auto WholeRun = "whole run:";

// Rounded towards zero, so that a lower bound stays one.
std::string abbreviated(std::int64_t number)
{
    constexpr std::int64_t longestInFull = 99'999;
    if (number <= longestInFull)
        return grouped(number);
    auto value = static_cast<double>(number) / 1000;
    std::string_view units = "kMGT";
    for (; value >= 1000 && units.size() > 1; value /= 1000)
        units.remove_prefix(1);
    return fmt::format("{:.{}f}{}", value < 100 ? std::floor(10 * value) / 10 : std::floor(value), value < 100 ? 1 : 0,
                       units.front());
}

std::string cellOf(const Count& count, std::string (*spell)(std::int64_t))
{
    if (count.isExact())
        return spell(count.least);
    if (count.least > 0)
        return "≥" + spell(count.least);
    return count.isBounded() ? "≤" + spell(count.most) : "?";
}

std::string shareOf(const Count& part, std::int64_t whole)
{
    return percent(static_cast<double>(part.least), static_cast<double>(whole));
}

Count sumOfSides(const InstructionCounts& counts)
{
    Count sum;
    for (const CountedSide& side : counts.sides)
        sum += side.count;
    return sum;
}

Remark branchRemark(const InstructionCounts& counts)
{
    const Count& taken = counts.sides.front().count;
    const Count all = sumOfSides(counts);
    Remark remark{Remark::Kind::CountedBranch, WholeRun};
    if (all.isExact() && (taken.least == 0 || taken.least == all.least))
        remark.detail = fmt::format("{} taken in {}", taken.least == 0 ? "never" : "always", countText(all));
    else if (all.isExact())
        remark.detail = fmt::format("taken {} of {}", shareOf(taken, all.least), countText(all));
    else
        remark.detail = fmt::format("taken {}, not taken {}", countText(taken), countText(counts.sides.back().count));
    remark.facts = {{"Taken", fmt::format("{}, to bci {}", countText(taken), counts.sides.front().target)},
                    {"Not taken", countText(counts.sides.back().count)}};
    return remark;
}

Remark switchRemark(const InstructionCounts& counts)
{
    const Count all = sumOfSides(counts);
    auto sides = counts.sides;
    std::erase_if(sides, [](const CountedSide& side) { return side.count.least == 0; });
    std::ranges::stable_sort(sides, std::greater(), [](const CountedSide& side) { return side.count.least; });
    Remark remark{Remark::Kind::CountedSwitch, WholeRun};
    std::vector<std::string> shares;
    for (const CountedSide& side : sides) {
        const auto name = side.key ? fmt::format("case {}", *side.key) : "default";
        shares.push_back(name + ' ' + shareOf(side.count, all.least));
        remark.facts.push_back({name, fmt::format("{}, to bci {}", countText(side.count), side.target)});
    }
    remark.detail = fmt::format("{}, of {}", someOf(shares, MostNamedWays), countText(all));
    return remark;
}

Remark callRemark(const InstructionCounts& counts)
{
    Remark remark{Remark::Kind::CountedCall, WholeRun};
    const bool hasAll = counts.receivers.front().count.isExact();
    remark.detail = fmt::format("{}, of {}{}", receiverShares(counts), hasAll ? "" : "the profiled ",
                                counted(profiledCalls(counts), "call"));
    for (const CountedReceiver& receiver : counts.receivers)
        remark.facts.push_back({receiver.plainName, countText(receiver.count)});
    if (counts.otherReceivers > 0) {
        remark.facts.push_back({"Other classes", fmt::format("{}{}; the JVM names only the first {} that it meets",
                                                             hasAll ? "" : "at least ", grouped(counts.otherReceivers),
                                                             counts.receivers.size())});
    }
    return remark;
}

} // namespace

std::string countText(const Count& count)
{
    if (count.isExact())
        return grouped(count.least);
    return count.isBounded() ? fmt::format("{} to {}", grouped(count.least), grouped(count.most))
                             : "at least " + grouped(count.least);
}

std::string countCell(const Count& count)
{
    return cellOf(count, grouped);
}

std::string shortCountCell(const Count& count)
{
    // Rounded down, an upper bound would be false.
    if (count.least == 0 && abbreviated(count.most) != grouped(count.most))
        return "?";
    return cellOf(count, abbreviated);
}

std::string_view whyInexact(Inexact why)
{
    switch (why) {
    case Inexact::No:
        break;
    case Inexact::Exceptions:
        return "The JVM's exit, a stack overflow or an exception that met native code may have cut this block short.";
    case Inexact::UnwatchedExceptions:
        return "An exception may have entered or left this block. Only the agent watches them, and this run lacks it.";
    case Inexact::Disagreement:
        return "The method's counters disagree, so some counts were lost. That happens when threads run it at once.";
    case Inexact::MayHaveRaced:
        return "Counts were lost elsewhere in this run, as when threads race, and no second counter confirms this one.";
    case Inexact::Saturated:
        return "The method's counters overflowed: it was called, or looped, more often than the JVM can count.";
    case Inexact::NoCounters:
        return "The JVM ran this method without counters, as it does getters, setters and intrinsics.";
    case Inexact::UnprofiledCalls:
        return "The JVM kept no receiver for some calls: theirs was null, or C1 compiled the call before it first ran.";
    }
    return {};
}

std::string receiverShares(const InstructionCounts& call)
{
    const auto calls = profiledCalls(call);
    std::vector<std::string> shares;
    shares.reserve(call.receivers.size());
    for (const CountedReceiver& receiver : call.receivers)
        shares.push_back(receiver.plainName + ' ' + shareOf(receiver.count, calls));
    auto text = someOf(shares, MostNamedWays);
    if (call.otherReceivers > 0)
        text += "; unnamed classes " + shareOf(Count::exactly(call.otherReceivers), calls);
    return text;
}

std::optional<Remark> remarkOnCounts(const InstructionCounts& counts)
{
    std::optional<Remark> remark;
    if (!counts.receivers.empty())
        remark = callRemark(counts);
    else if (sumOfSides(counts).least > 0)
        remark = isSwitch(counts.opcode) ? switchRemark(counts) : branchRemark(counts);
    if (!remark)
        return remark;
    const Inexact why = counts.receivers.empty() ? sumOfSides(counts).why : counts.receivers.front().count.why;
    remark->meaning = fmt::format("From the counted run, over all callers of this method. {}", whyInexact(why));
    return remark;
}

} // namespace jitlens
