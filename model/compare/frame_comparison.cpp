#include "model/compare/frame_comparison.h"

#include "model/analysis/annotation.h"
#include "model/instrument/site_groups.h"
#include "model/log/method_history.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {
namespace {

using Events = std::span<const Event* const>;

// Per call in the profile. A lost inline outranks the eliminations that go with it.
constexpr double CallWeight = 4;
constexpr double EliminationWeight = 2;
// The user's edit explains the change, where other changes may come from the order in which the JVM compiled.
constexpr double EditedCalleeFactor = 8;

template <typename Test>
const Event* firstOf(Events events, const Test& test)
{
    const auto found = std::ranges::find_if(events, [&](const Event* each) { return test(*each); });
    return found == events.end() ? nullptr : *found;
}

class Comparer
{
public:
    Comparer(const Both<RunDecisions*>& runs, Both<FrameRef> frames, const SiteMap& sites,
             Both<NewSlowCalls>& slowCalls)
        : m_runs(runs)
        , m_frames(frames)
        , m_sites(sites)
        , m_slowCalls(slowCalls)
    {
    }

    FrameComparison compare()
    {
        for (const int side : {Old, New}) {
            std::optional<int> countedCall;
            for (const Event* event : m_runs[side]->eventsIn(m_frames[side])) {
                const auto other = m_sites.counterpart(side, event->bci);
                const auto changesBefore = m_result.changes.size();
                if (isElimination(*event))
                    compareElimination(side, *event);
                else if (other && isAbsorbedCall(*event))
                    compareCall(side, *event, *other);
                else if (!other && event->kind == EventKind::InlineFail)
                    compareNewCall(side, *event);
                if (isCompiledCall(*event) && (!other || !hasCall(opposite(side), *other))
                    && m_result.changes.size() == changesBefore)
                    compareNewPath(side, *event, other);
                if (side == Old && other && isCompiledCall(*event) && countedCall != event->bci
                    && hasCall(New, *other)) {
                    countedCall = event->bci;
                    m_result.comparedCalls.push_back({event->bci, *other});
                }
            }
        }
        return std::move(m_result);
    }

private:
    const JitLog& log(int side) const { return m_runs[side]->log(); }
    Events at(int side, int bci) const { return m_runs[side]->eventsAt(m_frames[side], bci); }
    EventView view(int side, const Event& event) const { return m_runs[side]->view(m_frames[side], &event); }
    const std::string& key(int side, const Event& call) const { return m_runs[side]->keys().of(call.call()->callee); }

    static bool isCompiledCall(const Event& event) { return isAbsorbedCall(event) || isRemainingCall(event); }

    bool hasCall(int side, int bci) const
    {
        return firstOf(at(side, bci), [&](const Event& each) { return isCompiledCall(each); }) != nullptr;
    }

    // Among the other side's events.
    template <typename Test>
    const Event* sameCallee(int side, const Event& call, Events others, const Test& test) const
    {
        const auto withKey = [&](const auto& form) {
            return firstOf(others, [&](const Event& each) {
                return each.call() && test(each) && form(key(opposite(side), each)) == form(key(side, call));
            });
        };
        const Event* exact = withKey([](std::string_view text) { return text; });
        const Event* renumbered = exact ? exact : withKey(withoutLambdaNumber);
        return renumbered ? renumbered : withKey(withoutParameters);
    }

    // The call through which the other side reaches what this side absorbed. A call that a type check keeps for another
    // class is none: that run merely met other receivers.
    const Event* callInstead(int side, const Event& absorbed, Events others) const
    {
        const int other = opposite(side);
        const auto remains = [&](const Event& each) { return isRemainingCall(each); };
        if (const Event* refusal = sameCallee(side, absorbed, others, [&](const Event& each) {
                return each.kind == EventKind::InlineFail && remains(each);
            }))
            return refusal;
        const auto calleeName = [&](int of, const Event& call) { return log(of).name(call.call()->callee); };
        return firstOf(others, [&](const Event& each) {
            const ReceiverProfile* profile = view(other, each).profile();
            return remains(each)
                   && (!profile
                       || profile->guard == StringId::Empty
                       // A lambda that no compiler parsed has no target in its key.
                       || (isLambdaClass(calleeName(other, each).holder)
                           && key(side, absorbed).starts_with(key(other, each))));
        });
    }

