#include "app/window/menus.h"

#include "app/window/settings.h"
#include "views/code/code_page.h"
#include "views/code/shown_panes.h"
#include "views/common/widgets.h"
#include "views/pages/page_tabs.h"
#include "views/text/display_text.h"

#include <QActionGroup>
#include <QDir>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>

namespace jitlens {

Menus::Menus(QMainWindow& window, Settings& settings)
    : m_window(window)
    , m_settings(settings)
    , m_actions{
          .open = namedAction(&window, "open", tr("&Open Log…"), {QKeySequence::Open}),
          .openClipboard = namedAction(&window, "openClipboard", tr("Open &Pasted Text"), {QKeySequence::Paste}),
          .addProfile = namedAction(&window, "addProfile", tr("A&dd Profile…"), {}),
          .addCounts = namedAction(&window, "addCounts", tr("Add Cou&nts…"), {}),
          .addOptimizationLog = namedAction(&window, "addOptimizationLog", tr("Add Opti&mization Log…"), {}),
          .addTruffleTrace = namedAction(&window, "addTruffleTrace", tr("Add &Truffle Trace…"), {}),
          .reload = namedAction(&window, "reload", tr("Re&load"), {tr("F5")}),
          .follow = namedAction(&window, "follow", tr("&Follow a Running JVM"), {}),
          .record = namedAction(&window, "record", tr("R&un and Record…"), {tr("Ctrl+Shift+R")}),
          .attach = namedAction(&window, "attach", tr("&Attach…"), {tr("Ctrl+Shift+A")}),
          .showSandbox = namedAction(&window, "showSandbox", tr("Sand&box"), {}),
          .compareWithPrevious =
              namedAction(&window, "compareWithPrevious", tr("Compare with the &Previous Run"), {tr("Ctrl+Shift+D")}),
          .editClassPath = namedAction(&window, "editClassPath", tr("&Class and Source Paths…"), {}),
          .chooseEditor = namedAction(&window, "chooseEditor", tr("Choose Ed&itor…"), {}),
          .exportPage = namedAction(&window, "export", tr("&Export…"), {tr("Ctrl+E")}),
          .exportRun = namedAction(&window, "exportRun", tr("Export the &Whole Run…"), {}),
          .scanClasses = namedAction(&window, "scanClasses", tr("&Scan Classes"), {}),
          .searchMethods = namedAction(&window, "searchMethods", tr("Search &Methods"), {tr("Ctrl+K")}),
      }
{
    m_actions.follow->setCheckable(true);
    m_actions.follow->setChecked(true);
    m_actions.compareWithPrevious->setEnabled(false);
    m_actions.editClassPath->setIconText(tr("Add Classes or Sources…"));
    m_actions.chooseEditor->setIconText(tr("Choose Editor…"));
    m_actions.exportPage->setIcon(glyphIcon(Glyph::Export));
    m_actions.exportPage->setIconText(tr("Export"));
}

void Menus::fill(const Pages& pages, const std::function<void(const QString& path)>& openRecent)
{
    const auto& page = pages.code->pageActions();
    addFileMenu(openRecent);
    m_window.menuBar()->addMenu(tr("&Edit"))->addActions({page.copy, page.find, page.findNext, page.findPrevious});
    addViewMenu(*pages.code);
    addGoMenu(pages);
    m_window.menuBar()->addMenu(tr("&Help"))->addAction(createAction("about", tr("&About JITLens"), {}, [this] {
        QMessageBox::about(&m_window, tr("About JITLens"),
                           tr("JITLens %1 shows what HotSpot's JIT compilers did.\nMIT licence.").arg(JITLENS_VERSION));
    }));

    m_needLog += page.panes;
    m_needLog += {m_actions.addOptimizationLog, m_actions.addTruffleTrace};
    m_needLog += {m_actions.addProfile,    m_actions.addCounts,     m_actions.reload,
                  m_actions.searchMethods, m_actions.editClassPath, m_actions.exportRun};
    m_needLog += {page.copy, page.find, page.findNext, page.findPrevious};
    m_needLog += {page.chooseCompilation, page.expandAll, page.collapseAll};
}

void Menus::setHasLog(bool hasLog)
{
    for (QAction* action : std::as_const(m_needLog))
        action->setEnabled(hasLog);
}

QAction* Menus::createAction(const char* name, const QString& text, const QList<QKeySequence>& keys,
                             std::function<void()> run) const
{
    auto* action = namedAction(&m_window, name, text, keys);
    QObject::connect(action, &QAction::triggered, &m_window, std::move(run));
    return action;
}

void Menus::addFileMenu(const std::function<void(const QString& path)>& openRecent) const
{
    auto* file = m_window.menuBar()->addMenu(tr("&File"));
    file->addAction(m_actions.open);
    auto* recent = file->addMenu(tr("Open &Recent"));
    QObject::connect(file, &QMenu::aboutToShow, recent, [this, recent, openRecent] {
        recent->clear();
        for (const auto& path : m_settings.recentLogs())
            recent->addAction(displayLines(QDir::toNativeSeparators(path)).replace("&", "&&"), recent,
                              [openRecent, path] { openRecent(path); });
        recent->setEnabled(!recent->isEmpty());
    });
    file->addActions({m_actions.openClipboard, m_actions.addProfile, m_actions.addCounts, m_actions.addOptimizationLog,
                      m_actions.addTruffleTrace, m_actions.reload, m_actions.follow});
    file->addSeparator();
    file->addActions({m_actions.record, m_actions.attach, m_actions.showSandbox, m_actions.compareWithPrevious});
    file->addSeparator();
    file->addActions({m_actions.editClassPath, m_actions.chooseEditor, m_actions.exportPage, m_actions.exportRun,
                      m_actions.scanClasses});
    file->addSeparator();
    file->addAction(createAction("quit", tr("&Quit"), {tr("Ctrl+Q")}, [this] { m_window.close(); }));
}

void Menus::addViewMenu(CodePage& code) const
{
    auto* view = m_window.menuBar()->addMenu(tr("&View"));
    addPaneToggles(*view, code);
    view->addSeparator();
    view->addActions({code.pageActions().expandAll, code.pageActions().collapseAll});
    view->addSeparator();
    const auto zoomTo = [this, &code](int steps) {
        m_settings.setZoom(steps);
        code.setZoom(m_settings.zoom());
    };
    view->addActions(
        {createAction("zoomIn", tr("Zoom &In"), {tr("Ctrl++"), tr("Ctrl+=")},
                      [this, zoomTo] { zoomTo(m_settings.zoom() + 1); }),
         createAction("zoomOut", tr("Zoom &Out"), {tr("Ctrl+-")}, [this, zoomTo] { zoomTo(m_settings.zoom() - 1); }),
         createAction("zoomReset", tr("&Normal Size"), {tr("Ctrl+0")}, [zoomTo] { zoomTo(0); })});
    view->addSeparator();
    addThemes(*view);
}

void Menus::addPaneToggles(QMenu& menu, const CodePage& code) const
{
    const auto& panes = code.paneActions();
    ShownPanes* shown = &code.shownPanes();
    for (const auto pane : ShownPanes::All) {
        QAction* toggle = shown->toggle(pane);
        shown->setWanted(pane, m_settings.toggle(toggle->objectName()).value_or(true));
        QObject::connect(toggle, &QAction::triggered, &m_window, [this, shown, pane] {
            // Hiding the other panes brings the bytecode back.
            for (const auto each : {pane, ShownPanes::Bytecode})
                m_settings.setToggle(shown->toggle(each)->objectName(), shown->isWanted(each));
        });
    }
    QAction* syntax = panes.attSyntax;
    syntax->setChecked(m_settings.toggle(syntax->objectName()).value_or(false));
    QObject::connect(syntax, &QAction::triggered, &m_window,
                     [this, syntax] { m_settings.setToggle(syntax->objectName(), syntax->isChecked()); });
    menu.addActions({panes.showSource, panes.showBytecode, panes.showAssembly, panes.bytecodeAsGraph,
                     panes.assemblyAsGraph, panes.attSyntax});
}

void Menus::addThemes(QMenu& menu) const
{
    auto* themes = new QActionGroup(&m_window);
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
    menu.addActions(themes->actions());
}

void Menus::addGoMenu(const Pages& pages)
{
    const auto& page = pages.code->pageActions();
    const auto& panes = pages.code->paneActions();
    PageTabs* tabs = pages.tabs;
    auto* go = m_window.menuBar()->addMenu(tr("&Go"));
    go->addActions({page.back, page.forward, page.goToCallee, page.chooseCompilation, m_actions.searchMethods});
    go->addActions({panes.nextCounterpart, panes.previousCounterpart, panes.nextLoop});
    go->addActions({page.nextHottest, page.previousHottest});
    go->addSeparator();
    for (const QList<QAction*>& group : tabs->pageActions()) {
        go->addActions(group);
        go->addSeparator();
    }
    auto* filter = createAction("focusFilter", tr("Fi&lter"), {tr("Ctrl+L")}, [tabs] { tabs->focusFilter(); });
    go->addAction(filter);
    m_needLog += filter;
    go->addMenu(tr("&Pane of the Code Page"))->addActions(page.panes);
    for (QAction* action : page.panes + QList{page.find, page.goToCallee, page.chooseCompilation, page.nextHottest})
        tabs->showCodeWith(action);
}

} // namespace jitlens
