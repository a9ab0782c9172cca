#include "views/export/text_listing.h"

#include "model/analysis/compilation_text.h"
#include "model/log/wording.h"
#include "views/export/row_text.h"

#include <fmt/core.h>

#include <algorithm>

namespace jitlens {
namespace {

constexpr int Bold = 1;
constexpr int Faint = 2;
constexpr int Yellow = 33;

std::string painted(const std::string& text, int ansiCode, bool useColor)
{
    return useColor ? fmt::format("\x1b[{}m{}\x1b[0m", ansiCode, text) : text;
}

std::size_t widthOf(std::string_view utf8)
{
    return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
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
    const auto code = joined(codeRuns(row));
    if (!row.line)
        return code;
    const bool hasBci = row.kind == ListingRow::Kind::Instruction;
    return fmt::format("{:>4}  {}", hasBci ? std::to_string(row.line->instruction.bci) : "", code);
}

} // namespace

void writeTextHeader(std::ostream& out, const JitLog& log, const Listing& listing, bool useColor)
{
    const auto package = packageOf(listing.method.holder);
    out << painted(printable(fmt::format("{}{}{}", package, package.empty() ? "" : ".", listing.method.java())), Bold,
                   useColor)
        << "  " << printable(listingContext(log, listing)) << '\n';
    if (listing.frame)
        out << "  "
            << painted(printable(compilationLife(log, log.compilation(listing.frame->compilation))), Faint, useColor)
            << '\n';
    out << "  " << painted(printable(bytecodeOrigin(listing)), Faint, useColor) << '\n';
    for (const Notice& notice : listing.notices)
        out << "  " << painted("Note: " + printable(notice.text), Yellow, useColor) << '\n';
    out << '\n' << painted(" line   bci", Faint, useColor) << '\n';
}

void writeTextRows(std::ostream& out, std::span<const ListingRow> rows, bool useColor)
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
        out << painted(margin, Faint, useColor)
            << (row.kind == ListingRow::Kind::Callee ? painted(code, Bold, useColor) : code);
        std::size_t used = widthOf(margin + code);
        for (const Annotation& annotation : row.annotations) {
            if (used + 2 > column) {
                const auto bars = marginOf({.depth = row.depth});
                out << '\n' << painted(bars, Faint, useColor);
                used = bars.size();
            }
            const MarkLook& look = lookOf(annotation.mark);
            out << std::string(column > used ? column - used : 0, ' ')
                << painted(fmt::format("{} {}", look.sign, printable(annotation.text())), look.ansiColor, useColor);
            used = column;
        }
        out << '\n';
    }
}

} // namespace jitlens
