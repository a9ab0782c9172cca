#pragma once

#include "model/compare/alignment.h"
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
    DeoptNew,
    DeoptGone,
    TierLost,
    TierGained,
    CodeGrew,
    CodeShrank,
};

constexpr std::array<std::string_view, 14> ChangeNames{
    "inline_lost",        "inline_gained", "intrinsic_lost", "intrinsic_gained", "elimination_lost",
    "elimination_gained", "call_added",    "call_removed",   "deopt_new",        "deopt_gone",
    "tier_lost",          "tier_gained",   "code_grew",      "code_shrank"};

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

using FramePair = Both<std::optional<FrameRef>>;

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
    // Regressions first; within an effect the user's code, then by weight.
    std::vector<Change> changes;
    std::vector<SettingChange> settings;
    std::int64_t comparedCalls = 0;
    // Calls that the other run did not compile in a comparable place, so that there is no decision to compare.
    Both<std::int64_t> unmatchedCalls{};
    std::vector<std::string> notes;

    std::int64_t count(Effect effect) const;
    std::string summary() const;
};

// Rows lead to the code of the given side.
Table tableOf(const Diff& diff, const std::shared_ptr<const JitLog>& log, int side);

} // namespace jitlens
