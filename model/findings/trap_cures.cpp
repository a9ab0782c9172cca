#include "model/findings/trap_cures.h"

#include "model/analysis/annotation.h"
#include "model/analysis/vm_flags.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

// After this many traps of a kind in a method, C2 stops making that kind of guess there. No command sets it for one
// method.
constexpr const char* GuessLess = "-XX:PerMethodTrapLimit=2";

// What C2 had decided at the instruction where a trap fired.
struct TrapSite
{
    Cutoff cutoff = Cutoff::None;
    bool throwsByTrap = false;
    const Event* intrinsic = nullptr;
};

TrapSite decisionsAt(const EventView& trap)
{
    TrapSite site;
    const auto place = placeInTree(*trap.compilation, *trap.deopt);
    for (const Event& event : trap.compilation->decisions.events) {
        if (!event.isFinal() || std::pair(event.frame, event.bci) != place)
            continue;
        if (const auto* thrown = std::get_if<ThrowDetail>(&event.detail))
            site.throwsByTrap |= !thrown->preallocated && event.cause == trap.event->cause;
        else if (event.kind == EventKind::Intrinsic)
            site.intrinsic = &event;
        else if (const auto* planted = std::get_if<TrapDetail>(&event.detail);
                 planted && planted->cutoff != Cutoff::None)
            site.cutoff = planted->cutoff;
    }
    return site;
}

const Instruction* instructionOf(RunPart& part, const EventView& trap)
{
    const MethodCode* code = part.probes().code(trap.site().method);
    return code ? instructionAt(code->instructions, trap.event->bci) : nullptr;
}

// The log names a class that is not loaded. One that is not initialised shows in the instruction.
std::string classAwaitedBy(RunPart& part, const EventView& trap)
{
    if (const StringId logged = std::get<TrapDetail>(trap.event->detail).className; logged != StringId::Empty)
        return qualifiedJavaName(part.log().text(logged));
    const Instruction* instruction = instructionOf(part, trap);
    if (!instruction || instruction->operands.exact.empty())
        return "a class";
    return instruction->operands.exact.substr(0, instruction->operands.exact.find("::"));
}

TrapCure classNeverReady(RunPart& part, const EventView& trap)
{
    const auto className = classAwaitedBy(part, trap);
    if (trap.event->cause == Cause::UnloadedClass) {
        return {.cause = fmt::format("The JVM tries to load {} at each such trap, so it seems that loading fails.",
                                     className),
                .advice = "Look for a NoClassDefFoundError that is caught here. Put the class on the class path, or "
                          "stop using it after the first failure."};
    }
    return {.cause = fmt::format("The initialisation of {} did not finish between them: its static initialiser threw, "
                                 "or was still running. The log does not say which.",
                                 className),
            .advice = "If a NoClassDefFoundError is caught here, mend the initialiser. If the initialiser does this "
                      "work, do it in a method that runs afterwards."};
}

TrapCure throwByTrap(RunPart& part, const EventView& trap)
{
    const Instruction failed{.opcode = part.probes().opcode(trap.site())};
    return {.symptom = "deoptimises at each " + exceptionFor(trap.event->cause, &failed),
            .cause = "With -XX:-OmitStackTraceInFastThrow, C2 does not compile the throw in: it keeps the code, and "
                     "each throw is a trap into the interpreter.",
            .advice = "Test for the case instead of catching it, or let the JVM throw without a stack trace.",
            .flags = {"-XX:+OmitStackTraceInFastThrow"},
            .throws = true};
}

TrapCure intrinsicThatTraps(const JitLog& log, const Event& intrinsic)
{
    const auto method = log.name(intrinsic.call()->callee).brief();
    return {
        .symptom = fmt::format("deoptimises at each operand that {} rejects", method),
        .cause =
            fmt::format("The intrinsic for {} leaves such operands to the interpreter, and the code is kept.", method),
        .advice = "Test for those operands first, or turn this one intrinsic off.",
        .flags = {"-XX:+UnlockDiagnosticVMOptions", fmt::format("-XX:DisableIntrinsic={}", log.text(intrinsic.reason))},
        .throws = method.ends_with("Exact")};
}

