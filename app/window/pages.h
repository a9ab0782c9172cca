#pragma once

class QAction;
class QWidget;

namespace jitlens {

class CodePage;
class ComparePage;
class FindingsPage;
class HiddenFindings;
class Navigation;
class PageTabs;
class SandboxPage;
class ScanPage;
class ScriptsPage;

// The tabs, and those of their pages that the window has business with.
struct Pages
{
    PageTabs* tabs = nullptr;
    QWidget* overview = nullptr;
    FindingsPage* findings = nullptr;
    HiddenFindings* hiddenFindings = nullptr;
    CodePage* code = nullptr;
    ScanPage* scan = nullptr;
    ScriptsPage* scripts = nullptr;
    ComparePage* compare = nullptr;
    SandboxPage* sandbox = nullptr;
};

// The tabs own the pages, and the caller the tabs.
Pages createPages(Navigation& navigation, QAction* exportListing, QAction* editClassPath);

} // namespace jitlens
