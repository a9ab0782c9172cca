#include "model/source/staleness.h"

#include "model/bytecode/access_flags.h"
#include "model/bytecode/format_error.h"
#include "model/bytecode/instruction.h"
#include "model/source/source_map.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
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
           || callee.name.ends_with("Value") || std::ranges::count(names, callee.name) > 0;
}

bool isNamePart(unsigned char letter)
{
    return std::isalnum(letter) || letter == '_' || letter == '$' || letter >= 0x80;
}

bool calls(std::string_view line, const std::string& name)
{
    for (auto start = line.find(name); start != std::string_view::npos; start = line.find(name, start + 1)) {
        const auto rest = trimmed(line.substr(start + name.size()));
        if ((start == 0 || !isNamePart(line[start - 1])) && (rest.empty() || rest.starts_with('(')))
            return true;
    }
    return false;
}

struct LineEvidence
{
    int named = 0;
    int unnamed = 0;
    std::string example;

    void add(const SourceFile& source, const ClassFile& file, const ClassMethod& method)
    try {
        if ((method.accessFlags & AccSynthetic) && !method.name.starts_with("lambda$"))
            return;
        const auto instructions = decodeInstructions(file, method);
        // A record pattern calls accessors that it does not name.
        const bool hasPatterns = std::ranges::any_of(instructions, [](const Instruction& each) {
            return each.callee && each.callee->holder == "java.lang.MatchException";
        });
        for (const Instruction& instruction : instructions) {
            if (!instruction.callee || mayBeImplicit(*instruction.callee) || instruction.line < 1)
                continue;
            const auto& name = instruction.callee->name;
            if (instruction.line <= std::ssize(source.lines) && calls(source.lines[instruction.line - 1], name))
                ++named;
            else if (!(hasPatterns && instruction.callee->descriptor.starts_with("()")) && unnamed++ == 0)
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
        if (method.lines.empty() || !std::ranges::all_of(method.lines, isPastEnd))
            return std::nullopt;
    }
    for (const LineNumber& each : method.lines) {
        if (each.line > std::ssize(source.lines))
            return fmt::format("the class has code on line {}, and the file has {}", each.line,
                               counted(std::ssize(source.lines), "line"));
    }
    // A method with few calls borrows the evidence of its neighbours: the nearest first, since an edit moves only the
    // lines after it.
    constexpr int few = 3;
    constexpr int plenty = 20;
    const auto position = &method - file.methods.data();
    LineEvidence evidence;
    evidence.add(source, file, method);
    if (evidence.named >= few && evidence.unnamed == 0)
        return std::nullopt;
    const auto isSettled = [&] {
        return (evidence.unnamed >= few && evidence.unnamed > evidence.named)
               || evidence.named + evidence.unnamed >= plenty;
    };
    for (std::ptrdiff_t distance = 1; distance < std::ssize(file.methods) && !isSettled(); ++distance) {
        for (const auto neighbour : {position - distance, position + distance}) {
            if (neighbour >= 0 && neighbour < std::ssize(file.methods))
                evidence.add(source, file, file.methods[neighbour]);
        }
    }
    return evidence.unnamed > evidence.named ? std::optional(evidence.example) : std::nullopt;
}

} // namespace jitlens
