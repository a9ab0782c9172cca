#include "model/compare/new_slow_calls.h"

#include "model/instrument/site_groups.h"

#include <algorithm>

namespace jitlens {
namespace {

// A path that one run takes only while it starts up stays below this.
constexpr std::int64_t LeastSlowCallCount = 2000;

bool isRefusedInAnyOrder(const Event& event)
{
    constexpr std::array causes{Cause::HotCalleeTooBig, Cause::NoDominantReceiver, Cause::HandleNotConstant,
                                Cause::UnbalancedMonitors, Cause::InliningTooDeep};
    return event.kind == EventKind::VirtualCall
           || (event.kind == EventKind::InlineFail && std::ranges::count(causes, event.cause) > 0);
}

// A method handle is refused in the JDK's code for it, which is inlined at the user's call.
EventView callOutsideHandle(RunDecisions& run, FrameRef frame, const Event& event)
{
    const Event* call = &event;
    while (event.cause == Cause::HandleNotConstant && frame.frame != FrameId::Root
           && isJdkClass(run.log().name(run.log().frame(frame).method).holder)) {
        const Frame inlined = run.log().frame(frame);
        const FrameRef caller{frame.compilation, inlined.parent};
        const auto events = run.eventsAt(caller, inlined.callerBci);
        const auto found = std::ranges::find_if(events, [](const Event* each) { return isAbsorbedCall(*each); });
        if (found == events.end())
            break;
        call = *found;
        frame = caller;
    }
    return run.view(frame, call);
}

// By names, so that a call which has only moved within its method is no news.
std::pair<std::string, std::string> slowCallKey(RunDecisions& run, const EventView& call, const Event& refusal)
{
    const auto callee = run.log().name(refusal.call()->callee).name;
    return {withoutParameters(run.keys().of(call.site().method)), withoutLambdaNumber(callee)};
}

std::set<std::pair<std::string, std::string>> remainingCallsOf(RunDecisions& run)
{
    std::set<std::pair<std::string, std::string>> calls;
    for (const Compilation& compilation : run.log().compilations()) {
        if (!compilation.compilerTraits().logsProfiles)
            continue;
        for (const Event& event : compilation.decisions.events) {
            if (event.isFinal() && isRemainingCall(event))
                calls.insert(
                    slowCallKey(run, callOutsideHandle(run, {run.log().idOf(compilation), event.frame}, event), event));
        }
    }
    return calls;
}

} // namespace

NewSlowCalls::NewSlowCalls(RunDecisions& own, RunDecisions& other)
    : m_own(own)
    , m_other(other)
{
}

std::optional<SlowCall> NewSlowCalls::below(FrameRef frame, const Event& call)
{
    if (countOf(m_own.view(frame, &call)) < LeastSlowCallCount)
        return std::nullopt;
    const auto isApps = [&](MethodId method) {
        return m_own.classes()->ownerOf(m_own.log().name(method).holder) == Owner::App;
    };
    std::optional<SlowCall> hottest;
    for (std::vector waiting{&call}; !waiting.empty();) {
        const Event& event = *waiting.back();
        waiting.pop_back();
        if (event.kind == EventKind::InlineSuccess && event.call()->inlined != FrameId::None)
            std::ranges::copy(m_own.eventsIn({frame.compilation, event.call()->inlined}), std::back_inserter(waiting));
        if (!isRefusedInAnyOrder(event))
            continue;
        const FrameRef own{frame.compilation, event.frame};
        const EventView usersCall = callOutsideHandle(m_own, own, event);
        const auto count = countOf(usersCall);
        // The size of the JDK's and the libraries' methods is not the user's doing.
        const bool isForeignCallee = event.cause != Cause::HandleNotConstant && event.kind != EventKind::VirtualCall
                                     && event.cause != Cause::NoDominantReceiver && !isApps(event.call()->callee);
        if (count < LeastSlowCallCount || (hottest && count <= hottest->count) || isForeignCallee
            || !isApps(usersCall.site().method))
            continue;
        if (!m_otherCalls)
            m_otherCalls = remainingCallsOf(m_other);
        if (!m_otherCalls->contains(slowCallKey(m_own, usersCall, event)))
            hottest = SlowCall{m_own.view(own, &event), usersCall, count};
    }
    return hottest;
}

} // namespace jitlens