    void compareCall(int side, const Event& event, int otherBci)
    {
        const int other = opposite(side);
        const Events others = at(other, otherBci);
        const Event* same = sameCallee(side, event, others, isAbsorbedCall);
        if (event.kind == EventKind::Intrinsic) {
            if (firstOf(others, [](const Event& each) { return each.kind == EventKind::Intrinsic; }))
                return;
            if (const Event* instead = same ? same : callInstead(side, event, others))
                addCallChange(ChangeKind::IntrinsicLost, side, event, *instead);
        } else if (same) {
            if (side == Old && same->kind == EventKind::InlineSuccess)
                addCallees(side, event, {m_frames[other].compilation, same->call()->inlined});
        } else if (const Event* instead = callInstead(side, event, others)) {
            addCallChange(ChangeKind::InlineLost, side, event, *instead);
            const auto callee = m_runs[other]->keys().find(key(side, event));
            const auto code = callee ? bestCompilation(log(other), *callee) : std::nullopt;
            if (code && log(other).compilation(*code).compiler == view(other, *instead).compilation->compiler)
                addCallees(side, event, {*code});
        }
    }

    // Code that was moved into a method too big to inline has lost its inlining just as well.
    void compareNewCall(int side, const Event& event)
    {
        const MethodName callee = log(side).name(event.call()->callee);
        const bool isNewInstruction =
            m_sites.isFromClassFiles() || !m_runs[opposite(side)]->keys().find(key(side, event));
        if (event.cause != Cause::HotCalleeTooBig || isJdkClass(callee.holder) || !isNewInstruction)
            return;
        // A call that has only moved within the method is no news.
        if (sameCallee(side, event, m_runs[opposite(side)]->eventsIn(m_frames[opposite(side)]),
                       std::not_fn(isAbsorbedCall)))
            return;
        Change& change = addChange(lossOrGain(ChangeKind::CallAdded, opposite(side)), side, event, std::nullopt);
        change.callee = callee;
        change.subject = callee.brief();
        change.reason = log(side).text(event.reason);
        change.state[opposite(side)] = "no such call";
        change.count = countNear(side, &event);
        change.weight = CallWeight * static_cast<double>(change.count);
    }

    // Only this side compiled the call. That is no change, unless it leads to a slow call that the other run lacks.
    void compareNewPath(int side, const Event& event, std::optional<int> otherBci)
    {
        const auto slow = m_slowCalls[side].below(m_frames[side], event);
        if (!slow)
            return;
        const Event& refusal = *slow->refusal.event;
        Change& change = addChange(lossOrGain(ChangeKind::CallAdded, opposite(side)), side, event, otherBci);
        change.events[side] = slow->refusal;
        change.callee = log(side).name(slow->call.event->call()->callee);
        change.subject = refusal.cause == Cause::HandleNotConstant ? "a method handle" : change.callee->brief();
        change.reason = refusal.kind == EventKind::VirtualCall ? "virtual call" : log(side).text(refusal.reason);
        change.state[side] = annotate(log(side), slow->refusal).text();
        if (slow->call.event != &event) {
            const Site site = slow->call.site();
            change.state[side] +=
                fmt::format(" (in inlined code, at {})", log(side).name(site.method).placeAt(site.bci));
        }
        change.state[opposite(side)] = "no such call was compiled";
        change.count = slow->count;
        change.weight = CallWeight * static_cast<double>(change.count);
    }

    void addCallees(int side, const Event& inlining, FrameRef other)
    {
        Both<FrameRef> frames{other, other};
        frames[side] = {m_frames[side].compilation, inlining.call()->inlined};
        if (frames[Old].frame != FrameId::None && frames[New].frame != FrameId::None)
            m_result.callees.push_back(frames);
    }

    // C1 logs no counts.
    std::int64_t countNear(int side, const Event* event) const
    {
        const Compilation& compilation = log(side).compilation(m_frames[side].compilation);
        return event && compilation.compilerTraits().logsProfiles ? countOf(view(side, *event))
                                                                  : compilation.invocations;
    }

    Change& addChange(ChangeKind kind, int side, const Event& event, std::optional<int> otherBci)
    {
        Change& change = m_result.changes.emplace_back();
        change.kind = kind;
        change.method = log(New).name(log(New).frame(m_frames[New]).method);
        change.frames = {m_frames[Old], m_frames[New]};
        change.events[side] = view(side, event);
        change.bci[side] = event.bci;
        change.bci[opposite(side)] = otherBci;
        change.state[side] = annotate(log(side), view(side, event)).text();
        return change;
    }

