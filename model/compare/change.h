#pragma once

#include "model/compare/alignment.h"
#include "model/log/owner.h"
#include "model/table/table.h"

namespace jitlens {

// Each loss is followed by its gain.
enum class ChangeKind : std::uint8_t {
    InlineLost,
    InlineGained,
    IntrinsicLost,
    IntrinsicGained,
    EliminationLost,
    EliminationGained,
    CallAdded,
    CallRemoved,
    VectorisationLost,
    VectorisationGained,
    AllocationAdded,
    AllocationRemoved,
    DeoptNew,
    DeoptGone,
    TierLost,
    TierGained,
    CodeGrew,
    CodeShrank,
};

constexpr std::array<std::string_view, 18> ChangeNames{
    "inline_lost",        "inline_gained",      "intrinsic_lost", "intrinsic_gained",   "elimination_lost",
    "elimination_gained", "call_added",         "call_removed",   "vectorisation_lost", "vectorisation_gained",
    "allocation_added",   "allocation_removed", "deopt_new",      "deopt_gone",         "tier_lost",
    "tier_gained",        "code_grew",          "code_shrank"};

enum class Effect : std::uint8_t { Worse, Better, Neither };
constexpr std::array<std::string_view, 3> EffectNames{"regression", "improvement", "neutral"};

// The loss if the old run is the one that is better off, else the gain.
constexpr ChangeKind lossOrGain(ChangeKind loss, int betterSide)
{
    return toId<ChangeKind>(toIndex(loss) + betterSide);
}

constexpr Effect effectOf(ChangeKind kind)
{
    return kind >= ChangeKind::CodeGrew ? Effect::Neither : toId<Effect>(toIndex(kind) % 2);
}

template <typename Value>
Both<Value> paired(int side, const Value& own, const Value& other)
{
    return side == Old ? Both<Value>{own, other} : Both<Value>{other, own};
}

using FramePair = Both<std::optional<FrameRef>>;

// Why a change is no news: two runs of the same code can differ so.
enum class SetApart : std::uint8_t {
    No,
    CalleeCompiledFirst,
    InliningBudget,
    OtherRoot,
    ColdSite,
    ClassNotReady,
    ReceiverCounts,
    OsrProfile,
    FollowsInlining,
    WarmUpTrap,
    TierNotReached,
    OtherBaseline,
};

struct SetApartReason
{
    std::string_view name; // for JSON
    std::string_view text;
};

// In the order of SetApart.
constexpr SetApartReason SetApartReasons[]{
    {"", ""},
    {"callee_compiled_first", "one run had compiled the callee first, into code too big to inline"},
    {"inlining_budget", "one compilation had spent its inlining budget on other calls"},
    {"other_root", "the method was inlined into another caller, or at another depth"},
    {"cold_site", "the call's count was low when one run compiled it"},
    {"class_not_ready", "a class was not yet loaded or initialised when one run compiled the call"},
    {"receiver_counts", "the receivers' counts were read at another moment"},
    {"osr_profile", "one run compiled a running loop, from an earlier profile"},
    {"follows_inlining", "it follows from what else was inlined"},
    {"warm_up_trap", "the trap fired only a few times, as traps do while code warms up"},
    {"tier_not_reached", "one run ended before the method's counts took it to C2"},
    {"other_baseline", "another baseline does not differ so"}};

// The samples in a change's code and in all that it calls.
struct ChangeCost
{
    Both<std::int64_t> samples{};
    // Of the Java threads.
    Both<std::int64_t> base{};
    // The samples are those of the whole method, and not of one call.
    bool isOfMethod = false;
    // Chance is unlikely to explain the difference.
    bool isClear = false;

    double share(int side) const;
    double shareChange() const { return share(New) - share(Old); }
    // "31 → 170 samples (4% → 19%)"; empty if neither run has any.
    std::string text() const;
};

struct Change
{
    ChangeKind kind{};
    // As the new run names it, if it has it.
    MethodName method;
    // Absent for a change of the whole method, and where an edit leaves the instruction uncertain.
    Both<std::optional<int>> bci;
    std::optional<MethodName> callee;
    // The callee, the allocated class or the trap, for people.
    std::string subject;
    // The JVM's words for a refusal, a trap or a failure.
    std::string reason;
    Both<std::string> state;
    // The profile's calls, or a trap's firings.
    std::int64_t count = 0;
    // Of the places into which the site was compiled in both runs, and of those where it changed. 0 for a method.
    int comparedCopies = 0;
    int changedCopies = 0;
    double weight = 0;
    // Where it shows best.
    FramePair frames;
    // The decisions or the fired trap, as far as each log has one.
    Both<std::optional<EventView>> events;
    // Of the method or the callee, whichever is nearer to the user.
    Owner owner = Owner::App;
    SetApart setApart = SetApart::No;
    // Only if both runs have samples.
    std::optional<ChangeCost> cost;

    bool isSetApart() const { return setApart != SetApart::No; }
    std::string_view whySetApart() const { return SetApartReasons[toIndex(setApart)].text; }
    // The same in comparisons of one run with several baselines.
    std::string key() const;
    bool isMine() const { return !isJdkClass(method.holder) || (callee && !isJdkClass(callee->holder)); }
    // "inline lost"
    std::string title() const;
    // "Reader.next() at bci 31 (was 24)"
    std::string place() const;
    // "inline lost: Parser.parse in Reader.next() at bci 31 (was 24) [hot method too big]"
    std::string headline() const;
    // "2 of 40"; empty unless only some changed.
    std::string copiesText() const;
    std::optional<Location> location(const JitLog& log, int side) const;
};

// The JDK, the command or a JVM flag. An empty value is absent from that run.
struct SettingChange
{
    std::string name;
    Both<std::string> value;
};

struct Diff
{
    // In the order of rankChanges.
    std::vector<Change> changes;
    std::vector<SettingChange> settings;
    std::int64_t comparedCalls = 0;
    // Calls that the other run did not compile in a comparable place, so that there is no decision to compare.
    Both<std::int64_t> unmatchedCalls{};
    // Only if both runs have samples.
    std::optional<Both<std::int64_t>> javaSamples;
    std::vector<std::string> notes;

    // Without those that are set apart.
    std::int64_t count(Effect effect) const;
    std::int64_t setApartCount() const;
    std::string summary() const;
};

// Regressions first, and last those that are set apart. Within an effect, clear changes of cost by their size; then
// the application's code, the libraries' and the JDK's, each by weight.
void rankChanges(std::vector<Change>& changes);

// Rows lead to the code of the given side.
Table tableOf(const Diff& diff, const std::shared_ptr<const JitLog>& log, int side, bool listsSetApart);

} // namespace jitlens
