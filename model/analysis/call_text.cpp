#include "model/analysis/call_text.h"

#include "model/analysis/refusal.h"
#include "model/bytecode/opcodes.h"
#include "model/log/synthetic_names.h"
#include "model/text/wording.h"

#include <fmt/ranges.h>

namespace jitlens {
namespace {

template <typename NameOf>
std::string receiverShares(const ReceiverProfile& profile, const NameOf& nameOf)
{
    const auto calls = static_cast<double>(profile.allCalls());
    std::vector<std::string> shares;
    for (const Receiver& receiver : profile.receivers) {
        if (receiver.className != StringId::Empty)
            shares.push_back(nameOf(receiver.className) + ' ' + percent(receiver.count, calls));
    }
    if (profile.hasOtherReceivers())
        shares.push_back("others " + percent(calls - static_cast<double>(profile.namedCalls()), calls));
    return fmt::format("{}", fmt::join(shares, ", "));
}

bool isGuarded(const EventView& view)
{
    return view.profile() && view.profile()->guard != StringId::Empty;
}

// " for Square (94%)", where a type check selects the callee.
std::string guardText(const JitLog& log, const EventView& view)
{
    if (!isGuarded(view))
        return {};
    const ReceiverProfile& profile = *view.profile();
    const bool isCalleesClass = profile.guard == log.method(view.event->call()->callee).holder;
    std::string text = isCalleesClass ? "" : " for " + log.plainClassName(profile.guard);
    const auto calls = static_cast<double>(profile.allCalls());
    for (const Receiver& receiver : profile.receivers) {
        if (receiver.className == profile.guard && calls > 0)
            text += fmt::format(" ({})", percent(receiver.count, calls));
    }
    return text;
}

std::string lambdaText(const JitLog& log, const MethodName& target)
{
    if (isLambdaBody(target.name))
        return log.named(target).brief();
    return javaClassName(target.holder) + "::" + (target.name == "<init>" ? "new" : target.name);
}

// What the source does at a call that the JVM links through a lambda form.
std::string linkedCallText(const JitLog& log, const Instruction* invoke)
{
    if (invoke && invoke->opcode != Opcode::InvokeDynamic) {
        const bool namesHandle = invoke->callee && !isLambdaForm(invoke->callee->holder, invoke->callee->name);
        return namesHandle ? invoke->callee->brief() : "method handle";
    }
    if (!invoke || !invoke->dynamic)
        return invoke ? "dynamic call" : "method-handle plumbing";
    switch (invoke->dynamic->kind) {
    case DynamicCall::Kind::Lambda: {
        const auto lambda = lambdaText(log, invoke->dynamic->target);
        constexpr std::string_view adapter = AdapterPrefix;
        return "creation of " + (lambda.starts_with(adapter) ? lambda.substr(adapter.size()) : lambda);
    }
    case DynamicCall::Kind::Concatenation:
        return "string concatenation";
    case DynamicCall::Kind::RecordMethod:
        return "the record's " + invoke->callee->name;
    case DynamicCall::Kind::PatternSwitch:
        return "pattern switch";
    default:
        return "dynamic call " + invoke->callee->name;
    }
}

bool callsLambdaForm(const JitLog& log, const EventView& view)
{
    const Method& callee = log.method(view.event->call()->callee);
    return isLambdaForm(log.text(callee.holder), log.text(callee.name));
}

bool isOfKind(const Annotation& annotation, EventKind kind)
{
    return annotation.events.front().event->kind == kind;
}

void joinVirtualCallWithRefusal(std::vector<Annotation>& annotations)
{
    const auto call = std::ranges::find_if(
        annotations, [](const Annotation& each) { return isOfKind(each, EventKind::VirtualCall); });
    // Any other refusal tells more than that the call is virtual.
    const auto refusal = std::ranges::find_if(annotations, [](const Annotation& each) {
        return isOfKind(each, EventKind::InlineFail) && each.events.front().event->cause == Cause::NoDominantReceiver;
    });
    if (call == annotations.end() || refusal == annotations.end())
        return;
    call->refusal = refusal->events.front();
    call->events.insert(call->events.end(), refusal->events.begin(), refusal->events.end());
    annotations.erase(refusal);
}

// "1 call remains, 2 allocations"
std::string remainderText(const InlinedCall& call)
{
    std::vector<std::string> parts;
    if (const int calls = call.remainingCalls; calls > 0)
        parts.push_back(counted(calls, "call") + (calls == 1 ? " remains" : " remain"));
    if (call.allocations > 0)
        parts.push_back(counted(call.allocations, call.areAllocationsSeen ? "allocation" : "possible allocation"));
    if (call.hotThrows > 0)
        parts.push_back(counted(call.hotThrows, "hot throw"));
    return fmt::format("{}", fmt::join(parts, ", "));
}

bool isAbsorbed(const EventView& call)
{
    return call.event->kind == EventKind::InlineSuccess || call.event->kind == EventKind::Intrinsic;
}

std::string namesOfTargets(const JitLog& log, const InlinedCall& call, bool ofAbsorbed)
{
    constexpr std::size_t mostNamed = 3;
    std::vector<std::string> names;
    for (const EventView& target : call.targets) {
        auto name = calleeText(log, target.event->call()->callee);
        if (isAbsorbed(target) == ofAbsorbed && !std::ranges::count(names, name))
            names.push_back(std::move(name));
    }
    return someOf(names, mostNamed);
}

// The plumbing is inlined, but to the programmer the lambda or the handle is not.
bool tellRefusedTarget(const JitLog& log, const InlinedCall& call, bool isAdapterCall, Annotation& annotation)
{
    const auto refusal = std::ranges::find_if(call.targets, [&](const EventView& each) {
        if (!isAdapterCall)
            return each.event->cause == Cause::HandleNotConstant;
        const bool isBesideTarget = call.targets.size() > 1 && boxesOrUnboxesOnly(log.name(each.event->call()->callee));
        return each.event->kind == EventKind::InlineFail && !isBesideTarget;
    });
    if (refusal == call.targets.end())
        return false;
    annotation.mark = Mark::Refused;
    // Without the guard's share, since the refusal can give one of its own.
    annotation.headline =
        fmt::format("not inlined {}:", isAdapterCall ? calleeText(log, annotation.events.front().event->call()->callee)
                                                     : annotation.detail);
    annotation.detail = refusalText(log, *refusal);
    annotation.aside = log.text(refusal->event->reason);
    annotation.refusal = *refusal;
    return true;
}

void tellInside(const JitLog& log, const InlinedCall& call, Annotation& annotation)
{
    if (!call.plumbing.empty())
        annotation.calls = call.targets;
    const bool isLambdaFormCall = callsLambdaForm(log, annotation.events.front());
    const bool isAdapterCall = !call.plumbing.empty() && !isLambdaFormCall;
    if (tellRefusedTarget(log, call, isAdapterCall, annotation))
        return;
    // The size and the reason are the plumbing's, and say nothing of the source.
    if (!call.plumbing.empty())
        annotation.aside.clear();
    if (const auto targets = namesOfTargets(log, call, true); isLambdaFormCall && !targets.empty())
        annotation.detail += ", with " + targets;
    if (const auto remaining = namesOfTargets(log, call, false); !remaining.empty())
        annotation.addAside("it calls " + remaining);
    if (const auto remainder = remainderText(call); !remainder.empty()) {
        annotation.detail += ": " + remainder;
        annotation.tone = Tone::Caution;
    }
}

} // namespace

std::string calleeText(const JitLog& log, MethodId callee)
{
    const MethodName name = log.name(callee);
    return isLambdaClass(name.holder) && name.name != "<init>" ? log.plainClassName(name.holder) : name.brief();
}

std::string receiversText(const JitLog& log, const ReceiverProfile& profile)
{
    return receiverShares(profile, [&](StringId className) { return log.plainClassName(className); });
}

std::string exactReceiversText(const JitLog& log, const ReceiverProfile& profile)
{
    return receiverShares(profile, [&](StringId className) { return javaClassName(log.text(className)); });
}

Annotation wordCall(const JitLog& log, const EventView& view, const Instruction* invoke, bool isBesideInstruction)
{
    const CallDetail& call = *view.event->call();
    const std::string reason(log.text(view.event->reason));
    const auto callee = callsLambdaForm(log, view) ? linkedCallText(log, invoke) : calleeText(log, call.callee);
    const auto guardedCallee = callee + guardText(log, view);
    switch (view.event->kind) {
    case EventKind::InlineSuccess: {
        Annotation inlined{
            .mark = Mark::Inlined, .headline = "inlined", .detail = guardedCallee, .inlined = call.inlined};
        inlined.addAside(call.calleeBytes == 0 ? "" : counted(call.calleeBytes, "byte"));
        inlined.addAside(view.compilation->compiler == Compiler::Jvmci ? graalReasonInBrief(reason) : reason);
        inlined.addAside(call.isOnlyImplementation ? "the only implementation loaded" : "");
        return inlined;
    }
    case EventKind::InlineFail: {
        // The instruction beside it names the callee, unless the JVM bound the call to another method.
        const bool isNamedAlready = isBesideInstruction && view.event->bci != EntryBci && !isGuarded(view)
                                    && (!invoke || invoke->callee == log.name(call.callee));
        const auto why = refusalText(log, view);
        return {Mark::Refused, isNamedAlready ? "not inlined:" : "not inlined " + guardedCallee + ':', why,
                why == reason ? "" : reason};
    }
    case EventKind::Intrinsic:
        return {Mark::Intrinsic, "intrinsic", guardedCallee, reason == "intrinsic" ? "" : reason};
    case EventKind::VirtualCall:
        return {Mark::Call, isBesideInstruction || !view.profile() ? "virtual call" : "virtual call to " + callee + ':',
                view.profile() ? receiversText(log, *view.profile()) : callee,
                call.count > 0 ? counted(call.count, "call") : ""};
    default:
        return {Mark::Call, "direct call", guardedCallee, "no verdict is logged"};
    }
}

void summariseCalls(const JitLog& log, const ListingLine& line, std::vector<Annotation>& annotations)
{
    joinVirtualCallWithRefusal(annotations);
    for (Annotation& annotation : annotations) {
        if (annotation.events.front().event->call())
            annotation.calls = {annotation.events.front()};
        if (const auto inlined = line.inlined.find(annotation.inlined); inlined != line.inlined.end()) {
            tellInside(log, inlined->second, annotation);
            if (annotation.mark == Mark::Inlined && !line.deoptsInside.empty())
                annotation.tone = Tone::Caution;
        } else if (line.isColdCall && (annotation.mark == Mark::Refused || annotation.mark == Mark::Call)) {
            annotation.tone = Tone::Quiet;
            annotation.addAside("seldom ran");
        }
    }
}

} // namespace jitlens
