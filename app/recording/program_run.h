#pragma once

#include <QProcess>
#include <QStringDecoder>
#include <QTimer>

namespace jitlens {

// A program that the window runs: its output in portions, and a way to stop it with all that it started.
class ProgramRun : public QObject
{
    Q_OBJECT

public:
    ProgramRun();
    ~ProgramRun() override;

    // To set up before start.
    QProcess& process() { return m_process; }
    void start();
    // Gently, and by force after a while or when asked again.
    void stop();
    void stopAndWait();
    bool isRunning() const { return m_process.state() != QProcess::NotRunning; }
    bool wasStopped() const { return m_wasStopped; }

signals:
    void printed(const QString& text);
    // -1 if it could not start.
    void ended(int status);

private:
    void deliver();
    void finish(int status);

    QProcess m_process;
    QByteArray m_unread;
    bool m_hasSkipped = false;
    QStringDecoder m_decoder{QStringDecoder::System};
    QTimer m_delivery;
    QTimer m_patience;
    bool m_wasStopped = false;
};

} // namespace jitlens
