#include "views/export/html_listing.h"

#include "model/assembly/machine_help.h"
#include "model/bytecode/opcodes.h"
#include "views/export/html_page.h"
#include "views/text/assembly_text.h"

#include <fmt/ostream.h>

namespace jitlens {
namespace {

void writeRow(std::ostream& out, const JitLog& log, const ListingRow& row, std::size_t index)
{
    const bool isInstruction = row.kind == ListingRow::Kind::Instruction;
    const OpcodeInfo* info = isInstruction ? opcodeInfo(row.line->instruction.opcode) : nullptr;

    fmt::print(out, "<div class=\"row{}\" data-depth={} style=\"grid-row:{};--depth:{}\">", row.line ? "" : " wide",
               row.depth, index + 1, row.depth);
    fmt::print(out, "<span class=line>{}</span><div class=code>",
               row.startsSourceLine ? std::to_string(row.line->instruction.line) : "");
    if (row.line) {
        out << (row.inlinedFrames().empty() ? "<i></i>"
                                            : "<button aria-expanded=true aria-label=\"Inlined code\"></button>");
        fmt::print(out, "<span class=bci>{}</span>", bciText(row));
    }
    fmt::print(out, "<code{}>{}</code></div>", info ? fmt::format(" title=\"{}\"", htmlText(info->help)) : "",
               toHtml(codeRuns(row)));
    writeHtmlAnnotations(out, log, row.annotations);
    out << "</div>\n";
}

void writeRow(std::ostream& out, const MachineCode& code, const AssemblyRow& row, std::size_t index)
{
    const MachineInstruction& instruction = code.instructions[row.instruction];
    const bool isInstruction = row.kind == AssemblyRow::Kind::Instruction;
    const bool headsStubs = row.kind == AssemblyRow::Kind::Stubs;
    const bool isStub = instruction.address >= code.stubsAddress && !headsStubs;
    fmt::print(out, "<div class=\"row{}\" data-depth={} style=\"grid-row:{};--depth:0\">",
               instruction.loopDepth > 0 ? " loop" : "", isStub ? 1 : 0, index + 1);
    fmt::print(out, "<span class=line title=\"{:#x} {}\">{}</span><div class=code>", instruction.address,
               hexText(instruction.bytes),
               isInstruction ? fmt::format("{:x}", instruction.address - code.instructions.front().address) : "");
    out << (headsStubs ? "<button aria-expanded=false aria-label=Stubs></button>" : isInstruction ? "<i></i>" : "");
    fmt::print(out, "<code title=\"{}\">{}</code></div><div class=notes><p class=dim>{}</p></div></div>\n",
               htmlText(isInstruction ? mnemonicHelp(instruction, code.architecture) : ""),
               toHtml(machineRuns(code, row)), toHtml(positionRuns(code, row, true)));
}

} // namespace

void writeHtmlSource(std::ostream& out, const JitLog& log, const SourceListing& source)
{
    out << "<div class=rows style=\"--lanes:0\">\n";
    for (int number = source.firstLine; number <= source.lastLine; ++number) {
        fmt::print(out,
                   "<div class=row data-depth=0 style=\"--depth:0\"><span class=line>{}</span><div "
                   "class=code><code>{}</code></div>",
                   number, toHtml(sourceRuns(*source.file, number)));
        if (const auto line = source.lines.find(number); line != source.lines.end())
            writeHtmlAnnotations(out, log, line->second.annotations);
        out << "</div>\n";
    }
    out << "</div>\n";
}

void writeHtmlBytecode(std::ostream& out, const JitLog& log, const std::vector<ListingRow>& rows)
{
    const auto arrows = jumpArrows(rows);
    fmt::print(out, "<div class=rows style=\"--lanes:{}\">\n", laneCount(arrows));
    for (std::size_t i = 0; i < rows.size(); ++i)
        writeRow(out, log, rows[i], i);
    writeHtmlArrows(out, arrows);
    out << "</div>\n";
}

void writeHtmlAssembly(std::ostream& out, const MachineCode& code)
{
    const auto rows = assemblyRows(code, true);
    const auto arrows = nearJumps(code, rows);
    fmt::print(out, "<div class=\"rows assembly\" style=\"--lanes:{}\">\n", laneCount(arrows));
    for (std::size_t i = 0; i < rows.size(); ++i)
        writeRow(out, code, rows[i], i);
    writeHtmlArrows(out, arrows);
    out << "</div>\n";
}

} // namespace jitlens
