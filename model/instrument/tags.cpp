#include "model/instrument/tags.h"

#include "model/bytecode/opcodes.h"

namespace jitlens {
namespace {

struct OpcodeRange
{
    std::string_view first;
    std::string_view last;
    Tag tag;
};

constexpr OpcodeRange Ranges[]{
    {"aconst_null", "ldc2_w", Tag::Literal},
    {"iload", "aload_3", Tag::VariableRead},
    {"iaload", "saload", Tag::ElementRead},
    {"istore", "astore_3", Tag::VariableWrite},
    {"iastore", "sastore", Tag::ElementWrite},
    {"iadd", "dcmpg", Tag::Arithmetic},
    {"iinc", "iinc", Tag::VariableRead},
    {"iinc", "iinc", Tag::VariableWrite},
    {"ifeq", "if_acmpne", Tag::Branch},
    {"tableswitch", "lookupswitch", Tag::Branch},
    {"getstatic", "getstatic", Tag::FieldRead},
    {"putstatic", "putstatic", Tag::FieldWrite},
    {"getfield", "getfield", Tag::FieldRead},
    {"putfield", "putfield", Tag::FieldWrite},
    {"invokevirtual", "invokedynamic", Tag::Call},
    {"new", "anewarray", Tag::Allocation},
    {"athrow", "athrow", Tag::Throw},
    {"checkcast", "instanceof", Tag::Cast},
    {"monitorenter", "monitorexit", Tag::Lock},
    {"multianewarray", "multianewarray", Tag::Allocation},
    {"ifnull", "ifnonnull", Tag::Branch},
};

std::array<Tags, 256> tagsByOpcode()
{
    std::array<Tags, 256> table;
    for (const OpcodeRange& range : Ranges) {
        int opcode = 0;
        while (opcodeInfo(opcode)->mnemonic != range.first)
            ++opcode;
        while (table[opcode] |= only(range.tag), opcodeInfo(opcode)->mnemonic != range.last)
            ++opcode;
    }
    return table;
}

} // namespace

Tags tagsOfOpcode(int opcode)
{
    static const auto table = tagsByOpcode();
    return opcode >= 0 && opcode < std::ssize(table) ? table[opcode] : Tags();
}

bool isJump(int opcode)
{
    const OpcodeInfo* info = opcodeInfo(opcode);
    return (tagsOfOpcode(opcode) & only(Tag::Branch)).any() || (info && info->mnemonic.starts_with("goto"));
}

} // namespace jitlens
