#include "views/export/text_listing.h"

#include "model/bytecode/count_text.h"
#include "model/log/synthetic_names.h"
#include "model/text/wording.h"
#include "views/export/terminal_text.h"
#include "views/text/assembly_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {
namespace {

std::string paintedText(const Annotation& annotation, bool useColor)
{
    const MarkLook look = lookOf(annotation);
    return painted(fmt::format("{} {}", look.sign, printable(annotation.text())), look.ansiColor, useColor);
}

void writeNotices(std::ostream& out, const std::vector<Notice>& notices, bool useColor)
{
    for (const Notice& notice : notices)
        out << "  " << painted("Note: " + printable(notice.text), Ansi::Yellow, useColor) << '\n';
}

std::string executionsCell(const HeatColumn& heat, std::string_view text)
{
    return heat.isCounted() ? fmt::format("{:>14} ", text) : "";
}

std::string heatCells(const HeatColumn& heat, std::string_view samples, std::string_view total)
{
    if (!heat.isShown())
        return {};
    return heat.isMachineCode ? fmt::format("{:>9}", samples) : fmt::format("{:>9} {:>10}", samples, total);
}

std::string heatHeading(const HeatColumn& heat)
{
    return heatCells(heat, "samples", "with calls") + executionsCell(heat, "executions");
}

std::string blankMargin(const HeatColumn& heat)
{
    return heatCells(heat, "", "") + executionsCell(heat, "");
}

std::string heatMargin(const HeatColumn& heat, int row, bool useColor)
{
    const RowHeat counts = heat.at(row);
    const auto cells = heatCells(heat, shareText(counts.samples, heat.base),
                                 counts.total > counts.samples ? shareText(counts.total, heat.base) : "");
    const auto executions = heat.executionsAt(row);
    return painted(cells, counts.samples < FewSamples ? Ansi::Faint : Ansi::Bold, useColor && counts.total > 0)
           + executionsCell(heat, executions ? countCell(*executions) : "");
}

std::string marginOf(const ListingRow& row)
{
    std::string margin = fmt::format("{:>5}  ", row.startsSourceLine ? std::to_string(row.line->instruction.line) : "");
    for (int level = 0; level < row.depth; ++level)
        margin += "  | ";
    return margin;
}

std::string codeOf(const ListingRow& row)
{
    auto code = joined(codeRuns(row));
    if (!row.line)
        return code;
    return fmt::format("{:>4}  {}", bciText(row), code);
}

} // namespace

void writeTextHead(std::ostream& out, const MethodName& method, std::string_view context,
                   const std::vector<std::string>& lines, const std::vector<Notice>& notices, bool useColor)
{
    // Its listing was asked for, and one lambda form would read as any other.
    out << painted(printable(isLambdaForm(method.holder, method.name) ? method.jvm() : method.qualified()), Ansi::Bold,
                   useColor)
        << (context.empty() ? "" : "  ") << printable(context) << '\n';
    for (const auto& line : lines)
        out << "  " << painted(printable(line), Ansi::Faint, useColor) << '\n';
    writeNotices(out, notices, useColor);
}

void writeTextPaneHead(std::ostream& out, std::string_view title, std::string_view line,
                       const std::vector<Notice>& notices, bool useColor)
{
    out << '\n'
        << painted(std::string(title), Ansi::Bold, useColor)
        << (line.empty() ? "" : painted("  " + printable(line), Ansi::Faint, useColor)) << '\n';
    writeNotices(out, notices, useColor);
}

void writeTextSource(std::ostream& out, const SourceListing& source, bool useColor, const HeatColumn& heat)
{
    if (heat.isShown() || heat.isCounted())
        out << painted(heatHeading(heat) + " line", Ansi::Faint, useColor) << '\n';
    for (int number = source.firstLine; number <= source.lastLine; ++number) {
        const auto text = joined(sourceRuns(*source.file, number));
        out << heatMargin(heat, number - 1, useColor) << painted(fmt::format("{:>5}  ", number), Ansi::Faint, useColor)
            << text << '\n';
        const auto line = source.lines.find(number);
        if (line == source.lines.end())
            continue;
        const std::string indent(std::min(text.find_first_not_of(' '), text.size()) + 9, ' ');
        for (const Annotation& annotation : line->second.annotations)
            out << blankMargin(heat) << indent << paintedText(annotation, useColor) << '\n';
    }
}

void writeTextBytecode(std::ostream& out, std::span<const ListingRow> rows, bool useColor, const HeatColumn& heat)
{
    out << '\n' << painted(heatHeading(heat) + " line   bci", Ansi::Faint, useColor) << '\n';
    writeTextRows(out, rows, useColor, heat);
}

void writeTextAssembly(std::ostream& out, const MachineCode& code, std::span<const AssemblyRow> rows, bool useColor,
                       const HeatColumn& heat)
{
    constexpr std::size_t codeWidth = 48;
    const auto addressWidth = fmt::formatted_size("{:#x}", code.instructions.back().address);
    for (const AssemblyRow& row : rows) {
        const MachineInstruction& instruction = code.instructions[row.instruction];
        const auto text = joined(machineRuns(code, row));
        out << heatMargin(heat, static_cast<int>(&row - rows.data()), useColor);
        if (row.kind == AssemblyRow::Kind::Section || row.kind == AssemblyRow::Kind::Stubs) {
            out << "  " << painted(text, Ansi::Bold, useColor) << '\n';
            continue;
        }
        const bool isInstruction = row.kind == AssemblyRow::Kind::Instruction;
        out << painted(fmt::format("  {:>{}} {} {}", isInstruction ? fmt::format("{:#x}", instruction.address) : "",
                                   addressWidth, instruction.loopDepth > 0 ? '|' : ' ', isInstruction ? "  " : ""),
                       Ansi::Faint, useColor)
            << (isInstruction && instruction.role == MachineRole::JavaCall ? painted(text, Ansi::Yellow, useColor)
                                                                           : text);
        if (const auto position = joined(positionRuns(code, row, true)); !position.empty())
            out << std::string(codeWidth - std::min(widthOf(text), codeWidth), ' ')
                << painted("  ; " + position, Ansi::Faint, useColor);
        out << '\n';
    }
}

void writeTextRows(std::ostream& out, std::span<const ListingRow> rows, bool useColor, const HeatColumn& heat)
{
    // Longer instructions push their annotations to the next line, which keeps the column straight.
    constexpr std::size_t widestCode = 72;
    std::size_t column = 0;
    for (const ListingRow& row : rows) {
        if (!row.annotations.empty())
            column = std::max(column, std::min(widthOf(marginOf(row) + codeOf(row)), widestCode) + 2);
    }

    for (const ListingRow& row : rows) {
        const auto margin = marginOf(row);
        const auto code = codeOf(row);
        out << heatMargin(heat, static_cast<int>(&row - rows.data()), useColor)
            << painted(margin, Ansi::Faint, useColor)
            << (row.kind == ListingRow::Kind::Callee ? painted(code, Ansi::Bold, useColor) : code);
        std::size_t used = widthOf(margin + code);
        for (const Annotation& annotation : row.annotations) {
            if (used + 2 > column) {
                const auto bars = marginOf({.depth = row.depth});
                out << '\n' << blankMargin(heat) << painted(bars, Ansi::Faint, useColor);
                used = bars.size();
            }
            out << std::string(column > used ? column - used : 0, ' ') << paintedText(annotation, useColor);
            used = column;
        }
        out << '\n';
    }
}

} // namespace jitlens
