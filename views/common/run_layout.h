#pragma once

#include "views/export/row_text.h"

#include <QTextLayout>

namespace jitlens {

// Text from a log, made safe for a label.
QString displayText(std::string_view text);
// The same for a tooltip, which would otherwise guess that it is HTML.
QString tooltipText(std::string_view text);
// The first line is bold.
QString tooltipLines(const std::vector<std::string>& lines);

// Coloured runs of text, wrapped or elided to a width.
class RunLayout
{
public:
    enum class Overflow : std::uint8_t { Wrap, Elide };

    RunLayout(const std::vector<TextRun>& runs, const QFont& font, int width, int lineHeight, Overflow overflow,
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
