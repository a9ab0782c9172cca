#include "model/source/staleness.h"

#include "model/bytecode/byte_reader.h"
#include "model/bytecode/instruction.h"
#include "model/log/wording.h"
#include "model/source/source_map.h"

#include <fmt/core.h>

#include <array>

namespace jitlens {
namespace {

// javac writes these calls by itself: for loops, boxing, concatenation, switches, assertions and resources.
bool mayBeImplicit(const MethodName& callee)
{
    constexpr std::array<std::string_view, 15> names{
        "iterator", "hasNext",       "next",           "valueOf",  "append",
        "toString", "ordinal",       "hashCode",       "equals",   "clone",
        "close",    "addSuppressed", "requireNonNull", "getClass", "desiredAssertionStatus"};
    return callee.holder.empty() || callee.name.find_first_of("<$") != std::string::npos
           || callee.name.ends_with("Value") || std::count(names.begin(), names.end(), callee.name) > 0;
}

struct Evidence
{
    int named = 0;
    int unnamed = 0;
    std::string example;

    void add(const SourceFile& source, const ClassFile& file, const ClassMethod& method)
    try {
        constexpr std::uint16_t synthetic = 0x1000;
        if ((method.accessFlags & synthetic) && !method.name.starts_with("lambda$"))
            return;
        for (const Instruction& instruction : decodeInstructions(file, method)) {
            if (!instruction.callee || mayBeImplicit(*instruction.callee) || instruction.line < 1)
                continue;
            const auto& name = instruction.callee->name;
            if (instruction.line <= std::ssize(source.lines)
                && source.lines[instruction.line - 1].find(name) != std::string::npos)
                ++named;
            else if (unnamed++ == 0)
                example = fmt::format("the class calls {} on line {}, and that line does not", name, instruction.line);
        }
    } catch (const FormatError&) {
        return;
    }
};

} // namespace

std::optional<std::string> signOfStaleness(const SourceFile& source, const ClassFile& file, const ClassMethod& method)
{
    // The other compilers invent both lines and calls.
    if (!file.sourceFile.ends_with(".java")) {
        const SourceMap map(file.sourceMap);
        const auto isPastEnd = [&](const LineNumber& each) {
            return each.line > std::ssize(source.lines) && map.find(each.line).file.empty();
        };
        if (method.lines.empty() || !std::all_of(method.lines.begin(), method.lines.end(), isPastEnd))
            return std::nullopt;
    }
    for (const LineNumber& each : method.lines) {
        if (each.line > std::ssize(source.lines))
            return fmt::format("the class has code on line {}, and the file has {}", each.line,
                               counted(std::ssize(source.lines), "line"));
    }
    // A method with few calls borrows the evidence of its neighbours.
    constexpr int enough = 3;
    const auto position = &method - file.methods.data();
    Evidence evidence;
    evidence.add(source, file, method);
    if (evidence.named > 0 && evidence.unnamed == 0)
        return std::nullopt;
    for (std::ptrdiff_t distance = 1; distance < std::ssize(file.methods) && evidence.named + evidence.unnamed < enough;
         ++distance) {
        for (const auto neighbour : {position - distance, position + distance}) {
            if (neighbour >= 0 && neighbour < std::ssize(file.methods))
                evidence.add(source, file, file.methods[neighbour]);
        }
    }
    return evidence.unnamed > evidence.named ? std::optional(evidence.example) : std::nullopt;
}

} // namespace jitlens
