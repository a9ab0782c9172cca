#pragma once

#include "views/text/row_text.h"

#include <QTextLayout>

namespace jitlens {

// Coloured runs of text, wrapped or elided to a width.
class TextRunLayout
{
public:
    enum class Overflow : std::uint8_t { Wrap, Elide };

    TextRunLayout(const std::vector<TextRun>& runs, const QFont& font, int width, int lineHeight, Overflow overflow,
                  const QString& searched = {});

    int height() const { return m_layout.lineCount() * m_lineHeight; }
    int naturalWidth() const;
    void paint(QPainter& painter, QPoint topLeft) const;

private:
    void layOut(int width, bool wraps);

    QTextLayout m_layout;
    int m_lineHeight;
};

} // namespace jitlens