bool isGuessFromProfile(Cause cause)
{
    return cause == Cause::UntakenBranch || cause == Cause::UntakenFusedBranch || cause == Cause::ClassCheck
           || cause == Cause::ThirdReceiver;
}

TrapCure cutoffReached(const JitLog& log, const EventView& trap, Cutoff cutoff)
{
    const auto setting = log.vm().flag(cutoffFlag(cutoff));
    TrapCure cure{.symptom = "keeps trapping, and is no longer recompiled",
                  .cause = fmt::format("It or the methods in it had been recompiled so often that {}{} was near. C2 "
                                       "then plants traps that cause no recompilation, so they never stop firing.",
                                       cutoffFlag(cutoff),
                                       setting ? fmt::format(", which is {} in this run,", *setting) : ""),
                  .advice = "Lift the cutoff, so that the JVM recompiles the method.",
                  .flags = {flagToLift(log.vm(), cutoff)}};
    if (isGuessFromProfile(trap.event->cause)) {
        cure.advice += " Have C2 guess less too, so that this comes to an end.";
        cure.flags.emplace_back(GuessLess);
    }
    return cure;
}

TrapCure growingProfile(Cause cause)
{
    switch (cause) {
    case Cause::UntakenBranch:
    case Cause::UntakenFusedBranch:
        return {.cause = "C2 compiles only the paths that have run, and the method keeps meeting new ones.",
                .advice = "This ends when all have run. Run them during warm-up, or use the flag below, which makes C2 "
                          "give up such guesses sooner.",
                .flags = {GuessLess}};
    case Cause::ClassCheck:
    case Cause::ThirdReceiver:
        return {.cause = "C2 compiles for the classes that it has seen, and new ones keep arriving.",
                .advice = "This ends when all have come. Use them all during warm-up, or use the flag below, which "
                          "makes C2 give up such guesses sooner.",
                .flags = {GuessLess}};
    case Cause::UnloadedClass:
    case Cause::UninitialisedClass:
    case Cause::ValueOfUnloadedClass:
        return {.cause = "The method was compiled before the classes that it uses were ready.",
                .advice = "Load and initialise them before it gets hot."};
    default:
        return {.advice = "JITLens knows no cure for this. The method's story shows each trap and recompilation."};
    }
}

} // namespace

std::string flagToLift(const VmInfo& vm, Cutoff cutoff)
{
    const int usual = cutoff == Cutoff::PerMethod ? 400 : 200;
    const FlagValue flag = flagValue(vm, cutoffFlag(cutoff));
    const bool isLowered = flag.isSetByUser && flag.value && *flag.value >= 0 && *flag.value < usual;
    return fmt::format("-XX:{}={}", cutoffFlag(cutoff), isLowered ? usual : -1);
}

TrapCure cureOf(RunPart& part, const EventView& trap, const TrapHistory& history)
{
    constexpr int lossesToOneClass = 3;
    const Cause cause = trap.event->cause;
    const bool keepsCode = trap.event->trapEffect() == TrapEffect::KeepsCode;
    // What Graal logs is where it resumed, and its reasons are its own.
    if (trap.compilation->compilerTraits().isExternal)
        return growingProfile(Cause::Other);
    const bool awaitsClass = cause == Cause::UnloadedClass || cause == Cause::UninitialisedClass;
    if (awaitsClass && (keepsCode || history.lossesHere >= lossesToOneClass))
        return classNeverReady(part, trap);
    if (!keepsCode)
        return growingProfile(history.losses > 1 ? cause : Cause::Other);

    const TrapSite site = decisionsAt(trap);
    if (site.throwsByTrap)
        return throwByTrap(part, trap);
    if (site.cutoff != Cutoff::None)
        return cutoffReached(part.log(), trap, site.cutoff);
    if (site.intrinsic && cause == Cause::IntrinsicOperand)
        return intrinsicThatTraps(part.log(), *site.intrinsic);
    TrapCure unknown = growingProfile(Cause::Other);
    unknown.cause = "The JVM keeps the code, so each trap is a trip through the interpreter. The log does not say why.";
    return unknown;
}

} // namespace jitlens
