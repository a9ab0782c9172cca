#pragma once

#include "app/window/export_job.h"
#include "app/window/session_loader.h"
#include "app/window/settings.h"
#include "views/common/navigation.h"

#include <QMainWindow>

class QStackedWidget;

namespace jitlens {

class Banners;
class CodePage;
class ComparePage;
class ElidedLabel;
class MethodPanel;
class PageTabs;
class ProgressStrip;
class RecordingJob;
class RunDialog;
class Sandbox;
class SandboxPage;
class ScanPage;
class ScriptJob;
class WelcomePage;

class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    // The additions join those that are remembered for the log's folder.
    void openLog(const QString& path, const QString& methodPattern = {}, const ClassPathAdditions& additions = {});

    // The open log against this older one, on the Compare page.
    void compareWith(const QString& path);

    const Session& session() const { return m_session; }

signals:
    void sessionShown();
    void problemShown();

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    // A run that was made in this window.
    struct OwnRun
    {
        QString log;
        QString previousLog;
        bool isFromSandbox = false;
        bool hasFailed = false;
    };

    // In main_window_menus.cpp.
    void createMenus();
    void createViewMenu();
    QAction* createAction(const char* name, const QString& text, const QList<QKeySequence>& keys,
                          std::function<void()> run);
    void updateActions();

    // In main_window_pages.cpp.
    void createPages();
    void showScan(const QStringList& paths);

    // In main_window_runs.cpp.
    void createRunPages();
    void showRunDialog();
    void openRun(const OwnRun& run);
    std::optional<Location> placeInOwnRun(const Session& session) const;
    void offerComparison();

    void chooseLog();
    void showSession(const Session& session);
    void followSession(const Session& session);
    void showWarnings();
    void goToFirstMethod(const std::optional<Location>& previous);
    void showProblem(const QString& message);
    void editClassPath();
    void useClassPath(const ClassPathAdditions& additions);
    void exportPage();
    void exportListings();
    void setZoom(int steps);
    QString logFolder() const;

    Settings m_settings;
    Navigation m_navigation;
    SessionLoader m_loader;
    SessionLoader m_otherLoader;
    ExportJob m_exportJob;
    Session m_session;
    ClassPathAdditions m_additions;
    // What the load in progress was asked for.
    QString m_pendingPattern;
    ClassPathAdditions m_pendingAdditions;
    OwnRun m_ownRun;
    QString m_lastRecorded;
    std::unique_ptr<Sandbox> m_sandbox;
    std::unique_ptr<RecordingJob> m_recording;

    QAction* m_open;
    QAction* m_reload;
    QAction* m_export;
    QAction* m_editClassPath;
    QAction* m_scanClasses;
    QAction* m_record;
    QAction* m_showSandbox;
    QAction* m_compareWithPrevious = nullptr;
    QList<QAction*> m_needLog;
    Banners* m_banners;
    ProgressStrip* m_loadProgress;
    ElidedLabel* m_status;
    QStackedWidget* m_screens;
    WelcomePage* m_welcome;
    MethodPanel* m_methods;
    CodePage* m_code;
    PageTabs* m_tabs;
    QWidget* m_overview = nullptr;
    ScanPage* m_scan = nullptr;
    ComparePage* m_compare = nullptr;
    SandboxPage* m_sandboxPage = nullptr;
    RunDialog* m_runDialog = nullptr;
    ScriptJob* m_scriptJob = nullptr;
};

} // namespace jitlens
