#include "model/assembly/x86_operands.h"

#include "model/assembly/instruction_text.h"
#include "model/base/npos.h"
#include "model/text/wording.h"

#include <charconv>

namespace jitlens {
namespace {

std::optional<std::int64_t> x86Number(std::string_view text)
{
    const bool isNegative = text.starts_with('-');
    text.remove_prefix(isNegative ? 1 : 0);
    std::uint64_t number = 0;
    if (const auto hex = toAddress(text))
        number = *hex;
    else if (text.empty() || std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc())
        return std::nullopt;
    // A negative one can be spelled unsigned.
    return static_cast<std::int32_t>(isNegative ? 0 - number : number);
}

std::string x86RegisterName(std::string_view text)
{
    text.remove_prefix(text.starts_with('%') ? 1 : 0);
    if (text.size() > 3 && text.substr(1, 2) == "mm")
        return 'v' + std::string(text.substr(3));
    if (text.size() > 1 && text[0] == 'r' && text[1] <= '9')
        return std::string(text.substr(0, text.find_first_of("dwb")));
    if (text.size() == 3)
        return std::string(text.ends_with('l') ? text.substr(0, 2) : text.substr(1));
    return text.ends_with('l') ? std::string{text[0], 'x'} : std::string(text);
}

// "rsi + rax*4 + 0x10"
X86Operand intelAddress(std::string_view inside)
{
    X86Operand address{X86Operand::Kind::Memory};
    for (bool isNegative = false; !inside.empty();) {
        const auto end = std::min(inside.find_first_of("+-"), inside.size());
        const auto term = trimmed(inside.substr(0, end));
        if (const auto number = x86Number(term))
            address.number = isNegative ? -*number : *number;
        else if (term.find('*') != npos || !address.base.empty())
            address.hasIndex = true;
        else
            address.base = x86RegisterName(term);
        isNegative = inside.substr(end).starts_with('-');
        inside.remove_prefix(std::min(end + 1, inside.size()));
    }
    return address;
}

X86Operand x86Operand(std::string_view text)
{
    text = trimmed(text.substr(0, text.find('{')));
    if (const auto open = text.find('['); open != npos)
        return intelAddress(text.substr(open + 1, text.find(']') - open - 1));
    if (const auto open = text.find('('); open != npos) {
        const auto inside = text.substr(open + 1);
        return {.kind = X86Operand::Kind::Memory,
                .base = x86RegisterName(inside.substr(0, inside.find_first_of(",)"))),
                .hasIndex = inside.find(',') != npos,
                .number = x86Number(text.substr(0, open)).value_or(0)};
    }
    if (const auto number = x86Number(text.substr(text.starts_with('$') ? 1 : 0)))
        return {.kind = X86Operand::Kind::Immediate, .number = *number};
    X86Operand operand{.kind = X86Operand::Kind::Register, .base = x86RegisterName(text)};
    for (const auto& [name, bits] : {std::pair("xmm", 128), std::pair("ymm", 256), std::pair("zmm", 512)})
        operand.vectorBits += text.find(name) == npos ? 0 : bits;
    return operand;
}

} // namespace

std::vector<X86Operand> x86OperandsOf(const MachineInstruction& instruction)
{
    // hsdis adds where a relative address leads.
    const auto text = std::string_view(instruction.operands).substr(0, instruction.operands.find('#'));
    std::vector<X86Operand> operands;
    bool isInParentheses = false;
    for (std::size_t i = 0, start = 0; i <= text.size() && !text.empty(); ++i) {
        if (i == text.size() || (text[i] == ',' && !isInParentheses)) {
            operands.push_back(x86Operand(text.substr(start, i - start)));
            start = i + 1;
        } else if (text[i] == '(' || text[i] == ')') {
            isInParentheses = text[i] == '(';
        }
    }
    if (text.find('%') != npos)
        std::ranges::reverse(operands);
    return operands;
}

bool accessesOneByte(const MachineInstruction& instruction)
{
    const auto mnemonic = baseMnemonic(instruction);
    return instruction.operands.find("byte ptr") != npos || mnemonic == "cmpb" || mnemonic == "movb"
           || mnemonic == "testb" || mnemonic.starts_with("movsb") || mnemonic.starts_with("movzb");
}

} // namespace jitlens
