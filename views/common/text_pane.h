#pragma once

#include "views/text/look.h"

#include <QTextBrowser>

namespace jitlens {

// Both escape their text.
std::string paragraph(std::string_view text, Ink ink = Ink::Text);
std::string titledParagraph(std::string_view title, std::string_view rest, Ink ink);

// Paragraphs whose classes are the names of inks, so that they follow the theme.
class TextPane : public QTextBrowser
{
    Q_OBJECT

public:
    TextPane();

    void showHtml(const std::string& html);

protected:
    void changeEvent(QEvent* event) override;

private:
    void render();

    QString m_html;
};

} // namespace jitlens
