#include "model/loops/machine_step.h"

#include "model/assembly/instruction_text.h"
#include "model/assembly/x86_operands.h"

namespace jitlens {
namespace {

// What a register or a stack slot held at the loop's head, plus a constant. The origin is empty for anything else.
struct Shifted
{
    std::string origin;
    std::int64_t offset = 0;

    bool operator==(const Shifted&) const = default;
};

class Registers
{
public:
    Shifted at(const std::string& location) const
    {
        const auto found = m_changed.find(location);
        return found == m_changed.end() ? Shifted{location} : found->second;
    }

    Shifted of(const X86Operand& operand) const { return at(locationOf(operand)); }

    void execute(const MachineInstruction& instruction, const std::vector<X86Operand>& operands)
    {
        const auto mnemonic = baseMnemonic(instruction);
        const auto isOneOf = [&](std::initializer_list<std::string_view> starts) {
            return std::ranges::any_of(starts, [&](std::string_view start) { return mnemonic.starts_with(start); });
        };
        if (instruction.flow == Flow::Call || isOneOf({"idiv", "div", "mul", "cdq", "cqo", "cltd", "cqto"}))
            m_changed["ax"] = m_changed["dx"] = {};
        if (operands.empty() || instruction.flow != Flow::Next || isOneOf({"cmp", "test", "push", "nop", "prefetch"})
            || mnemonic.find("comis") != std::string_view::npos || (operands.size() == 1 && isOneOf({"idiv", "div"})))
            return;
        const X86Operand& last = operands.back();
        Shifted value;
        if (isOneOf({"inc", "dec"}))
            value = plus(of(last), mnemonic.starts_with("inc") ? 1 : -1);
        else if (isOneOf({"add", "sub"}) && last.kind == X86Operand::Kind::Immediate)
            value = plus(of(operands[0]), mnemonic.starts_with("add") ? last.number : -last.number);
        else if (isOneOf({"lea"}) && !last.hasIndex)
            value = plus(at(last.base), last.number);
        else if (isOneOf({"mov", "vmov"}))
            value = of(last);
        if (const auto target = locationOf(operands[0]); !target.empty())
            m_changed[target] = value;
    }

    void merge(const Registers& other)
    {
        for (const auto& [location, value] : other.m_changed)
            m_changed.try_emplace(location, Shifted{location});
        for (auto& [location, value] : m_changed) {
            if (other.at(location) != value)
                value = {};
        }
    }

private:
    static std::string locationOf(const X86Operand& operand)
    {
        if (operand.isStackSlot())
            return std::to_string(operand.number);
        return operand.kind == X86Operand::Kind::Register ? operand.base : "";
    }

    static Shifted plus(Shifted value, std::int64_t amount)
    {
        value.offset += value.origin.empty() ? 0 : amount;
        return value;
    }

    std::map<std::string, Shifted> m_changed;
};

struct PassState
{
    Registers registers;
    // What the flags are of.
    std::vector<Shifted> compared;
};

void executeInPass(const MachineInstruction& instruction, PassState& state)
{
    const auto operands = x86OperandsOf(instruction);
    state.registers.execute(instruction, operands);
    for (const char* setsFlags : {"cmp", "test", "inc", "dec", "add", "sub"}) {
        if (!instruction.mnemonic.starts_with(setsFlags))
            continue;
        state.compared.clear();
        for (const X86Operand& operand : operands)
            state.compared.push_back(state.registers.of(operand));
    }
}

} // namespace

std::optional<std::int64_t> stepOf(const MachineLoops& loops, const MachineLoop& loop)
{
    std::vector<int> order = loop.body;
    std::ranges::sort(order, {}, [&](int node) { return loops.rankOf(node); });
    std::map<int, PassState> arrivals{{loop.head, {}}};
    std::vector<Shifted> tested;
    for (const int node : order) {
        auto arrived = arrivals.extract(node);
        if (!arrived)
            continue;
        PassState& state = arrived.mapped();
        const MachineInstruction& instruction = loops.machine().instructions[node];
        executeInPass(instruction, state);
        for (const int next : loops.graph().successors(node)) {
            if (!loop.holds(next)) {
                if (instruction.trapIndex == Unknown)
                    tested.insert(tested.end(), state.compared.begin(), state.compared.end());
            } else if (const auto [known, isNew] = arrivals.try_emplace(next, state); !isNew) {
                known->second.registers.merge(state.registers);
            }
        }
    }
    // An unrolled loop tests its counter last.
    std::ranges::reverse(tested);
    for (const Shifted& each : tested) {
        const Shifted atEnd = arrivals[loop.head].registers.at(each.origin);
        if (!each.origin.empty() && atEnd.origin == each.origin && atEnd.offset != 0)
            return std::abs(atEnd.offset);
    }
    return std::nullopt;
}

} // namespace jitlens
