#include "app/window/main_window.h"

#include "app/scripts/script_job.h"
#include "parsers/classpath/class_set.h"
#include "views/code/code_page.h"
#include "views/code_cache/code_cache_page.h"
#include "views/deopts/deopts_page.h"
#include "views/findings/findings_page.h"
#include "views/methods/method_panel.h"
#include "views/overview/overview_page.h"
#include "views/pages/filter_bar.h"
#include "views/pages/page_tabs.h"
#include "views/reports/reports_page.h"
#include "views/scan/scan_page.h"
#include "views/timeline/timeline_page.h"

#include <QStackedWidget>

namespace jitlens {

void MainWindow::createPages()
{
    auto* scripts = new ScriptsPage(exampleScripts());
    m_scriptJob = new ScriptJob(*scripts);
    m_scriptJob->setParent(this);
    connect(scripts, &ScriptsPage::runRequested, this, [this] {
        if (m_tabs->filterBar().apply())
            m_scriptJob->start();
    });
    auto* overview = new OverviewPage;
    auto* findings = new FindingsPage;
    connect(overview, &OverviewPage::allFindingsRequested, this, [this, findings] { m_tabs->showPage(findings); });
    m_overview = overview;
    m_scan = new ScanPage([](const QStringList& paths) { return std::make_shared<ClassSet>(paths); });
    m_tabs->add(overview, "overview", tr("Overview"));
    m_tabs->add(m_code, "code", tr("Code"));
    m_tabs->add(findings, "findings", tr("Findings"));
    m_tabs->add(new DeoptsPage, "deopts", tr("Deopts"));
    m_tabs->add(new TimelinePage, "timeline", tr("Timeline"));
    m_tabs->add(new CodeCachePage, "codeCache", tr("Code cache"));
    m_tabs->add(new ReportsPage, "reports", tr("Reports"));
    m_tabs->add(m_scan, "scan", tr("Scan"), false);
    m_tabs->add(scripts, "scripts", tr("Scripts"));
    createRunPages();
    connect(m_tabs, &PageTabs::pageRequested, this, [this] {
        m_methods->setVisible(m_session.log != nullptr);
        m_screens->setCurrentIndex(1);
        updateActions();
    });
}

void MainWindow::showScan(const QStringList& paths)
{
    m_tabs->showPage(m_scan);
    if (!paths.isEmpty())
        m_scan->scan(paths);
}

} // namespace jitlens
