#pragma once

#include "app/recording/record_request.h"
#include "parsers/classpath/class_path.h"
#include "views/common/theme.h"

#include <QSettings>

class QMainWindow;

namespace jitlens {

// What the window remembers. docs/window.md describes the file: later releases must go on reading it.
class Settings
{
public:
    Settings();

    Theme theme() const;
    void setTheme(Theme theme);
    int zoom() const;
    void setZoom(int steps);

    // A switch of the View menu; nothing if the user has never set it.
    std::optional<bool> toggle(const QString& name) const;
    void setToggle(const QString& name, bool isOn);

    QStringList recentLogs() const;
    void addRecentLog(const QString& path);

    QString exportFolder() const;
    void setExportFolder(const QString& folder);

    RecordRequest lastRun() const;
    void setLastRun(const RecordRequest& request);

    // Kept for each folder of logs, since every run gives its log a new name.
    RunAdditions classPath(const QString& logFolder);
    void setClassPath(const QString& logFolder, const RunAdditions& additions);

    // The window's geometry and the sizes of its named splitters.
    void restoreLayout(QMainWindow& window) const;
    void saveLayout(const QMainWindow& window);

private:
    std::map<QString, RunAdditions> classPaths();

    QSettings m_store;
};

} // namespace jitlens
