#include "parsers/assembly/instruction_decoder.h"

#include "model/assembly/instruction_text.h"
#include "model/base/input_error.h"

#include <Zydis/Zydis.h>
#include <capstone.h>
#include <fmt/format.h>

namespace jitlens {
namespace {

// "[rax+8]" becomes "[rax + 8]", and "(%rax,%rcx,4)" becomes "(%rax, %rcx, 4)".
std::string spacedLikeCapstone(std::string_view text)
{
    std::string spaced;
    char bracket = 0;
    for (const char c : text) {
        bracket = c == '[' || c == '(' ? c : c == ']' || c == ')' ? '\0' : bracket;
        if (bracket == '[' && (c == '+' || c == '-'))
            spaced += {' ', c, ' '};
        else
            spaced.append(1, c).append(bracket == '(' && c == ',' ? " " : "");
    }
    return spaced;
}

} // namespace

struct InstructionDecoder::Libraries
{
    csh capstone = 0;
    cs_insn* decoded = nullptr;
    ZydisDecoder zydis{};
    ZydisFormatter formatter{};
};

InstructionDecoder::InstructionDecoder(Architecture architecture, Syntax syntax)
    : m_architecture(architecture)
    , m_libraries(std::make_unique<Libraries>())
{
    auto& [capstone, decoded, zydis, formatter] = *m_libraries;
    const bool isArm = architecture == Architecture::AArch64;
    const bool is64 = architecture != Architecture::X86;
    const cs_mode x86Mode = is64 ? CS_MODE_64 : CS_MODE_32;
    if (const cs_err error = cs_open(isArm ? CS_ARCH_ARM64 : CS_ARCH_X86, isArm ? CS_MODE_ARM : x86Mode, &capstone))
        throw InputError(
            fmt::format("Capstone cannot decode this code: {}. Install a full build of it.", cs_strerror(error)));
    if (!isArm && syntax == Syntax::Att)
        cs_option(capstone, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
    decoded = cs_malloc(capstone);

    ZydisDecoderInit(&zydis, is64 ? ZYDIS_MACHINE_MODE_LONG_64 : ZYDIS_MACHINE_MODE_LEGACY_32,
                     is64 ? ZYDIS_STACK_WIDTH_64 : ZYDIS_STACK_WIDTH_32);
    ZydisFormatterInit(&formatter, syntax == Syntax::Att ? ZYDIS_FORMATTER_STYLE_ATT : ZYDIS_FORMATTER_STYLE_INTEL);
    // As near to Capstone's spelling as it goes.
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_DISP_PADDING, ZYDIS_PADDING_DISABLED);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_FORCE_SIZE, syntax == Syntax::Intel);
}

InstructionDecoder::~InstructionDecoder()
{
    cs_free(m_libraries->decoded, 1);
    cs_close(&m_libraries->capstone);
}

std::optional<MachineInstruction> InstructionDecoder::decode(std::string_view bytes, std::uint64_t address)
{
    auto& [capstone, decoded, zydis, formatter] = *m_libraries;
    MachineInstruction instruction{.address = address};
    const auto* code = reinterpret_cast<const std::uint8_t*>(bytes.data());
    auto size = bytes.size();
    const bool isEvex = m_architecture != Architecture::AArch64 && bytes.starts_with('\x62');
    if (auto next = address; !isEvex && cs_disasm_iter(capstone, &code, &size, &next, decoded)) {
        instruction.size = decoded->size;
        setText(instruction, std::string(decoded->mnemonic) + ' ' + decoded->op_str, m_architecture);
    } else {
        ZydisDecodedInstruction refused;
        std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands{};
        std::array<char, 256> text{};
        if (m_architecture == Architecture::AArch64
            || ZYAN_FAILED(ZydisDecoderDecodeFull(&zydis, bytes.data(), bytes.size(), &refused, operands.data()))
            || ZYAN_FAILED(ZydisFormatterFormatInstruction(&formatter, &refused, operands.data(),
                                                           refused.operand_count_visible, text.data(), text.size(),
                                                           address, nullptr)))
            return std::nullopt;
        instruction.size = refused.length;
        setText(instruction, spacedLikeCapstone(text.data()), m_architecture);
        // In AT&T syntax Zydis adds a size that no assembler takes: "vmovdqu32z".
        if (isEvex)
            instruction.mnemonic = ZydisMnemonicGetString(refused.mnemonic);
    }
    instruction.bytes = bytes.substr(0, instruction.size);
    return instruction;
}

} // namespace jitlens
