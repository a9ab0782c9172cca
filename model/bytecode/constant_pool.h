#pragma once

#include "model/log/method_name.h"

#include <cstdint>
#include <vector>

namespace jitlens {

enum class ConstantTag : std::uint8_t {
    Unusable = 0,
    Utf8 = 1,
    Integer = 3,
    Float = 4,
    Long = 5,
    Double = 6,
    Class = 7,
    String = 8,
    Field = 9,
    Method = 10,
    InterfaceMethod = 11,
    NameAndType = 12,
    MethodHandle = 15,
    MethodType = 16,
    Dynamic = 17,
    InvokeDynamic = 18,
    Module = 19,
    Package = 20,
};

struct Constant
{
    ConstantTag tag = ConstantTag::Unusable;
    std::uint16_t first = 0;
    std::uint16_t second = 0;
    std::uint64_t bits = 0;
    std::string text;
};

struct BootstrapMethod
{
    std::uint16_t handle = 0;
    std::vector<std::uint16_t> arguments;
};

// An operand spelled twice: in full for programs, and short for people.
struct Spelling
{
    std::string exact;
    std::string brief;
};

// What the source has where the bytecode has an invokedynamic.
struct DynamicCall
{
    enum class Kind : std::uint8_t { Other, Lambda, Concatenation, RecordMethod, PatternSwitch };

    Kind kind{};
    // Of a lambda: its body, or the method that is referred to.
    MethodName target;
};

// Every accessor throws FormatError for an index that is out of range or of another kind.
struct ConstantPool
{
    std::vector<Constant> constants;
    std::vector<BootstrapMethod> bootstrapMethods;
    // As in a pool from the JVM's memory.
    bool lacksBootstrapMethods = false;

    const std::string& utf8(int index) const;
    std::string className(int index) const;
    // A field or a method; a dynamic call site has no holder.
    MethodName member(int index) const;
    Spelling spell(int index) const;
    DynamicCall dynamicCall(int index) const;

private:
    const Constant& at(int index) const;
    const Constant& at(int index, ConstantTag tag) const;
    Spelling spellMember(int index) const;
    Spelling spellDynamic(int index) const;
};

} // namespace jitlens
