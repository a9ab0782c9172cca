#pragma once

#include "views/common/navigation.h"
#include "views/pages/page.h"
#include "views/pages/page_bar.h"

class QStackedWidget;

namespace jitlens {

class FilterBar;

// The Code page and the pages about the whole run, with the filter bar that those share.
class PageTabs : public QWidget
{
    Q_OBJECT

public:
    enum class Shown : std::uint8_t { WithLog, Always };

    struct Tab
    {
        const char* name = nullptr;
        QString title;
        // What the page shows, for its tooltip.
        QString purpose;
        // With Ctrl+Alt, it shows the page.
        char key = 0;
        Shown shown = Shown::WithLog;
    };

    PageTabs(Navigation& navigation, QWidget* codePage);

    void addGroup(const PageBar::Group& group) { m_bar->addGroup(group); }
    // To the last group. The Code page is added too, at its place.
    void add(QWidget* page, const Tab& tab);
    // One for each page, which shows it, by group.
    QList<QList<QAction*>> pageActions() const { return m_bar->groupedActions(); }
    FilterBar& filterBar() const { return *m_filter; }
    QWidget* currentPage() const;
    void showPage(QWidget* page);
    void focusFilter();
    // For an action that works on the Code page.
    void showCodeWith(QAction* action);

    void setRun(const SharedRun& run, Page::Change change);

signals:
    // Before a page is shown, which needs the tabs in sight.
    void pageRequested();
    void problemFound(const QString& message);

private:
    void updatePages(Page::Change change);
    void followNavigation();
    void switchTo(QWidget* page);

    Navigation& m_navigation;
    QWidget* m_codePage;
    PageBar* m_bar;
    FilterBar* m_filter;
    // The tabs of the current group's pages, and the filter bar.
    QFrame* m_secondRow;
    QStackedWidget* m_stack;
    QList<QAction*> m_actions;
    Scope m_scope;
    // Going back from the code that a row led to returns to the row's page.
    QWidget* m_jumpedFrom = nullptr;
    std::size_t m_jumpedAt = 0;
};

} // namespace jitlens
