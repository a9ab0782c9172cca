#pragma once

#include "app/window/export_controller.h"
#include "app/window/menus.h"
#include "app/window/opening_controller.h"
#include "app/window/settings.h"
#include "views/common/navigation.h"

#include <QMainWindow>

class QStackedWidget;

namespace jitlens {

class Banners;
class EditorController;
class ElidedLabel;
class JvmBar;
class MethodPanel;
class RunningController;
class ScriptJob;
class WindowPlaces;

// Shows one run. Its controllers open, make and export runs.
class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    // The additions join those that are remembered for the log's folder.
    void openLog(const QString& path, const QString& methodPattern = {}, const RunAdditions& additions = {});
    // The open log against this older one, on the Compare page.
    void compareWith(const QString& path);

    // Null until a log is open.
    const SharedRun& run() const { return m_run; }

signals:
    void runShown();
    void problemShown();

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void layOut();
    void connectActions();
    void connectControllers();
    void connectPages();
    void connectEditor();
    void showProblem(const QString& message);
    void showScan(const QStringList& paths);
    void exportPage();
    void showPages();
    void updateActions();

    // In main_window_run.cpp.
    void showRun(const SharedRun& run, const QString& methodPattern);
    void followRun(const SharedRun& run);
    QString logFolder() const;
    void showJvms();
    void showWarnings();
    void offerComparison();
    bool goToMatch(const std::string& pattern);
    void goToFirstMethod(const std::optional<Location>& previous);

    Settings m_settings;
    Navigation m_navigation;
    SharedRun m_run;

    Menus m_menus;
    Banners* m_banners;
    Banners* m_comparisonOffer;
    JvmBar* m_jvmBar;
    ElidedLabel* m_status;
    QStackedWidget* m_screens;
    MethodPanel* m_methods;
    Pages m_pages;

    OpeningController m_opening;
    RunLoader m_otherLoader;
    ExportController m_exporting;
    WindowPlaces* m_places;
    std::unique_ptr<EditorController> m_editor;
    std::unique_ptr<RunningController> m_running;
    std::unique_ptr<ScriptJob> m_scriptJob;
};

} // namespace jitlens
