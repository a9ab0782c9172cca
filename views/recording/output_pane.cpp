#include "views/recording/output_pane.h"

#include "views/common/theme.h"

#include <QScrollBar>
#include <QTextBlock>

namespace jitlens {

OutputPane::OutputPane()
{
    constexpr int mostLines = 5000;
    setAccessibleName(tr("Output"));
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setFont(codeFont(font()));
    setMaximumBlockCount(mostLines);
}

void OutputPane::addOutput(const QString& text)
{
    add(text, {});
}

void OutputPane::addRemark(const QString& text, bool isProblem)
{
    QTextCharFormat format;
    format.setForeground(colorOf(isProblem ? Ink::Red : Ink::Dim));
    add((document()->lastBlock().text().isEmpty() ? "" : "\n") + text + u'\n', format);
}

void OutputPane::add(const QString& text, const QTextCharFormat& format)
{
    // Laying out one endless line again and again would freeze the window.
    constexpr int longestLine = 4000;
    const bool isAtEnd = verticalScrollBar()->value() == verticalScrollBar()->maximum();
    QTextCursor end(document());
    end.movePosition(QTextCursor::End);
    end.beginEditBlock();
    for (qsizetype start = 0; start < text.size(); start += longestLine) {
        if (end.positionInBlock() >= longestLine)
            end.insertBlock();
        end.insertText(text.mid(start, longestLine), format);
    }
    end.endEditBlock();
    if (isAtEnd)
        verticalScrollBar()->setValue(verticalScrollBar()->maximum());
}

void OutputPane::mouseReleaseEvent(QMouseEvent* event)
{
    QPlainTextEdit::mouseReleaseEvent(event);
    if (event->button() == Qt::LeftButton && !textCursor().hasSelection())
        emit lineChosen(textCursor().block().text());
}

void OutputPane::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return)
        emit lineChosen(textCursor().block().text());
    else
        QPlainTextEdit::keyPressEvent(event);
}

} // namespace jitlens
