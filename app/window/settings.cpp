#include "app/window/settings.h"

#include <QDir>
#include <QMainWindow>
#include <QSplitter>

#include <algorithm>

namespace jitlens {
namespace {

constexpr int SettingsVersion = 1;
constexpr std::array ThemeNames{"system", "light", "dark"};
constexpr std::array EditorNames{"intellij", "vscode", "custom"};

} // namespace

Settings::Settings()
    : m_store(QSettings::IniFormat, QSettings::UserScope, "jitlens", "jitlens")
{
    if (!m_store.contains("version"))
        m_store.setValue("version", SettingsVersion);
}

Theme Settings::theme() const
{
    const auto* found = std::ranges::find(ThemeNames, m_store.value("view/theme").toString());
    return found == ThemeNames.end() ? Theme::System : toId<Theme>(found - ThemeNames.begin());
}

void Settings::setTheme(Theme theme)
{
    m_store.setValue("view/theme", ThemeNames[toIndex(theme)]);
}

int Settings::zoom() const
{
    constexpr int smallest = -4;
    constexpr int largest = 12;
    return std::clamp(m_store.value("view/zoom").toInt(), smallest, largest);
}

void Settings::setZoom(int steps)
{
    m_store.setValue("view/zoom", steps);
}

std::optional<bool> Settings::toggle(const QString& name) const
{
    const auto value = m_store.value("view/" + name);
    return value.isValid() ? std::optional(value.toBool()) : std::nullopt;
}

void Settings::setToggle(const QString& name, bool isOn)
{
    m_store.setValue("view/" + name, isOn);
}

QStringList Settings::recentLogs() const
{
    return m_store.value("recent/logs").toStringList();
}

void Settings::addRecentLog(const QString& path)
{
    constexpr int mostKept = 10;
    QStringList logs = QStringList{path} + recentLogs();
    logs.removeDuplicates();
    m_store.setValue("recent/logs", logs.mid(0, mostKept));
}

QString Settings::exportFolder() const
{
    const auto folder = m_store.value("recent/exportFolder").toString();
    return QFileInfo(folder).isDir() ? folder : QDir::currentPath();
}

void Settings::setExportFolder(const QString& folder)
{
    m_store.setValue("recent/exportFolder", folder);
}

RecordRequest Settings::lastRun() const
{
    return {.command = m_store.value("run/command").toStringList(),
            .workingFolder = m_store.value("run/folder", QDir::currentPath()).toString(),
            .log = m_store.value("run/log").toString(),
            .assemblyPatterns = m_store.value("run/assembly").toStringList(),
            .loadsAgent = m_store.value("run/agent", true).toBool()};
}

void Settings::setLastRun(const RecordRequest& request)
{
    m_store.setValue("run/command", request.command);
    m_store.setValue("run/folder", request.workingFolder);
    m_store.setValue("run/log", request.log);
    m_store.setValue("run/assembly", request.assemblyPatterns);
    m_store.setValue("run/agent", request.loadsAgent);
}

std::map<QString, RunAdditions> Settings::classPaths()
{
    std::map<QString, RunAdditions> byFolder;
    for (int i = 0, count = m_store.beginReadArray("classPaths"); i < count; ++i) {
        m_store.setArrayIndex(i);
        if (!m_store.contains("folder"))
            break;
        byFolder[m_store.value("folder").toString()] = {.paths = m_store.value("paths").toStringList(),
                                                        .classLoadLogs = m_store.value("classLoadLogs").toStringList(),
                                                        .sourcePaths = m_store.value("sourcePaths").toStringList(),
                                                        .appPatterns = m_store.value("appPatterns").toStringList()};
    }
    m_store.endArray();
    return byFolder;
}

RunAdditions Settings::classPath(const QString& logFolder)
{
    return classPaths()[logFolder];
}

void Settings::setClassPath(const QString& logFolder, const RunAdditions& additions)
{
    auto byFolder = classPaths();
    byFolder[logFolder] = additions;
    m_store.remove("classPaths");
    m_store.beginWriteArray("classPaths");
    int index = 0;
    for (const auto& [folder, each] : byFolder) {
        if (each == RunAdditions())
            continue;
        m_store.setArrayIndex(index++);
        m_store.setValue("folder", folder);
        if (!each.paths.isEmpty())
            m_store.setValue("paths", each.paths);
        if (!each.classLoadLogs.isEmpty())
            m_store.setValue("classLoadLogs", each.classLoadLogs);
        if (!each.sourcePaths.isEmpty())
            m_store.setValue("sourcePaths", each.sourcePaths);
        if (!each.appPatterns.isEmpty())
            m_store.setValue("appPatterns", each.appPatterns);
    }
    m_store.endArray();
}

std::map<QString, QStringList> Settings::allHiddenFindings()
{
    std::map<QString, QStringList> byFolder;
    for (int i = 0, count = m_store.beginReadArray("hiddenFindings"); i < count; ++i) {
        m_store.setArrayIndex(i);
        if (!m_store.contains("folder"))
            break;
        byFolder[m_store.value("folder").toString()] = m_store.value("findings").toStringList();
    }
    m_store.endArray();
    return byFolder;
}

std::set<std::string> Settings::hiddenFindings(const QString& logFolder)
{
    std::set<std::string> keys;
    const QStringList stored = allHiddenFindings()[logFolder];
    for (const QString& key : stored)
        keys.insert(key.toStdString());
    return keys;
}

void Settings::setHiddenFindings(const QString& logFolder, const std::set<std::string>& keys)
{
    auto byFolder = allHiddenFindings();
    byFolder.erase(logFolder);
    for (const std::string& key : keys)
        byFolder[logFolder] += QString::fromStdString(key);
    m_store.remove("hiddenFindings");
    if (byFolder.empty())
        return;
    m_store.beginWriteArray("hiddenFindings");
    int index = 0;
    for (const auto& [folder, findings] : byFolder) {
        m_store.setArrayIndex(index++);
        m_store.setValue("folder", folder);
        m_store.setValue("findings", findings);
    }
    m_store.endArray();
}

std::optional<EditorChoice> Settings::editor() const
{
    const auto* found = std::ranges::find(EditorNames, m_store.value("editor/kind").toString());
    if (found == EditorNames.end())
        return std::nullopt;
    return EditorChoice{toId<EditorChoice::Kind>(found - EditorNames.begin()),
                        m_store.value("editor/command").toString()};
}

void Settings::setEditor(const EditorChoice& editor)
{
    m_store.setValue("editor/kind", EditorNames[toIndex(editor.kind)]);
    m_store.setValue("editor/command", editor.command);
}

void Settings::restoreLayout(QMainWindow& window) const
{
    window.restoreGeometry(m_store.value("layout/geometry").toByteArray());
    for (auto* splitter : window.findChildren<QSplitter*>())
        splitter->restoreState(m_store.value("layout/" + splitter->objectName()).toByteArray());
}

void Settings::saveLayout(const QMainWindow& window)
{
    m_store.setValue("layout/geometry", window.saveGeometry());
    for (const auto* splitter : window.findChildren<QSplitter*>()) {
        // One that was never shown has no sizes worth keeping.
        if (splitter->isVisible() && !splitter->objectName().isEmpty())
            m_store.setValue("layout/" + splitter->objectName(), splitter->saveState());
    }
}

} // namespace jitlens
