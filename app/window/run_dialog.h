#pragma once

#include "app/recording/record_request.h"

#include <QDialog>

class QCheckBox;
class QLineEdit;
class QListWidget;
class QPushButton;

namespace jitlens {

class OutputPane;

// Asks for a command, and shows it running. Another object runs it.
class RunDialog : public QDialog
{
    Q_OBJECT

public:
    explicit RunDialog(QWidget* parent);

    void setRequest(const RecordRequest& request);
    // Also writes the whole command out, since its field can hide the end. It waits for Run.
    void propose(const RecordRequest& request, const QString& caution);
    RecordRequest request() const;
    void setRunning(bool isRunning);
    void showJvms(const QList<RecordedJvm>& jvms);
    OutputPane& output() const { return *m_output; }

signals:
    void runRequested(const jitlens::RecordRequest& request);
    void stopRequested();
    void logChosen(const QString& path);

private:
    void run();

    QLineEdit* m_command;
    QLineEdit* m_folder;
    QLineEdit* m_log;
    QLineEdit* m_options;
    QLineEdit* m_assembly;
    QCheckBox* m_agent;
    QCheckBox* m_count;
    QPushButton* m_run;
    QPushButton* m_stop;
    OutputPane* m_output;
    QListWidget* m_jvms;
};

} // namespace jitlens
