#include "app/window/main_window.h"

#include "views/code/code_page.h"
#include "views/common/widgets.h"
#include "views/methods/method_panel.h"
#include "views/pages/page_tabs.h"
#include "views/welcome/welcome_page.h"

#include <QActionGroup>
#include <QDir>
#include <QMenuBar>
#include <QMessageBox>
#include <QStackedWidget>

namespace jitlens {

QAction* MainWindow::createAction(const char* name, const QString& text, const QList<QKeySequence>& keys,
                                  std::function<void()> run)
{
    auto* action = namedAction(this, name, text, keys);
    connect(action, &QAction::triggered, this, std::move(run));
    return action;
}

void MainWindow::createMenus()
{
    const auto& page = m_code->pageActions();
    auto* search =
        createAction("searchMethods", tr("Search &Methods"), {tr("Ctrl+K")}, [this] { m_methods->focusSearch(); });

    auto* file = menuBar()->addMenu(tr("&File"));
    file->addAction(m_open);
    auto* recent = file->addMenu(tr("Open &Recent"));
    connect(file, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const auto& path : m_settings.recentLogs())
            recent->addAction(QDir::toNativeSeparators(path).replace("&", "&&"), this, [this, path] { openLog(path); });
        recent->setEnabled(!recent->isEmpty());
    });
    file->addAction(m_reload);
    auto* follow = file->addAction(tr("&Follow a Running JVM"));
    follow->setCheckable(true);
    follow->setChecked(true);
    connect(follow, &QAction::toggled, &m_loader, &SessionLoader::setFollowing);
    file->addSeparator();
    file->addActions({m_record, m_showSandbox, m_compareWithPrevious});
    file->addSeparator();
    file->addActions({m_editClassPath, m_export, m_scanClasses});
    file->addSeparator();
    file->addAction(createAction("quit", tr("&Quit"), {tr("Ctrl+Q")}, [this] { close(); }));

    menuBar()->addMenu(tr("&Edit"))->addActions({page.copy, page.find, page.findNext, page.findPrevious});
    createViewMenu();
    auto* go = menuBar()->addMenu(tr("&Go"));
    go->addActions({page.back, page.forward, page.goToCallee, page.chooseCompilation, search});
    go->addActions({m_code->paneActions().nextCounterpart, m_code->paneActions().previousCounterpart,
                    m_code->paneActions().nextLoop});
    go->addSeparator();
    go->addActions(m_tabs->pageActions());
    auto* filter = createAction("focusFilter", tr("Fi&lter"), {tr("Ctrl+L")}, [this] { m_tabs->focusFilter(); });
    go->addAction(filter);
    go->addSeparator();
    go->addActions(page.panes);
    for (QAction* action : page.panes + QList{page.find, page.goToCallee, page.chooseCompilation})
        m_tabs->showCodeWith(action);

    menuBar()->addMenu(tr("&Help"))->addAction(createAction("about", tr("&About JITLens"), {}, [this] {
        QMessageBox::about(this, tr("About JITLens"),
                           tr("JITLens %1 shows what HotSpot's JIT compilers did.\nMIT licence.").arg(JITLENS_VERSION));
    }));

    m_needLog = page.panes;
    m_needLog += {filter,          m_reload,          search,
                  m_editClassPath, page.copy,         page.find,
                  page.findNext,   page.findPrevious, page.chooseCompilation,
                  page.expandAll,  page.collapseAll};
}

void MainWindow::createViewMenu()
{
    auto* view = menuBar()->addMenu(tr("&View"));
    const auto& panes = m_code->paneActions();
    for (QAction* toggle : {panes.showAssembly, panes.showSource, panes.showBytecode, panes.attSyntax}) {
        toggle->setChecked(m_settings.toggle(toggle->objectName()).value_or(toggle->isChecked()));
        connect(toggle, &QAction::triggered, this, [this, toggle, panes] {
            for (const QAction* each : {toggle, panes.showBytecode})
                m_settings.setToggle(each->objectName(), each->isChecked());
            // As the only pane, it no longer comes and goes with the log.
            if (!panes.showSource->isChecked() && !panes.showBytecode->isChecked())
                m_settings.setToggle(panes.showAssembly->objectName(), true);
        });
    }
    view->addActions({panes.showSource, panes.showBytecode, panes.showAssembly, panes.attSyntax});
    view->addSeparator();
    view->addActions({m_code->pageActions().expandAll, m_code->pageActions().collapseAll});
    view->addSeparator();
    view->addActions(
        {createAction("zoomIn", tr("Zoom &In"), {tr("Ctrl++"), tr("Ctrl+=")},
                      [this] { setZoom(m_settings.zoom() + 1); }),
         createAction("zoomOut", tr("Zoom &Out"), {tr("Ctrl+-")}, [this] { setZoom(m_settings.zoom() - 1); }),
         createAction("zoomReset", tr("&Normal Size"), {tr("Ctrl+0")}, [this] { setZoom(0); })});
    view->addSeparator();

    auto* themes = new QActionGroup(this);
    const auto addTheme = [&](Theme theme, const char* name, const QString& text) {
        auto* action = themes->addAction(createAction(name, text, {}, [this, theme] {
            m_settings.setTheme(theme);
            applyTheme(theme);
        }));
        action->setCheckable(true);
        action->setChecked(theme == m_settings.theme());
    };
    addTheme(Theme::System, "systemTheme", tr("&System Colours"));
    addTheme(Theme::Light, "lightTheme", tr("&Light"));
    addTheme(Theme::Dark, "darkTheme", tr("&Dark"));
    view->addActions(themes->actions());
}

void MainWindow::updateActions()
{
    for (QAction* action : std::as_const(m_needLog))
        action->setEnabled(m_session.log != nullptr);
    m_export->setEnabled(m_screens->currentWidget() != m_welcome);
}

} // namespace jitlens
