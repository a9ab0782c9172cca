#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>

namespace jitlens {

// What an instruction does. It can have several tags, or none.
enum class Tag : std::uint8_t {
    Root, // a method's entry
    Call,
    Branch, // a conditional jump or a switch
    Loop,   // a jump backwards
    Allocation,
    Lock,
    Cast,
    Throw,
    Literal,
    FieldRead,
    FieldWrite,
    ElementRead,
    ElementWrite,
    VariableRead,
    VariableWrite,
    Arithmetic,
};

constexpr std::array<std::string_view, 16> TagNames{"root",          "call",          "branch",         "loop",
                                                    "allocation",    "lock",          "cast",           "throw",
                                                    "literal",       "field_read",    "field_write",    "element_read",
                                                    "element_write", "variable_read", "variable_write", "arithmetic"};

using Tags = std::bitset<TagNames.size()>;

constexpr Tags only(Tag tag)
{
    return {1ULL << static_cast<unsigned>(tag)};
}

// All but Loop, which takes the jump's target.
Tags tagsOfOpcode(int opcode);
bool isJump(int opcode);

} // namespace jitlens
