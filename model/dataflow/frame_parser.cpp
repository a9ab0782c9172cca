#include "model/dataflow/frame_parser.h"

#include "model/bytecode/opcodes.h"
#include "model/dataflow/stack_effect.h"
#include "model/flow/compiled_flow.h"

#include <charconv>
#include <utility>

namespace jitlens {
namespace {

// The first operation stands for all that is not known, and fills the second slot of a long or a double.
constexpr auto UnknownValue = OperationId{};

using Slots = std::vector<OperationId>;

struct FrameState
{
    std::map<int, OperationId> locals;
    Slots stack;
    int fromBci = EntryBci;
};

std::optional<std::int64_t> leadingNumber(std::string_view text, std::string_view mayFollow = ",L")
{
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool isWhole = end == text.data() + text.size() || mayFollow.find(*end) != std::string_view::npos;
    return error == std::errc() && isWhole ? std::optional(number) : std::nullopt;
}

std::optional<std::int64_t> constantOf(const Instruction& instruction, std::string_view mnemonic)
{
    if (mnemonic == "iconst_m1")
        return -1;
    if (mnemonic.starts_with("iconst_") || mnemonic.starts_with("lconst_"))
        return mnemonic.back() - '0';
    return leadingNumber(instruction.operands.exact);
}

// "count" of "acme.Reader::count:I". The class may be one that only inherits the field.
std::string fieldNameOf(const Instruction& instruction)
{
    const std::string& field = instruction.operands.exact;
    const auto start = field.find("::") + 2;
    return field.substr(start, field.find(':', start) - start);
}

bool isAllocatingIntrinsic(std::string_view id)
{
    constexpr std::array<std::string_view, 7> ids{
        "_allocateInstance", "_allocateUninitializedArray", "_clone", "_copyOf", "_copyOfRange", "_newArray",
        "_toBytesStringU"};
    return std::ranges::count(ids, id) > 0;
}

class FrameParser
{
public:
    FrameParser(const InlinedCode& code, FrameId frame, bool isCold, std::vector<Operation>& operations)
        : m_code(code)
        , m_frame(frame)
        , m_body(*code.bodyOf(frame))
        , m_pruning(code.eventsIn(frame))
        , m_isFrameCold(isCold)
        , m_operations(operations)
    {
    }

    // Gives what each of its returns gives.
    Slots parse(int entryBci, FrameState entry)
    {
        const Instruction* first = instructionAt(m_body.instructions, entryBci);
        if (!first)
            return {UnknownValue};
        const int start = static_cast<int>(first - m_body.instructions.data());
        const FlowGraph compiled = flowOf(false);
        std::vector<bool> hasRun(compiled.nodeCount());
        for (const int node : flowOf(true).postorder(start))
            hasRun[node] = !m_isFrameCold;
        auto order = compiled.postorder(start);
        std::ranges::reverse(order);
        m_rank.resize(compiled.nodeCount(), Unknown);
        for (int i = 0; i < std::ssize(order); ++i)
            m_rank[order[i]] = i;

        m_arrivals[start].push_back(std::move(entry));
        for (const int node : order) {
            m_instruction = &m_body.instructions[node];
            m_isCold = !hasRun[node];
            if (enter(node, compiled) && execute(compiled.successors(node)))
                leave(node, compiled.successors(node));
        }
        return std::move(m_returned);
    }

private:
    InlinedSite site() const { return {m_frame, m_instruction->bci}; }

    FlowGraph flowOf(bool onlyWhatRan) const
    {
        return bytecodeFlow(m_body.instructions, m_body.handlers, [&](const Instruction& from, EdgeKind kind) {
            // A failed check leaves compiled code by a trap, so only calls and throws lead to a handler.
            if (kind == EdgeKind::Exception && (onlyWhatRan || (!from.callee && from.opcode != Opcode::AThrow)))
                return false;
            return m_pruning.isCompiled(from, kind) && (!onlyWhatRan || m_pruning.mayHaveRun(from, kind));
        });
    }

