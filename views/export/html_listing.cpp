#include "views/export/html_listing.h"

#include "model/assembly/machine_help.h"
#include "model/bytecode/count_text.h"
#include "model/bytecode/opcodes.h"
#include "views/export/html_page.h"
#include "views/text/assembly_text.h"
#include "views/text/heat_text.h"

#include <fmt/ostream.h>
#include <fmt/ranges.h>

namespace jitlens {
namespace {

void openHtmlRows(std::ostream& out, std::string classes, int lanes, const HeatColumn& heat)
{
    if (heat.isShown())
        classes += " sampled";
    if (heat.isCounted())
        classes += " counted";
    fmt::print(out, "<div class=\"{}\" style=\"--lanes:{}\">\n", classes, lanes);
}

void writeHtmlGutter(std::ostream& out, const HeatColumn& heat, int row)
{
    if (const auto executions = heat.executionsAt(row)) {
        fmt::print(out, "<span class=\"executions{}\" title=\"{}\">{}</span>", executions->most == 0 ? " dim" : "",
                   htmlText(fmt::format("{}", fmt::join(executionSentences(heat, row), " "))),
                   shortCountCell(*executions));
    }
    const RowHeat counts = heat.at(row);
    if (counts.total == 0)
        return;
    fmt::print(out, "<span class=\"samples{}\" style=\"--own:{:.1f}%;--total:{:.1f}%\" title=\"{}\">{}</span>",
               counts.samples < FewSamples ? " dim" : "", 100 * barShare(counts.samples, heat.fullBar),
               100 * barShare(counts.total, heat.fullBar),
               htmlText(fmt::format("{}", fmt::join(heatSentences(heat, row), " "))),
               htmlText(gutterText(counts, heat.base)));
}

// By these, the panes' rows find each other.
std::string placeKey(FrameId frame, int bci)
{
    return fmt::format("{}:{}", frame == FrameId::None ? 0 : toIndex(frame), bci);
}

std::vector<std::string> placeKeys(const MachineCode& code, const MachineInstruction& instruction)
{
    std::vector<std::string> keys;
    for (auto id = instruction.position; id != PositionId::None; id = code.position(id).caller) {
        if (code.position(id).frame != FrameId::None)
            keys.push_back(placeKey(code.position(id).frame, code.position(id).bci));
    }
    return keys;
}

void writeRow(std::ostream& out, const JitLog& log, std::span<const ListingRow> rows, int index, const HeatColumn& heat)
{
    const ListingRow& row = rows[index];
    const bool hasCalleeRows = index + 1 < std::ssize(rows) && rows[index + 1].depth > row.depth;
    const bool isInstruction = row.kind == ListingRow::Kind::Instruction;
    const OpcodeInfo* info = isInstruction ? opcodeInfo(row.line->instruction.opcode) : nullptr;

    fmt::print(out, "<div class=\"row{}\" data-depth={}{} style=\"grid-row:{};--depth:{}\">", row.line ? "" : " wide",
               row.depth, row.line ? fmt::format(" data-at={}", placeKey(frameOf(*row.listing), row.bci())) : "",
               index + 1, row.depth);
    writeHtmlGutter(out, heat, index);
    fmt::print(out, "<span class=line>{}</span><div class=code>",
               row.startsSourceLine ? std::to_string(row.line->instruction.line) : "");
    if (row.line) {
        out << (!hasCalleeRows ? "<i></i>" : "<button aria-expanded=true aria-label=\"Inlined code\"></button>");
        fmt::print(out, "<span class=bci>{}</span>", bciText(row));
    }
    fmt::print(out, "<code{}>{}</code></div>", info ? fmt::format(" title=\"{}\"", htmlText(info->help)) : "",
               toHtml(codeRuns(row)));
    writeHtmlAnnotations(out, log, row.annotations);
    out << "</div>\n";
}

void writeRow(std::ostream& out, const MachineCode& code, const AssemblyRow& row, int index, const HeatColumn& heat)
{
    const MachineInstruction& instruction = code.instructions[row.instruction];
    const bool isInstruction = row.kind == AssemblyRow::Kind::Instruction;
    const bool headsStubs = row.kind == AssemblyRow::Kind::Stubs;
    const bool isStub = instruction.address >= code.stubsAddress && !headsStubs;
    fmt::print(out, "<div class=\"row{}\" data-depth={} data-at=\"{}\" style=\"grid-row:{};--depth:0\">",
               instruction.loopDepth > 0 ? " loop" : "", isStub ? 1 : 0,
               fmt::join(isInstruction ? placeKeys(code, instruction) : std::vector<std::string>(), " "), index + 1);
    writeHtmlGutter(out, heat, index);
    fmt::print(out, "<span class=line title=\"{:#x} {}\">{}</span><div class=code>", instruction.address,
               hexText(instruction.bytes),
               isInstruction ? fmt::format("{:x}", instruction.address - code.instructions.front().address) : "");
    out << (headsStubs ? "<button aria-expanded=false aria-label=Stubs></button>" : isInstruction ? "<i></i>" : "");
    fmt::print(out, "<code title=\"{}\">{}</code></div><div class=notes><p class=dim>{}</p></div></div>\n",
               htmlText(isInstruction ? mnemonicHelp(instruction, code.architecture) : ""),
               toHtml(machineRuns(code, row)), toHtml(positionRuns(code, row, true)));
}

} // namespace

void writeHtmlSource(std::ostream& out, const JitLog& log, const SourceListing& source, const HeatColumn& heat)
{
    openHtmlRows(out, "rows source", 0, heat);
    for (int number = source.firstLine; number <= source.lastLine; ++number) {
        const auto line = source.lines.find(number);
        fmt::print(out, "<div class=row data-depth=0 data-bcis=\"{}\" style=\"--depth:0\">",
                   fmt::join(line == source.lines.end() ? std::vector<int>() : line->second.bcis, " "));
        writeHtmlGutter(out, heat, number - 1);
        fmt::print(out, "<span class=line>{}</span><div class=code><code>{}</code></div>", number,
                   toHtml(sourceRuns(*source.file, number)));
        if (line != source.lines.end())
            writeHtmlAnnotations(out, log, line->second.annotations);
        out << "</div>\n";
    }
    out << "</div>\n";
}

void writeHtmlBytecode(std::ostream& out, const JitLog& log, const std::vector<ListingRow>& rows,
                       const HeatColumn& heat)
{
    const auto arrows = jumpArrows(rows);
    openHtmlRows(out, "rows bytecode", laneCount(arrows), heat);
    for (int i = 0; i < std::ssize(rows); ++i)
        writeRow(out, log, rows, i, heat);
    writeHtmlArrows(out, arrows);
    out << "</div>\n";
}

void writeHtmlAssembly(std::ostream& out, const MachineCode& code, const std::vector<AssemblyRow>& rows,
                       const HeatColumn& heat)
{
    const auto arrows = nearJumps(code, rows);
    openHtmlRows(out, "rows assembly", laneCount(arrows), heat);
    for (int i = 0; i < std::ssize(rows); ++i)
        writeRow(out, code, rows[i], i, heat);
    writeHtmlArrows(out, arrows);
    out << "</div>\n";
}

} // namespace jitlens
