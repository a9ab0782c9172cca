#include "model/bytecode/inlined_call.h"

#include "model/log/synthetic_names.h"

#include <set>

namespace jitlens {
namespace {

// The JDK's own parts that lambda forms call.
bool helpsLambdaForms(std::string_view holder, std::string_view name)
{
    constexpr std::array prefixes{"java.lang.invoke.", "java.lang.runtime.", "java.lang.StringConcatHelper",
                                  "sun.invoke.",       "jdk.internal.misc.", "sun.misc.Unsafe"};
    const bool isCheck = name == "checkIndex" || name == "isNull" || name == "requireNonNull";
    return std::ranges::any_of(prefixes, [&](const char* prefix) { return holder.starts_with(prefix); })
           || holder == "java.lang.Class" || (holder == "java.util.Objects" && isCheck)
           || holder.find("$$TypeSwitch") != std::string_view::npos
           || holder.find("$$StringConcat") != std::string_view::npos;
}

bool remainsACall(const Event& event)
{
    return event.call() && event.kind != EventKind::InlineSuccess && event.kind != EventKind::Intrinsic;
}

std::int64_t profileCountOf(const Event& event)
{
    if (const auto* branch = std::get_if<BranchDetail>(&event.detail))
        return std::int64_t{branch->taken} + branch->notTaken;
    return event.call() ? event.call()->count : 0;
}

} // namespace

std::vector<FrameId> InlinedCall::targetFrames() const
{
    std::vector<FrameId> frames;
    for (const EventView& target : targets) {
        if (const FrameId frame = target.event->call()->inlined; frame != FrameId::None)
            frames.push_back(frame);
    }
    return frames;
}

FrameCalls::FrameCalls(const JitLog& log, FrameRef frame)
{
    const Compilation& compilation = log.compilation(frame.compilation);
    const auto frames = compilation.decisions.frames;
    // The JVM counts a method's calls before it counts what happens in it, so its busiest count is a bound too.
    std::vector<std::int64_t> busiest(frames.size());
    m_entries.assign(frames.size(), compilation.invocations);
    for (const Event& event : compilation.decisions.events) {
        busiest[toIndex(event.frame)] = std::max(busiest[toIndex(event.frame)], profileCountOf(event));
        if (event.call() && toIndex(event.call()->inlined) < frames.size())
            m_entries[toIndex(event.call()->inlined)] = event.call()->count;
    }
    std::ranges::transform(m_entries, busiest, m_entries.begin(), std::ranges::min);

    // By frame: the call that it is below, and whether it is that call's own plumbing.
    std::vector<InlinedCall*> calls(frames.size());
    std::vector<bool> isPlumbing(frames.size());
    for (std::size_t i = toIndex(frame.frame) + 1; i < frames.size(); ++i) {
        const auto parent = toIndex(frames[i].parent);
        if (!frames[i].inlined || parent >= i)
            continue;
        const bool isCallee = frames[i].parent == frame.frame;
        calls[i] = isCallee ? &m_inlined[toId<FrameId>(i)] : calls[parent];
        isPlumbing[i] = isCallee
                            ? startsPlumbing(log, frames[i].method)
                            : isPlumbing[parent] && continuesPlumbing(log, frames[parent].method, frames[i].method);
        if (isPlumbing[i])
            calls[i]->plumbing.push_back(toId<FrameId>(i));
    }

    // A site has several events: a refusal with its virtual call, and the copies of a loop's head.
    std::set<InlinedSite> remaining;
    std::set<InlinedSite> cold;
    std::set<InlinedSite> throwing;
    std::set<FrameId> inlinedTargets;
    for (const Event& event : compilation.decisions.events) {
        InlinedCall* call = event.isFinal() ? calls[toIndex(event.frame)] : nullptr;
        if (!call)
            continue;
        const InlinedSite site{event.frame, event.bci};
        if (event.kind == EventKind::HotThrow && throwing.insert(site).second)
            ++call->hotThrows;
        const bool remains = remainsACall(event) && !isCold(event) && remaining.insert(site).second;
        call->remainingCalls += remains ? 1 : 0;
        if (isCold(event) && cold.insert(site).second)
            call->coldCalls.push_back(site);
        if (!event.call() || !isPlumbing[toIndex(event.frame)])
            continue;
        const bool isAbsorbedTarget =
            !remainsACall(event) && !continuesPlumbing(log, frames[toIndex(event.frame)].method, event.call()->callee)
            && (event.call()->inlined == FrameId::None || inlinedTargets.insert(event.call()->inlined).second);
        if (remains || isAbsorbedTarget)
            call->targets.push_back({&compilation, &event});
    }
}

bool FrameCalls::isCold(const Event& call) const
{
    constexpr std::int64_t timesRarer = 100;
    if (!remainsACall(call))
        return false;
    const std::int64_t count = call.call()->count;
    if (call.cause == Cause::CallNeverRan)
        return count <= 0;
    return count >= 0 && std::max<std::int64_t>(count, 1) * timesRarer < m_entries[toIndex(call.frame)];
}

bool startsPlumbing(const JitLog& log, MethodId method)
{
    const auto holder = log.text(log.method(method).holder);
    const auto name = log.text(log.method(method).name);
    return isLambdaForm(holder, name) || isLambdaAdapter(holder, name);
}

bool continuesPlumbing(const JitLog& log, MethodId caller, MethodId callee)
{
    const auto holder = log.text(log.method(callee).holder);
    const auto name = log.text(log.method(callee).name);
    if (startsPlumbing(log, callee) || (holder == "java.lang.Object" && name == "<init>"))
        return true;
    const auto callersHolder = log.text(log.method(caller).holder);
    const auto callersName = log.text(log.method(caller).name);
    if (isLambdaAdapter(callersHolder, callersName))
        return false;
    // Only a lambda form calls a handle's target. A helper gets to the user's code by a call such as toString.
    return helpsLambdaForms(holder, name) || (!isLambdaForm(callersHolder, callersName) && isJdkClass(holder));
}

std::vector<bool> plumbingFrames(const JitLog& log, const Compilation& compilation)
{
    const auto frames = compilation.decisions.frames;
    std::vector<bool> isPlumbing(frames.size());
    for (std::size_t i = 1; i < frames.size(); ++i) {
        const auto parent = toIndex(frames[i].parent);
        isPlumbing[i] = parent < i && isPlumbing[parent]
                            ? continuesPlumbing(log, frames[parent].method, frames[i].method)
                            : startsPlumbing(log, frames[i].method);
    }
    return isPlumbing;
}

} // namespace jitlens
