#include "model/assembly/machine_help.h"

#include "model/assembly/instruction_text.h"

#include <algorithm>
#include <span>

namespace jitlens {
namespace {

struct Help
{
    // Separated by spaces. One that ends in * stands for all that start so. The first entry that fits counts.
    std::string_view words;
    std::string_view text;
};

constexpr auto X86Mnemonics = std::to_array<Help>({
    {"movabs*", "Loads a 64-bit constant, often the address of an object or of metadata."},
    {"movss movsd", "Copies one floating-point value."},
    {"movz*", "Copies a narrow value and fills the rest with zeros."},
    {"movsx* movsb* movsw* movsl* cdqe cltq", "Copies a narrow value and extends its sign."},
    {"movdq* movup* movap*", "Copies a whole vector register."},
    {"mov movd", "Copies a value between registers and memory."},
    {"cmov*", "Copies if a condition holds, with no branch to mispredict."},
    {"lea", "Computes an address without reading memory; also a quick add and shift."},
    {"push", "Puts a value on the stack."},
    {"pop", "Takes a value from the stack."},
    {"add", "Adds integers. With lock, on the stack, it is a memory fence."},
    {"sub", "Subtracts integers."},
    {"inc", "Adds one."},
    {"dec", "Subtracts one."},
    {"neg", "Negates an integer."},
    {"imul mul", "Multiplies integers."},
    {"idiv div", "Divides integers, which takes many cycles."},
    {"cdq cqo cltd cqto", "Extends the sign into rdx, before a division."},
    {"and", "Bitwise and."},
    {"andn", "Bitwise and, with one operand inverted."},
    {"bt", "Tests one bit."},
    {"bswap", "Reverses the order of the bytes."},
    {"leave", "Drops the stack frame."},
    {"scas*", "Searches memory for a value, as for a class among another's supertypes."},
    {"or", "Bitwise or."},
    {"xor", "Bitwise exclusive or. On one register twice, it sets that to zero."},
    {"not", "Inverts every bit."},
    {"shl sal shlx", "Shifts left. By 3, it often decodes a compressed reference."},
    {"shr shrx", "Shifts right, filling with zeros. By 9, it often finds a card for the garbage collector."},
    {"sar sarx", "Shifts right, keeping the sign."},
    {"rol ror rorx", "Rotates the bits."},
    {"popcnt", "Counts the bits that are set."},
    {"lzcnt tzcnt bsf bsr", "Finds the highest or lowest bit that is set."},
    {"cmpxchg", "Compares and swaps; atomic with lock."},
    {"xadd", "Adds and gives the old value; atomic with lock."},
    {"xchg", "Swaps two values, atomically if one is in memory."},
    {"cmp", "Subtracts only to set the flags for a conditional jump."},
    {"test", "Ands only to set the flags. On one register twice, it checks for zero or null."},
    {"set*", "Stores 1 if a condition holds, else 0."},
    {"jmp", "Jumps."},
    {"je jz", "Jumps if equal or zero."},
    {"jne jnz", "Jumps if not equal or not zero."},
    {"ja jae jb jbe jnb jnbe", "Jumps on an unsigned comparison. One of these does a whole range check."},
    {"jg jge jl jle jnl jnle", "Jumps on a signed comparison."},
    {"j*", "Jumps if a condition of the flags holds."},
    {"call", "Pushes the return address and jumps."},
    {"ret", "Returns to the caller."},
    {"nop*", "Does nothing. It aligns a loop or a call, or leaves room for a patch."},
    {"hlt ud2 int3", "Stops the program. It fills gaps and marks code that must not be reached."},
    {"prefetch*", "Asks for memory ahead of its use, as after an allocation."},
    {"stos*", "Fills memory; with rep, it zeroes a new object."},
    {"zeroupper", "Clears the vector registers' upper halves, which would slow code without AVX."},
    {"addss addsd subss subsd", "Adds or subtracts one floating-point value."},
    {"mulss mulsd divss divsd", "Multiplies or divides one floating-point value."},
    {"sqrt*", "Takes a square root."},
    {"ucomis* comis*", "Compares floating-point values; NaN sets the parity flag."},
    {"cvt*", "Converts between number types."},
    {"fmadd*", "Multiplies and adds with a single rounding."},
    {"addp* subp* mulp* divp*", "Floating-point arithmetic on every lane of a vector."},
    {"padd* psub*", "Adds or subtracts integers in every lane of a vector."},
    {"pmovzx* pmovsx*", "Widens every lane of a vector."},
    {"pack*", "Narrows the lanes of two vectors into one."},
    {"pmul* pmadd*", "Multiplies integers in every lane of a vector."},
    {"psll* psrl* psra*", "Shifts every lane of a vector."},
    {"pmin* pmax*", "Takes the minimum or maximum in every lane of a vector."},
    {"pcmp* ptest", "Compares vectors lane by lane."},
    {"pand* por* pxor* pternlog* xorp* andp*", "Bitwise logic on a vector register; also zeroes or negates a scalar."},
    {"pbroadcast* broadcast*", "Copies one value into every lane of a vector."},
    {"extract* pextr* insert* pinsr*", "Moves a part of a vector, as in a reduction."},
    {"pshuf* perm* shuf*", "Rearranges the lanes of a vector."},
    {"kmov* kortest*", "Copies or tests a mask that selects the lanes of AVX-512 instructions."},
});

constexpr auto ArmMnemonics = std::to_array<Help>({
    {"mov movz movn fmov", "Copies a register or a small constant."},
    {"movk", "Replaces 16 bits of a register; a row of these builds an address."},
    {"adr adrp", "Computes an address relative to this instruction."},
    {"ldar* ldapr*", "Loads with acquire order, as for a volatile read."},
    {"stlr*", "Stores with release order, as for a volatile write."},
    {"ldxr* ldaxr* stxr* stlxr* cas*", "Part of an atomic update."},
    {"ldp", "Loads two registers."},
    {"stp", "Stores two registers."},
    {"ld*", "Loads from memory."},
    {"st*", "Stores to memory."},
    {"add adds fadd", "Adds."},
    {"sub subs fsub neg", "Subtracts."},
    {"mul fmul madd msub mla fmla fmadd smulh", "Multiplies, and perhaps adds."},
    {"sdiv udiv fdiv", "Divides."},
    {"and ands orr eor bic mvn", "Bitwise logic."},
    {"lsl lsr asr ror", "Shifts or rotates."},
    {"sxt* uxt* sbf* ubf*", "Takes some bits of a register and extends them."},
    {"cmp cmn tst fcmp ccmp", "Compares, and sets the flags."},
    {"csel cset csinc cneg fcsel", "Chooses a value by the flags, with no branch to mispredict."},
    {"scvtf fcvt*", "Converts between number types."},
    {"dup", "Copies one value into every lane of a vector."},
    {"b.*", "Jumps if a condition of the flags holds."},
    {"b br", "Jumps."},
    {"cbz cbnz", "Jumps if a register is, or is not, zero or null."},
    {"tbz tbnz", "Jumps on a single bit."},
    {"bl blr", "Calls, with the return address in x30."},
    {"ret", "Returns to the address in x30."},
    {"dmb isb", "A memory or instruction barrier."},
    {"prfm", "Asks for memory ahead of its use."},
    {"nop", "Does nothing. It aligns code, or leaves room for a patch."},
    {"dcps1 brk udf", "Stops the program. It marks code that must not be reached."},
});

constexpr auto X86Registers = std::to_array<Help>({
    {"r15", "r15 points to the current thread: its allocation buffer, polling word and collector state."},
    {"r12 r12d r12w r12b", "With compressed references, r12 holds the heap's base. That is often 0, so it also stands "
                           "for zero and null."},
    {"rsp esp", "The stack pointer: values that found no register are kept at offsets from it."},
});

constexpr auto ArmRegisters = std::to_array<Help>({
    {"x28", "x28 points to the current thread: its allocation buffer, polling word and collector state."},
    {"x27", "With compressed references, x27 holds the heap's base."},
    {"x8 w8 x9 w9", "x8 and x9 are scratch registers, which hold nothing from one bytecode to the next."},
    {"x29 x30", "x29 is the frame pointer, and x30 the return address."},
});

// Each run of characters that are not separators.
template <typename Test>
bool anyWord(std::string_view text, std::string_view separators, Test test)
{
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find_first_of(separators, start), text.size());
        if (end > start && test(text.substr(start, end - start)))
            return true;
    }
    return false;
}

