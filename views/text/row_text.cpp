#include "views/text/row_text.h"

#include "model/analysis/compilation_text.h"
#include "model/log/synthetic_names.h"
#include "model/text/wording.h"

namespace jitlens {
namespace {

std::vector<TextRun> instructionRuns(const ListingRow& row)
{
    const Instruction& instruction = row.line->instruction;
    const auto mnemonic = instruction.mnemonic();
    std::vector<TextRun> runs{mnemonic.empty() ? TextRun{"(opcode not logged)", Ink::Dim}
                                               : TextRun{mnemonic, Ink::Opcode}};
    if (const auto& operands = instruction.operands.brief; !operands.empty()) {
        const bool isLiteral = mnemonic.starts_with("ldc") || mnemonic.ends_with("push");
        runs.push_back({' ' + printable(operands), isLiteral ? Ink::Literal : Ink::Text});
    }
    if (!instruction.localName.empty())
        runs.push_back({' ' + printable(instruction.localName), Ink::Dim});
    if (const auto handlers = handlerText(*row.listing, instruction.bci); !handlers.empty())
        runs.push_back({"  // " + printable(handlers), Ink::Dim});
    return runs;
}

std::vector<TextRun> calleeRuns(const Listing& listing)
{
    const MethodName& method = listing.method;
    // Plumbing has rows only where it was asked for.
    const bool isPlumbing = isGeneratedClass(method.holder) || isLambdaForm(method.holder, method.name);
    const auto name = isPlumbing ? method.jvm() : method.java();
    const bool namesFile = listing.sourceFile.empty() || name.find(listing.sourceFile + ':') != std::string::npos;
    return {{printable(name), Ink::Text, true}, {namesFile ? "" : "  " + printable(listing.sourceFile), Ink::Dim}};
}

} // namespace

std::vector<TextRun> codeRuns(const ListingRow& row)
{
    switch (row.kind) {
    case ListingRow::Kind::Callee:
        return calleeRuns(*row.listing);
    case ListingRow::Kind::Plumbing:
        return {{"method-handle plumbing, " + counted(std::ssize(row.expands), "method"), Ink::Dim}};
    case ListingRow::Kind::Notice:
        return {{printable(row.notice->text), inkOf(*row.notice)}};
    case ListingRow::Kind::Source: {
        auto runs = sourceRuns(*row.source, row.sourceLine);
        runs.front().text.erase(0, runs.front().text.find_first_not_of(' '));
        runs.insert(runs.begin(), {"// ", Ink::Dim});
        return runs;
    }
    case ListingRow::Kind::Entry:
        return {{"(method entry)", Ink::Dim}};
    default:
        return instructionRuns(row);
    }
}

std::string bciText(const ListingRow& row)
{
    return row.kind == ListingRow::Kind::Instruction ? std::to_string(row.line->instruction.bci) : "";
}

Ink inkOf(TokenKind kind)
{
    constexpr std::array tokenInks{Ink::Violet, Ink::Literal, Ink::Dim, Ink::Amber};
    return tokenInks[toIndex(kind)];
}

std::vector<TextRun> sourceRuns(const SourceFile& file, int line)
{
    constexpr std::size_t tabWidth = 4;
    const std::string_view text = file.lines[line - 1];
    std::vector<TextRun> runs;
    std::size_t done = 0;
    std::size_t column = 0;
    const auto addUpTo = [&](std::size_t end, Ink ink) {
        std::string part;
        for (; done < end; ++done) {
            const auto width = text[done] == '\t' ? tabWidth - column % tabWidth : 1;
            part.append(width, text[done] == '\t' ? ' ' : text[done]);
            column += width;
        }
        runs.push_back({printable(part), ink});
    };
    for (const Token& token : file.tokens[line - 1]) {
        addUpTo(token.start, Ink::Text);
        addUpTo(token.end, inkOf(token.kind));
    }
    addUpTo(text.size(), Ink::Text);
    return runs;
}

std::vector<TextRun> annotationRuns(const Annotation& annotation)
{
    const Ink ink = lookOf(annotation).ink;
    const bool isQuiet = ink == Ink::Dim;
    std::vector<TextRun> runs{{printable(annotation.headline), ink, !isQuiet},
                              {' ' + printable(annotation.detail), ink}};
    if (!annotation.aside.empty())
        runs.push_back({"  " + printable(annotation.aside), Ink::Dim});
    return runs;
}

std::string joined(const std::vector<TextRun>& runs)
{
    std::string text;
    for (const TextRun& run : runs)
        text += run.text;
    return text;
}

} // namespace jitlens
