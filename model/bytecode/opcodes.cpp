#include "model/bytecode/opcodes.h"

#include <array>

namespace jitlens {
namespace {

// Indexed by opcode.
constexpr auto Opcodes = [] {
    using enum Operands;
    return std::array<OpcodeInfo, 202>{{
        {"nop", None, "Does nothing."},
        {"aconst_null", None, "Pushes null."},
        {"iconst_m1", None, "Pushes the int -1."},
        {"iconst_0", None, "Pushes the int 0."},
        {"iconst_1", None, "Pushes the int 1."},
        {"iconst_2", None, "Pushes the int 2."},
        {"iconst_3", None, "Pushes the int 3."},
        {"iconst_4", None, "Pushes the int 4."},
        {"iconst_5", None, "Pushes the int 5."},
        {"lconst_0", None, "Pushes the long 0."},
        {"lconst_1", None, "Pushes the long 1."},
        {"fconst_0", None, "Pushes the float 0."},
        {"fconst_1", None, "Pushes the float 1."},
        {"fconst_2", None, "Pushes the float 2."},
        {"dconst_0", None, "Pushes the double 0."},
        {"dconst_1", None, "Pushes the double 1."},
        {"bipush", Byte, "Pushes a one-byte operand as an int."},
        {"sipush", Short, "Pushes a two-byte operand as an int."},
        {"ldc", NarrowConstant, "Pushes a constant from the constant pool."},
        {"ldc_w", Constant, "Pushes a constant from the constant pool, by a two-byte index."},
        {"ldc2_w", Constant, "Pushes a long or double from the constant pool."},
        {"iload", Local, "Pushes the int in a local variable."},
        {"lload", Local, "Pushes the long in a local variable."},
        {"fload", Local, "Pushes the float in a local variable."},
        {"dload", Local, "Pushes the double in a local variable."},
        {"aload", Local, "Pushes the reference in a local variable."},
        {"iload_0", ImpliedLocal, "Pushes the int in local variable 0."},
        {"iload_1", ImpliedLocal, "Pushes the int in local variable 1."},
        {"iload_2", ImpliedLocal, "Pushes the int in local variable 2."},
        {"iload_3", ImpliedLocal, "Pushes the int in local variable 3."},
        {"lload_0", ImpliedLocal, "Pushes the long in local variable 0."},
        {"lload_1", ImpliedLocal, "Pushes the long in local variable 1."},
        {"lload_2", ImpliedLocal, "Pushes the long in local variable 2."},
        {"lload_3", ImpliedLocal, "Pushes the long in local variable 3."},
        {"fload_0", ImpliedLocal, "Pushes the float in local variable 0."},
        {"fload_1", ImpliedLocal, "Pushes the float in local variable 1."},
        {"fload_2", ImpliedLocal, "Pushes the float in local variable 2."},
        {"fload_3", ImpliedLocal, "Pushes the float in local variable 3."},
        {"dload_0", ImpliedLocal, "Pushes the double in local variable 0."},
        {"dload_1", ImpliedLocal, "Pushes the double in local variable 1."},
        {"dload_2", ImpliedLocal, "Pushes the double in local variable 2."},
        {"dload_3", ImpliedLocal, "Pushes the double in local variable 3."},
        {"aload_0", ImpliedLocal, "Pushes the reference in local variable 0."},
        {"aload_1", ImpliedLocal, "Pushes the reference in local variable 1."},
        {"aload_2", ImpliedLocal, "Pushes the reference in local variable 2."},
        {"aload_3", ImpliedLocal, "Pushes the reference in local variable 3."},
        {"iaload", None, "Reads an int from an array, after a null and a range check."},
        {"laload", None, "Reads a long from an array, after a null and a range check."},
        {"faload", None, "Reads a float from an array, after a null and a range check."},
        {"daload", None, "Reads a double from an array, after a null and a range check."},
        {"aaload", None, "Reads a reference from an array, after a null and a range check."},
        {"baload", None, "Reads a byte or boolean from an array, after a null and a range check."},
        {"caload", None, "Reads a char from an array, after a null and a range check."},
        {"saload", None, "Reads a short from an array, after a null and a range check."},
        {"istore", Local, "Pops an int into a local variable."},
        {"lstore", Local, "Pops a long into a local variable."},
        {"fstore", Local, "Pops a float into a local variable."},
        {"dstore", Local, "Pops a double into a local variable."},
        {"astore", Local, "Pops a reference into a local variable."},
        {"istore_0", ImpliedLocal, "Pops an int into local variable 0."},
        {"istore_1", ImpliedLocal, "Pops an int into local variable 1."},
        {"istore_2", ImpliedLocal, "Pops an int into local variable 2."},
        {"istore_3", ImpliedLocal, "Pops an int into local variable 3."},
        {"lstore_0", ImpliedLocal, "Pops a long into local variable 0."},
        {"lstore_1", ImpliedLocal, "Pops a long into local variable 1."},
        {"lstore_2", ImpliedLocal, "Pops a long into local variable 2."},
        {"lstore_3", ImpliedLocal, "Pops a long into local variable 3."},
        {"fstore_0", ImpliedLocal, "Pops a float into local variable 0."},
        {"fstore_1", ImpliedLocal, "Pops a float into local variable 1."},
        {"fstore_2", ImpliedLocal, "Pops a float into local variable 2."},
        {"fstore_3", ImpliedLocal, "Pops a float into local variable 3."},
        {"dstore_0", ImpliedLocal, "Pops a double into local variable 0."},
        {"dstore_1", ImpliedLocal, "Pops a double into local variable 1."},
        {"dstore_2", ImpliedLocal, "Pops a double into local variable 2."},
        {"dstore_3", ImpliedLocal, "Pops a double into local variable 3."},
        {"astore_0", ImpliedLocal, "Pops a reference into local variable 0."},
        {"astore_1", ImpliedLocal, "Pops a reference into local variable 1."},
        {"astore_2", ImpliedLocal, "Pops a reference into local variable 2."},
        {"astore_3", ImpliedLocal, "Pops a reference into local variable 3."},
        {"iastore", None, "Writes an int to an array, after a null and a range check."},
        {"lastore", None, "Writes a long to an array, after a null and a range check."},
        {"fastore", None, "Writes a float to an array, after a null and a range check."},
        {"dastore", None, "Writes a double to an array, after a null and a range check."},
        {"aastore", None, "Writes a reference to an array, after null, range and type checks."},
        {"bastore", None, "Writes a byte or boolean to an array, after a null and a range check."},
        {"castore", None, "Writes a char to an array, after a null and a range check."},
        {"sastore", None, "Writes a short to an array, after a null and a range check."},
        {"pop", None, "Drops the top stack slot."},
        {"pop2", None, "Drops the top two stack slots."},
        {"dup", None, "Copies the top stack slot."},
        {"dup_x1", None, "Copies the top slot to below the second."},
        {"dup_x2", None, "Copies the top slot to below the third."},
        {"dup2", None, "Copies the top two stack slots."},
        {"dup2_x1", None, "Copies the top two slots to below the third."},
        {"dup2_x2", None, "Copies the top two slots to below the fourth."},
        {"swap", None, "Exchanges the top two stack slots."},
        {"iadd", None, "Adds two ints."},
        {"ladd", None, "Adds two longs."},
        {"fadd", None, "Adds two floats."},
        {"dadd", None, "Adds two doubles."},
        {"isub", None, "Subtracts one int from another."},
        {"lsub", None, "Subtracts one long from another."},
        {"fsub", None, "Subtracts one float from another."},
        {"dsub", None, "Subtracts one double from another."},
        {"imul", None, "Multiplies two ints."},
        {"lmul", None, "Multiplies two longs."},
        {"fmul", None, "Multiplies two floats."},
        {"dmul", None, "Multiplies two doubles."},
        {"idiv", None, "Divides one int by another; throws if that is zero."},
        {"ldiv", None, "Divides one long by another; throws if that is zero."},
        {"fdiv", None, "Divides one float by another."},
        {"ddiv", None, "Divides one double by another."},
        {"irem", None, "Gives the remainder of one int divided by another; throws if that is zero."},
        {"lrem", None, "Gives the remainder of one long divided by another; throws if that is zero."},
        {"frem", None, "Gives the remainder of one float divided by another."},
        {"drem", None, "Gives the remainder of one double divided by another."},
        {"ineg", None, "Negates the int on top of the stack."},
        {"lneg", None, "Negates the long on top of the stack."},
        {"fneg", None, "Negates the float on top of the stack."},
        {"dneg", None, "Negates the double on top of the stack."},
        {"ishl", None, "Shifts an int left."},
        {"lshl", None, "Shifts a long left."},
        {"ishr", None, "Shifts an int right, keeping its sign."},
        {"lshr", None, "Shifts a long right, keeping its sign."},
        {"iushr", None, "Shifts an int right, filling with zeros."},
        {"lushr", None, "Shifts a long right, filling with zeros."},
        {"iand", None, "Gives the bitwise AND of two ints."},
        {"land", None, "Gives the bitwise AND of two longs."},
        {"ior", None, "Gives the bitwise OR of two ints."},
        {"lor", None, "Gives the bitwise OR of two longs."},
        {"ixor", None, "Gives the bitwise XOR of two ints."},
        {"lxor", None, "Gives the bitwise XOR of two longs."},
        {"iinc", Increment, "Adds a constant to the int in a local variable."},
        {"i2l", None, "Converts an int to a long."},
        {"i2f", None, "Converts an int to a float."},
        {"i2d", None, "Converts an int to a double."},
        {"l2i", None, "Converts a long to an int."},
        {"l2f", None, "Converts a long to a float."},
        {"l2d", None, "Converts a long to a double."},
        {"f2i", None, "Converts a float to an int."},
        {"f2l", None, "Converts a float to a long."},
        {"f2d", None, "Converts a float to a double."},
        {"d2i", None, "Converts a double to an int."},
        {"d2l", None, "Converts a double to a long."},
        {"d2f", None, "Converts a double to a float."},
        {"i2b", None, "Converts an int to a byte."},
        {"i2c", None, "Converts an int to a char."},
        {"i2s", None, "Converts an int to a short."},
        {"lcmp", None, "Compares two longs and pushes -1, 0 or 1."},
        {"fcmpl", None, "Compares two floats and pushes -1, 0 or 1; NaN gives -1."},
        {"fcmpg", None, "Compares two floats and pushes -1, 0 or 1; NaN gives 1."},
        {"dcmpl", None, "Compares two doubles and pushes -1, 0 or 1; NaN gives -1."},
        {"dcmpg", None, "Compares two doubles and pushes -1, 0 or 1; NaN gives 1."},
        {"ifeq", Branch, "Jumps if an int is zero (false)."},
        {"ifne", Branch, "Jumps if an int is not zero (true)."},
        {"iflt", Branch, "Jumps if an int is negative."},
        {"ifge", Branch, "Jumps if an int is zero or positive."},
        {"ifgt", Branch, "Jumps if an int is positive."},
        {"ifle", Branch, "Jumps if an int is zero or negative."},
        {"if_icmpeq", Branch, "Jumps if the first of two ints is equal to the second."},
        {"if_icmpne", Branch, "Jumps if the first of two ints is not equal to the second."},
        {"if_icmplt", Branch, "Jumps if the first of two ints is less than the second."},
        {"if_icmpge", Branch, "Jumps if the first of two ints is at least the second."},
        {"if_icmpgt", Branch, "Jumps if the first of two ints is greater than the second."},
        {"if_icmple", Branch, "Jumps if the first of two ints is at most the second."},
        {"if_acmpeq", Branch, "Jumps if two references are the same."},
        {"if_acmpne", Branch, "Jumps if two references differ."},
        {"goto", Jump, "Always jumps."},
        {"jsr", Jump, "Jumps to a subroutine and pushes the return address (old class files)."},
        {"ret", Local, "Returns from a subroutine to the address in a local variable."},
        {"tableswitch", TableSwitch, "Jumps by a table indexed with an int. The JVM logs no counts for switches."},
        {"lookupswitch", LookupSwitch,
         "Jumps by searching for an int among keys. The JVM logs no counts for switches."},
        {"ireturn", None, "Returns an int."},
        {"lreturn", None, "Returns a long."},
        {"freturn", None, "Returns a float."},
        {"dreturn", None, "Returns a double."},
        {"areturn", None, "Returns a reference."},
        {"return", None, "Returns without a value."},
        {"getstatic", Field, "Reads a static field."},
        {"putstatic", Field, "Writes a static field."},
        {"getfield", Field, "Reads a field of an object, after a null check."},
        {"putfield", Field, "Writes a field of an object, after a null check."},
        {"invokevirtual", Method, "Calls an instance method, chosen by the receiver's class."},
        {"invokespecial", Method, "Calls a constructor, a private method or a super method, with no dispatch."},
        {"invokestatic", Method, "Calls a static method."},
        {"invokeinterface", InterfaceMethod, "Calls an interface method, chosen by the receiver's class."},
        {"invokedynamic", Dynamic,
         "Calls what a bootstrap method linked on first use: lambdas, concatenation, patterns."},
        {"new", Class, "Allocates an object; a constructor call follows."},
        {"newarray", ArrayType, "Allocates an array of a primitive type."},
        {"anewarray", Class, "Allocates an array of references."},
        {"arraylength", None, "Pushes an array's length, after a null check."},
        {"athrow", None, "Throws an exception."},
        {"checkcast", Class, "Throws unless a reference is null or of the given type."},
        {"instanceof", Class, "Pushes 1 if a reference is of the given type, else 0."},
        {"monitorenter", None, "Locks an object: the start of a synchronized block."},
        {"monitorexit", None, "Unlocks an object: the end of a synchronized block."},
        {"wide", Wide, "Gives the next instruction two-byte operands."},
        {"multianewarray", MultiArray, "Allocates an array with several dimensions."},
        {"ifnull", Branch, "Jumps if a reference is null."},
        {"ifnonnull", Branch, "Jumps if a reference is not null."},
        {"goto_w", WideJump, "Always jumps, by a four-byte offset."},
        {"jsr_w", WideJump, "Jumps to a subroutine, by a four-byte offset (old class files)."},
    }};
}();

} // namespace

const OpcodeInfo* opcodeInfo(int opcode)
{
    return opcode >= 0 && opcode < static_cast<int>(Opcodes.size()) ? &Opcodes[opcode] : nullptr;
}

bool isBranch(int opcode)
{
    const OpcodeInfo* info = opcodeInfo(opcode);
    return info && info->operands == Operands::Branch;
}

bool isSwitch(int opcode)
{
    const OpcodeInfo* info = opcodeInfo(opcode);
    return info && (info->operands == Operands::TableSwitch || info->operands == Operands::LookupSwitch);
}

bool fallsThrough(int opcode)
{
    const std::string_view mnemonic = opcodeInfo(opcode)->mnemonic;
    return !(mnemonic.starts_with("goto") || isSwitch(opcode) || mnemonic.ends_with("return") || mnemonic == "athrow"
             || mnemonic == "ret");
}

bool canThrow(int opcode)
{
    constexpr int getStatic = 178;
    const std::string_view mnemonic = opcodeInfo(opcode)->mnemonic;
    const bool accessesElement = mnemonic.substr(1) == "aload" || mnemonic.substr(1) == "astore";
    const bool dividesIntegers = mnemonic == "idiv" || mnemonic == "ldiv" || mnemonic == "irem" || mnemonic == "lrem";
    // Fields, calls, allocations, casts and monitors have the opcodes in between.
    return accessesElement || dividesIntegers || mnemonic == "ldc" || mnemonic == "ldc_w"
           || (opcode >= getStatic && opcode <= Opcode::MultiANewArray);
}

} // namespace jitlens
