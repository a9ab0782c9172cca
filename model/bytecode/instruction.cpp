#include "model/bytecode/instruction.h"

#include "model/bytecode/byte_reader.h"
#include "model/bytecode/opcodes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace jitlens {
namespace {

class Decoder
{
public:
    Decoder(const ClassFile& file, const ClassMethod& method)
        : m_pool(file.pool)
        , m_method(method)
        , m_code(method.code)
    {
    }

    bool atEnd() const { return m_code.atEnd(); }

    Instruction next()
    {
        m_instruction = {};
        m_instruction.bci = static_cast<int>(m_code.position());
        m_instruction.opcode = m_code.u1();
        m_instruction.isWide = m_instruction.opcode == Opcode::Wide;
        if (m_instruction.isWide)
            m_instruction.opcode = m_code.u1();
        const OpcodeInfo* info = opcodeInfo(m_instruction.opcode);
        if (!info
            || (m_instruction.isWide && info->operands != Operands::Local && info->operands != Operands::Increment))
            fail("an unknown opcode");
        readOperands(*info);
        const auto line = std::upper_bound(m_method.lines.begin(), m_method.lines.end(), m_instruction.bci,
                                           [](int bci, const LineNumber& entry) { return bci < entry.startBci; });
        if (line != m_method.lines.begin())
            m_instruction.line = std::prev(line)->line;
        return std::move(m_instruction);
    }

private:
    [[noreturn]] void fail(std::string_view what) const
    {
        throw FormatError(fmt::format("{} has {} at bci {}", m_method.name, what, m_instruction.bci));
    }

    void setOperands(const std::string& text) { m_instruction.operands = {text, text}; }

    void readOperands(const OpcodeInfo& info)
    {
        switch (info.operands) {
        case Operands::None:
        case Operands::Wide:
            return;
        case Operands::Byte:
            return setOperands(std::to_string(m_code.s1()));
        case Operands::Short:
            return setOperands(std::to_string(m_code.s2()));
        case Operands::ImpliedLocal:
            return nameLocal(info.mnemonic.back() - '0', info);
        case Operands::Local:
        case Operands::Increment:
            return readLocal(info);
        case Operands::Branch:
        case Operands::Jump:
            return setOperands(std::to_string(addJump(m_code.s2())));
        case Operands::WideJump:
            return setOperands(std::to_string(addJump(m_code.s4())));
        case Operands::TableSwitch:
        case Operands::LookupSwitch:
            return readSwitch(info.operands == Operands::TableSwitch);
        case Operands::ArrayType:
            return readArrayType();
        default:
            return readConstant(info.operands);
        }
    }

    void readConstant(Operands operands)
    {
        const int index = operands == Operands::NarrowConstant ? m_code.u1() : m_code.u2();
        m_instruction.operands = m_pool.spell(index);
        if (isInvoke(m_instruction.opcode))
            m_instruction.callee = m_pool.member(index);
        if (operands == Operands::Dynamic)
            m_instruction.dynamic = std::make_shared<const DynamicCall>(m_pool.dynamicCall(index));
        if (operands == Operands::InterfaceMethod || operands == Operands::Dynamic)
            m_code.take(2);
        if (operands == Operands::MultiArray) {
            const auto dimensions = fmt::format(", {}", m_code.u1());
            m_instruction.operands.exact += dimensions;
            m_instruction.operands.brief += dimensions;
        }
    }

    void readLocal(const OpcodeInfo& info)
    {
        const int slot = m_instruction.isWide ? m_code.u2() : m_code.u1();
        if (info.operands == Operands::Increment)
            setOperands(fmt::format("{}, {}", slot, m_instruction.isWide ? m_code.s2() : m_code.s1()));
        else
            setOperands(std::to_string(slot));
        nameLocal(slot, info);
    }

    void nameLocal(int slot, const OpcodeInfo& info)
    {
        // A variable's scope starts after the store that first sets it, and can end with a store.
        const bool isStore = info.mnemonic.substr(1).starts_with("store");
        for (const int bci : {isStore ? static_cast<int>(m_code.position()) : m_instruction.bci, m_instruction.bci}) {
            for (const auto& local : m_method.locals) {
                if (local.slot == slot && local.startBci <= bci && bci < local.endBci) {
                    m_instruction.localName = local.name;
                    return;
                }
            }
        }
    }

    int addJump(std::int64_t offset)
    {
        const auto target = m_instruction.bci + offset;
        if (target < 0 || target >= static_cast<std::int64_t>(m_method.code.size()))
            fail("a jump out of the method");
        return m_instruction.jumpTargets.emplace_back(static_cast<int>(target));
    }

    void readSwitch(bool isTable)
    {
        m_code.take((4 - m_code.position() % 4) % 4);
        const auto defaultOffset = m_code.s4();
        const std::int64_t first = isTable ? m_code.s4() : 0;
        const std::int64_t count = isTable ? m_code.s4() - first + 1 : m_code.s4();
        std::string cases;
        for (std::int64_t i = 0; i < count; ++i) {
            const std::int64_t key = isTable ? first + i : m_code.s4();
            m_instruction.caseKeys.push_back(static_cast<int>(key));
            cases += fmt::format("{}: {}, ", key, addJump(m_code.s4()));
        }
        setOperands(fmt::format("{}default: {}", cases, addJump(defaultOffset)));
    }

    void readArrayType()
    {
        constexpr int firstCode = 4;
        constexpr std::array names{"boolean", "char", "float", "double", "byte", "short", "int", "long"};
        const int index = m_code.u1() - firstCode;
        if (index < 0 || index >= static_cast<int>(names.size()))
            fail("an unknown array type");
        setOperands(names[index]);
    }

    const ConstantPool& m_pool;
    const ClassMethod& m_method;
    ByteReader m_code;
    Instruction m_instruction;
};

} // namespace

bool Instruction::allocates() const
{
    return opcode == Opcode::New || allocatesArray(opcode);
}

std::string Instruction::allocatedClass() const
{
    if (opcode == Opcode::MultiANewArray)
        return qualifiedJavaName(operands.exact.substr(0, operands.exact.rfind(',')));
    return qualifiedJavaName(operands.exact) + (opcode == Opcode::New ? "" : "[]");
}

std::string Instruction::mnemonic() const
{
    const OpcodeInfo* info = opcodeInfo(opcode);
    return info ? std::string(info->mnemonic) + (isWide ? "_w" : "") : "";
}

std::vector<Instruction> decodeInstructions(const ClassFile& file, const ClassMethod& method)
{
    std::vector<Instruction> instructions;
    for (Decoder decoder(file, method); !decoder.atEnd();)
        instructions.push_back(decoder.next());
    return instructions;
}

std::vector<Instruction> instructionsOrNone(const ClassFile& file, const ClassMethod& method)
try {
    return decodeInstructions(file, method);
} catch (const FormatError&) {
    return {};
}

const Instruction* instructionAt(const std::vector<Instruction>& instructions, int bci)
{
    const auto found = std::lower_bound(instructions.begin(), instructions.end(), bci,
                                        [](const Instruction& instruction, int at) { return instruction.bci < at; });
    return found != instructions.end() && found->bci == bci ? &*found : nullptr;
}

} // namespace jitlens
