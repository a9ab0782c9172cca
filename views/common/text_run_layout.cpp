#include "views/common/text_run_layout.h"

#include "views/common/theme.h"

#include <QFontMetrics>
#include <QtMath>

namespace jitlens {

TextRunLayout::TextRunLayout(const std::vector<TextRun>& runs, const QFont& font, int width, int lineHeight,
                             Overflow overflow, const QString& searched)
    : m_lineHeight(lineHeight)
{
    // A long call then wraps before its parameters, not in the middle of one.
    const auto withBreaks = [](QString text) {
        return text.replace(u'(', QStringLiteral("(\u200b"))
            .replace(QStringLiteral("(\u200b)"), QStringLiteral("()"))
            .replace(QStringLiteral(" (\u200b"), QStringLiteral(" ("));
    };
    // A search that starts with a bracket can mean either kind.
    QStringList highlights{withBreaks(searched), withBreaks(u' ' + searched).mid(1)};
    highlights.removeDuplicates();
    highlights.removeAll(QString());
    // A constant can be 64 KB long, which would fill many screens. Copying and exports give it whole.
    constexpr int longestRun = 1000;
    QString text;
    QList<QTextLayout::FormatRange> formats;
    for (const TextRun& run : runs) {
        auto part = withBreaks(QString::fromStdString(run.text));
        if (part.size() > longestRun)
            part = part.left(longestRun) + u'…';
        QTextCharFormat format;
        format.setForeground(colorOf(run.ink));
        if (run.isBold)
            format.setFontWeight(QFont::DemiBold);
        formats.push_back({static_cast<int>(text.size()), static_cast<int>(part.size()), format});
        text += part;
    }
    for (const QString& highlight : std::as_const(highlights)) {
        for (qsizetype at = 0; (at = text.indexOf(highlight, at, Qt::CaseInsensitive)) >= 0; at += highlight.size()) {
            QTextCharFormat format;
            format.setBackground(colorOf(Ink::Amber, 0.35));
            formats.push_back({static_cast<int>(at), static_cast<int>(highlight.size()), format});
        }
    }
    m_layout.setFont(font);
    m_layout.setCacheEnabled(true);
    m_layout.setText(text);
    m_layout.setFormats(formats);
    layOut(width, overflow == Overflow::Wrap);
    if (overflow == Overflow::Elide && naturalWidth() > width) {
        const int room = width - QFontMetrics(font).horizontalAdvance(u'…');
        m_layout.setText(text.left(m_layout.lineAt(0).xToCursor(room, QTextLine::CursorOnCharacter)) + u'…');
        layOut(width, false);
    }
}

void TextRunLayout::layOut(int width, bool wraps)
{
    QTextOption option;
    option.setWrapMode(wraps ? QTextOption::WrapAtWordBoundaryOrAnywhere : QTextOption::NoWrap);
    m_layout.setTextOption(option);
    m_layout.beginLayout();
    for (auto line = m_layout.createLine(); line.isValid(); line = m_layout.createLine()) {
        line.setLineWidth(std::max(width, 4 * m_lineHeight));
        line.setPosition({0, line.lineNumber() * m_lineHeight + std::round((m_lineHeight - line.height()) / 2)});
    }
    m_layout.endLayout();
}

int TextRunLayout::naturalWidth() const
{
    return qCeil(m_layout.lineAt(0).naturalTextWidth());
}

void TextRunLayout::paint(QPainter& painter, QPoint topLeft) const
{
    m_layout.draw(&painter, topLeft);
}

} // namespace jitlens
