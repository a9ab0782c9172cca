#include "app/window/pages.h"

#include "app/scripts/script_run.h"
#include "parsers/classpath/class_set.h"
#include "parsers/source/source_path.h"
#include "views/code/code_page.h"
#include "views/code_cache/code_cache_page.h"
#include "views/compare/compare_page.h"
#include "views/deopts/deopts_page.h"
#include "views/findings/findings_page.h"
#include "views/findings/hidden_findings.h"
#include "views/overview/overview_page.h"
#include "views/pages/page_tabs.h"
#include "views/profile/profile_page.h"
#include "views/reports/reports_page.h"
#include "views/sandbox/sandbox_page.h"
#include "views/scan/scan_page.h"
#include "views/scripts/scripts_page.h"
#include "views/timeline/timeline_page.h"

#include <QDir>

namespace jitlens {
namespace {

// The keys follow no order of the tabs: users have learnt them.
void addPagesInGroups(const Pages& pages)
{
    constexpr auto withoutLogToo = PageTabs::Shown::Always;
    PageTabs& tabs = *pages.tabs;

    tabs.addGroup(
        {"performance", QObject::tr("Performance"), QObject::tr("What is slow, and what can I do about it?")});
    tabs.add(pages.overview, {"overview", QObject::tr("Overview"), QObject::tr("The run at a glance"), '1'});
    tabs.add(pages.findings, {"findings", QObject::tr("Findings"), QObject::tr("Problems, and what to try"), '3'});
    tabs.add(new ProfilePage, {"profile", QObject::tr("Profile"), QObject::tr("Where the CPU time goes"), 'P'});

    tabs.addGroup({"code", QObject::tr("Code"), QObject::tr("What did the JIT make of this method?")});
    tabs.add(pages.code, {"code", QObject::tr("Code"), QObject::tr("One method's source, bytecode and assembly"), '2'});

    tabs.addGroup(
        {"activity", QObject::tr("JIT activity"), QObject::tr("What was compiled and thrown away, and when?")});
    tabs.add(new TimelinePage, {"timeline", QObject::tr("Timeline"), QObject::tr("Compilations over time"), '5'});
    tabs.add(new DeoptsPage,
             {"deopts", QObject::tr("Deopts"), QObject::tr("Where compiled code fell back to the interpreter"), '4'});
    tabs.add(new CodeCachePage,
             {"codeCache", QObject::tr("Code cache"), QObject::tr("The memory that compiled code takes"), '6'});
    tabs.add(new ReportsPage, {"reports", QObject::tr("Reports"), QObject::tr("Tables of all that the JIT did"), '7'});

    tabs.addGroup({"compare", QObject::tr("Compare"), QObject::tr("What has changed?")});
    tabs.add(pages.compare,
             {"compare", QObject::tr("Compare"), QObject::tr("Two runs, or two compilations, side by side"), '0'});

    tabs.addGroup({.name = "tools", .title = QObject::tr("Tools"), .standsApart = true});
    tabs.add(pages.scan,
             {"scan", QObject::tr("Scan"), QObject::tr("Search class files, with no log"), '8', withoutLogToo});
    tabs.add(pages.scripts, {"scripts", QObject::tr("Scripts"), QObject::tr("Analyse the run in JavaScript"), '9'});
    tabs.add(pages.sandbox, {"sandbox", QObject::tr("Sandbox"),
                             QObject::tr("Write a small program, and see it compiled"), 'S', withoutLogToo});
}

} // namespace

Pages createPages(Navigation& navigation, QAction* exportListing, QAction* editClassPath)
{
    auto* code = new CodePage(navigation, exportListing, editClassPath);
    auto* tabs = new PageTabs(navigation, code);
    auto* hidden = new HiddenFindings(tabs);
    auto* overview = new OverviewPage(*hidden);
    auto* findings = new FindingsPage(*hidden);
    const Pages pages{
        .tabs = tabs,
        .overview = overview,
        .findings = findings,
        .hiddenFindings = hidden,
        .code = code,
        .scan = new ScanPage([](const QStringList& paths) { return std::make_shared<ClassSet>(paths); },
                             [] { return std::make_unique<SourcePath>(QStringList(), QDir::currentPath()); }),
        .scripts = new ScriptsPage(exampleScripts()),
        .compare = new ComparePage,
        .sandbox = new SandboxPage,
    };
    QObject::connect(overview, &OverviewPage::allFindingsRequested, tabs,
                     [tabs, findings] { tabs->showPage(findings); });

    addPagesInGroups(pages);
    return pages;
}

} // namespace jitlens