    OperationId add(Operation operation)
    {
        operation.site = site();
        operation.isCold = m_isCold;
        if (operation.opcode == Unknown && operation.kind != Operation::Kind::Phi)
            operation.opcode = m_instruction->opcode;
        m_operations.push_back(std::move(operation));
        return toId<OperationId>(m_operations.size() - 1);
    }

    // Merges the states that have come so far. False if none has.
    bool enter(int node, const FlowGraph& flow)
    {
        auto arrived = m_arrivals.extract(node);
        if (!arrived)
            return false;
        auto& states = arrived.mapped();
        const bool isLoopHead =
            std::ranges::any_of(flow.predecessors(node), [&](int from) { return m_rank[from] >= m_rank[node]; });
        if (states.size() == 1 && !isLoopHead) {
            m_state = std::move(states.front());
            return true;
        }
        m_state = states.front();
        forEachSlot(m_state, [&](OperationId& value, const auto& sameSlotOf) {
            if (!isLoopHead && std::ranges::all_of(states, [&](auto& each) { return sameSlotOf(each) == value; }))
                return;
            value = add({Operation::Kind::Phi});
            for (const FrameState& each : states)
                addInput(value, sameSlotOf(each), each.fromBci);
        });
        if (isLoopHead)
            m_loopHeads[node] = m_state;
        return true;
    }

    template <typename Visit>
    static void forEachSlot(FrameState& state, const Visit& visit)
    {
        for (auto& [slot, value] : state.locals)
            visit(value, [slot = slot](const FrameState& other) { return localOf(other, slot); });
        for (std::size_t i = 0; i < state.stack.size(); ++i) {
            visit(state.stack[i],
                  [i](const FrameState& other) { return i < other.stack.size() ? other.stack[i] : UnknownValue; });
        }
    }

    static OperationId localOf(const FrameState& state, int slot)
    {
        const auto found = state.locals.find(slot);
        return found == state.locals.end() ? UnknownValue : found->second;
    }

    void addInput(OperationId phi, OperationId value, int fromBci)
    {
        m_operations[toIndex(phi)].inputs.push_back(value);
        m_operations[toIndex(phi)].bcis.push_back(fromBci);
    }

    void leave(int node, std::span<const int> successors)
    {
        m_state.fromBci = m_instruction->bci;
        for (const int next : successors) {
            FrameState state = successors.size() == 1 ? std::exchange(m_state, {}) : m_state;
            const int bci = m_body.instructions[next].bci;
            if (std::ranges::count(m_body.handlers, bci, &ExceptionHandler::handlerBci) > 0)
                state.stack = {UnknownValue};
            if (m_rank[next] > m_rank[node]) {
                m_arrivals[next].push_back(std::move(state));
            } else if (const auto head = m_loopHeads.find(next); head != m_loopHeads.end()) {
                forEachSlot(head->second, [&](OperationId phi, const auto& sameSlotOf) {
                    addInput(phi, sameSlotOf(state), state.fromBci);
                });
            }
        }
    }

    Slots popSlots(int count)
    {
        Slots& stack = m_state.stack;
        stack.insert(stack.begin(), std::max<std::ptrdiff_t>(count - std::ssize(stack), 0), UnknownValue);
        Slots slots(stack.end() - count, stack.end());
        stack.resize(stack.size() - count);
        return slots;
    }

    void push(OperationId value, int slots)
    {
        for (int i = 0; i < slots; ++i)
            m_state.stack.push_back(i == 0 ? value : UnknownValue);
    }

    void accessLocal(const OpcodeInfo& info)
    {
        using enum Operation::Kind;
        const std::string_view operands = m_instruction->operands.exact;
        const auto slot = static_cast<int>(leadingNumber(operands).value_or(info.mnemonic.back() - '0'));
        const int slots = slotsOf(info.mnemonic.front());
        if (info.operands == Operands::Increment) {
            const auto step =
                add({.kind = Constant, .constant = leadingNumber(operands.substr(operands.find(' ') + 1))});
            const auto sum =
                add({.kind = Arithmetic, .opcode = Opcode::IAdd, .inputs = {localOf(m_state, slot), step}});
            m_state.locals[slot] = sum;
        } else if (info.mnemonic.substr(1).starts_with("load")) {
            push(localOf(m_state, slot), slots);
        } else if (info.mnemonic.substr(1).starts_with("store")) {
            m_state.locals[slot] = popSlots(slots).front();
        }
    }

