#pragma once

#include "app/window/run_loader.h"

#include <QTemporaryDir>

namespace jitlens {

class ProgressStrip;
class Settings;

// Which log is open, and with which classes and sources.
class OpeningController : public QObject
{
    Q_OBJECT

public:
    OpeningController(Settings& settings, QWidget& window);

    // For the window to place.
    ProgressStrip* progressStrip() const { return m_progress; }
    RunLoader& loader() { return m_loader; }
    bool hasOrAwaitsLog() const { return !m_loader.newest().path.isEmpty(); }

    // The additions join those that are remembered for the log's folder.
    void open(const QString& path, const QString& methodPattern = {}, const RunAdditions& additions = {});
    void chooseLog();
    void reload();
    // To one of the same recording, with the same classes and sources.
    void switchJvm(const QString& log, bool skipsWarmUp);
    void chooseProfile();
    void chooseCounts();
    void chooseOptimizationLog();
    void chooseTruffleTrace();
    // Its text, as a log.
    void openClipboard();
    // To the newest log, in place of its samples. Another log does not get it.
    void addProfile(const QString& path);
    void editClassPath();
    // Jars and folders.
    void addToClassPath(const QStringList& paths);
    // Says whether the matching classes are the application's.
    void correctOwner(const QString& pattern, bool isApp);

signals:
    // With the method that was asked for, if any.
    void opened(const jitlens::SharedRun& run, const QString& methodPattern);

private:
    void addMeasurements(QString RunAdditions::* file, const QString& path);
    void useClassPath(const QString& log, const RunAdditions& additions);

    Settings& m_settings;
    QWidget& m_window;
    RunLoader m_loader;
    ProgressStrip* m_progress;
    QString m_methodPattern;
    std::optional<QTemporaryDir> m_pasted;
    int m_pastes = 0;
};

} // namespace jitlens
