#include "views/export/paired_output.h"

#include "model/text/wording.h"
#include "views/export/html_page.h"
#include "views/export/terminal_text.h"
#include "views/export/text_listing.h"

#include <fmt/ostream.h>

namespace jitlens {
namespace {

constexpr std::size_t ColumnWidth = 64;
constexpr Both<std::string_view> SideNames{"Old", "New"};

struct Line
{
    std::string text;
    int color = 0;
};

void addWrapped(std::vector<Line>& lines, const std::string& lead, std::string_view text, int color)
{
    for (auto indent = lead; !text.empty(); indent.assign(lead.size(), ' ')) {
        std::size_t end = 0;
        for (auto width = indent.size(); end < text.size() && (width < ColumnWidth || !startsCharacter(text[end]));
             ++end)
            width += startsCharacter(text[end]) ? 1 : 0;
        if (const auto space = text.rfind(' ', end); end < text.size() && space != std::string_view::npos && space > 0)
            end = space;
        lines.push_back({indent + std::string(trimmed(text.substr(0, end))), color});
        text = trimmed(text.substr(end));
    }
}

void writeColumns(std::ostream& out, Both<std::vector<Line>> columns, char sign, bool useColor)
{
    const auto height = std::max(columns[Old].size(), columns[New].size());
    for (auto& column : columns)
        column.resize(height);
    const auto shown = [&](const Line& line) { return painted(line.text, line.color, useColor && line.color != 0); };
    for (std::size_t i = 0; i < height; ++i) {
        out << shown(columns[Old][i]) << std::string(ColumnWidth + 1 - widthOf(columns[Old][i].text), ' ')
            << (i == 0 ? sign : '|') << (columns[New][i].text.empty() ? "" : " ") << shown(columns[New][i]) << '\n';
    }
}

} // namespace

Ink inkOf(Difference difference)
{
    constexpr std::array inks{Ink::Dim, Ink::Red, Ink::Green, Ink::Amber, Ink::Accent, Ink::Accent, Ink::Dim};
    return inks[toIndex(difference)];
}

std::string differenceText(const PairedRow& row)
{
    const std::string name(DifferenceNames[toIndex(row.difference)]);
    return row.difference != Difference::NotCompiled ? name : row.lackingSide == Old ? "only new" : "only old";
}

void writeTextPair(std::ostream& out, const PairedListing& pair, bool useColor)
{
    writeTextHead(out, pair.method(), {},
                  {"W worse, B better, ~ differs, + added, - removed, ? only one side compiled it"}, {}, useColor);
    Both<std::vector<Line>> heads;
    for (const int side : {Old, New}) {
        addWrapped(heads[side], fmt::format("{}: ", SideNames[side]), printable(pair.contexts[side]), Ansi::Bold);
        for (const Notice& notice : pair.listings[side] ? pair.listings[side]->notices : std::vector<Notice>())
            addWrapped(heads[side], "Note: ", printable(notice.text), Ansi::Yellow);
    }
    writeColumns(out, heads, '|', useColor);
    for (const PairedRow& row : pair.rows) {
        Both<std::vector<Line>> columns;
        for (const int side : {Old, New}) {
            if (!row.sides[side])
                continue;
            addWrapped(columns[side], fmt::format("{:>5}  ", bciText(*row.sides[side])),
                       joined(codeRuns(*row.sides[side])), 0);
            for (const Annotation& annotation : row.sides[side]->annotations) {
                const MarkLook look = lookOf(annotation);
                addWrapped(columns[side], fmt::format("{:>9} ", look.sign), printable(annotation.text()),
                           look.ansiColor);
            }
        }
        writeColumns(out, columns, std::string_view("|WB~+-?")[toIndex(row.difference)], useColor);
    }
}

void writeHtmlPair(std::ostream& out, const PairedListing& pair, std::size_t number)
{
    writeHtmlHead(out, number, pair.method(), {}, {}, {});
    out << "<div class=pair>";
    for (const int side : {Old, New}) {
        writeHtmlPaneHead(out, SideNames[side], pair.contexts[side],
                          pair.listings[side] ? pair.listings[side]->notices : std::vector<Notice>());
        out << (side == Old ? "<div class=pane></div>" : "</div>\n");
    }
    for (const PairedRow& row : pair.rows) {
        const auto ink = Inks[toIndex(inkOf(row.difference))].name;
        out << (row.difference == Difference::None
                    ? "<div class=pair>"
                    : fmt::format("<div class=\"pair marked\" style=\"--tint:var(--{})\">", ink));
        for (const int side : {Old, New}) {
            out << "<div>";
            if (const auto& own = row.sides[side]) {
                fmt::print(out, "<div class=code><span class=bci>{}</span><code>{}</code></div>", bciText(*own),
                           toHtml(codeRuns(*own)));
                writeHtmlAnnotations(out, *pair.logs[side], own->annotations);
            }
            out << (side == Old ? fmt::format("</div><b class={}>{}</b>", ink, differenceText(row)) : "</div></div>\n");
        }
    }
    out << "</section>\n";
}

} // namespace jitlens
