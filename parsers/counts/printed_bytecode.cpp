#include "parsers/counts/printed_bytecode.h"

#include "model/base/npos.h"
#include "model/bytecode/opcodes.h"
#include "model/text/wording.h"
#include "parsers/java_text.h"
#include "parsers/log/record_xml.h"

#include <charconv>
#include <unordered_map>

namespace jitlens {
namespace {

// Each with the instruction that the class file has in its place.
constexpr std::pair<std::string_view, std::string_view> RewrittenBytecodes[]{
    {"fast_aload_0", "aload_0"},
    {"nofast_aload_0", "aload_0"},
    {"fast_iaccess_0", "aload_0"},
    {"fast_aaccess_0", "aload_0"},
    {"fast_faccess_0", "aload_0"},
    {"fast_iload", "iload"},
    {"nofast_iload", "iload"},
    {"fast_iload2", "iload"},
    {"fast_icaload", "iload"},
    {"fast_aldc", "ldc"},
    {"fast_aldc_w", "ldc_w"},
    {"fast_invokevfinal", "invokevirtual"},
    {"invokehandle", "invokevirtual"},
    {"fast_linearswitch", "lookupswitch"},
    {"fast_binaryswitch", "lookupswitch"},
    {"return_register_finalizer", "return"},
};

int opcodeOfPrinted(std::string_view mnemonic)
{
    static const auto opcodes = [] {
        std::unordered_map<std::string_view, int> all;
        for (int opcode = 0; opcodeInfo(opcode); ++opcode)
            all[opcodeInfo(opcode)->mnemonic] = opcode;
        for (const auto& [rewritten, original] : RewrittenBytecodes)
            all[rewritten] = all.at(original);
        return all;
    }();
    constexpr std::size_t fieldAccessLength = std::string_view("getfield").size();
    if (mnemonic.ends_with("getfield") || mnemonic.ends_with("putfield"))
        mnemonic = mnemonic.substr(mnemonic.size() - fieldAccessLength);
    // That of a wide instruction.
    else if (mnemonic.ends_with("_w") && !opcodes.contains(mnemonic))
        mnemonic.remove_suffix(2);
    const auto found = opcodes.find(mnemonic);
    return found == opcodes.end() ? Unknown : found->second;
}

int takeInt(std::string_view& text)
{
    return static_cast<int>(takeNumber(text).value_or(Unknown));
}

// "32 2  0:28, 100:30": the default, the size or range, and the cases. Those of a table end in "(delta: 25)".
std::vector<SideCounter> sidesOfSwitch(std::string_view operands)
{
    std::vector<SideCounter> sides{{takeInt(operands)}};
    for (const auto& word : wordsOf(std::string(operands))) {
        std::string_view rest = word;
        if (const auto key = takeNumber(rest); key && rest.starts_with(':')) {
            rest.remove_prefix(1);
            sides.push_back({takeInt(rest), static_cast<int>(*key)});
        }
    }
    return sides;
}

// "16 <acme/Main.sign(I)I>"
MethodName calleeOfPrinted(std::string_view operands)
{
    const auto start = operands.find('<') + 1;
    const auto text = fromLoggedName(operands.substr(start, operands.rfind('>') - start));
    const auto descriptor = std::min(text.rfind('('), text.size());
    const auto name = text.rfind('.', descriptor) + 1;
    return {name == 0 ? "" : profiledClassName(text.substr(0, name - 1)), text.substr(name, descriptor - name),
            text.substr(descriptor)};
}

} // namespace

std::optional<std::int64_t> takeNumber(std::string_view& text)
{
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    text.remove_prefix(end - text.data());
    return error == std::errc() ? std::optional(number) : std::nullopt;
}

std::optional<CountedInstruction> printedInstruction(std::string_view line, RecordXml& xml)
{
    const auto bci = takeNumber(line);
    if (!bci || *bci < 0 || *bci > UINT16_MAX || !line.starts_with(' '))
        return std::nullopt;
    const auto end = std::min(line.find(' ', 1), line.size());
    CountedInstruction instruction{static_cast<int>(*bci), opcodeOfPrinted(line.substr(1, end - 1))};
    if (instruction.opcode == Unknown)
        return std::nullopt;
    auto operands = line.substr(end);
    const Operands kind = opcodeInfo(instruction.opcode)->operands;
    if (isSwitch(instruction.opcode))
        instruction.sides = sidesOfSwitch(operands);
    else if (isBranch(instruction.opcode))
        instruction.sides = {{takeInt(operands)}, {Unknown}};
    else if (kind == Operands::Jump || kind == Operands::WideJump)
        instruction.sides = {{takeInt(operands)}};
    else if (isInvoke(instruction.opcode))
        instruction.call = std::make_unique<CallCounter>(CallCounter{calleeOfPrinted(xml.unescaped(operands))});
    return instruction;
}

std::string printedClassName(std::string_view text)
{
    std::string dimensions;
    for (; text.ends_with("[]"); text.remove_suffix(2))
        dimensions += '[';
    if (text.starts_with('{')) {
        for (const char letter : std::string_view("ZBCSIJFD")) {
            if (text.ends_with(' ' + javaTypeName({&letter, 1}) + '}'))
                return dimensions + '[' + letter;
        }
    }
    const auto name =
        profiledClassName(fromLoggedName(text.substr(std::min<std::size_t>(1, text.size()), text.size() - 2)));
    return dimensions.empty() ? name : dimensions + 'L' + name + ';';
}

} // namespace jitlens
