#include "model/scan/scan.h"

#include "model/bytecode/format_error.h"
#include "model/bytecode/opcodes.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace jitlens {
namespace {

int numberWithin(std::string_view option, std::string_view text, int least, int most)
{
    int number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < least || number > most)
        throw OptionError(fmt::format("The {} is a number from {} to {}, not \"{}\".", option, least, most, text));
    return number;
}

bool namesAnOpcode(const std::string& pattern)
{
    for (int opcode = 0; opcode <= UINT8_MAX; ++opcode) {
        const OpcodeInfo* info = opcodeInfo(opcode);
        if (info && (matchesGlob(pattern, info->mnemonic) || matchesGlob(pattern, std::string(info->mnemonic) + "_w")))
            return true;
    }
    return false;
}

std::vector<std::string> sequenceOf(std::string text)
{
    std::ranges::replace(text, ',', ' ');
    auto sequence = wordsOf(lowerCase(text));
    if (sequence.empty())
        throw OptionError("Give the sequence to search for, such as \"aload_0, getfield, *return\".");
    for (const auto& word : sequence) {
        if (!namesAnOpcode(word))
            throw OptionError(fmt::format("No instruction is named \"{}\". Spell it as javap does, or with *.", word));
    }
    return sequence;
}

} // namespace

ScanOptions Scan::options(std::string_view text) const
{
    constexpr int longestSequence = 8;
    text = trimmed(text);
    ScanOptions result;
    if (option == Option::Sequence)
        result.sequence = sequenceOf(std::string(text));
    else if (option == Option::Over && !text.empty())
        result.over = numberWithin("size", text, 0, UINT16_MAX);
    else if (option == Option::Length && !text.empty())
        result.length = numberWithin("length", text, 1, longestSequence);
    return result;
}

Figures runScan(const Scan& scan, const ScanOptions& options, ScannedClasses& classes,
                const std::function<bool(std::size_t done)>& goOn)
{
    constexpr std::size_t mostWarnings = 5;
    const std::vector<MethodPattern> patterns(options.methods.begin(), options.methods.end());
    const auto scanner = scan.start(options);
    std::vector<std::string> warnings;
    std::int64_t unread = 0;
    for (std::size_t i = 0; i < classes.size() && (!goOn || goOn(i)); ++i) {
        std::string className;
        try {
            const ClassFile file = classes.read(i);
            className = file.name + ": ";
            for (const ClassMethod& method : file.methods) {
                const MethodName name{file.name, method.name, method.descriptor};
                const auto matches = [&](const MethodPattern& each) { return each.matches(name); };
                if (!method.code.empty() && (patterns.empty() || std::ranges::any_of(patterns, matches)))
                    scanner->add(name, static_cast<int>(method.code.size()), decodeInstructions(file, method));
            }
        } catch (const FormatError& error) {
            if (++unread; warnings.size() < mostWarnings)
                warnings.push_back(
                    fmt::format("{}{}. It is skipped; replace it with a sound copy.", className, error.what()));
        }
    }
    if (unread > std::ssize(warnings))
        warnings.push_back(fmt::format("In all, {} cannot be read.", counted(unread, "class file")));
    const auto more = classes.warnings();
    warnings.insert(warnings.end(), more.begin(), more.end());
    Figures result = scanner->finish();
    result.table.warnings = std::move(warnings);
    result.table.title = scan.title;
    if (result.chart)
        result.chart->title = scan.title;
    return result;
}

} // namespace jitlens
