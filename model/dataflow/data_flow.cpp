#include "model/dataflow/data_flow.h"

#include "model/bytecode/opcodes.h"
#include "model/dataflow/frame_parser.h"

#include <numeric>
#include <utility>

namespace jitlens {
namespace {

std::optional<std::int64_t> foldedInts(std::string_view mnemonic, std::int64_t left, std::int64_t right)
{
    if (mnemonic == "iadd")
        return static_cast<std::int32_t>(left + right);
    if (mnemonic == "isub")
        return static_cast<std::int32_t>(left - right);
    if (mnemonic == "imul")
        return static_cast<std::int32_t>(static_cast<std::uint64_t>(left) * static_cast<std::uint64_t>(right));
    if (mnemonic == "iand")
        return left & right;
    return std::nullopt;
}

bool onlyGivesValue(Operation::Kind kind)
{
    using enum Operation::Kind;
    return kind <= Comparison || kind == LoadStatic;
}

} // namespace

std::string_view Operation::mnemonic() const
{
    const OpcodeInfo* info = opcodeInfo(opcode);
    return info ? info->mnemonic : "";
}

DataFlow::DataFlow(const InlinedCode& code)
    : m_code(code)
    , m_operations(parseOperations(code))
{
    removeTrivialPhis();
    foldConstants();
    markLive();
}

// A loop's head gets a phi for every variable, before it is known which of them the loop changes.
void DataFlow::removeTrivialPhis()
{
    std::vector<std::size_t> standsFor(m_operations.size());
    std::iota(standsFor.begin(), standsFor.end(), 0);
    const auto resolved = [&](OperationId id) {
        std::size_t index = toIndex(id);
        while (standsFor[index] != index)
            index = standsFor[index] = standsFor[standsFor[index]];
        return toId<OperationId>(index);
    };
    for (bool hasChanged = true; std::exchange(hasChanged, false);) {
        for (std::size_t i = 0; i < m_operations.size(); ++i) {
            if (m_operations[i].kind != Operation::Kind::Phi || standsFor[i] != i)
                continue;
            std::vector<OperationId> others;
            for (const OperationId input : m_operations[i].inputs) {
                const OperationId value = resolved(input);
                if (toIndex(value) != i && (others.empty() || others.front() != value))
                    others.push_back(value);
            }
            if (others.size() == 1) {
                standsFor[i] = toIndex(others.front());
                hasChanged = true;
            }
        }
    }
    for (Operation& operation : m_operations)
        std::ranges::transform(operation.inputs, operation.inputs.begin(), resolved);
}

void DataFlow::foldConstants()
{
    using enum Operation::Kind;
    for (Operation& each : m_operations) {
        if (each.kind == Length) {
            if (const Operation& array = (*this)[each.inputs[0]]; array.kind == Allocation && !array.inputs.empty())
                each.constant = (*this)[array.inputs[0]].constant;
        } else if (each.kind == Arithmetic && each.inputs.size() == 2) {
            const auto left = (*this)[each.inputs[0]].constant;
            const auto right = (*this)[each.inputs[1]].constant;
            if (left && right)
                each.constant = foldedInts(each.mnemonic(), *left, *right);
        }
    }
}

void DataFlow::markLive()
{
    std::vector<OperationId> pending;
    for (const Operation& each : m_operations) {
        if (!onlyGivesValue(each.kind))
            pending.push_back(idOf(each));
    }
    while (!pending.empty()) {
        Operation& next = m_operations[toIndex(pending.back())];
        pending.pop_back();
        if (!std::exchange(next.isLive, true))
            pending.insert(pending.end(), next.inputs.begin(), next.inputs.end());
    }
}

} // namespace jitlens