    void addCallChange(ChangeKind loss, int side, const Event& event, const Event& instead)
    {
        const int other = opposite(side);
        Change& change = addChange(lossOrGain(loss, side), side, event, instead.bci);
        change.callee = log(side).name(event.call()->callee);
        change.subject = change.callee->brief();
        change.events[other] = view(other, instead);
        change.state[other] = annotate(log(other), view(other, instead)).text();
        if (instead.kind == EventKind::InlineFail || instead.kind == EventKind::VirtualCall)
            change.reason = instead.kind == EventKind::InlineFail ? log(other).text(instead.reason) : "virtual call";
        change.count = std::max(countNear(side, &event), countNear(other, &instead));
        const bool isEdited =
            withoutParameters(key(side, event)) == withoutParameters(key(other, instead))
            && (event.call()->calleeBytes != instead.call()->calleeBytes
                || hasOtherBytecode(m_runs, paired(side, event.call()->callee, instead.call()->callee)));
        change.weight = CallWeight * static_cast<double>(change.count) * (isEdited ? EditedCalleeFactor : 1);
    }

    // The log is silent about an allocation or a lock that stays, and also about one that was not compiled. So the
    // other side must have compiled the next call or branch, by the same ways.
    bool isCompiledByOther(int side, const Event& elimination, const Event* next) const
    {
        const int other = opposite(side);
        const auto nextBci = next ? m_sites.counterpart(side, next->bci) : std::nullopt;
        const bool hasNext = nextBci && (next->call() ? hasCall(other, *nextBci) : !at(other, *nextBci).empty());
        if (elimination.bci == EntryBci
            || (hasNext && next->call() && log(side).name(next->call()->callee).name == "<init>"))
            return true;
        if (next ? !hasNext : !m_sites.counterpart(side, elimination.bci))
            return false;
        return !firstOf(m_runs[side]->eventsIn(m_frames[side]), [&](const Event& each) {
            const auto* branch = std::get_if<BranchDetail>(&each.detail);
            const auto bci = branch && each.bci < elimination.bci ? m_sites.counterpart(side, each.bci) : std::nullopt;
            return bci && !firstOf(at(other, *bci), [&](const Event& twin) {
                       const auto* ways = std::get_if<BranchDetail>(&twin.detail);
                       return ways && (ways->taken > 0 || branch->taken == 0)
                              && (ways->notTaken > 0 || branch->notTaken == 0);
                   });
        });
    }

    void compareElimination(int side, const Event& event)
    {
        const int other = opposite(side);
        if (log(other).format().isText())
            return;
        const auto otherBci = m_sites.counterpart(side, event.bci);
        const bool isLock = event.kind == EventKind::EliminatedLock;
        const Events others = m_runs[other]->eventsIn(m_frames[other]);
        if ((!otherBci && m_sites.isFromClassFiles()) || firstOf(others, [&](const Event& each) {
                return isElimination(each) && (each.kind == EventKind::EliminatedLock) == isLock
                       && m_sites.mayBeSame(side, event.bci, each.bci);
            }))
            return;
        const Event* next = firstOf(m_runs[side]->eventsIn(m_frames[side]), [&](const Event& each) {
            return each.bci >= event.bci && (isCompiledCall(each) || each.kind == EventKind::Branch);
        });
        const bool isBox = event.kind == EventKind::EliminatedBoxing;
        if (isBox ? !otherBci || !hasCall(other, *otherBci) : !isCompiledByOther(side, event, next))
            return;
        Change& change = addChange(lossOrGain(ChangeKind::EliminationLost, side), side, event, otherBci);
        if (const auto* allocation = std::get_if<AllocationDetail>(&event.detail))
            change.subject = log(side).plainClassName(allocation->className);
        else
            change.subject = isLock ? "a lock" : "StringBuilder";
        change.state[other] = "no elimination is logged";
        change.count = countNear(side, next);
        change.weight = EliminationWeight * static_cast<double>(change.count);
    }

    const Both<RunDecisions*>& m_runs;
    Both<FrameRef> m_frames;
    const SiteMap& m_sites;
    Both<NewSlowCalls>& m_slowCalls;
    FrameComparison m_result;
};

} // namespace

FrameComparison compareFrames(const Both<RunDecisions*>& runs, Both<FrameRef> frames, const SiteMap& sites,
                              Both<NewSlowCalls>& slowCalls)
{
    return Comparer(runs, frames, sites, slowCalls).compare();
}

} // namespace jitlens
