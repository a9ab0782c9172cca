#include "model/analysis/annotation.h"

#include "model/analysis/call_text.h"
#include "model/analysis/compilation_text.h"
#include "model/analysis/reasons.h"
#include "model/bytecode/opcodes.h"
#include "model/text/wording.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace jitlens {
namespace {

Annotation wordBranch(const BranchDetail& branch)
{
    const std::int64_t total = std::int64_t{branch.taken} + branch.notTaken;
    if (total == 0)
        return {.mark = Mark::Branch, .headline = "never reached", .detail = "while it was profiled"};
    Annotation annotation{.mark = Mark::Branch, .takenShare = branch.taken / static_cast<double>(total)};
    if (branch.taken == 0 || branch.notTaken == 0) {
        annotation.headline = branch.taken == 0 ? "never taken" : "always taken";
        annotation.detail = "in " + grouped(total);
    } else {
        annotation.headline = "taken " + percent(branch.taken, static_cast<double>(total));
        annotation.detail = "of " + grouped(total);
    }
    return annotation;
}

Annotation wordForcedDeopt(const JitLog& log, const EventView& view)
{
    if (view.event->cause == Cause::LoopUpgrade)
        return {Mark::Trap, "left this code:", "the loop had got better code"};
    if (view.event->cause == Cause::FailedCheckInC1)
        return {Mark::Deopt, "deoptimised:", "a check in C1's code failed; code retired"};
    return {Mark::Deopt, "deoptimised:",
            view.event->cause == Cause::BrokenAssumption ? whyRetired(log, *view.compilation)
                                                         : "forced, with no trap; the log does not say why"};
}

Annotation wordThrow(const JitLog& log, const Event& event, const Instruction* instruction)
{
    const bool isCompiledIn = std::get<ThrowDetail>(event.detail).preallocated;
    return {Mark::Throw, "hot throw:",
            exceptionFor(event.cause, instruction)
                + (isCompiledIn ? " without a stack trace" : ", by a trap each time"),
            std::string(log.text(event.reason))};
}

Annotation wordDeopt(const JitLog& log, const EventView& view)
{
    const auto reason = log.text(view.event->reason);
    const auto action = log.text(view.event->action());
    if (const auto place = log.text(std::get<TrapDetail>(view.event->detail).place); !place.empty() || action.empty())
        return {Mark::Deopt,
                "deoptimised:", fmt::format("a transfer to the interpreter{}{}", place.empty() ? "" : " at ", place)};
    auto met = briefOf(trapReason(reason, view.compilation->compiler), reason);
    if (const StringId className = std::get<TrapDetail>(view.event->detail).className; className != StringId::Empty)
        met += fmt::format(" ({})", log.plainClassName(className));
    Annotation annotation{Mark::Deopt,
                          "deoptimised:", fmt::format("{}; {}", met, briefOf(trapAction(action, reason), action)),
                          std::string(reason)};
    if (view.compilation->compilerTraits().isExternal && !view.compilation->isGuest())
        annotation.addAside("Graal logs where it resumed, not what failed");
    return annotation;
}

Annotation wordEvent(const JitLog& log, const EventView& view, const Instruction* instruction, bool isBesideInstruction)
{
    const Event& event = *view.event;
    const std::string reason(log.text(event.reason));
    const auto className = [&] {
        const StringId name = std::get<AllocationDetail>(event.detail).className;
        return name == StringId::Empty ? "an object" : log.plainClassName(name);
    };
    switch (event.kind) {
    case EventKind::Branch:
        return wordBranch(std::get<BranchDetail>(event.detail));
    case EventKind::Trap:
        return {Mark::Trap, "trap planted:", reason};
    case EventKind::Deopt:
        return wordDeopt(log, view);
    case EventKind::ForcedDeopt:
        return wordForcedDeopt(log, view);
    case EventKind::HotThrow:
        return wordThrow(log, event, instruction);
    case EventKind::EliminatedAllocation:
        return {Mark::Eliminated, "allocation eliminated:", className()};
    case EventKind::EliminatedBoxing:
        return {Mark::Eliminated, "box eliminated:", className()};
    case EventKind::EliminatedLock:
        return {Mark::Eliminated, "lock eliminated:", briefOf(lockKind(reason), reason), reason};
    case EventKind::StringConcat:
        return {Mark::Eliminated, "concatenation fused:",
                counted(std::get<ConcatDetail>(event.detail).arguments, "part") + ", with no StringBuilder"};
    case EventKind::LoopTransformation: {
        const int factor = std::get<LoopDetail>(event.detail).unrollFactor;
        return {Mark::Loop, "loop",
                briefOf(loopTransformation(reason), reason) + (factor > 1 ? fmt::format(" {} times", factor) : ""),
                reason};
    }
    case EventKind::PerformanceWarning: {
        const auto& warning = std::get<WarningDetail>(event.detail);
        return {warning.isOnlyInfo ? Mark::Call : Mark::Refused,
                warning.isOnlyInfo ? "performance note:" : "performance warning:", reason,
                std::string(log.text(warning.place))};
    }
    default:
        return wordCall(log, view, instruction, isBesideInstruction);
    }
}

bool isPlantedTrap(const Annotation& annotation)
{
    return annotation.events.front().event->kind == EventKind::Trap;
}

// "deoptimised 3 times"
std::string deoptsHeadline(const std::vector<EventView>& deopts)
{
    const auto count = std::ranges::count_if(deopts, [](const EventView& each) { return each.deopt->counts(); });
    return count > 1 ? fmt::format("deoptimised {} times", grouped(count)) : "deoptimised";
}

void wordRepeatedDeopts(Annotation& annotation)
{
    const auto& events = annotation.events;
    annotation.headline = deoptsHeadline(events) + ':';
    const auto latecomers =
        std::ranges::count_if(events, [](const EventView& each) { return each.deopt->followsLoss; });
    if (latecomers > 0)
        annotation.addAside(counted(latecomers, "frame") + " left code that was lost already");
    if (const Deopt& first = *events.front().deopt; first.time != NoTime) {
        annotation.addAside(fmt::format("{}{} {}", events.size() > 1 ? "first " : "", first.isForced() ? "after" : "at",
                                        seconds(first.time)));
    }
}

// "range_check (hoisted), null_check (gone)"
void wordPlantedTraps(const JitLog& log, Annotation& annotation)
{
    constexpr std::array<std::string_view, CheckFateNames.size()> fates{" (stays)", " (hoisted)", " (hoisted or gone)",
                                                                        " (gone)"};
    std::vector<std::string> reasons;
    for (const EventView& trap : annotation.events) {
        auto reason = std::string(log.text(trap.event->reason));
        if (const auto fate = annotation.checks.find(trap.event); fate != annotation.checks.end())
            reason += fates[toIndex(fate->second)];
        if (!std::ranges::count(reasons, reason))
            reasons.push_back(std::move(reason));
    }
    annotation.headline = reasons.size() == 1 ? "trap planted:" : "traps planted:";
    annotation.detail = fmt::format("{}", fmt::join(reasons, ", "));
}

Annotation wordRemark(const Remark& remark, int bci)
{
    constexpr std::array marks{Mark::Vectorised, Mark::Loop,   Mark::Allocated, Mark::Eliminated,
                               Mark::Branch,     Mark::Branch, Mark::Branch};
    return {.mark = marks[toIndex(remark.kind)],
            .headline = remark.headline,
            .detail = remark.detail,
            .remark = &remark,
            .remarkBci = bci};
}

Annotation wordCounts(const ListingLine& line)
{
    Annotation annotation = wordRemark(*line.countRemark, line.instruction.bci);
    if (const auto& sides = line.counts->sides; line.countRemark->kind == Remark::Kind::CountedBranch) {
        annotation.takenShare = static_cast<double>(sides.front().count.least)
                                / static_cast<double>(sides.front().count.least + sides.back().count.least);
    }
    return annotation;
}

// Says how many events an annotation stands for.
void wordRepeats(const JitLog& log, Annotation& annotation)
{
    const auto& events = annotation.events;
    if (isPlantedTrap(annotation)) {
        wordPlantedTraps(log, annotation);
    } else if (annotation.mark == Mark::Deopt) {
        wordRepeatedDeopts(annotation);
    } else if (events.size() > 1 && events.front().compilation->isGuest()) {
        annotation.addAside(counted(std::ssize(events), "time"));
    } else if (events.size() > 1 && !events.front().deopt) {
        annotation.addAside(fmt::format("the compiler made {} copies of this code", events.size()));
    }
}

} // namespace