    // False if the compiled code does not go on from here.
    bool execute(std::span<const int> successors)
    {
        const OpcodeInfo& info = *opcodeInfo(m_instruction->opcode);
        if (info.operands >= Operands::Local && info.operands <= Operands::Increment) {
            accessLocal(info);
        } else if (const auto shuffle = shuffleOf(info.mnemonic)) {
            const Slots taken = popSlots(shuffle->first);
            for (const char index : shuffle->second)
                m_state.stack.push_back(taken[index - '0']);
        } else if (const StackEffect effect = stackEffectOf(*m_instruction); effect.kind) {
            return !m_pruning.isReplacedByTrap(*m_instruction) && operate(effect, successors);
        }
        return true;
    }

    bool operate(const StackEffect& effect, std::span<const int> successors)
    {
        using enum Operation::Kind;
        Operation operation{.kind = *effect.kind, .opcode = m_instruction->opcode};
        operation.inputs.resize(effect.operands.size());
        for (auto i = std::ssize(effect.operands) - 1; i >= 0; --i)
            operation.inputs[i] = popSlots(effect.operands[i]).at(0);
        if (operation.kind == Call)
            return call(effect, operation.inputs);
        if (operation.kind == Return && m_frame != FrameId::Root) {
            m_returned.push_back(operation.inputs.empty() ? UnknownValue : operation.inputs[0]);
            return false;
        }
        if (operation.kind == Constant)
            operation.constant = constantOf(*m_instruction, operation.mnemonic());
        else if (operation.kind == Allocation)
            operation.name = m_instruction->allocatedClass();
        else if (operation.kind >= LoadField && operation.kind <= StoreStatic)
            operation.name = fieldNameOf(*m_instruction);
        for (const int next : operation.kind == Branch ? successors : std::span<const int>())
            operation.bcis.push_back(m_body.instructions[next].bci);
        push(add(std::move(operation)), effect.resultSlots);
        return true;
    }

    bool call(const StackEffect& effect, const Slots& arguments)
    {
        // C2 logs each call that it comes to, so a constant condition has folded this way.
        if (!m_code.hasParsedCall(site()))
            return false;
        Slots results;
        if (const auto made = boxOrLambda(arguments))
            results.push_back(*made);
        else if (m_code.eventsAt(site()).empty())
            results.push_back(UnknownValue);
        else
            results = resultsOfCallees(effect, arguments);
        if (!results.empty())
            push(results.size() == 1 ? results[0] : add({.kind = Operation::Kind::Phi, .inputs = results}),
                 effect.resultSlots);
        return !results.empty();
    }

    // Empty if no callee returns.
    Slots resultsOfCallees(const StackEffect& effect, const Slots& arguments)
    {
        using enum Operation::Kind;
        Slots results;
        bool hasCallee = false;
        for (const FrameId callee : m_code.calleesOf(m_frame)) {
            if (m_code.callOf(callee) != site())
                continue;
            hasCallee = true;
            std::ranges::copy(parseCallee(callee, effect, arguments), std::back_inserter(results));
        }
        if (const Event* intrinsic = m_code.eventAt(site(), EventKind::Intrinsic)) {
            hasCallee = true;
            results.push_back(resultOfIntrinsic(*intrinsic, arguments));
        }
        for (const EventKind kind : {EventKind::VirtualCall, EventKind::InlineFail, EventKind::DirectCall}) {
            if (const Event* verdict = m_code.eventAt(site(), kind)) {
                results.push_back(add({.kind = Call, .inputs = arguments, .event = verdict}));
                return results;
            }
        }
        return hasCallee ? results : Slots{UnknownValue};
    }

