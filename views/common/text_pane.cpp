#include "views/common/text_pane.h"

#include "views/common/theme.h"
#include "views/export/html_page.h"

#include <fmt/format.h>

#include <QEvent>

namespace jitlens {

std::string paragraph(std::string_view text, Ink ink)
{
    return text.empty() ? "" : fmt::format("<p class={}>{}</p>", Inks[toIndex(ink)].name, htmlText(text));
}

std::string titledParagraph(std::string_view title, std::string_view rest, Ink ink)
{
    return fmt::format("<p class={} style='margin-top:9px'><b>{}</b> {}</p>", Inks[toIndex(ink)].name, htmlText(title),
                       htmlText(rest));
}

TextPane::TextPane()
{
    document()->setDocumentMargin(10);
}

void TextPane::showHtml(const std::string& html)
{
    m_html = QString::fromStdString(html);
    render();
}

void TextPane::changeEvent(QEvent* event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange)
        render();
}

void TextPane::render()
{
    std::string sheet = "p { margin: 2px 0; }";
    for (std::size_t ink = 0; ink < Inks.size(); ++ink)
        sheet += fmt::format(".{} {{ color: {}; }}", Inks[ink].name, colorOf(toId<Ink>(ink)).name().toStdString());
    document()->setDefaultStyleSheet(QString::fromStdString(sheet));
    setHtml(m_html);
}

} // namespace jitlens
