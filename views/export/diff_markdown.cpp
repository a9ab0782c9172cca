#include "views/export/diff_markdown.h"

#include "model/text/wording.h"
#include "views/export/paired_output.h"

#include <fmt/format.h>

#include <QRegularExpression>

#include <sstream>

namespace jitlens {
namespace {

// GitHub refuses a comment of more than 65,536 characters.
constexpr std::size_t MostMarkdownBytes = 60'000;

std::string markdownText(std::string_view text)
{
    constexpr std::size_t longest = 1000;
    static const QRegularExpression markup(QStringLiteral(R"(([\\`*_\[\]<>&|~$!]|:(?=\S)|(?<=www)\.))"));
    // No escape keeps "#41" from becoming a link to an issue, nor "@21" a mention.
    static const QRegularExpression reference(QStringLiteral("([#@])"));
    return QString::fromStdString(printable(shortened(text, longest)))
        .replace(markup, R"(\\1)")
        .replace(reference, R"(\1&#8203;)")
        .toStdString();
}

std::string markdownRow(const Change& change, bool hasCosts)
{
    constexpr std::array signs{"🔴", "🟢", "⚪"};
    auto now = change.state[New];
    if (change.isSetApart())
        now += fmt::format(". Set apart: {}", change.whySetApart());
    return fmt::format("| {} {}{}{} | {} | {} | {} |{}\n", signs[toIndex(effectOf(change.kind))], change.title(),
                       change.subject.empty() ? "" : ": ", markdownText(change.subject), markdownText(change.place()),
                       markdownText(change.state[Old]), markdownText(now),
                       hasCosts ? fmt::format(" {} |", change.cost ? change.cost->text() : "") : "");
}

} // namespace

void writeDiffMarkdown(std::ostream& out, const DiffReport& report)
{
    const Diff& diff = report.diff;
    auto text = fmt::format("### JIT changes from {} to {}\n\n{}\n\n", markdownText(report.logNames[Old]),
                            markdownText(report.logNames[New]), markdownText(diff.summary()));
    const auto addIfItFits = [&](const std::string& more) {
        const bool fits = text.size() + more.size() <= MostMarkdownBytes;
        text += fits ? more : "";
        return fits;
    };
    for (const auto& note : diff.notes)
        addIfItFits("> Note: " + markdownText(note) + "\n\n");
    for (const int side : {Old, New}) {
        for (const auto& warning : report.comparison.log(side).warnings())
            addIfItFits("> Warning: " + markdownText(report.logNames[side] + ": " + warning) + "\n\n");
    }
    for (const SettingChange& setting : diff.settings)
        addIfItFits("> Setting " + markdownText(settingText(setting)) + "\n\n");

    const auto wanted = diff.changes.size() - (report.listsSetApart ? 0 : diff.setApartCount());
    const bool hasCosts = diff.javaSamples.has_value();
    if (wanted > 0)
        text += hasCosts ? "| Change | Place | Old | New | Samples |\n|---|---|---|---|---|\n"
                         : "| Change | Place | Old | New |\n|---|---|---|---|\n";
    std::size_t shown = 0;
    while (shown < std::min(wanted, report.limit) && addIfItFits(markdownRow(diff.changes[shown], hasCosts)))
        ++shown;
    if (shown < wanted)
        text += fmt::format("\nShowing the first {} of {}.\n", shown, counted(wanted, "change"));

    for (const FramePair& frames : report.listings) {
        std::ostringstream pair;
        writeTextPair(pair, pairedListing(report.comparison, frames), false);
        // No text can end an indented block, as it could a fenced one.
        const auto indented = QString::fromStdString('\n' + pair.str()).replace(u'\n', "\n    ").toStdString();
        if (!addIfItFits('\n' + indented + '\n')) {
            text += "\nFurther listings do not fit into a comment.\n";
            break;
        }
    }
    out << text;
}

} // namespace jitlens
