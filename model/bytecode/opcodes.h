#pragma once

#include <cstdint>
#include <string_view>

namespace jitlens {

// What follows an opcode in the code.
enum class Operands : std::uint8_t {
    None,
    Byte,
    Short,
    NarrowConstant,
    Constant,
    Local,
    ImpliedLocal,
    Increment,
    Branch,
    Jump,
    WideJump,
    TableSwitch,
    LookupSwitch,
    Field,
    Method,
    InterfaceMethod,
    Dynamic,
    Class,
    ArrayType,
    MultiArray,
    Wide,
};

struct OpcodeInfo
{
    std::string_view mnemonic;
    Operands operands;
    std::string_view help;
};

// Null for a number that no class file may hold.
const OpcodeInfo* opcodeInfo(int opcode);

namespace Opcode {
constexpr int AConstNull = 1;
constexpr int Ldc = 18;
constexpr int Ldc2W = 20;
constexpr int AAStore = 83;
constexpr int IAdd = 96;
constexpr int IInc = 132;
constexpr int InvokeVirtual = 182;
constexpr int InvokeSpecial = 183;
constexpr int InvokeStatic = 184;
constexpr int InvokeInterface = 185;
constexpr int InvokeDynamic = 186;
constexpr int New = 187;
constexpr int NewArray = 188;
constexpr int ANewArray = 189;
constexpr int AThrow = 191;
constexpr int MonitorEnter = 194;
constexpr int Wide = 196;
constexpr int MultiANewArray = 197;
} // namespace Opcode

constexpr bool isInvoke(int opcode)
{
    return opcode >= Opcode::InvokeVirtual && opcode <= Opcode::InvokeDynamic;
}

constexpr bool allocatesArray(int opcode)
{
    return opcode == Opcode::NewArray || opcode == Opcode::ANewArray || opcode == Opcode::MultiANewArray;
}

// A conditional jump.
bool isBranch(int opcode);
bool isSwitch(int opcode);
// The next instruction can follow it.
bool fallsThrough(int opcode);
// Also by failing to link, or to initialise a class.
bool canThrow(int opcode);

} // namespace jitlens
