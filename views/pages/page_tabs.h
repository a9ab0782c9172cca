#pragma once

#include "views/common/navigation.h"
#include "views/pages/page.h"

class QStackedWidget;
class QTabBar;

namespace jitlens {

class FilterBar;

// The Code page and the pages about the whole run, with the filter bar that those share.
class PageTabs : public QWidget
{
    Q_OBJECT

public:
    enum class Shown : std::uint8_t { WithLog, Always };

    PageTabs(Navigation& navigation, QWidget* codePage);

    // The Code page too, at its place. The key, with Ctrl+Alt, shows it.
    void add(QWidget* page, const char* name, const QString& title, char key, Shown shown = Shown::WithLog);
    // One for each page, which shows it.
    const QList<QAction*>& pageActions() const { return m_actions; }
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
    void onTabChanged(int index);

    Navigation& m_navigation;
    QWidget* m_codePage;
    QTabBar* m_tabs;
    FilterBar* m_filter;
    QStackedWidget* m_stack;
    QList<QAction*> m_actions;
    Scope m_scope;
    // Going back from the code that a row led to returns to the row's page.
    QWidget* m_jumpedFrom = nullptr;
    std::size_t m_jumpedAt = 0;
};

} // namespace jitlens
