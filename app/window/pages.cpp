#include "app/window/pages.h"

#include "app/scripts/script_run.h"
#include "parsers/classpath/class_set.h"
#include "views/code/code_page.h"
#include "views/code_cache/code_cache_page.h"
#include "views/compare/compare_page.h"
#include "views/deopts/deopts_page.h"
#include "views/findings/findings_page.h"
#include "views/overview/overview_page.h"
#include "views/pages/page_tabs.h"
#include "views/reports/reports_page.h"
#include "views/sandbox/sandbox_page.h"
#include "views/scan/scan_page.h"
#include "views/scripts/scripts_page.h"
#include "views/timeline/timeline_page.h"

namespace jitlens {

Pages createPages(Navigation& navigation, QAction* exportListing, QAction* editClassPath)
{
    auto* code = new CodePage(navigation, exportListing, editClassPath);
    auto* tabs = new PageTabs(navigation, code);
    auto* overview = new OverviewPage;
    auto* findings = new FindingsPage;
    const Pages pages{
        .tabs = tabs,
        .overview = overview,
        .findings = findings,
        .code = code,
        .scan = new ScanPage([](const QStringList& paths) { return std::make_shared<ClassSet>(paths); }),
        .scripts = new ScriptsPage(exampleScripts()),
        .compare = new ComparePage,
        .sandbox = new SandboxPage,
    };
    QObject::connect(overview, &OverviewPage::allFindingsRequested, tabs,
                     [tabs, findings] { tabs->showPage(findings); });

    tabs->add(overview, "overview", QObject::tr("Overview"));
    tabs->add(code, "code", QObject::tr("Code"));
    tabs->add(findings, "findings", QObject::tr("Findings"));
    tabs->add(new DeoptsPage, "deopts", QObject::tr("Deopts"));
    tabs->add(new TimelinePage, "timeline", QObject::tr("Timeline"));
    tabs->add(new CodeCachePage, "codeCache", QObject::tr("Code cache"));
    tabs->add(new ReportsPage, "reports", QObject::tr("Reports"));
    tabs->add(pages.scan, "scan", QObject::tr("Scan"), PageTabs::Shown::Always);
    tabs->add(pages.scripts, "scripts", QObject::tr("Scripts"));
    tabs->add(pages.compare, "compare", QObject::tr("Compare"));
    tabs->add(pages.sandbox, "sandbox", QObject::tr("Sandbox"), PageTabs::Shown::Always);
    return pages;
}

} // namespace jitlens
