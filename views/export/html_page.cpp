#include "views/export/html_page.h"

#include "model/analysis/explanation.h"
#include "model/text/wording.h"

#include <fmt/ostream.h>

#include <QFile>

namespace jitlens {
namespace {

std::string_view nameOf(Ink ink)
{
    return Inks[toIndex(ink)].name;
}

std::string colorVariables(const char* InkValues::* scheme)
{
    std::string variables;
    for (const InkValues& ink : Inks)
        variables += fmt::format("--{}:{};", ink.name, ink.*scheme);
    return variables;
}

void writeNotice(std::ostream& out, std::string_view text, Ink ink)
{
    fmt::print(out, "<p class=notice style=\"--tint:var(--{})\">{}</p>\n", nameOf(ink), htmlText(text));
}

} // namespace

std::string htmlText(std::string_view text)
{
    return QString::fromStdString(printable(text)).toHtmlEscaped().toStdString();
}

std::string HtmlPlaces::linked(std::string_view text, const std::optional<Location>& location) const
{
    const auto address = location && addressOf ? addressOf(*location) : "";
    return address.empty() ? htmlText(text) : fmt::format("<a href=\"{}\">{}</a>", address, htmlText(text));
}

std::string exportResource(const QString& name)
{
    QFile file(":/export/" + name);
    return file.open(QIODevice::ReadOnly | QIODevice::Text) ? file.readAll().toStdString() : "";
}

void writeHtmlTop(std::ostream& out, const JitLog& log, std::string_view title, std::string_view logName,
                  std::string_view moreHead)
{
    fmt::print(out,
               "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n{}"
               "<meta name=viewport content=\"width=device-width\">\n<title>{} · JITLens</title>\n<style>\n"
               ":root{{{}}}\n@media(prefers-color-scheme:dark){{:root{{{}}}}}\n",
               moreHead, htmlText(title), colorVariables(&InkValues::light), colorVariables(&InkValues::dark));
    // Charts are drawn in the light colours, and follow the reader's scheme through these.
    for (const InkValues& ink : Inks)
        fmt::print(out,
                   ".{0}{{color:var(--{0})}}[fill=\"{1}\"]{{fill:var(--{0})}}[stroke=\"{1}\"]{{stroke:var(--{0})}}\n",
                   ink.name, ink.light);
    out << '\n' << exportResource("listing.css") << "</style>\n<svg style=\"display:none\">";
    for (std::size_t mark = 0; mark < MarkLooks.size(); ++mark)
        fmt::print(out, "<symbol id=mark{} viewBox=\"0 0 16 16\"><path d=\"{}\"/></symbol>", mark,
                   MarkLooks[mark].path);
    fmt::print(out, "</svg>\n<header><b>JITLens</b> <span>{}</span> <span class=dim>{} {}</span></header>\n",
               htmlText(logName), htmlText(log.vm().name), htmlText(log.vm().javaVersion));
    for (const auto& warning : log.warnings())
        writeNotice(out, warning, Ink::Amber);
}

void writeHtmlStart(std::ostream& out, const JitLog& log, const std::vector<ListingChoice>& choices,
                    std::string_view logName)
{
    writeHtmlTop(out, log, choices.size() == 1 ? choices.front().method.java() : counted(std::ssize(choices), "method"),
                 logName);
    if (choices.size() > 1) {
        out << "<nav>";
        for (std::size_t i = 0; i < choices.size(); ++i)
            fmt::print(out, "<a href=\"#listing{}\">{}</a>\n", i, htmlText(choices[i].method.java()));
        out << "</nav>\n";
    }
}

std::string toHtml(const std::vector<TextRun>& runs)
{
    std::string html;
    for (const TextRun& run : runs)
        html += fmt::format("<{0} class={1}>{2}</{0}>", run.isBold ? "b" : "span", nameOf(run.ink), htmlText(run.text));
    return html;
}

void writeHtmlHead(std::ostream& out, std::size_t number, const MethodName& method, std::string_view context,
                   const std::vector<std::string>& lines, const std::vector<Notice>& notices)
{
    const auto package = method.inSourceWords().empty() ? packageOf(method.holder) : "";
    fmt::print(out,
               "<section id=listing{}>\n<div class=head><h2><span class=dim>{}{}</span>{} <small>{}</small></h2>\n",
               number, htmlText(package), package.empty() ? "" : ".", htmlText(method.java()), htmlText(context));
    for (const auto& line : lines)
        fmt::print(out, "<p class=dim>{}</p>\n", htmlText(line));
    for (const Notice& notice : notices)
        writeNotice(out, notice.text, inkOf(notice));
    out << "</div>\n";
}

void writeHtmlPaneHead(std::ostream& out, std::string_view title, std::string_view line,
                       const std::vector<Notice>& notices)
{
    fmt::print(out, "<div class=pane><h3>{} <small class=dim>{}</small></h3>\n", title, htmlText(line));
    for (const Notice& notice : notices)
        writeNotice(out, notice.text, inkOf(notice));
    out << "</div>\n";
}

void writeHtmlAnnotations(std::ostream& out, const JitLog& log, const std::vector<Annotation>& annotations)
{
    if (annotations.empty())
        return;
    out << "<div class=notes>";
    for (const Annotation& annotation : annotations) {
        fmt::print(out, "<p class={} title=\"{}\"><svg><use href=\"#mark{}\"/></svg>", nameOf(lookOf(annotation).ink),
                   htmlText(explain(log, annotation).meaning), toIndex(annotation.mark));
        if (annotation.takenShare)
            fmt::print(out, "<i class=bar style=\"--taken:{:.1f}%\"></i>", 100 * *annotation.takenShare);
        fmt::print(out, "<span>{}</span></p>", toHtml(annotationRuns(annotation)));
    }

    out << "</div>";
}

void writeHtmlArrows(std::ostream& out, const std::vector<JumpArrow>& arrows)
{
    for (const JumpArrow& arrow : arrows) {
        const auto [top, bottom] = std::minmax(arrow.fromRow, arrow.toRow);
        fmt::print(out, "<i class=\"arrow {}\" data-row={} style=\"grid-row:{}/{};--lane:{}\"></i>\n",
                   arrow.toRow == top ? "up" : "down", top, top + 1, bottom + 1, arrow.lane);
    }
}

void writeHtmlEnd(std::ostream& out)
{
    out << "<script>\n" << exportResource("listing.js") << "</script>\n</html>\n";
}

} // namespace jitlens