bool fits(const Help& help, std::string_view word)
{
    return anyWord(help.words, " ", [&](std::string_view known) {
        return known.ends_with('*') ? word.starts_with(known.substr(0, known.size() - 1)) : word == known;
    });
}

std::string_view findHelp(std::span<const Help> table, std::string_view word)
{
    const auto found = std::ranges::find_if(table, [&](const Help& help) { return fits(help, word); });
    return found == table.end() ? std::string_view() : found->text;
}

} // namespace

std::string_view mnemonicHelp(const MachineInstruction& instruction, Architecture architecture)
{
    auto mnemonic = baseMnemonic(instruction);
    if (architecture == Architecture::Other || mnemonic.empty())
        return {};
    if (architecture == Architecture::AArch64)
        return findHelp(ArmMnemonics, mnemonic);
    if (mnemonic.starts_with('v'))
        mnemonic.remove_prefix(1);
    const auto help = findHelp(X86Mnemonics, mnemonic);
    // AT&T syntax adds the operands' size.
    const bool mayHaveSize = mnemonic.size() > 1 && mnemonic.find_last_of("bwlq") == mnemonic.size() - 1;
    return help.empty() && mayHaveSize ? findHelp(X86Mnemonics, mnemonic.substr(0, mnemonic.size() - 1)) : help;
}

std::string_view roleHelp(MachineRole role)
{
    constexpr std::array<std::string_view, MachineRoleNames.size()> helps{
        "",
        "A call that was not inlined. The address is a stub's: the JVM binds the call when it first runs.",
        "Enters the JVM's own code, usually on a slow path: to allocate, lock, throw or tell the collector.",
        "An uncommon trap: it leaves this code for the interpreter, when a guess of the compiler proves wrong.",
        "A safepoint poll: here the JVM can stop the thread, as for a garbage collection.",
        "A vector instruction: it works on several values at once.",
        "",
        "These bytes are not shown as an instruction.",
    };
    return helps[toIndex(role)];
}

std::string_view certaintyHelp(Certainty certainty)
{
    constexpr std::array<std::string_view, 3> helps{
        "",
        "Approximate: the JVM's hex places a comment only to within four bytes, so it may be a neighbour's.",
        "Inferred: the JVM names no bytecode for this instruction, but it leads up to these frames, or is their slow "
        "path.",
    };
    return helps[toIndex(certainty)];
}

std::vector<std::string_view> registerHelp(const MachineInstruction& instruction, Architecture architecture)
{
    std::vector<std::string_view> helps;
    for (const Help& help :
         architecture == Architecture::AArch64 ? std::span<const Help>(ArmRegisters) : X86Registers) {
        if (architecture != Architecture::Other
            && anyWord(instruction.operands, " ,[]()%+-*!", [&](std::string_view word) { return fits(help, word); }))
            helps.push_back(help.text);
    }
    return helps;
}

} // namespace jitlens