    Slots parseCallee(FrameId callee, const StackEffect& effect, const Slots& arguments)
    {
        if (!m_code.bodyOf(callee)) {
            const auto name = m_code.methodOf(callee).brief();
            return {add({.kind = Operation::Kind::UnseenCallee, .inputs = arguments, .name = name})};
        }
        // A method handle's call has an argument more or fewer than its callee, but only at the end.
        FrameState entry;
        for (int i = 0, slot = 0; i < std::ssize(arguments); slot += effect.operands[i++])
            entry.locals[slot] = arguments[i];
        return FrameParser(m_code, callee, m_isCold, m_operations).parse(0, std::move(entry));
    }

    OperationId resultOfIntrinsic(const Event& intrinsic, const Slots& arguments)
    {
        using enum Operation::Kind;
        const auto id = m_code.log().text(intrinsic.reason);
        if (id == "_Class_cast" && !arguments.empty())
            return arguments.back();
        if (id == "_getClass")
            return add({.kind = Comparison, .inputs = arguments});
        const OperationId result = add({.kind = Intrinsic, .inputs = arguments, .event = &intrinsic});
        return isAllocatingIntrinsic(id) ? add({.kind = Allocation, .event = &intrinsic}) : result;
    }

    // Each stands for all the code that is inlined to make it.
    std::optional<OperationId> boxOrLambda(const Slots& arguments)
    {
        using enum Operation::Kind;
        const MethodName& callee = *m_instruction->callee;
        if (isBoxing(callee) && !m_code.eventAt(site(), EventKind::InlineFail)
            && !m_code.eventAt(site(), EventKind::DirectCall))
            return add({.kind = Allocation, .name = callee.holder});
        if (m_instruction->opcode != Opcode::InvokeDynamic)
            return std::nullopt;
        const auto frames = m_code.calleesOf(m_frame);
        const auto linker = std::ranges::find(frames, site(), [&](FrameId each) { return m_code.callOf(each); });
        const auto className = linker == frames.end() ? "" : lambdaMadeIn(*linker);
        if (className.empty())
            return std::nullopt;
        const OperationId lambda = add({.kind = Allocation, .name = className});
        for (std::size_t i = 0; i < arguments.size(); ++i)
            add({.kind = StoreField, .inputs = {lambda, arguments[i]}, .name = "arg$" + std::to_string(i + 1)});
        return lambda;
    }

    std::string lambdaMadeIn(FrameId frame) const
    {
        const MethodName method = m_code.methodOf(frame);
        if (method.name == "<init>" && isLambdaClass(method.holder))
            return method.holder;
        for (const FrameId callee : isAllocationPlumbing(method) ? m_code.calleesOf(frame) : std::span<FrameId>()) {
            if (auto className = lambdaMadeIn(callee); !className.empty())
                return className;
        }
        return {};
    }

    const InlinedCode& m_code;
    FrameId m_frame;
    const InlinedCode::Body& m_body;
    Pruning m_pruning;
    bool m_isFrameCold;
    std::vector<Operation>& m_operations;

    std::vector<int> m_rank; // in reverse postorder
    std::map<int, std::vector<FrameState>> m_arrivals;
    std::map<int, FrameState> m_loopHeads;
    Slots m_returned;

    const Instruction* m_instruction = nullptr;
    FrameState m_state;
    bool m_isCold = false;
};

} // namespace

std::vector<Operation> parseOperations(const InlinedCode& code)
{
    std::vector<Operation> operations(1);
    const InlinedCode::Body* body = code.bodyOf(FrameId::Root);
    if (!body)
        return operations;
    // Parameters, or all that a running loop brings along.
    FrameState entry;
    for (const Instruction& each : body->instructions) {
        const OpcodeInfo& info = *opcodeInfo(each.opcode);
        if (info.operands < Operands::Local || info.operands > Operands::Increment)
            continue;
        const auto slot = static_cast<int>(leadingNumber(each.operands.exact).value_or(info.mnemonic.back() - '0'));
        if (entry.locals.try_emplace(slot, toId<OperationId>(operations.size())).second)
            operations.emplace_back();
    }
    FrameParser(code, FrameId::Root, false, operations).parse(std::max(code.compilation().osrBci, 0), std::move(entry));
    return operations;
}

} // namespace jitlens