std::string Annotation::text() const
{
    return fmt::format("{} {}{}{}{}", headline, detail, aside.empty() ? "" : "  [", aside, aside.empty() ? "" : "]");
}

void Annotation::addAside(std::string_view part)
{
    if (!part.empty())
        aside.append(aside.empty() ? "" : " · ").append(part);
}

std::string exceptionFor(Cause failedCheck, const Instruction* instruction)
{
    const bool isArrayStore = instruction && instruction->opcode == Opcode::AAStore;
    switch (failedCheck) {
    case Cause::NullCheck:
        return "NullPointerException";
    case Cause::RangeCheck:
        return "ArrayIndexOutOfBoundsException";
    case Cause::DivisionByZero:
        return "ArithmeticException";
    case Cause::ArrayStoreCheck:
        return "ArrayStoreException";
    case Cause::ClassCheck:
        return isArrayStore ? "ArrayStoreException" : "ClassCastException";
    default:
        return "an exception";
    }
}

Annotation annotate(const JitLog& log, const EventView& event, const Instruction* instruction)
{
    Annotation annotation = wordEvent(log, event, instruction, true);
    annotation.events = {event};
    return annotation;
}

std::vector<Annotation> annotate(const JitLog& log, const ListingLine& line, bool isBesideInstruction)
{
    std::vector<Annotation> annotations;
    for (const EventView& event : line.events) {
        Annotation next = wordEvent(log, event, &line.instruction, isBesideInstruction);
        next.events = {event};
        const auto same = std::ranges::find_if(annotations, [&](const Annotation& known) {
            return (isPlantedTrap(known) && isPlantedTrap(next))
                   || (known.mark == next.mark && known.inlined == next.inlined && known.text() == next.text());
        });
        if (same == annotations.end())
            annotations.push_back(std::move(next));
        else
            same->events.push_back(event);
    }
    for (Annotation& annotation : annotations) {
        if (isPlantedTrap(annotation))
            annotation.checks = line.checks;
        wordRepeats(log, annotation);
    }
    summariseCalls(log, line, annotations);
    for (const Remark* remark : line.remarks)
        annotations.push_back(wordRemark(*remark, line.instruction.bci));
    if (line.countRemark)
        annotations.push_back(wordCounts(line));
    // Otherwise it would read as a call that remains.
    const auto isCall = [](const EventView& each) { return each.event->call() != nullptr; };
    const auto removed = std::ranges::find_if(line.overruled, [](const EventView& each) {
        return each.event->overruled == Overruled::NeverCarriedOut && each.compilation->taskState == TaskState::Whole;
    });
    if (removed != line.overruled.end() && std::ranges::none_of(line.events, isCall))
        annotations.push_back({.mark = Mark::Eliminated,
                               .headline = "call removed",
                               .detail = "before it was inlined",
                               .events = {*removed}});
    std::ranges::stable_sort(annotations,
                             [](const Annotation& left, const Annotation& right) { return left.mark < right.mark; });
    return annotations;
}

Annotation annotateDeoptsInside(const JitLog& log, const ListingLine& line)
{
    const auto& deopts = line.deoptsInside;
    const Site first = deopts.front().site();
    const bool isOneSite = std::ranges::all_of(deopts, [&](const EventView& each) { return each.site() == first; });
    return {.mark = Mark::Deopt,
            .headline = deoptsHeadline(deopts) + " inside:",
            .detail = log.name(first.method).placeAt(first.bci) + (isOneSite ? "" : " and elsewhere"),
            .aside = "expand the call",
            .events = deopts};
}

} // namespace jitlens
