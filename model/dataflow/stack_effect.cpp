#include "model/dataflow/stack_effect.h"

#include "model/base/npos.h"
#include "model/bytecode/opcodes.h"

namespace jitlens {
namespace {

StackEffect effectOfCall(const Instruction& instruction)
{
    StackEffect effect{Operation::Kind::Call};
    if (instruction.opcode != Opcode::InvokeStatic && instruction.opcode != Opcode::InvokeDynamic)
        effect.operands.push_back(1);
    const std::string_view descriptor = instruction.callee->descriptor;
    std::size_t at = 1;
    for (; at < descriptor.size() && descriptor[at] != ')'; ++at) {
        effect.operands.push_back(slotsOf(descriptor[at]));
        at = std::min(descriptor.find_first_not_of('[', at), descriptor.size() - 1);
        if (descriptor[at] == 'L')
            at = std::min(descriptor.find(';', at), descriptor.size());
    }
    effect.resultSlots = at + 1 < descriptor.size() ? slotsOf(descriptor[at + 1]) : 0;
    return effect;
}

StackEffect effectOfField(const Instruction& instruction, std::string_view mnemonic)
{
    using enum Operation::Kind;
    const std::string& field = instruction.operands.exact;
    const int slots = field.ends_with(":J") || field.ends_with(":D") ? 2 : 1;
    if (mnemonic == "getstatic")
        return {LoadStatic, {}, slots};
    if (mnemonic == "putstatic")
        return {StoreStatic, {slots}};
    return mnemonic == "getfield" ? StackEffect{LoadField, {1}, slots} : StackEffect{StoreField, {1, slots}};
}

// Those whose mnemonic starts with a type's letter.
std::optional<StackEffect> effectOfTyped(std::string_view mnemonic)
{
    using enum Operation::Kind;
    const int slots = slotsOf(mnemonic.front());
    const auto rest = mnemonic.substr(1);
    const auto isOneOf = [&](std::initializer_list<std::string_view> words) {
        return std::ranges::count(words, rest) > 0;
    };
    if (rest.starts_with("const_") || rest == "ipush")
        return StackEffect{Constant, {}, slots};
    if (rest == "aload")
        return StackEffect{LoadElement, {1, 1}, slots};
    if (rest == "astore")
        return StackEffect{StoreElement, {1, 1, slots}};
    if (isOneOf({"add", "sub", "mul", "div", "rem", "and", "or", "xor"}))
        return StackEffect{Arithmetic, {slots, slots}, slots};
    if (isOneOf({"shl", "shr", "ushr"}))
        return StackEffect{Arithmetic, {slots, 1}, slots};
    if (rest == "neg")
        return StackEffect{Arithmetic, {slots}, slots};
    if (rest.starts_with('2'))
        return StackEffect{Conversion, {slots}, slotsOf(rest.back())};
    if (rest.starts_with("cmp"))
        return StackEffect{Comparison, {slots, slots}, 1};
    if (rest == "return")
        return StackEffect{Return, {slots}};
    return std::nullopt;
}

} // namespace

int slotsOf(char type)
{
    if (type == 'V')
        return 0;
    return std::string_view("JDld").find(type) == npos ? 1 : 2;
}

StackEffect stackEffectOf(const Instruction& instruction)
{
    using enum Operation::Kind;
    const OpcodeInfo& info = *opcodeInfo(instruction.opcode);
    const std::string_view mnemonic = info.mnemonic;
    if (instruction.callee)
        return effectOfCall(instruction);
    if (info.operands == Operands::Field)
        return effectOfField(instruction, mnemonic);
    if (instruction.opcode == Opcode::MultiANewArray) {
        const std::string& operands = instruction.operands.exact;
        return {Allocation, std::vector(std::stoul(operands.substr(operands.rfind(' '))), 1), 1};
    }
    if (instruction.allocates())
        return {Allocation, std::vector(allocatesArray(instruction.opcode) ? 1 : 0, 1), 1};
    if (mnemonic.starts_with("ldc"))
        return {Constant, {}, mnemonic == "ldc2_w" ? 2 : 1};
    if (mnemonic.starts_with("if") || mnemonic.ends_with("switch"))
        return {Branch, std::vector(mnemonic.starts_with("if_") ? 2 : 1, 1)};
    if (mnemonic.starts_with("monitor"))
        return {Lock, {1}};
    if (mnemonic.starts_with("jsr"))
        return {Opaque, {}, 1};
    if (mnemonic == "arraylength")
        return {Length, {1}, 1};
    if (mnemonic == "instanceof")
        return {Comparison, {1}, 1};
    if (mnemonic == "athrow")
        return {Throw, {1}};
    if (mnemonic == "return")
        return {Return};
    return effectOfTyped(mnemonic).value_or(StackEffect());
}

std::optional<std::pair<int, std::string_view>> shuffleOf(std::string_view mnemonic)
{
    static const std::map<std::string_view, std::pair<int, std::string_view>> shuffles{
        {"pop", {1, ""}},          {"pop2", {2, ""}},          {"dup", {1, "00"}},
        {"dup_x1", {2, "101"}},    {"dup_x2", {3, "2012"}},    {"dup2", {2, "0101"}},
        {"dup2_x1", {3, "12012"}}, {"dup2_x2", {4, "230123"}}, {"swap", {2, "10"}}};
    const auto found = shuffles.find(mnemonic);
    return found == shuffles.end() ? std::nullopt : std::optional(found->second);
}

} // namespace jitlens
