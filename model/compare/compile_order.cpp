#include "model/compare/compile_order.h"

#include "model/compare/method_changes.h"
#include "model/compare/setting_changes.h"
#include "model/log/method_history.h"
#include "model/text/wording.h"

#include <algorithm>

namespace jitlens {
namespace {

bool waitsForCompilers(const VmInfo& vm)
{
    return !vm.argumentsAfter("-Xbatch").empty() || vm.flag("BackgroundCompilation") == "false";
}

bool isWithinFrame(const Compilation& compilation, FrameId frame, FrameId ancestor)
{
    while (frame != FrameId::None && frame != ancestor)
        frame = compilation.frame(frame).parent;
    return frame == ancestor;
}

// C2 inlines for a receiver that has 90% of the calls. A method that comes from tier 2 has no counts yet.
bool hasUnsettledReceivers(const EventView& call)
{
    constexpr double nearShare = 0.8;
    const ReceiverProfile* profile = call.profile();
    if (!profile || profile->calls <= 0 || profile->receivers[0].count <= 0)
        return call.compilation->compilerTraits().logsProfiles;
    const auto most = std::max(profile->receivers[0].count, profile->receivers[1].count);
    return most >= nearShare * static_cast<double>(profile->allCalls());
}

// The commands of a CompileCommand setting, but for those that leave alone what is compiled, and when.
std::set<std::string_view> commandsBeyondInlining(std::string_view flags)
{
    constexpr std::string_view option = "-XX:CompileCommand=";
    std::set<std::string_view> commands;
    while (flags.starts_with(option)) {
        flags.remove_prefix(option.size());
        const auto command = trimmed(flags.substr(0, flags.find(option)));
        if (!command.starts_with("inline") && !command.starts_with("dontinline") && command != "quiet")
            commands.insert(command);
        flags.remove_prefix(std::min(flags.find(option), flags.size()));
    }
    return commands;
}

bool onlyOrdersInlining(const SettingChange& setting)
{
    return setting.name == "CompileCommand"
           && commandsBeyondInlining(setting.value[Old]) == commandsBeyondInlining(setting.value[New]);
}

} // namespace

CompileOrder::CompileOrder(Comparison& comparison)
    : m_comparison(comparison)
    , m_settings(settingChanges(log(Old).vm(), log(New).vm()))
    , m_bothWait(waitsForCompilers(log(Old).vm()) && waitsForCompilers(log(New).vm()))
{
}

// Another JDK has other defaults.
bool CompileOrder::hasOtherFlag(std::initializer_list<std::string_view> nameParts) const
{
    return log(Old).vm().feature() != log(New).vm().feature()
           || std::ranges::any_of(m_settings, [&](const SettingChange& setting) {
                  const auto isInName = [&](std::string_view part) {
                      return setting.name.find(part) != std::string::npos;
                  };
                  return !setting.name.starts_with("-D") && !onlyOrdersInlining(setting)
                         && std::ranges::any_of(nameParts, isInName);
              });
}

bool CompileOrder::tiersMayDiffer() const
{
    return !m_bothWait && !hasOtherFlag({"Tier", "Compile", "CodeCache", "OnStackReplacement", "-Xint", "-Xcomp"});
}

// A command governs only the calls that it names, and the JVM gives it as their reason.
bool CompileOrder::isInlinedByNewCommand(const Change& change, int better) const
{
    const auto givesCommands = [](const SettingChange& each) {
        return each.name.starts_with("CompileCommand") || each.name == "CompilerDirectivesFile";
    };
    return log(better).text(change.events[better]->event->reason).starts_with("force inline by Compile")
           && std::ranges::any_of(m_settings, givesCommands);
}

bool CompileOrder::isEdited(int side, MethodId method)
{
    const MethodName name = log(side).name(method);
    if (isJdkClass(name.holder) || isGeneratedClass(name.holder))
        return false;
    const auto other = m_comparison.counterpart(side, method);
    if (!other)
        return m_comparison.runs()[opposite(side)]->lacks(name);
    return hasOtherBytecode(m_comparison.runs(), paired(side, method, *other));
}

bool CompileOrder::isEdited(int side, CompilationId compilation)
{
    const auto [known, isNew] = m_edited[side].try_emplace(compilation);
    if (isNew) {
        known->second =
            std::ranges::any_of(log(side).compilation(compilation).decisions.frames,
                                [&](const Frame& each) { return each.inlined && isEdited(side, each.method); })
            || isEdited(side, log(side).compilation(compilation).method);
    }
    return known->second;
}

bool CompileOrder::hasEditedCode(int side, MethodId method)
{
    const auto best = bestCompilation(log(side), method);
    return best ? isEdited(side, *best) : isEdited(side, method);
}

bool CompileOrder::hasOtherRoot(const Change& change) const
{
    const auto place = [&](int side) {
        const Compilation& root = log(side).compilation(change.frames[side]->compilation);
        return std::pair(m_comparison.runs()[side]->keys().of(root.method),
                         inlineDepth(root.decisions.frames, change.frames[side]->frame));
    };
    return place(Old) != place(New);
}

SetApart CompileOrder::judge(const Change& change)
{
    using enum ChangeKind;
    const int worse = effectOf(change.kind) == Effect::Better ? Old : New;
    switch (change.kind) {
    case InlineLost:
    case InlineGained:
        return judgeCall(change, worse);
    case EliminationLost:
    case EliminationGained:
        return judgeElimination(change, worse);
    case VectorisationLost:
    case VectorisationGained:
        return hasOtherFlag({"SuperWord", "Vector", "AVX", "SSE", "Loop", "RangeCheck"})
                   ? SetApart::No
                   : judgeElimination(change, worse);
    case DeoptNew:
    case DeoptGone:
        return !m_bothWait && change.count < RepeatedFirings ? SetApart::WarmUpTrap : SetApart::No;
    case TierLost:
    case TierGained:
        return change.reason.empty() && tiersMayDiffer() ? SetApart::TierNotReached : SetApart::No;
    case CodeGrew:
    case CodeShrank:
        return judgeSize(change);
    default:
        return SetApart::No;
    }
}

SetApart CompileOrder::judgeCall(const Change& change, int worse)
{
    const bool isVirtual = change.events[worse]->event->kind == EventKind::VirtualCall
                           || change.events[worse]->event->cause == Cause::NoDominantReceiver;
    const SetApart reason = isVirtual ? judgeVirtualCall(change, worse) : judgeRefusal(change, worse);
    if (reason != SetApart::No)
        m_callsLeft[worse].emplace(change.frames[worse]->compilation, change.frames[worse]->frame);
    return reason;
}

SetApart CompileOrder::judgeRefusal(const Change& change, int worse)
{
    if (isInlinedByNewCommand(change, opposite(worse)))
        return SetApart::No;
    const Event& refusal = *change.events[worse]->event;
    const MethodId callee = refusal.call()->callee;
    const CompilationId caller = change.frames[worse]->compilation;
    bool isOrder = false;
    SetApart reason = SetApart::No;
    switch (refusal.cause) {
    case Cause::CalleeAlreadyBig:
    case Cause::ColdCalleeAlreadyCompiled:
        reason = SetApart::CalleeCompiledFirst;
        isOrder = !hasOtherFlag({"InlineSmallCode"}) && !hasEditedCode(worse, callee);
        break;
    case Cause::InliningBudgetSpent:
    case Cause::LateInliningBudgetSpent:
        reason = SetApart::InliningBudget;
        isOrder = !hasOtherFlag({"InliningCutoff", "DesiredMethodLimit", "ClipInlining"}) && !isEdited(worse, caller)
                  && !isEdited(worse, callee);
        break;
    case Cause::InliningTooDeep:
    case Cause::RecursionTooDeep:
        reason = SetApart::OtherRoot;
        isOrder = !hasOtherFlag({"InlineLevel"}) && hasOtherRoot(change) && !isEdited(worse, caller);
        break;
    case Cause::CallTooCold:
        reason = SetApart::ColdSite;
        isOrder =
            !hasOtherFlag({"InlineSize", "InlineFrequency", "MinInlin", "InlineThrow"}) && !isEdited(worse, callee);
        break;
    case Cause::SignatureNotLoaded:
    case Cause::CalleeNotInitialised: {
        // The class must have come later: C2 compiled or inlined the callee after all.
        const auto isLater = [&](FrameRef copy) {
            const Compilation& code = log(worse).compilation(copy.compilation);
            return code.isTopTier() && (copy.frame == FrameId::Root || log(worse).frame(copy).inlined);
        };
        reason = SetApart::ClassNotReady;
        // An application can choose when it loads its own classes.
        const bool isChance = m_settings.empty() && std::ranges::any_of(log(worse).framesOf(callee), isLater);
        isOrder = !isEdited(worse, callee) && (change.owner != Owner::App || isChance);
        break;
    }
    default:
        break;
    }
    return isOrder ? reason : SetApart::No;
}

SetApart CompileOrder::judgeVirtualCall(const Change& change, int worse) const
{
    if (m_bothWait || hasOtherFlag({"TypeProfile", "Bimorphic", "Inline"}))
        return SetApart::No;
    const EventView& inlining = *change.events[opposite(worse)];
    // The JDK's methods have one profile for all their callers.
    if (hasUnsettledReceivers(*change.events[worse]) || change.owner == Owner::Jdk)
        return SetApart::ReceiverCounts;
    const bool isEarlier =
        inlining.compilation->kind == CompileKind::Osr && change.events[worse]->compilation->kind != CompileKind::Osr;
    return isEarlier ? SetApart::OsrProfile : SetApart::No;
}

SetApart CompileOrder::judgeElimination(const Change& change, int worse)
{
    const FrameRef own = *change.frames[worse];
    if (hasOtherFlag({"Escape", "Eliminate", "Inlin", "OptimizeStringConcat"}) || isEdited(worse, own.compilation))
        return SetApart::No;
    // The object can escape into a call above or below the frame that makes it.
    const Compilation& compilation = log(worse).compilation(own.compilation);
    for (auto [call, end] = m_callsLeft[worse].equal_range(own.compilation); call != end; ++call) {
        if (isWithinFrame(compilation, call->second, own.frame) || isWithinFrame(compilation, own.frame, call->second))
            return SetApart::FollowsInlining;
    }
    return !m_bothWait && hasOtherRoot(change) ? SetApart::OtherRoot : SetApart::No;
}

SetApart CompileOrder::judgeSize(const Change& change)
{
    const auto isEditedIn = [&](int side) {
        return change.frames[side] && isEdited(side, change.frames[side]->compilation);
    };
    const auto isJvmFlag = [](const SettingChange& each) {
        return each.name != "command" && !each.name.starts_with("-D");
    };
    const bool isOrder =
        !m_bothWait && std::ranges::none_of(m_settings, isJvmFlag) && !isEditedIn(Old) && !isEditedIn(New);
    return isOrder ? SetApart::FollowsInlining : SetApart::No;
}

} // namespace jitlens
