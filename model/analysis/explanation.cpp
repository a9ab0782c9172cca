#include "model/analysis/explanation.h"

#include "model/analysis/call_text.h"
#include "model/analysis/reasons.h"
#include "model/analysis/refusal.h"
#include "model/analysis/refusal_limit.h"
#include "model/bytecode/opcodes.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <set>

namespace jitlens {
namespace {

std::string meaningOf(const Reason* reason)
{
    return reason ? std::string(reason->meaning) : "";
}

std::string limitText(const FlagValue& flag)
{
    if (!flag.value)
        return flag.name + ", whose value in this run is not known";
    if (flag.isShownByLog)
        return flag.statement() + ", as this decision shows";
    return flag.statement() + (flag.isSetByUser ? ", set for this run" : ", this JDK's default");
}

void explainCall(const JitLog& log, const EventView& view, Explanation& explanation)
{
    const CallDetail& call = *view.event->call();
    auto& facts = explanation.facts;
    const MethodName callee = log.name(call.callee);
    facts.emplace_back(call.mayBeOverridden ? "Declared callee" : "Callee",
                       startsPlumbing(log, call.callee) ? calleeText(log, call.callee) : callee.exact());
    if (call.count >= 0)
        facts.emplace_back("Calls", grouped(call.count) + " when compiled, over all callers of this method");
    if (const ReceiverProfile* profile = view.profile(); profile && profile->receivers[0].count > 0)
        facts.emplace_back("Receivers", receiversText(log, *profile));

    if (view.event->kind == EventKind::Intrinsic) {
        explanation.meaning = "The compiler has its own machine code for this method, and uses no bytecode.";
    } else if (view.event->kind == EventKind::VirtualCall) {
        explanation.meaning = "The target is looked up at run time, for every receiver that no type check catches.";
    } else if (view.event->kind == EventKind::DirectCall) {
        explanation.meaning = "The call goes straight to one target. The JVM logs no reason for not inlining it.";
    } else if (log.format().isOnlyCode) {
        explanation.meaning = "The machine code has frames of this callee. Only a log tells why it was inlined.";
    } else if (const Reason* reason = inlineReason(log.text(view.event->reason), view.compilation->compiler)) {
        explanation.meaning = reason->meaning;
        if (!reason->flag.empty() && !log.format().isExcerpt)
            facts.emplace_back("Limit", limitText(limitOf(log, view)));
    }
    if (call.isOnlyImplementation) {
        explanation.meaning += " The call is virtual, and was bound because no other implementation was loaded. "
                               "Loading one retires this code.";
    }
}

void explainWholeCall(const JitLog& log, const Annotation& annotation, Explanation& explanation)
{
    const bool isRefusedBehindAdapter = annotation.refusal && annotation.mark == Mark::Refused;
    const EventView& view = isRefusedBehindAdapter ? *annotation.refusal : annotation.events.front();
    explainCall(log, view, explanation);
    if (annotation.refusal && !isRefusedBehindAdapter)
        explanation.facts.emplace_back("Not inlined", refusalText(log, *annotation.refusal));
    if (view.event->kind == EventKind::InlineSuccess && startsPlumbing(log, view.event->call()->callee))
        explanation.meaning = "The JDK links this call through methods that it generates, and the compiler inlined "
                              "those. The listing folds this plumbing away until you expand it.";
    if (annotation.tone == Tone::Caution)
        explanation.meaning += " Not all of it became plain machine code: expand the call to see what remains.";
    if (annotation.tone == Tone::Quiet)
        explanation.meaning += " When it was compiled, this call had run in under a hundredth of its method's calls. "
                               "Unless that changes, inlining it would gain next to nothing.";
}

std::string_view fateText(CheckFate fate)
{
    constexpr std::array<std::string_view, CheckFateNames.size()> texts{
        "Its check is in the machine code.",
        "The main loop has no check for it: C2 checks before the loop, or in the pre-loop and post-loop.",
        "The machine code has no trap for it here. C2 moved the check before the loop, or proved it needless.",
        "The machine code has no trap for it: C2 proved it needless, or another check covers it."};
    return texts[toIndex(fate)];
}

void explainTraps(const JitLog& log, const Annotation& annotation, Explanation& explanation)
{
    explanation.meaning = "A guard that leaves the compiled code if an assumption fails. It costs little until it "
                          "fires.";
    if (annotation.checks.empty())
        explanation.meaning += " Later optimisation may have removed it.";
    std::set<StringId> seen;
    for (const EventView& trap : annotation.events) {
        const auto words = log.text(trap.event->reason);
        const Reason* reason = trapReason(words);
        if (!reason || !seen.insert(trap.event->reason).second)
            continue;
        const auto& detail = std::get<TrapDetail>(trap.event->detail);
        auto text = fmt::format("fires on {}", reason->brief);
        if (detail.className != StringId::Empty)
            text += ": " + qualifiedJavaName(log.text(detail.className));
        if (detail.cutoff != Cutoff::None)
            text += fmt::format("; it keeps the code, since {} is near", cutoffFlag(detail.cutoff));
        if (const auto fate = annotation.checks.find(trap.event); fate != annotation.checks.end())
            text += fmt::format(". {}", fateText(fate->second));
        explanation.facts.emplace_back(words, std::move(text));
    }
}

std::string_view meaningOfForcedDeopt(Cause cause)
{
    switch (cause) {
    case Cause::LoopUpgrade:
        return "A frame left C1's code to continue its loop in code of a higher tier, which was ready by then. That is "
               "part of warming up. The log gives no cause; this one is inferred from the loop's compilation.";
    case Cause::FailedCheckInC1:
        return "C1 has no traps. Where one of its index checks fails, the thread retires the code and moves its own "
               "frame to the interpreter. The log shows those two steps, and the cause is inferred from them.";
    case Cause::BrokenAssumption:
        return "The code relied on an assumption that broke, so the JVM retired it, and moved the frames that were "
               "running it to the interpreter. This is where such a frame stood.";
    default:
        return "The JVM moved a running frame to the interpreter, with no trap. An allocation that throws does that. "
               "Closing a shared arena does it to other threads, and so do debuggers and agents: then this is only "
               "where the frame stood.";
    }
}

std::string_view meaningOfThrow(const ThrowDetail& detail)
{
    if (detail.preallocated)
        return "A check of this kind had failed here or elsewhere in the method, so C2 compiled the throw in. It "
               "throws "
               "one shared exception, with no stack trace or message.";
    return "A check of this kind had failed often, but -XX:-OmitStackTraceInFastThrow forbids a shared exception. So "
           "the throw is not compiled in: each one is a trap into the interpreter, and the code is kept.";
}

void explainDeopt(const JitLog& log, const Annotation& annotation, Explanation& explanation)
{
    const Event& event = *annotation.events.front().event;
    const auto reason = log.text(event.reason);
    const auto action = log.text(event.action());
    if (action.empty()) {
        explanation.meaning =
            "The language's interpreter left the compiled code, as it does where the code met what it was not "
            "specialised for. The trace does not name the compilation: this is the innermost function on the stack "
            "that had code.";
        return;
    }
    explanation.meaning = fmt::format("{} That failed, and the interpreter took over. {}",
                                      meaningOf(trapReason(reason, annotation.events.front().compilation->compiler)),
                                      meaningOf(trapAction(action, reason)));
    explanation.facts.emplace_back("Action", action);
    if (const Millis last = annotation.events.back().deopt->time; annotation.events.size() > 1 && last != NoTime)
        explanation.facts.emplace_back("Last fired", seconds(last));
}

} // namespace

Explanation explain(const JitLog& log, const Annotation& annotation)
{
    if (annotation.remark)
        return {.meaning = annotation.remark->meaning};
    const EventView& view = annotation.events.front();
    if (view.event->overruled == Overruled::NeverCarriedOut)
        return {.meaning = "C2 put this inline off, and then had no need of the call: it was dead, made an unused box, "
                           "or became part of a fused concatenation."};
    Explanation explanation;
    switch (view.event->kind) {
    case EventKind::Branch: {
        const auto& branch = std::get<BranchDetail>(view.event->detail);
        explanation.meaning = "The profile as it stood when this was compiled, over all callers of this method.";
        explanation.facts = {{"Taken", fmt::format("{}, to bci {}", grouped(branch.taken), branch.target)},
                             {"Not taken", grouped(branch.notTaken)}};
        break;
    }
    case EventKind::Trap:
        explainTraps(log, annotation, explanation);
        break;
    case EventKind::Deopt:
        explainDeopt(log, annotation, explanation);
        break;
    case EventKind::ForcedDeopt:
        explanation.meaning = meaningOfForcedDeopt(view.event->cause);
        break;
    case EventKind::HotThrow: {
        const auto& detail = std::get<ThrowDetail>(view.event->detail);
        explanation.meaning = meaningOfThrow(detail);
        explanation.facts = {{"Had failed", detail.hadFailedHere ? "at this instruction" : "only elsewhere"}};
        break;
    }
    case EventKind::EliminatedAllocation:
        explanation.meaning =
            "The object does not escape, so its fields live in registers or on the stack, and it is not allocated.";
        break;
    case EventKind::EliminatedBoxing:
        explanation.meaning = "Only the primitive value is used, so no box is made.";
        break;
    case EventKind::EliminatedLock:
        explanation.meaning = meaningOf(lockKind(log.text(view.event->reason)));
        break;
    case EventKind::StringConcat:
        explanation.meaning = "C2 replaced the builder and its calls with code that fills one string directly.";
        break;
    case EventKind::LoopTransformation:
        explanation.meaning = meaningOf(loopTransformation(log.text(view.event->reason)));
        break;
    case EventKind::PerformanceWarning:
        explanation.meaning = "Truffle could not reduce this part of the language's interpreter to straight code. The "
                              "cause is in the interpreter, not in the guest program.";
        break;
    default:
        explainWholeCall(log, annotation, explanation);
    }
    return explanation;
}

std::string_view overruledText(Overruled cause)
{
    switch (cause) {
    case Overruled::LateInlining:
        return "C2 came back to this call later and decided again";
    case Overruled::Intrinsic:
        return "an intrinsic replaced the call";
    case Overruled::Retry:
        return "C2 started the compilation again";
    case Overruled::FailedTask:
        return "the compilation failed";
    case Overruled::NeverCarriedOut:
        return "the call was optimised away before it was inlined";
    default:
        return {};
    }
}

std::string silenceText(const JitLog& log, const Listing& listing, const ListingLine& line)
{
    const bool isBranch = jitlens::isBranch(line.instruction.opcode);
    if (!listing.frame || !line.events.empty() || !line.overruled.empty()
        || (!isBranch && !isInvoke(line.instruction.opcode)))
        return {};
    const Compilation& compilation = log.compilation(listing.frame->compilation);
    if (compilation.taskState != TaskState::Whole || compilation.compilerTraits().isExternal)
        return "The log holds no decision for this instruction.";
    if (isBranch && !compilation.compilerTraits().logsProfiles)
        return "C1 logs no branch counts. Choose a C2 compilation to see them.";
    if (isBranch)
        return "C2 logged nothing here. It does so for a branch whose profile is too young, though it compiles both "
               "sides, and also for one that it folded or left out as never reached.";
    return "The compiler logged nothing here. It may have left this call out as never reached, or folded it.";
}

} // namespace jitlens
