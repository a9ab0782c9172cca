#pragma once

#include "app/window/pages.h"

#include <QCoreApplication>
#include <QList>

#include <functional>

class QMainWindow;
class QMenu;

namespace jitlens {

class Settings;

// The window's own actions, which it connects, and the menus that hold them and the pages'.
class Menus
{
    Q_DECLARE_TR_FUNCTIONS(Menus)

public:
    struct Actions
    {
        QAction* open = nullptr;
        QAction* openClipboard = nullptr;
        QAction* addProfile = nullptr;
        QAction* addCounts = nullptr;
        QAction* addOptimizationLog = nullptr;
        QAction* addTruffleTrace = nullptr;
        QAction* reload = nullptr;
        QAction* follow = nullptr;
        QAction* record = nullptr;
        QAction* attach = nullptr;
        QAction* showSandbox = nullptr;
        QAction* compareWithPrevious = nullptr;
        QAction* editClassPath = nullptr;
        QAction* chooseEditor = nullptr;
        QAction* exportPage = nullptr;
        QAction* exportRun = nullptr;
        QAction* scanClasses = nullptr;
        QAction* searchMethods = nullptr;
    };

    Menus(QMainWindow& window, Settings& settings);

    const Actions& actions() const { return m_actions; }
    void fill(const Pages& pages, const std::function<void(const QString& path)>& openRecent);
    void setHasLog(bool hasLog);

private:
    QAction* createAction(const char* name, const QString& text, const QList<QKeySequence>& keys,
                          std::function<void()> run) const;
    void addFileMenu(const std::function<void(const QString& path)>& openRecent) const;
    void addViewMenu(CodePage& code) const;
    void addPaneToggles(QMenu& menu, const CodePage& code) const;
    void addThemes(QMenu& menu) const;
    void addGoMenu(const Pages& pages);

    QMainWindow& m_window;
    Settings& m_settings;
    Actions m_actions;
    QList<QAction*> m_needLog;
};

} // namespace jitlens
