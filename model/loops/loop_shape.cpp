#include "model/loops/loop_shape.h"

namespace jitlens {
namespace {

// Beyond it, products could overflow.
constexpr std::int64_t LargestFactor = std::int64_t{1} << 31;

std::optional<LinearValue> linearSum(LinearValue sum, const LinearValue& other, std::int64_t times)
{
    const auto addTo = [&](std::int64_t& number, std::int64_t more) {
        number += more * times;
        return std::abs(number) < LargestFactor;
    };
    bool fits = std::abs(times) < LargestFactor && addTo(sum.factor, other.factor) && addTo(sum.offset, other.offset);
    for (const auto& [value, count] : other.invariants)
        fits = fits && addTo(sum.invariants[value], count);
    std::erase_if(sum.invariants, [](const auto& each) { return each.second == 0; });
    return fits ? std::optional(std::move(sum)) : std::nullopt;
}

} // namespace

LoopShape::LoopShape(const DataFlow& flow, const LoopNest& nest, int loop)
    : m_flow(flow)
    , m_nest(nest)
    , m_loop(loop)
{
    using enum Operation::Kind;
    for (const Operation& each : flow.operations()) {
        if (each.site.frame == FrameId::None || !isInside(each))
            continue;
        m_isCompiled |= isAtHead(each) && std::ranges::any_of(each.bcis, [&](int from) {
                            return nest.holds(loop, InlinedSite{head().frame, from});
                        });
        if (!each.isLive)
            continue;
        m_operations.push_back(&each);
        m_hasCall |= each.kind == Call || each.kind == UnseenCallee;
        if (each.kind == StoreField || each.kind == StoreStatic)
            m_storedFields.insert(each.name);
        else if (each.kind == StoreElement)
            m_storedElements.insert(each.mnemonic().front());
    }
    for (const Operation* each : m_operations) {
        if (!keepsItsValue(*each))
            m_varying.insert(flow.idOf(*each));
    }
    findCounter();
}

bool LoopShape::isAtHead(const Operation& operation) const
{
    return operation.kind == Operation::Kind::Phi && operation.site == head() && !operation.bcis.empty();
}

bool LoopShape::keepsItsValue(const Operation& operation) const
{
    using enum Operation::Kind;
    const bool hasInvariantInputs = std::ranges::all_of(operation.inputs, [&](auto each) { return isInvariant(each); });
    switch (operation.kind) {
    case Phi:
    case Allocation:
    case Call:
    case UnseenCallee:
        return false;
    case LoadField:
    case LoadStatic:
        return hasInvariantInputs && !m_hasCall && !m_storedFields.contains(operation.name);
    case LoadElement:
        return hasInvariantInputs && !m_hasCall && !m_storedElements.contains(operation.mnemonic().front());
    default:
        return hasInvariantInputs;
    }
}

bool LoopShape::isInvariant(OperationId value) const
{
    return !m_varying.contains(value);
}

std::vector<const Operation*> LoopShape::carriedVariables() const
{
    std::vector<const Operation*> variables;
    std::ranges::copy_if(m_operations, std::back_inserter(variables), [&](const Operation* each) {
        return isAtHead(*each) && nextValueOf(*each) != m_flow.idOf(*each);
    });
    return variables;
}

OperationId LoopShape::nextValueOf(const Operation& variable) const
{
    std::set<OperationId> values;
    for (std::size_t i = 0; i < variable.bcis.size(); ++i) {
        if (m_nest.holds(m_loop, InlinedSite{head().frame, variable.bcis[i]}))
            values.insert(variable.inputs[i]);
    }
    return values.size() == 1 ? *values.begin() : OperationId::None;
}

std::optional<std::int64_t> LoopShape::strideOf(const Operation& variable) const
{
    const OperationId value = nextValueOf(variable);
    const auto next = value == OperationId::None ? std::nullopt : linearIn(&variable, value, 0);
    if (!next || next->factor != 1 || next->offset == 0 || !next->invariants.empty())
        return std::nullopt;
    return next->offset;
}

std::optional<LinearValue> LoopShape::linearIn(const Operation* variable, OperationId value, int depth) const
{
    constexpr int deepest = 12;
    const Operation& operation = m_flow[value];
    if (&operation == variable)
        return LinearValue{.factor = 1};
    if (operation.constant > -LargestFactor && operation.constant < LargestFactor)
        return LinearValue{.offset = operation.constant.value_or(0)};
    if (isInvariant(value))
        return LinearValue{.invariants = {{value, 1}}};
    const auto mnemonic = operation.mnemonic();
    const auto input = [&](int index) { return linearIn(variable, operation.inputs[index], depth + 1); };
    if (depth < deepest && (mnemonic == "i2l" || mnemonic == "l2i"))
        return input(0);
    if (depth == deepest || operation.kind != Operation::Kind::Arithmetic || operation.inputs.size() != 2
        || (mnemonic.front() != 'i' && mnemonic.front() != 'l'))
        return std::nullopt;
    const auto left = input(0);
    const auto right = left ? input(1) : std::nullopt;
    if (!right)
        return std::nullopt;
    const auto isConstant = [](const LinearValue& each) { return each.factor == 0 && each.invariants.empty(); };
    if (mnemonic.ends_with("add") || mnemonic.ends_with("sub"))
        return linearSum(*left, *right, mnemonic.ends_with("add") ? 1 : -1);
    if (mnemonic.ends_with("mul") && (isConstant(*left) || isConstant(*right)))
        return isConstant(*left) ? linearSum({}, *right, left->offset) : linearSum({}, *left, right->offset);
    if (mnemonic.ends_with("shl") && isConstant(*right))
        return linearSum({}, *left, std::int64_t{1} << (right->offset & 31));
    return std::nullopt;
}

bool LoopShape::dependsOn(OperationId value, const std::function<bool(const Operation&)>& isSource) const
{
    std::set<OperationId> seen;
    for (std::vector pending{value}; !pending.empty();) {
        const Operation& each = m_flow[pending.back()];
        const bool isNew = !isInvariant(pending.back()) && seen.insert(pending.back()).second;
        pending.pop_back();
        if (isNew && isSource(each))
            return true;
        if (isNew && !isAtHead(each))
            pending.insert(pending.end(), each.inputs.begin(), each.inputs.end());
    }
    return false;
}

bool LoopShape::leavesLoop(const Operation& branch) const
{
    if (branch.kind != Operation::Kind::Branch || branch.site.frame != head().frame)
        return false;
    const auto& instructions = m_flow.code().bodyOf(head().frame)->instructions;
    const Instruction* instruction = instructionAt(instructions, branch.site.bci);
    std::vector<int> sides = instruction->jumpTargets;
    if (instruction != &instructions.back())
        sides.push_back(std::next(instruction)->bci);
    return std::ranges::any_of(sides, [&](int bci) { return !m_nest.holds(m_loop, InlinedSite{head().frame, bci}); });
}

bool LoopShape::isTestOfInnerLoop(const Operation& branch) const
{
    const int inner = m_nest.innermostAt(branch.site);
    return inner != m_loop && std::ranges::any_of(branch.bcis, [&](int bci) {
               return !m_nest.holds(inner, InlinedSite{branch.site.frame, bci});
           });
}

void LoopShape::findCounter()
{
    for (const Operation* variable : carriedVariables()) {
        const auto stride = strideOf(*variable);
        for (const Operation* branch : stride ? m_operations : std::vector<const Operation*>()) {
            if (!leavesLoop(*branch))
                continue;
            const Operation& tested = m_flow[branch->inputs[0]];
            const auto& sides = tested.mnemonic() == "lcmp" ? tested.inputs : branch->inputs;
            std::int64_t factors = 0;
            for (const OperationId side : sides)
                factors += std::abs(linearIn(variable, side, 0).value_or(LinearValue{.factor = 2}).factor);
            if (factors == 1) {
                m_counter = variable;
                m_exitTest = branch;
                m_stride = *stride;
                return;
            }
        }
    }
}

} // namespace jitlens
