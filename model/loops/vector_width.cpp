#include "model/loops/vector_width.h"

#include "model/assembly/code_positions.h"
#include "model/assembly/instruction_text.h"
#include "model/assembly/x86_operands.h"
#include "model/base/npos.h"

namespace jitlens {
namespace {

bool startsLike(std::string_view mnemonic, std::initializer_list<std::string_view> starts)
{
    return std::ranges::any_of(starts, [&](std::string_view start) { return mnemonic.starts_with(start); });
}

// Logic, blends and shifts are left out: scalar abs, negation, min and max are made of them.
bool isPackedArithmetic(std::string_view mnemonic)
{
    if (mnemonic.ends_with("ps") || mnemonic.ends_with("pd"))
        return startsLike(mnemonic, {"add", "sub", "mul", "div", "sqrt", "fmadd", "min", "max"});
    return startsLike(mnemonic, {"padd", "psub", "pmul", "pmadd", "pmin", "pmax", "pabs"});
}

struct SeenWidths
{
    int inMemory = 0;
    int inRegisters = 0;
    int scalarStores = 0;

    void add(const MachineInstruction& instruction)
    {
        const auto operands = x86OperandsOf(instruction);
        int bits = 0;
        for (const X86Operand& operand : operands)
            bits = std::max(bits, operand.vectorBits);
        auto mnemonic = baseMnemonic(instruction);
        mnemonic.remove_prefix(mnemonic.starts_with('v') ? 1 : 0);
        const bool storesElement = !operands.empty() && operands.front().isInHeap() && operands.front().hasIndex;
        if (storesElement && mnemonic.starts_with("mov") && (bits == 0 || mnemonic == "movss" || mnemonic == "movsd"))
            ++scalarStores;
        if (bits == 0)
            return;
        if (isPackedArithmetic(mnemonic))
            inRegisters = std::max(inRegisters, bits);
        if (std::ranges::none_of(operands, &X86Operand::isInHeap))
            return;
        if (mnemonic == "movd" || mnemonic == "movq")
            inMemory = std::max(inMemory, mnemonic == "movd" ? 32 : 64);
        else if (bits > 128 || isPackedArithmetic(mnemonic) || startsLike(mnemonic, {"movdq", "movup"}))
            inMemory = std::max(inMemory, bits);
    }

    // The shortest vectors fill only part of a register.
    int bits() const { return inMemory > 0 && inRegisters <= 128 ? inMemory : std::max(inMemory, inRegisters); }
};

enum class VectorUser : std::uint8_t { Bytecode, VectorApi, Library };

VectorUser userAt(const InlinedCode& code, InlinedSite site)
{
    const Instruction* instruction = code.instructionAt(site);
    if (instruction && instruction->allocates())
        return VectorUser::Library;
    const Event* intrinsic = code.eventAt(site, EventKind::Intrinsic);
    if (!intrinsic)
        return VectorUser::Bytecode;
    const auto holder = code.log().name(intrinsic->call()->callee).holder;
    if (holder.starts_with("jdk.internal.vm.vector."))
        return VectorUser::VectorApi;
    constexpr std::array<std::string_view, 11> ofOneValue{"Math",        "StrictMath", "Integer",      "Long",
                                                          "Short",       "Character",  "Float",        "Double",
                                                          "Float16Math", "Unsafe",     "Preconditions"};
    return std::ranges::count(ofOneValue, withoutPackage(holder)) > 0 ? VectorUser::Bytecode : VectorUser::Library;
}

} // namespace

VectorWidth vectorWidthOf(const MachineLoops& loops, const MachineLoop& loop, const InlinedCode& code)
{
    const MachineCode& machine = loops.machine();
    SeenWidths widths;
    bool usesVectorApi = false;
    bool hasLibraryCode = false;
    bool hasBranchInside = false;
    for (const int index : loop.own) {
        const MachineInstruction& each = machine.instructions[index];
        const VectorUser user = userAt(code, siteOf(machine, each));
        usesVectorApi |= user == VectorUser::VectorApi;
        hasLibraryCode |= user == VectorUser::Library || each.flow == Flow::Call;
        const auto next = loops.graph().successors(index);
        hasBranchInside |= std::ranges::count_if(next, [&](int node) { return loop.holds(node); }) > 1;
        if (user != VectorUser::Library)
            widths.add(each);
    }
    // C2 vectorises only a loop of one block, so there the vectors are a library's, whatever their position says.
    if (hasLibraryCode && hasBranchInside && !usesVectorApi)
        return {};
    return {widths.bits(), usesVectorApi && widths.bits() > 0, widths.bits() > 0 && widths.scalarStores > 1};
}

} // namespace jitlens
