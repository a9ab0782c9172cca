#pragma once

#include <QScrollArea>

class QVBoxLayout;

namespace jitlens {

// What the window shows before a log is open: how to get one, the samples and the recent logs.
class WelcomePage : public QScrollArea
{
    Q_OBJECT

public:
    struct Actions
    {
        QAction* open;
        QAction* record;
        QAction* sandbox;
        QAction* scan;
    };

    WelcomePage(const Actions& actions, const QStringList& samples);

    void setRecentLogs(const QStringList& paths);

signals:
    void logChosen(const QString& path);

private:
    QWidget* link(const QString& text, const QString& path);

    QWidget* m_recentCard;
    QVBoxLayout* m_recent;
};

} // namespace jitlens
