#pragma once

#include <QPlainTextEdit>

namespace jitlens {

// What a program prints, as it comes. It keeps only the end.
class OutputPane : public QPlainTextEdit
{
    Q_OBJECT

public:
    OutputPane();

    void addOutput(const QString& text);
    // A line of our own.
    void addRemark(const QString& text, bool isProblem);

signals:
    // By a click or Enter.
    void lineChosen(const QString& line);

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void add(const QString& text, const QTextCharFormat& format);
};

} // namespace jitlens
