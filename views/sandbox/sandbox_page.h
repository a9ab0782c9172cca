#pragma once

#include <QWidget>

class QAction;
class QComboBox;
class QPushButton;

namespace jitlens {

class Banners;
class CodeEditor;
class ElidedLabel;
class OutputPane;
class SwitchPanel;

// An editor, switches and output. Another object keeps the files and runs them.
class SandboxPage : public QWidget
{
    Q_OBJECT

public:
    struct JdkChoice
    {
        QString home;
        QString version;
    };

    SandboxPage();

    void setFiles(const QStringList& names, const QString& chosen);
    QString file() const;
    void showFile(const QString& text, bool isExample);
    void setJdks(const QList<JdkChoice>& jdks, const QString& chosenHome);
    QString jdkHome() const;
    void setRunning(bool isRunning, const QString& status);
    // Goes to the first line of the file that the text names, as compilers and stack traces do.
    void goToLineIn(const QString& text);

    CodeEditor& editor() const { return *m_editor; }
    SwitchPanel& switches() const { return *m_switches; }
    OutputPane& output() const { return *m_output; }

signals:
    void firstShown();
    void fileChosen();
    void newFileRequested(const QString& name);
    // Of an example's edits, or of the user's own file.
    void discardRequested();
    void jdkChosen();
    void jdkAdded(const QString& home);
    void runRequested();
    void stopRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void askForName();
    void discard();

    QComboBox* m_files;
    QComboBox* m_jdks;
    QPushButton* m_run;
    QPushButton* m_stop;
    QPushButton* m_discard;
    ElidedLabel* m_status;
    QAction* m_addJdk;
    Banners* m_banners;
    CodeEditor* m_editor;
    SwitchPanel* m_switches;
    OutputPane* m_output;
    bool m_isExample = false;
    bool m_wasShown = false;
};

} // namespace jitlens
