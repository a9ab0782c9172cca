#include "model/analysis/annotation.h"

#include "model/analysis/compilation_text.h"
#include "model/analysis/reasons.h"
#include "model/analysis/refusal.h"
#include "model/bytecode/opcodes.h"
#include "model/text/wording.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace jitlens {
namespace {

constexpr std::string_view Separator = " · ";

void append(std::string& text, std::string_view part)
{
    if (!part.empty())
        text.append(text.empty() ? "" : Separator).append(part);
}

// " for Square (94%)", where a type check selects the callee.
std::string guardText(const JitLog& log, const EventView& view)
{
    const ReceiverProfile* profile = view.profile();
    if (!profile || profile->guard == StringId::Empty)
        return {};
    auto text = " for " + javaClassName(log.text(profile->guard));
    const auto calls = static_cast<double>(profile->allCalls());
    for (const Receiver& receiver : profile->receivers) {
        if (receiver.className == profile->guard && calls > 0)
            text += fmt::format(" ({})", percent(receiver.count, calls));
    }
    return text;
}

void wordCall(const JitLog& log, const EventView& view, const Instruction* invoke, Annotation& annotation)
{
    const CallDetail& call = *view.event->call();
    const auto callee = log.name(call.callee);
    const auto reason = log.text(view.event->reason);
    auto guard = guardText(log, view);
    const auto calleeWithGuard = [&] {
        const auto sameClass = " for " + javaClassName(callee.holder) + ' ';
        return callee.brief() + (guard.starts_with(sameClass) ? guard.substr(sameClass.size() - 1) : guard);
    };
    const auto say = [&](Mark mark, std::string headline, std::string detail) {
        annotation.mark = mark;
        annotation.headline = std::move(headline);
        annotation.detail = std::move(detail);
    };
    switch (view.event->kind) {
    case EventKind::InlineSuccess:
        say(Mark::Inlined, "inlined", calleeWithGuard());
        annotation.inlined = call.inlined;
        annotation.aside = log.format().isExcerpt ? "" : counted(call.calleeBytes, "byte");
        append(annotation.aside, reason);
        append(annotation.aside, call.isOnlyImplementation ? "the only implementation loaded" : "");
        break;
    case EventKind::InlineFail:
        // The instruction beside it names the callee, unless the JVM bound the call to another method.
        say(Mark::Refused,
            guard.empty() && (!invoke || invoke->callee == callee) ? "not inlined:"
                                                                   : "not inlined " + calleeWithGuard() + ':',
            refusalText(log, view));
        annotation.aside = annotation.detail == reason ? "" : reason;
        break;
    case EventKind::Intrinsic:
        say(Mark::Intrinsic, "intrinsic", calleeWithGuard());
        annotation.aside = reason == "intrinsic" ? "" : reason;
        break;
    case EventKind::VirtualCall:
        say(Mark::Call, "virtual call", view.profile() ? receiversText(log, *view.profile()) : callee.brief());
        annotation.aside = call.count > 0 ? counted(call.count, "call") : "";
        break;
    default:
        say(Mark::Call, "direct call", calleeWithGuard());
        annotation.aside = "no verdict is logged";
    }
}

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
    auto met = briefOf(trapReason(reason, view.compilation->compiler), reason);
    if (const StringId className = std::get<TrapDetail>(view.event->detail).className; className != StringId::Empty)
        met += fmt::format(" ({})", javaClassName(log.text(className)));
    Annotation annotation{Mark::Deopt,
                          "deoptimised:", fmt::format("{}; {}", met, briefOf(trapAction(action, reason), action)),
                          std::string(reason)};
    if (view.compilation->compilerTraits().isExternal)
        append(annotation.aside, "Graal logs where it resumed, not what failed");
    return annotation;
}

Annotation wordEvent(const JitLog& log, const EventView& view, const Instruction* instruction)
{
    const Event& event = *view.event;
    const std::string reason(log.text(event.reason));
    const auto className = [&] { return javaClassName(log.text(std::get<AllocationDetail>(event.detail).className)); };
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
    default:
        Annotation annotation;
        wordCall(log, view, instruction, annotation);
        return annotation;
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
        append(annotation.aside, counted(latecomers, "frame") + " left code that was lost already");
    if (const Deopt& first = *events.front().deopt; first.time != NoTime) {
        append(annotation.aside, fmt::format("{}{} {}", events.size() > 1 ? "first " : "",
                                             first.isForced() ? "after" : "at", seconds(first.time)));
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
    constexpr std::array marks{Mark::Vectorised, Mark::Loop, Mark::Allocated, Mark::Eliminated};
    return {.mark = marks[toIndex(remark.kind)],
            .headline = remark.headline,
            .detail = remark.detail,
            .remark = &remark,
            .remarkBci = bci};
}

// Says how many events an annotation stands for.
void wordRepeats(const JitLog& log, Annotation& annotation)
{
    const auto& events = annotation.events;
    if (isPlantedTrap(annotation)) {
        wordPlantedTraps(log, annotation);
    } else if (annotation.mark == Mark::Deopt) {
        wordRepeatedDeopts(annotation);
    } else if (events.size() > 1 && !events.front().deopt) {
        append(annotation.aside, fmt::format("in {} copies of this code", events.size()));
    }
}

} // namespace

std::string Annotation::text() const
{
    return fmt::format("{} {}{}{}{}", headline, detail, aside.empty() ? "" : "  [", aside, aside.empty() ? "" : "]");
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

std::string receiversText(const JitLog& log, const ReceiverProfile& profile)
{
    const auto calls = static_cast<double>(profile.allCalls());
    std::vector<std::string> shares;
    for (const Receiver& receiver : profile.receivers) {
        if (receiver.className != StringId::Empty)
            shares.push_back(javaClassName(log.text(receiver.className)) + ' ' + percent(receiver.count, calls));
    }
    if (profile.hasOtherReceivers())
        shares.push_back("others " + percent(calls - static_cast<double>(profile.namedCalls()), calls));
    return fmt::format("{}", fmt::join(shares, ", "));
}

Annotation annotate(const JitLog& log, const EventView& event, const Instruction* instruction)
{
    Annotation annotation = wordEvent(log, event, instruction);
    annotation.events = {event};
    return annotation;
}

std::vector<Annotation> annotate(const JitLog& log, const ListingLine& line)
{
    std::vector<Annotation> annotations;
    for (const EventView& event : line.events) {
        Annotation next = annotate(log, event, &line.instruction);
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
    for (const Remark* remark : line.remarks)
        annotations.push_back(wordRemark(*remark, line.instruction.bci));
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
            .detail =
                fmt::format("{} @{}{}", log.name(first.method).brief(), first.bci, isOneSite ? "" : " and elsewhere"),
            .aside = "expand the call",
            .events = deopts};
}

} // namespace jitlens
