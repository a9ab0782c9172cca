#include "parsers/log/renumbering.h"

namespace jitlens {
namespace {

// One overload for each type that holds ids.
class Renumbering
{
public:
    Renumbering(const Symbols& from, Symbols& to)
    {
        m_strings.reserve(from.strings().size());
        for (const auto text : from.strings())
            m_strings.push_back(to.intern(text));
        m_methods.reserve(from.methods().size());
        for (Method method : from.methods()) {
            all(method.holder, method.name, method.descriptor);
            m_methods.push_back(to.intern(method));
        }
    }

    template <typename... Parts>
    void all(Parts&... parts)
    {
        (apply(parts), ...);
    }

private:
    template <typename Item>
    void apply(std::vector<Item>& items)
    {
        for (Item& item : items)
            apply(item);
    }

    template <typename... Alternatives>
    void apply(std::variant<Alternatives...>& variant)
    {
        std::visit([&](auto& alternative) { apply(alternative); }, variant);
    }

    void apply(StringId& id) { id = m_strings[toIndex(id)]; }
    void apply(MethodId& id) { id = id == MethodId::None ? id : m_methods[toIndex(id)]; }

    void apply(Frame& frame) { all(frame.method); }
    void apply(LoggedInstruction& instruction) { all(instruction.callee); }
    void apply(Event& event) { all(event.reason, event.detail); }
    void apply(CallDetail& call) { all(call.callee); }
    void apply(TrapDetail& trap) { all(trap.action, trap.className); }
    void apply(AllocationDetail& allocation) { all(allocation.className); }
    void apply(ReceiverProfile& profile)
    {
        all(profile.guard, profile.receivers[0].className, profile.receivers[1].className);
    }
    void apply(Compilation& compilation)
    {
        all(compilation.method, compilation.failure, compilation.retireReason, compilation.guestName);
    }
    void apply(ClassOrigin& origin) { all(origin.className, origin.location); }

    void apply(Phase& phase) { all(phase.name); }
    void apply(BrokenDependency& dependency) { all(dependency.type, dependency.assumption, dependency.witness); }
    void apply(Assumption& assumption) { all(assumption.className, assumption.method); }
    void apply(GivenUp& givenUp) { all(givenUp.method, givenUp.reason); }

    void apply(Fact::ThreadStart& fact) { all(fact.thread.name); }
    void apply(Fact::ThreadFile& fact) { all(fact.path); }
    void apply(Fact::Queued& fact) { all(fact.compilation); }
    void apply(Fact::Installed& fact) { all(fact.compilation); }
    void apply(Fact::Task& fact) { all(fact.compilation); }
    void apply(Fact::Printed& fact) { all(fact.compilation); }
    void apply(Fact::Retired& fact) { all(fact.reason); }
    void apply(Fact::FiredTrap& fact) { all(fact.compilation, fact.deopt.event, fact.deopt.frames); }
    void apply(Fact::ForcedDeopt& fact) { all(fact.deopt.event, fact.deopt.frames); }

    // Named one by one, so that a new type with ids cannot slip through.
    template <typename Type, typename... Types>
    static constexpr bool IsOneOf = (std::is_same_v<Type, Types> || ...);
    template <typename Type>
        requires IsOneOf<Type, std::monostate, BranchDetail, ThrowDetail, ConcatDetail, LoopDetail, WarningDetail,
                         Fact::PrintedVerdict, Fact::LogStart, Fact::Header, Fact::Writer, CodeCacheEvent,
                         Fact::CodeStart, Fact::RuntimeEventsDone, Fact::LogDone, Fact::Damage>
    void apply(Type& /*holdsNoIds*/)
    {
    }

    std::vector<StringId> m_strings;
    std::vector<MethodId> m_methods;
};

} // namespace

void renumber(Batch& batch, Symbols& logSymbols)
{
    auto& [frames, events, instructions, profiles, phases, assumptions] = batch.decisions;
    Renumbering(batch.symbols, logSymbols)
        .all(batch.facts, frames, events, instructions, profiles, phases, assumptions);
}

} // namespace jitlens
