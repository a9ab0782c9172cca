#pragma once

#include <QPlainTextEdit>

namespace jitlens {

// Program text with line numbers, coloured by the language of its file's name.
class CodeEditor : public QPlainTextEdit
{
    Q_OBJECT

public:
    explicit CodeEditor(const QString& fileName);

    void setFileName(const QString& fileName);
    void goToLine(int line);

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void colour();
    void paintNumbers();

    QString m_fileName;
    QWidget* m_numbers;
};

} // namespace jitlens
