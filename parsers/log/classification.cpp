#include "parsers/log/classification.h"

#include "model/text/wording.h"

#include <algorithm>

namespace jitlens {
namespace {

struct KnownReason
{
    std::string_view pattern; // with * for any text
    Cause cause;
};

// The first that matches counts.
constexpr KnownReason KnownReasons[]{
    {"hot method too big", Cause::HotCalleeTooBig},
    {"already compiled into a big method", Cause::CalleeAlreadyBig},
    {"inlining too deep", Cause::InliningTooDeep},
    {"size > DesiredMethodLimit", Cause::InliningBudgetSpent},
    {"NodeCountInliningCutoff", Cause::InliningBudgetSpent},
    {"live nodes > LiveNodeCountInliningCutoff", Cause::LateInliningBudgetSpent},
    {"call site not reached", Cause::CallNeverRan},
    {"never executed", Cause::CallNeverRan},
    {"virtual call", Cause::NoDominantReceiver},
    {"receiver not constant", Cause::HandleNotConstant},
    {"member_name not constant", Cause::HandleNotConstant},
    {"unloaded signature classes", Cause::SignatureNotLoaded},
    {"callee's monitors do not match", Cause::UnbalancedMonitors},
    {"not compilable (unbalanced monitors)", Cause::UnbalancedMonitors},
    {"too big", Cause::CallTooCold},
    {"too cold to inline", Cause::CallTooCold},
    {"low call site frequency", Cause::CallTooCold},
    {"executed < MinInliningThreshold times", Cause::CallTooCold},
    {"already compiled into a medium method", Cause::ColdCalleeAlreadyCompiled},
    {"recursive inlining is too deep", Cause::RecursionTooDeep},
    {"disallowed by Compile*", Cause::InliningForbidden},
    {"method holder not initialized", Cause::CalleeNotInitialised},
    {"callee's klass not * yet", Cause::CalleeNotInitialised},

    {"null_check", Cause::NullCheck},
    {"range_check", Cause::RangeCheck},
    {"div0_check", Cause::DivisionByZero},
    {"array_check", Cause::ArrayStoreCheck},
    {"class_check", Cause::ClassCheck},
    {"speculate_class_check", Cause::SpeculatedClass},
    {"bimorphic*", Cause::ThirdReceiver},
    {"unstable_if", Cause::UntakenBranch},
    {"unstable_fused_if", Cause::UntakenFusedBranch},
    {"unreached", Cause::UnreachedCode},
    {"unloaded", Cause::UnloadedClass},
    {"uninitialized", Cause::UninitialisedClass},
    {"null_assert*", Cause::ValueOfUnloadedClass},
    {"intrinsic*", Cause::IntrinsicOperand},
    {"tenured", Cause::CodeAging},
};

constexpr std::string_view TemporaryFailures[]{
    "stale task", "concurrent class loading", "dependenc", "jvmti", "code cache",
    "codecache",  "compilation is disabled",  "redefined"};

Cause causeOf(std::string_view reason)
{
    const auto* known =
        std::ranges::find_if(KnownReasons, [&](const KnownReason& each) { return matchesGlob(each.pattern, reason); });
    return known == std::end(KnownReasons) ? Cause::Other : known->cause;
}

TrapEffect effectOfAction(std::string_view action)
{
    if (action == "none")
        return TrapEffect::KeepsCode;
    if (action == "reinterpret" || action == "make_not_compilable")
        return TrapEffect::Retires;
    return action == "make_not_entrant" ? TrapEffect::RetiresWithoutProfiling : TrapEffect::Other;
}

FailureCause causeOfFailure(std::string_view failure)
{
    if (failure == "stale task")
        return FailureCause::StaleTask;
    const auto words = lowerCase(std::string(failure));
    const auto isInWords = [&](std::string_view part) { return words.find(part) != std::string::npos; };
    return std::ranges::any_of(TemporaryFailures, isInWords) ? FailureCause::Temporary : FailureCause::Other;
}

void setCause(Event& event, Cause cause, std::span<const std::string_view> strings)
{
    // An intrinsic's verdict has the same word as its trap.
    event.cause = event.kind == EventKind::Intrinsic ? Cause::Other : cause;
    if (auto* trap = std::get_if<TrapDetail>(&event.detail))
        trap->effect = effectOfAction(strings[toIndex(trap->action)]);
}

class Classifier
{
public:
    explicit Classifier(const Symbols& symbols)
        : m_strings(symbols.strings())
        , m_causes(m_strings.size())
    {
    }

    void classify(Event& event)
    {
        std::optional<Cause>& cause = m_causes[toIndex(event.reason)];
        if (!cause)
            cause = causeOf(text(event.reason));
        setCause(event, *cause, m_strings);
    }

    void classify(Compilation& compilation) const
    {
        if (compilation.failure != StringId::Empty)
            compilation.failureCause = causeOfFailure(text(compilation.failure));
    }

    void classify(GivenUp& givenUp) const
    {
        const auto reason = text(givenUp.reason);
        givenUp.isExcluded = reason.starts_with("excluded");
        if (reason.ends_with("PerMethodRecompilationCutoff"))
            givenUp.cutoff = Cutoff::PerMethod;
        else if (reason.ends_with("PerBytecodeRecompilationCutoff"))
            givenUp.cutoff = Cutoff::PerBytecode;
    }

    void classify(Fact::Any& fact)
    {
        if (auto* task = std::get_if<Fact::Task>(&fact))
            classify(task->compilation);
        else if (auto* printed = std::get_if<Fact::Printed>(&fact))
            classify(printed->compilation);
        else if (auto* trap = std::get_if<Fact::FiredTrap>(&fact))
            classify(trap->deopt.event);
        else if (auto* givenUp = std::get_if<GivenUp>(&fact))
            classify(*givenUp);
    }

private:
    std::string_view text(StringId id) const { return m_strings[toIndex(id)]; }

    std::span<const std::string_view> m_strings;
    std::vector<std::optional<Cause>> m_causes; // by StringId
};

} // namespace

Assumption::Kind kindOfDependency(std::string_view type)
{
    using enum Assumption::Kind;
    if (type == "leaf_type")
        return NoSubclass;
    if (type.starts_with("unique_concrete_method"))
        return OneImplementation;
    if (type == "unique_implementor" || type == "abstract_with_unique_concrete_subtype")
        return OneConcreteSubtype;
    if (type == "no_finalizable_subclasses")
        return NoFinalizer;
    return type == "call_site_target_value" ? CallSiteTarget : Other;
}

void classifyEvents(std::span<Event> events, const Symbols& symbols)
{
    std::map<StringId, Cause> causes;
    for (Event& event : events) {
        const auto [cause, isNew] = causes.try_emplace(event.reason);
        if (isNew)
            cause->second = causeOf(symbols.strings()[toIndex(event.reason)]);
        setCause(event, cause->second, symbols.strings());
    }
}

void classifyReasons(Batch& batch)
{
    Classifier classifier(batch.symbols);
    for (Event& event : batch.decisions.events)
        classifier.classify(event);
    for (Fact::Any& fact : batch.facts)
        classifier.classify(fact);
}

} // namespace jitlens
