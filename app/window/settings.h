#pragma once

#include "app/recording/record_request.h"
#include "app/window/editor_command.h"
#include "parsers/classpath/class_path.h"
#include "views/common/theme.h"

#include <QSettings>

#include <set>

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
    std::set<std::string> hiddenFindings(const QString& logFolder);
    void setHiddenFindings(const QString& logFolder, const std::set<std::string>& keys);

    // Nothing until the user has chosen one.
    std::optional<EditorChoice> editor() const;
    void setEditor(const EditorChoice& editor);

    // The window's geometry and the sizes of its named splitters.
    void restoreLayout(QMainWindow& window) const;
    void saveLayout(const QMainWindow& window);

private:
    std::map<QString, RunAdditions> classPaths();
    std::map<QString, QStringList> allHiddenFindings();

    QSettings m_store;
};

} // namespace jitlens
