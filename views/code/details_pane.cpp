#include "views/code/details_pane.h"

#include "model/analysis/compilation_text.h"
#include "model/analysis/explanation.h"
#include "model/assembly/code_positions.h"
#include "model/assembly/machine_help.h"
#include "model/bytecode/opcodes.h"
#include "views/export/html_page.h"
#include "views/text/assembly_text.h"

#include <fmt/ranges.h>

namespace jitlens {
namespace {

std::string instructionHtml(const JitLog& log, const ListingRow& row)
{
    const Instruction& instruction = row.line->instruction;
    const auto place = row.listing->method.placeAt(instruction.bci);
    const OpcodeInfo* info = opcodeInfo(instruction.opcode);
    auto html = fmt::format("<p><b>{}</b> {}</p>", instruction.mnemonic(), htmlText(info ? info->help : ""));
    html += paragraph(place, Ink::Dim);
    if (instruction.operands.exact != instruction.operands.brief && row.annotations.empty())
        html += paragraph(instruction.operands.exact, Ink::Dim);
    return html + paragraph(silenceText(log, *row.listing, *row.line));
}

std::string factHtml(const Remark::Fact& fact)
{
    auto text = htmlText(fact.text);
    if (fact.address != 0)
        text = fmt::format("<a class=accent href='address:{}'>{}</a>", fact.address, text);
    else if (fact.site.frame != FrameId::None)
        text = fmt::format("<a class=accent href='site:{}/{}'>{}</a>", toIndex(fact.site.frame), fact.site.bci, text);
    return fmt::format("<p><span class=dim>{}:</span> {}</p>", htmlText(fact.label), text);
}

std::string decisionsHtml(const JitLog& log, const ListingRow& row)
{
    std::string html;
    for (const Annotation& annotation : row.annotations) {
        const auto explanation = explain(log, annotation);
        html += titledParagraph(annotation.headline, annotation.detail, lookOf(annotation).ink);
        html += paragraph(explanation.meaning);
        for (const auto& [label, value] : explanation.facts)
            html += factHtml({label, value});
        for (const Remark::Fact& fact : annotation.remark ? annotation.remark->facts : std::vector<Remark::Fact>())
            html += factHtml(fact);
    }
    for (const EventView& event : row.line->overruled) {
        html += titledParagraph("Overruled:", annotate(log, event).text(), Ink::Dim);
        html += paragraph(fmt::format("It took no effect: {}.", overruledText(event.event->overruled)), Ink::Dim);
    }
    return html;
}

std::string heatHtml(const std::vector<std::string>& sentences)
{
    if (sentences.empty())
        return {};
    return titledParagraph(sentences.front(), fmt::format("{}", fmt::join(sentences.begin() + 1, sentences.end(), " ")),
                           Ink::Text);
}

} // namespace

DetailsPane::DetailsPane()
{
    setObjectName("details");
    setAccessibleName(tr("Details of the selected row"));
    setOpenLinks(false);
    // Queued, since going there refills this pane.
    const auto follow = [this](const QUrl& link) {
        if (link.scheme() == u"address")
            return emit addressChosen(link.path().toULongLong());
        emit siteChosen(toId<FrameId>(link.path().section('/', 0, 0).toInt()), link.path().section('/', 1).toInt());
    };
    connect(this, &QTextBrowser::anchorClicked, this, follow, Qt::QueuedConnection);
}

void DetailsPane::showRow(const JitLog* log, const ListingRow* row, const std::vector<std::string>& heat)
{
    std::string html;
    if (row && row->line) {
        html = instructionHtml(*log, *row) + heatHtml(heat) + decisionsHtml(*log, *row);
    } else if (row) {
        html = titledParagraph(row->listing->method.java(), {}, Ink::Text)
               + paragraph(row->listing->method.exact(), Ink::Dim)
               + paragraph(frameContext(*log, row->listing->frame), Ink::Dim)
               + paragraph(bytecodeOrigin(*row->listing), Ink::Dim);
        for (const Notice& notice : row->listing->notices)
            html += paragraph(notice.text, inkOf(notice));
    }
    showHtml(html);
}

void DetailsPane::showInstruction(const MachineCode& code, const MachineInstruction& instruction,
                                  const std::vector<std::string>& heat)
{
    auto html = fmt::format("<p><b>{}</b> {}</p>", htmlText(instruction.mnemonic),
                            htmlText(mnemonicHelp(instruction, code.architecture)));
    html += paragraph(fmt::format("{:#x} · {}{}{}", instruction.address, instruction.text(),
                                  instruction.bytes.empty() ? "" : " · ", hexText(instruction.bytes)),
                      Ink::Dim);
    html += heatHtml(heat);
    if (const auto help = roleHelp(instruction.role); !help.empty())
        html += titledParagraph(instruction.remarkForPeople(), help, inkOf(instruction.role));
    for (const auto help : registerHelp(instruction, code.architecture))
        html += paragraph(help);
    for (PositionId id = instruction.position; id != PositionId::None; id = code.position(id).caller) {
        const CodePosition& position = code.position(id);
        const auto place = positionText(position);
        html += id == instruction.position ? titledParagraph(position.bytecode, place, Ink::Text)
                                           : paragraph("inlined at " + place, Ink::Dim);
    }
    html += paragraph(instruction.position == PositionId::None ? "The JVM names no bytecode for this instruction."
                                                               : certaintyHelp(instruction.certainty),
                      Ink::Dim);
    for (const auto& comment : instruction.comments)
        html += paragraph(comment, Ink::Dim);
    showHtml(html);
}

} // namespace jitlens
